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

ocr_status recognize_pass_read(const recognize_pass *p, recognize_reading *readings, size_t count,
                               bool whole, ocr_error *err)
{
    const model_recognizer *model = p->r->model;
    recognize_reading *unread[GROUP_LINES];
    size_t floats = 0, wanted = 0;
    for (recognize_reading *each = readings; each < readings + count; each++)
        if (!each->frames && each->crop.width >= p->min_width)
            unread[wanted++] = each, floats += crop_floats(model, &each->crop);
    if (wanted == 0)
        return OCR_OK;
    model_lease *lease;
    ocr_status status = model_network_take(p->network, floats, &lease, err);
    if (status)
        return status;
    nn_tensor inputs[GROUP_LINES], outputs[GROUP_LINES];
    float *crop = lease->input;
    for (size_t i = 0; i < wanted && status == OCR_OK; i++) {
        crop_geometry *geometry = &unread[i]->crop;
        if (whole)
            geometry->blur = recognize_halftone_blur(p->image, geometry->strip);
        inputs[i] = (nn_tensor){
            NN_F32, 4, {1, model->pixels.channels, model->height, geometry->stride}, crop};
        if (!recognize_crop(model, p->network->runtime->kernels, p->image, geometry, crop) ||
            (whole && !recognize_find_ink(model, unread[i], crop)))
            status = ocr_no_memory(err);
        crop += crop_floats(model, geometry);
    }
    if (status == OCR_OK)
        status = model_network_run(p->network, lease, NULL, wanted, inputs, outputs, err);
    for (size_t i = 0; i < wanted && status == OCR_OK; i++)
        status = decode(p, &outputs[i], unread[i], err);
    model_network_give(p->network, lease);
    return status;
}
