#include "recognize/recognize.h"

#include "base/failure.h"
#include "base/util.h"
#include "recognize/doubt.h"
#include "recognize/scripts.h"

#include <stdlib.h>

/* Lines go through the network in groups, which share the weights of each recurrent step. */
enum { GROUP_LINES = 16, GROUP_COLUMNS = 5000, LEAST_GROUP_COLUMNS = 600 };

typedef struct {
    recognizer *r;
    const ocr_image *image;
    recognize_reading *readings;
    size_t *group_ends;
    ocr_line *lines;
    ocr_failure failure;
} job;

static ocr_status decode(const recognizer *r, const nn_tensor *output, recognize_reading *reading,
                         ocr_error *err)
{
    const model_recognizer *model = r->model;
    /* With one line, either order of the axes holds the same values. Publishers export both. */
    if (output->type != NN_F32 || output->rank != 3 ||
        OCR_MIN(output->dim[0], output->dim[1]) != 1 || output->dim[2] != (int64_t)model->classes)
        return ocr_fail(err, OCR_ERR_CORRUPT, "the recogniser must give float32 [%s, %zu]",
                        model->time_major ? "steps, 1" : "1, steps", model->classes);
    recognize_scores scores = {output->data, (size_t)(output->dim[0] * output->dim[1]),
                               model->classes, model->scores, r->allowed};
    reading->glyphs = calloc(scores.frames + 1, sizeof *reading->glyphs);
    if (!reading->glyphs)
        return ocr_no_memory(err);
    reading->count = recognize_decode(&scores, reading->glyphs);
    for (size_t i = 0; i < reading->count; i++) {
        float column =
            reading->glyphs[i].place * (float)reading->frame.stride / (float)scores.frames;
        reading->glyphs[i].place = OCR_MIN(column, (float)reading->frame.width);
    }
    return OCR_OK;
}

/* Reads the frames of at most GROUP_LINES readings. */
static ocr_status read_with(const job *j, model_network *network, recognize_reading *readings,
                            size_t count, bool find_ink, ocr_error *err)
{
    const model_recognizer *model = j->r->model;
    size_t floats = 0;
    for (size_t i = 0; i < count; i++)
        floats += recognize_frame_floats(model, &readings[i].frame);
    model_lease *lease;
    ocr_status status = model_network_take(network, floats, &lease, err);
    if (status)
        return status;
    nn_tensor inputs[GROUP_LINES], outputs[GROUP_LINES];
    float *crop = lease->input;
    for (size_t i = 0; i < count && status == OCR_OK; i++) {
        const recognize_frame *frame = &readings[i].frame;
        inputs[i] =
            (nn_tensor){NN_F32, 4, {1, model->pixels.channels, model->height, frame->stride}, crop};
        if (!recognize_crop(model, network->kernels, j->image, frame, crop) ||
            (find_ink && !recognize_find_ink(model, &readings[i], crop)))
            status = ocr_no_memory(err);
        crop += recognize_frame_floats(model, frame);
    }
    if (status == OCR_OK)
        status = model_network_run(network, lease, NULL, count, inputs, outputs, err);
    for (size_t i = 0; i < count && status == OCR_OK; i++)
        status = decode(j->r, &outputs[i], &readings[i], err);
    model_network_give(network, lease);
    return status;
}

/* Doubted spans that wait to be read again. */
typedef struct {
    recognize_reading *owners[GROUP_LINES], again[GROUP_LINES];
    recognize_span spans[GROUP_LINES];
    size_t count;
} doubts;

/* *from, a place in `current` behind all spans, follows the glyphs that move. */
static ocr_status settle(const job *j, doubts *d, const recognize_reading *current, size_t *from,
                         ocr_error *err)
{
    bool careful = j->r->careful.file.bytes != NULL;
    model_network *network = careful ? &j->r->careful : &j->r->quick;
    ocr_status status = d->count ? read_with(j, network, d->again, d->count, false, err) : OCR_OK;
    size_t rest = current->count - *from;
    for (; d->count > 0; d->count--) {
        size_t i = d->count - 1;
        if (status == OCR_OK &&
            (careful || recognize_is_surer(d->owners[i], &d->spans[i], &d->again[i])) &&
            !recognize_splice(d->owners[i], &d->spans[i], &d->again[i]))
            status = ocr_no_memory(err);
        free(d->again[i].glyphs);
    }
    *from = current->count - rest;
    return status;
}

static ocr_status read_doubts(const job *j, recognize_reading *readings, size_t count,
                              recognize_look look, ocr_error *err)
{
    doubts d = {.count = 0};
    ocr_status status = OCR_OK;
    size_t from = 0;
    for (size_t i = 0; i < count; i++) {
        from = 0;
        while (status == OCR_OK &&
               recognize_next_doubt(j->r->model, &readings[i], from, look, &d.spans[d.count])) {
            d.owners[d.count] = &readings[i];
            d.again[d.count] = (recognize_reading){.frame = d.spans[d.count].frame};
            from = d.spans[d.count++].end + 1;
            if (d.count == GROUP_LINES)
                status = settle(j, &d, &readings[i], &from, err);
        }
    }
    return status ? status : settle(j, &d, readings, &from, err);
}

static void read_group(void *context, size_t index)
{
    job *j = context;
    size_t first = index ? j->group_ends[index - 1] : 0, count = j->group_ends[index] - first;
    recognize_reading *readings = j->readings + first;
    ocr_error err;
    ocr_status status = read_with(j, &j->r->quick, readings, count, true, &err);
    static const recognize_look OWN[] = {{1.12f, 0.92f}, {0.95f, 1.08f}}, CAREFUL[] = {{1, 1}};
    bool careful = j->r->careful.file.bytes != NULL;
    for (size_t i = 0; status == OCR_OK && i < (careful ? OCR_COUNT(CAREFUL) : OCR_COUNT(OWN)); i++)
        status = read_doubts(j, readings, count, (careful ? CAREFUL : OWN)[i], &err);
    for (size_t i = 0; i < count; i++) {
        recognize_close_up(j->r->model, &readings[i]);
        if (status == OCR_OK)
            status = recognize_words(j->r->model, &readings[i], &j->lines[first + i], &err);
        if (status == OCR_OK)
            status = recognize_reorder(&j->lines[first + i], &err);
        free(readings[i].glyphs);
        free(readings[i].inked);
    }
    if (status)
        ocr_failure_note(&j->failure, &err);
}

/* With several threads the groups shrink toward the end, so that the threads finish together. */
static size_t plan_groups(const job *j, size_t count, size_t threads)
{
    size_t left = 0, groups = 0;
    for (size_t i = 0; i < count; i++)
        left += (size_t)j->readings[i].frame.stride;
    for (size_t first = 0, end; first < count; first = j->group_ends[groups++] = end) {
        size_t wanted = threads > 1 ? left / (2 * threads) : left, columns = 0;
        wanted = OCR_CLAMP(wanted, LEAST_GROUP_COLUMNS, GROUP_COLUMNS);
        for (end = first; end < count && end - first < GROUP_LINES && columns < wanted; end++)
            columns += (size_t)j->readings[end].frame.stride;
        left -= columns;
    }
    return groups;
}

ocr_status recognize_lines(recognizer *r, const ocr_image *image, const ocr_strip *strips,
                           size_t count, ocr_pool *pool, ocr_line *lines, ocr_error *err)
{
    job j = {.r = r,
             .image = image,
             .readings = calloc(count + 1, sizeof *j.readings),
             .group_ends = calloc(count + 1, sizeof *j.group_ends),
             .lines = lines};
    bool ready = j.readings && j.group_ends;
    for (size_t i = 0; ready && i < count; i++)
        j.readings[i].frame = recognize_frame_of(r->model, &strips[i]);
    if (ready)
        ocr_pool_for(pool, plan_groups(&j, count, (size_t)ocr_pool_threads(pool)), read_group, &j);
    free(j.readings);
    free(j.group_ends);
    return ready ? ocr_failure_report(&j.failure, err) : ocr_no_memory(err);
}
