#include "model/model.h"

#include "base/utf8.h"
#include "model/alphabet.h"
#include "model/description.h"
#include "model/published.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static ocr_status load(ocr_model *model, const char *path, ocr_error *err)
{
    const model_folder folder = {path, &model->mappings};
    if (path) {
        DIR *listing = opendir(path);
        if (!listing && errno == ENOTDIR)
            return ocr_fail(err, OCR_ERR_IO, "this is a file; name the folder that holds it");
        if (!listing)
            return ocr_fail(err, OCR_ERR_IO, "%m");
        closedir(listing);
        if (!model_folder_has(&folder, MODEL_DESCRIPTION))
            return model_find_published(model, &folder, err);
    }
    model_file text;
    ocr_status status =
        model_folder_read(&folder, MODEL_DESCRIPTION, MODEL_MAX_TEXT_BYTES, &text, err);
    return status ? status : model_describe(model, &folder, text, err);
}

static ocr_status borrow_builtin_detector(ocr_model *model, ocr_error *err)
{
    ocr_model *builtin = calloc(1, sizeof *builtin);
    if (!builtin)
        return ocr_no_memory(err);
    ocr_status status = load(builtin, NULL, err);
    model->detector = builtin->detector;
    model_close(builtin);
    return status;
}

ocr_status model_open(ocr_model **out, const char *path, ocr_error *err)
{
    *out = NULL;
    ocr_model *model = calloc(1, sizeof *model);
    if (!model)
        return ocr_no_memory(err);
    ocr_status status = load(model, path, err);
    if (status == OCR_OK && !model->detector.file.bytes)
        status = borrow_builtin_detector(model, err);
    if (status == OCR_OK && !model->name) {
        model->name = strdup(path ? path : "built-in");
        status = model->name ? OCR_OK : ocr_no_memory(err);
    }
    if (status)
        model_close(model);
    else
        *out = model;
    return status;
}

void model_close(ocr_model *model)
{
    if (!model)
        return;
    model_alphabet_clear(&model->recognizer);
    model_mappings_free(model->mappings);
    free(model->name);
    free(model);
}

model_channel model_channel_of(const model_pixels *pixels, int channel)
{
    static const float brightness[3] = {0.299f, 0.587f, 0.114f};
    int source = pixels->bgr ? 2 - channel : channel;
    float gain = pixels->standardize ? 1 : 1 / (255 * pixels->std[channel]);
    model_channel mix = {.bias = pixels->standardize ? 0 : -255 * gain * pixels->mean[channel]};
    for (int c = 0; c < 3; c++)
        mix.weights[c] = gain * (pixels->channels == 1 ? brightness[c] : (float)(c == source));
    return mix;
}

uint32_t model_character_of(const model_recognizer *recognizer, size_t class)
{
    const char *text = recognizer->alphabet[class];
    return *text ? ocr_utf8_next(&text) : 0;
}

const char *model_marked_script(const model_recognizer *recognizer, uint32_t character)
{
    for (size_t i = 0; i < recognizer->marker_count; i++)
        if (recognizer->markers[i].character == character)
            return recognizer->markers[i].script;
    return NULL;
}
