#include "recognize/pass.h"

#include "base/util.h"

#include <stdlib.h>

static ocr_status decode(const recognize_pass *p, const nn_tensor *output,
                         recognize_reading *reading, ocr_error *err)
{
    const model_recognizer *model = p->r->model;
    size_t classes =
        p->network == &p->r->networks->latin ? (size_t)model->latin_classes : model->classes;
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
    reading->frame_count = scores.frames;
    reading->count = recognize_decode(reading->frames, scores.frames, reading->glyphs);
    for (recognize_glyph *g = reading->glyphs; g < reading->glyphs + reading->count; g++)
        g->place = fminf(g->place * recognize_frame_width(reading), (float)reading->crop.width);
    return OCR_OK;
}

ocr_status recognize_pass_read(const recognize_pass *p, recognize_reading *readings, size_t count,
                               bool find_ink, ocr_error *err)
{
    const model_recognizer *model = p->r->model;
    size_t floats = 0;
    for (size_t i = 0; i < count; i++)
        floats += crop_floats(model, &readings[i].crop);
    model_lease *lease;
    ocr_status status = model_network_take(p->network, floats, &lease, err);
    if (status)
        return status;
    nn_tensor inputs[GROUP_LINES], outputs[GROUP_LINES];
    float *crop = lease->input;
    for (size_t i = 0; i < count && status == OCR_OK; i++) {
        const crop_geometry *geometry = &readings[i].crop;
        inputs[i] = (nn_tensor){
            NN_F32, 4, {1, model->pixels.channels, model->height, geometry->stride}, crop};
        if (!recognize_crop(model, p->network->runtime->kernels, p->image, geometry, crop) ||
            (find_ink && !recognize_find_ink(model, &readings[i], crop)))
            status = ocr_no_memory(err);
        crop += crop_floats(model, geometry);
    }
    if (status == OCR_OK)
        status = model_network_run(p->network, lease, NULL, count, inputs, outputs, err);
    for (size_t i = 0; i < count && status == OCR_OK; i++)
        status = decode(p, &outputs[i], &readings[i], err);
    model_network_give(p->network, lease);
    return status;
}
