/* Folders as their publishers ship them, with no model.json. */
#ifndef OCR_MODEL_PUBLISHED_H
#define OCR_MODEL_PUBLISHED_H

#include "model/folder.h"

/* Fills the parts of an empty model for which the folder holds files of a known layout. After a
 * failure the model still has to be closed. */
ocr_status model_find_published(ocr_model *model, const model_folder *folder, ocr_error *err);

/* PP-OCR's settings, which stand where no inference.yml overrides them. */
model_detector model_ppocr_detector(void);
model_recognizer model_ppocr_recognizer(void);

typedef struct {
    enum { PPOCR_OTHER, PPOCR_DETECTOR, PPOCR_RECOGNIZER } kind;
    model_detector detector;
    model_recognizer recognizer; /* the caller clears its alphabet, also after a failure */
} model_ppocr_config;

/* Parses an inference.yml. Messages begin with `name`. */
ocr_status model_ppocr_parse(model_ppocr_config *config, model_file text, const char *name,
                             ocr_error *err);

#endif
