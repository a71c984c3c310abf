/* model.json, which docs/models.md specifies. */
#ifndef OCR_MODEL_DESCRIPTION_H
#define OCR_MODEL_DESCRIPTION_H

#include "model/folder.h"

/* Fills an empty model from the JSON in `text`, reading the files that it names from `folder`.
 * Parts that it leaves out stay empty. After a failure the model still has to be closed. */
ocr_status model_describe(ocr_model *model, const model_folder *folder, model_file text,
                          ocr_error *err);

/* What a description's omitted fields mean. */
model_detector model_default_detector(model_map map);
model_recognizer model_default_recognizer(void);

#endif
