#include "model/published.h"

#include "base/util.h"
#include "model/alphabet.h"
#include "model/description.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ocr_status refuse_second(const char *part, const char *name, ocr_error *err)
{
    return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                    "%s is a second %s; keep one in the folder, or name one in " MODEL_DESCRIPTION,
                    name, part);
}

/* Reads the network that matches `pattern`, if there is one. */
static ocr_status read_match(const model_folder *folder, const char *pattern, const char *part,
                             model_file *out, ocr_error *err)
{
    char **names;
    size_t count;
    ocr_status status = model_folder_match(folder, pattern, &names, &count, err);
    if (count > 1)
        status = refuse_second(part, names[1], err);
    else if (count == 1)
        status = model_folder_read(folder, names[0], MODEL_MAX_NETWORK_BYTES, out, err);
    free(names);
    return status;
}

static ocr_status find_ocrs(ocr_model *model, const model_folder *folder, ocr_error *err)
{
    static const model_pixels pixels = {.channels = 1, .mean = {0.5f}, .std = {1}};
    model->detector = model_default_detector(MODEL_WORDS);
    model->recognizer = model_default_recognizer();
    model->detector.pixels = model->recognizer.pixels = pixels;
    model->recognizer.margin = 1;
    model->recognizer.padding = -0.5f;
    model->recognizer.time_major = true;
    ocr_status status =
        read_match(folder, "text-det*.onnx", "detector", &model->detector.file, err);
    if (status == OCR_OK)
        status = read_match(folder, "text-rec*.onnx", "recogniser", &model->recognizer.file, err);
    if (status || !model->recognizer.file.bytes)
        return status;
    return model_alphabet_add_characters(&model->recognizer,
                                         " 0123456789!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~€"
                                         "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
                                         err);
}

/* One of PaddlePaddle's repositories: `name` is its inference.yml. */
static ocr_status add_repository(ocr_model *model, const model_folder *folder, const char *name,
                                 ocr_error *err)
{
    char network[PATH_MAX];
    snprintf(network, sizeof network, "%.*s.onnx", (int)(strlen(name) - strlen(".yml")), name);
    model_file text;
    ocr_status status = model_folder_read(folder, name, MODEL_MAX_TEXT_BYTES, &text, err);
    if (status)
        return status;
    model_ppocr_config config;
    status = model_ppocr_parse(&config, text, name, err);
    model_file *file = NULL;
    if (status == OCR_OK && config.kind == PPOCR_DETECTOR) {
        file = &model->detector.file;
        if (file->bytes)
            status = refuse_second("detector", network, err);
        model->detector = config.detector;
    } else if (status == OCR_OK && config.kind == PPOCR_RECOGNIZER) {
        file = &model->recognizer.file;
        if (file->bytes)
            status = refuse_second("recogniser", network, err);
        model_alphabet_clear(&model->recognizer);
        model->recognizer = config.recognizer;
        config.recognizer = (model_recognizer){0};
    }
    model_alphabet_clear(&config.recognizer);
    if (status || !file)
        return status;
    return model_folder_read(folder, network, MODEL_MAX_NETWORK_BYTES, file, err);
}

static ocr_status find_paddle(ocr_model *model, const model_folder *folder, ocr_error *err)
{
    char **names;
    size_t count;
    ocr_status status = model_folder_match(folder, "*/inference.yml", &names, &count, err);
    if (status == OCR_OK && model_folder_has(folder, "inference.yml"))
        status = add_repository(model, folder, "inference.yml", err);
    for (size_t i = 0; i < count && status == OCR_OK; i++)
        status = add_repository(model, folder, names[i], err);
    free(names);
    return status;
}

/* RapidOCR's conversions of PP-OCR, whose alphabet is in the recogniser's metadata. */
static ocr_status find_rapidocr(ocr_model *model, const model_folder *folder, ocr_error *err)
{
    model->detector = model_ppocr_detector();
    model->recognizer = model_ppocr_recognizer();
    model->detector.pixels = model->recognizer.pixels;
    ocr_status status =
        read_match(folder, "*PP-OCR*_det*.onnx", "detector", &model->detector.file, err);
    if (status)
        return status;
    return read_match(folder, "*PP-OCR*_rec*.onnx", "recogniser", &model->recognizer.file, err);
}

ocr_status model_find_published(ocr_model *model, const model_folder *folder, ocr_error *err)
{
    ocr_status (*const layouts[])(ocr_model *, const model_folder *,
                                  ocr_error *) = {find_ocrs, find_paddle, find_rapidocr};
    for (size_t i = 0; i < OCR_COUNT(layouts); i++) {
        ocr_status status = layouts[i](model, folder, err);
        if (status || model->recognizer.file.bytes)
            return status;
        if (model->detector.file.bytes)
            return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                            "the folder has a detector but no recogniser");
    }
    if (model_folder_has(folder, "inference.yml"))
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "inference.yml is not that of a text recogniser: the name under "
                        "PostProcess must be CTCLabelDecode");
    return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                    "the folder has no " MODEL_DESCRIPTION ", and no ONNX files of ocrs or PP-OCR");
}
