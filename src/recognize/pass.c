#include "recognize/pass.h"

#include "base/util.h"

#include <stdlib.h>

static ocr_status decode(const recognize_pass *p, const nn_tensor *output,
                         recognize_reading *reading, recognize_scores *scores, ocr_error *err)
{
    const model_recognizer *model = p->r->model;
    size_t classes =
        p->network == &p->r->networks->latin ? (size_t)model->latin_classes : model->classes;
    /* With one line, either order of the axes holds the same values. Publishers export both. */
    if (output->type != NN_F32 || output->rank != 3 ||
        OCR_MIN(output->dim[0], output->dim[1]) != 1 || output->dim[2] != (int64_t)classes)
        return ocr_fail(err, OCR_ERR_CORRUPT, "the recogniser must give float32 [%s, %zu]",
                        model->time_major ? "steps, 1" : "1, steps", classes);
    *scores = (recognize_scores){output->data, (size_t)(output->dim[0] * output->dim[1]), classes,
                                 model->scores, p->r->classes};
    reading->glyphs = calloc(scores->frames + 1, sizeof *reading->glyphs);
    if (!reading->glyphs)
        return ocr_no_memory(err);
    reading->count = recognize_decode(scores, reading->glyphs);
    for (size_t i = 0; i < reading->count; i++) {
        float column =
            reading->glyphs[i].place * (float)reading->crop.stride / (float)scores->frames;
        reading->glyphs[i].place = OCR_MIN(column, (float)reading->crop.width);
    }
    return OCR_OK;
}

ocr_status recognize_pass_read(recognize_pass *p, recognize_reading *readings, size_t count,
                               bool find_ink, ocr_error *err)
{
    const model_recognizer *model = p->r->model;
    size_t floats = 0;
    for (size_t i = 0; i < count; i++)
        floats += crop_floats(model, &readings[i].crop);
    ocr_status status = model_network_take(p->network, floats, &p->lease, err);
    if (status)
        return status;
    nn_tensor inputs[GROUP_LINES], outputs[GROUP_LINES];
    float *crop = p->lease->input;
    for (size_t i = 0; i < count && status == OCR_OK; i++) {
        const crop_geometry *geometry = &readings[i].crop;
        inputs[i] = (nn_tensor){
            NN_F32, 4, {1, model->pixels.channels, model->height, geometry->stride}, crop};
        if (!recognize_crop(model, p->network->kernels, p->image, geometry, crop) ||
            (find_ink && !recognize_find_ink(model, &readings[i], crop)))
            status = ocr_no_memory(err);
        crop += crop_floats(model, geometry);
    }
    if (status == OCR_OK)
        status = model_network_run(p->network, p->lease, NULL, count, inputs, outputs, err);
    for (size_t i = 0; i < count && status == OCR_OK; i++)
        status = decode(p, &outputs[i], &readings[i], &p->scores[i], err);
    return status;
}
