/* PP-OCR's settings, and the inference.yml that comes with each of its networks. */
#include "model/published.h"

#include "model/alphabet.h"
#include "model/description.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

model_detector model_ppocr_detector(void)
{
    model_detector detector = model_default_detector(MODEL_REGIONS);
    detector.pixels = (model_pixels){.channels = 3,
                                     .bgr = true,
                                     .mean = {0.485f, 0.456f, 0.406f},
                                     .std = {0.229f, 0.224f, 0.225f}};
    return detector;
}

model_recognizer model_ppocr_recognizer(void)
{
    model_recognizer recognizer = model_default_recognizer();
    recognizer.pixels = (model_pixels){
        .channels = 3, .bgr = true, .mean = {0.5f, 0.5f, 0.5f}, .std = {0.5f, 0.5f, 0.5f}};
    recognizer.height = 48;
    recognizer.min_width = 320;
    recognizer.scores = MODEL_SOFTMAX;
    return recognizer;
}

enum { MAX_DEPTH = 32, MAX_PATH = 256 };

typedef struct {
    yaml_parser_t yaml;
    yaml_event_t event; /* the current one */
    model_ppocr_config *config;
    const char *name;
    ocr_error *err;
} parser;

static const char *scalar(const parser *in)
{
    return (const char *)in->event.data.scalar.value;
}

static ocr_status take_number(const parser *in, const char *path, float low, float high, float *out)
{
    char *end;
    *out = strtof(scalar(in), &end);
    if (end != scalar(in) && *end == '\0' && *out >= low && *out <= high)
        return OCR_OK;
    return ocr_fail(in->err, OCR_ERR_CORRUPT, "%s: line %zu: %s must be a number from %g to %g",
                    in->name, in->event.start_mark.line + 1, strrchr(path, '/') + 1, low, high);
}

/* `path` is the keys that lead to the current scalar, and `index` its place in its list. */
static ocr_status take_scalar(const parser *in, const char *path, size_t index)
{
    model_detector *detector = &in->config->detector;
    model_recognizer *recognizer = &in->config->recognizer;
    if (strcmp(path, "/PostProcess/character_dict") == 0)
        return model_alphabet_add(recognizer, scalar(in), in->event.data.scalar.length, in->err);
    if (strcmp(path, "/PostProcess/thresh") == 0)
        return take_number(in, path, 0, 1, &detector->threshold);
    if (strcmp(path, "/PostProcess/box_thresh") == 0)
        return take_number(in, path, 0, 1, &detector->box_threshold);
    if (strcmp(path, "/PostProcess/unclip_ratio") == 0)
        return take_number(in, path, 0, 16, &detector->grow);
    if (strcmp(path, "/PreProcess/transform_ops/NormalizeImage/mean") == 0 && index < 3)
        return take_number(in, path, -1000, 1000, &detector->pixels.mean[index]);
    if (strcmp(path, "/PreProcess/transform_ops/NormalizeImage/std") == 0 && index < 3)
        return take_number(in, path, 0.001f, 1000, &detector->pixels.std[index]);
    if (strcmp(path, "/PreProcess/transform_ops/RecResizeImg/image_shape") == 0 && index == 1) {
        float height;
        ocr_status status = take_number(in, path, 8, 256, &height);
        recognizer->height = status ? 0 : (int)height;
        return status;
    }
    if (strcmp(path, "/PreProcess/transform_ops/DecodeImage/img_mode") == 0)
        detector->pixels.bgr = recognizer->pixels.bgr = strcmp(scalar(in), "RGB") != 0;
    else if (strcmp(path, "/PostProcess/name") == 0)
        in->config->kind = strcmp(scalar(in), "DBPostProcess") == 0    ? PPOCR_DETECTOR
                           : strcmp(scalar(in), "CTCLabelDecode") == 0 ? PPOCR_RECOGNIZER
                                                                       : PPOCR_OTHER;
    return OCR_OK;
}

static ocr_status advance(parser *in)
{
    yaml_event_delete(&in->event);
    if (yaml_parser_parse(&in->yaml, &in->event))
        return OCR_OK;
    if (in->yaml.error == YAML_MEMORY_ERROR)
        return ocr_no_memory(in->err);
    return ocr_fail(in->err, OCR_ERR_CORRUPT, "%s: line %zu: %s", in->name,
                    in->yaml.problem_mark.line + 1, in->yaml.problem);
}

/* Visits the node that the current event begins, and stops on its last event. Events are used
 * because libyaml's document loader has no bound on nesting. */
static ocr_status walk(parser *in, const char *path, size_t index, int depth)
{
    if (in->event.type == YAML_SCALAR_EVENT)
        return take_scalar(in, path, index);
    bool mapping = in->event.type == YAML_MAPPING_START_EVENT;
    if (!mapping && in->event.type != YAML_SEQUENCE_START_EVENT)
        return OCR_OK;
    if (depth == MAX_DEPTH)
        return ocr_fail(in->err, OCR_ERR_LIMIT, "%s is nested over %d deep", in->name, MAX_DEPTH);
    char key_path[MAX_PATH] = "";
    for (size_t i = 0;; i++) {
        ocr_status status = advance(in);
        if (status || in->event.type == YAML_MAPPING_END_EVENT ||
            in->event.type == YAML_SEQUENCE_END_EVENT)
            return status;
        if (!mapping) {
            status = walk(in, path, i, depth + 1);
        } else if (i % 2 == 1) {
            status = walk(in, key_path, 0, depth + 1);
        } else {
            snprintf(key_path, sizeof key_path, "%.200s/%.50s", path,
                     in->event.type == YAML_SCALAR_EVENT ? scalar(in) : "");
            status = walk(in, "key", 0, depth + 1);
        }
        if (status)
            return status;
    }
}

ocr_status model_ppocr_parse(model_ppocr_config *config, model_file text, const char *name,
                             ocr_error *err)
{
    *config = (model_ppocr_config){PPOCR_OTHER, model_ppocr_detector(), model_ppocr_recognizer()};
    parser in = {.config = config, .name = name, .err = err};
    if (!yaml_parser_initialize(&in.yaml))
        return ocr_no_memory(err);
    yaml_parser_set_input_string(&in.yaml, text.bytes, text.size);
    ocr_status status = OCR_OK;
    while (status == OCR_OK && in.event.type != YAML_STREAM_END_EVENT) {
        status = advance(&in);
        if (status == OCR_OK)
            status = walk(&in, "", 0, 0);
    }
    yaml_event_delete(&in.event);
    yaml_parser_delete(&in.yaml);
    return status;
}
