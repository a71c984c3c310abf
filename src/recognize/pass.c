#include "recognize/pass.h"

#include "base/util.h"
#include "recognize/halftone.h"
#include "recognize/ink.h"

#include <stdlib.h>

static ocr_status decode(const recognize_pass *p, const nn_tensor *output,
                         recognize_reading *reading, ocr_error *err)
{
    const model_recognizer *model = p->r->model;
    reading->swift = p->network == &p->r->networks->swift;
    reading->large = p->network == &p->r->networks->careful;
    bool few = reading->swift || p->network == &p->r->networks->latin;
    size_t classes = few ? (size_t)model->latin_classes + reading->swift : model->classes;
    /* With one line, either order of the axes holds the same values. Publishers export both. */
    if (output->type != NN_F32 || output->rank != 3 ||
        OCR_MIN(output->dim[0], output->dim[1]) != 1 || output->dim[2] != (int64_t)classes)
        return ocr_fail(err, OCR_ERR_CORRUPT, "the recogniser must give float32 [%s, %zu]",
                        model->time_major ? "steps, 1" : "1, steps", classes);
    recognize_scores scores = {output->data, (size_t)(output->dim[0] * output->dim[1]), classes,
                               model->scores, p->r->classes};
    reading->frames = calloc(scores.frames, sizeof *reading->frames);
    reading->glyphs = calloc(scores.frames, sizeof *reading->glyphs);
    if (!reading->frames || !reading->glyphs)
        return ocr_no_memory(err);
    recognize_summarize(&scores, reading->frames);
    if (reading->swift)
        reading->other = recognize_remove_class(reading->frames, scores.frames, classes - 1);
    reading->frame_count = scores.frames;
    reading->count = recognize_decode(reading->frames, scores.frames, reading->glyphs);
    for (recognize_glyph *g = reading->glyphs; g < reading->glyphs + reading->count; g++)
        g->place = fminf(g->place * recognize_frame_width(reading), (float)reading->crop.width);
    return OCR_OK;
}

/* Where a network rounds its grey input to bytes at once, the crops wait as those, and take turns
 * in one place as floats. A group's then stay in the cache. */
static bool takes_bytes(const recognize_pass *p)
{
    float scale;
    int zero;
    return p->r->model->pixels.channels == 1 &&
           nn_model_takes_pixels(p->network->model, &scale, &zero);
}

static bool cut(const recognize_pass *p, recognize_reading *reading, bool whole, float *crop)
{
    const model_recognizer *model = p->r->model;
    if (whole)
        reading->crop.blur = recognize_halftone_blur(p->image, reading->crop.strip);
    return recognize_crop(model, p->network->runtime->kernels, p->image, &reading->crop, crop) &&
           (!whole || recognize_find_ink(model, reading, crop));
}

ocr_status recognize_pass_read(const recognize_pass *p, recognize_reading *readings, size_t count,
                               bool whole, ocr_error *err)
{
    const model_recognizer *model = p->r->model;
    recognize_reading *unread[GROUP_LINES];
    size_t floats = 0, largest = 0, wanted = 0;
    for (recognize_reading *each = readings; each < readings + count; each++)
        if (!each->frames && each->crop.width >= p->min_width) {
            unread[wanted++] = each;
            floats += crop_floats(model, &each->crop);
            largest = OCR_MAX(largest, crop_floats(model, &each->crop));
        }
    if (wanted == 0)
        return OCR_OK;
    model_lease *lease;
    ocr_status status = model_network_open(p->network, err);
    bool rounded = status == OCR_OK && takes_bytes(p);
    size_t room = rounded ? largest + floats / sizeof(float) + 1 : floats;
    if (status || (status = model_network_take(p->network, room, &lease, err)))
        return status;
    nn_tensor inputs[GROUP_LINES], outputs[GROUP_LINES];
    for (size_t i = 0, at = 0; i < wanted && status == OCR_OK; i++) {
        int width = unread[i]->crop.stride;
        size_t size = crop_floats(model, &unread[i]->crop);
        float *crop = rounded ? lease->input : lease->input + at;
        inputs[i] = (nn_tensor){NN_F32, 4, {1, model->pixels.channels, model->height, width}, crop};
        if (!cut(p, unread[i], whole, crop)) {
            status = ocr_no_memory(err);
        } else if (rounded) {
            inputs[i] = (nn_tensor){
                NN_U8, 4, {1, model->height, width, 1}, (uint8_t *)(crop + largest) + at};
            nn_model_round_pixels(p->network->model, crop, inputs[i].data, size);
        }
        at += size;
    }
    if (status == OCR_OK)
        status = model_network_run(p->network, lease, NULL, wanted, inputs, outputs, err);
    for (size_t i = 0; i < wanted && status == OCR_OK; i++)
        status = decode(p, &outputs[i], unread[i], err);
    model_network_give(p->network, lease);
    return status;
}
