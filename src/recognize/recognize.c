#include "recognize/recognize.h"

#include "base/failure.h"
#include "base/util.h"
#include "recognize/allow.h"
#include "recognize/rescore.h"
#include "recognize/retry.h"
#include "recognize/scripts.h"

#include <stdlib.h>

/* Lines go through the network in groups, which share the weights of each recurrent step. */
enum { GROUP_LINES = 16, GROUP_COLUMNS = 5000, MIN_GROUP_COLUMNS = 600 };

typedef struct {
    recognizer *r;
    const ocr_image *image;
    recognize_reading *readings;
    size_t *group_ends;
    ocr_failure failure;
} job;

static ocr_status decode(const recognizer *r, const nn_tensor *output, recognize_reading *reading,
                         recognize_scores *scores, ocr_error *err)
{
    const model_recognizer *model = r->model;
    /* With one line, either order of the axes holds the same values. Publishers export both. */
    if (output->type != NN_F32 || output->rank != 3 ||
        OCR_MIN(output->dim[0], output->dim[1]) != 1 || output->dim[2] != (int64_t)model->classes)
        return ocr_fail(err, OCR_ERR_CORRUPT, "the recogniser must give float32 [%s, %zu]",
                        model->time_major ? "steps, 1" : "1, steps", model->classes);
    *scores = (recognize_scores){output->data, (size_t)(output->dim[0] * output->dim[1]),
                                 model->classes, model->scores, r->classes};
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

/* Frames that go through a network together. Their scores last until the lease is given back. */
typedef struct {
    model_network *network;
    model_lease *lease;
    recognize_scores scores[GROUP_LINES];
} pass;

/* Reads the frames of at most GROUP_LINES readings. */
static ocr_status read_frames(const job *j, pass *p, recognize_reading *readings, size_t count,
                              bool find_ink, ocr_error *err)
{
    const model_recognizer *model = j->r->model;
    size_t floats = 0;
    for (size_t i = 0; i < count; i++)
        floats += crop_floats(model, &readings[i].crop);
    ocr_status status = model_network_take(p->network, floats, &p->lease, err);
    if (status)
        return status;
    nn_tensor inputs[GROUP_LINES], outputs[GROUP_LINES];
    float *crop = p->lease->input;
    for (size_t i = 0; i < count && status == OCR_OK; i++) {
        const crop_geometry *frame = &readings[i].crop;
        inputs[i] =
            (nn_tensor){NN_F32, 4, {1, model->pixels.channels, model->height, frame->stride}, crop};
        if (!recognize_crop(model, p->network->kernels, j->image, frame, crop) ||
            (find_ink && !recognize_find_ink(model, &readings[i], crop)))
            status = ocr_no_memory(err);
        crop += crop_floats(model, frame);
    }
    if (status == OCR_OK)
        status = model_network_run(p->network, p->lease, NULL, count, inputs, outputs, err);
    for (size_t i = 0; i < count && status == OCR_OK; i++)
        status = decode(j->r, &outputs[i], &readings[i], &p->scores[i], err);
    return status;
}

/* The first look confirms most doubted spans, and only the others get the further ones. */
static const crop_variant LOOKS[] = {{1.12f, 0.92f}, {0.95f, 1.08f}, {1.3f, 1}},
                          CAREFUL_LOOK = {1, 1};
enum { FURTHER_LOOKS = OCR_COUNT(LOOKS) - 1, GROUP_SPANS = GROUP_LINES / FURTHER_LOOKS };

/* Doubted spans that wait to be read again. They are settled from the last to the first, since a
 * new reading moves the glyphs to its right. */
typedef struct {
    recognize_reading *owners[GROUP_SPANS];
    recognize_span spans[GROUP_SPANS];
    size_t count;
} doubts;

static recognize_reading look_at(const job *j, const doubts *d, size_t i, crop_variant look)
{
    return (recognize_reading){.crop =
                                   crop_variant_of(j->r->model, d->owners[i], &d->spans[i], look)};
}

/* Judges each span by its `first` look, and by further looks where that reads another text. */
static ocr_status judge(const job *j, const doubts *d, const recognize_reading *first,
                        const recognize_scores *first_scores, ocr_error *err)
{
    recognize_reading further[GROUP_LINES];
    size_t starts[GROUP_SPANS + 1] = {0}, count = 0;
    for (size_t i = 0; i < d->count; starts[++i] = count)
        if (!recognize_confirms(d->owners[i], &d->spans[i], &first[i]))
            for (size_t k = 1; k <= FURTHER_LOOKS; k++)
                further[count++] = look_at(j, d, i, LOOKS[k]);
    pass p = {.network = j->r->quick};
    ocr_status status = count ? read_frames(j, &p, further, count, false, err) : OCR_OK;
    for (size_t i = d->count; status == OCR_OK && i-- > 0;) {
        recognize_reading again[OCR_COUNT(LOOKS)] = {first[i]};
        recognize_scores scores[OCR_COUNT(LOOKS)] = {first_scores[i]};
        size_t looks = 1;
        for (size_t k = starts[i]; k < starts[i + 1]; k++, looks++) {
            again[looks] = further[k];
            scores[looks] = p.scores[k];
        }
        if (!recognize_judge(d->owners[i], &d->spans[i], again, scores, looks))
            status = ocr_no_memory(err);
    }
    model_network_give(p.network, p.lease);
    for (size_t k = 0; k < count; k++)
        free(further[k].glyphs);
    return status;
}

static ocr_status settle(const job *j, const doubts *d, ocr_error *err)
{
    bool careful = j->r->careful->file.bytes != NULL;
    recognize_reading again[GROUP_SPANS] = {0};
    for (size_t i = 0; i < d->count; i++)
        again[i] = look_at(j, d, i, careful ? CAREFUL_LOOK : LOOKS[0]);
    pass p = {.network = careful ? j->r->careful : j->r->quick};
    ocr_status status = read_frames(j, &p, again, d->count, false, err);
    if (status == OCR_OK && !careful)
        status = judge(j, d, again, p.scores, err);
    for (size_t i = d->count; i-- > 0;) {
        if (status == OCR_OK && careful && !recognize_splice(d->owners[i], &d->spans[i], &again[i]))
            status = ocr_no_memory(err);
        free(again[i].glyphs);
    }
    model_network_give(p.network, p.lease);
    return status;
}

static ocr_status read_doubts(const job *j, recognize_reading *readings, size_t count,
                              ocr_error *err)
{
    doubts d = {0};
    for (recognize_reading *reading = readings; reading < readings + count; reading++) {
        size_t from = 0;
        while (recognize_next_doubt(j->r->model, reading, from, &d.spans[d.count])) {
            d.owners[d.count] = reading;
            from = d.spans[d.count++].end + 1;
            if (d.count < GROUP_SPANS)
                continue;
            size_t before = reading->count;
            ocr_status status = settle(j, &d, err);
            if (status)
                return status;
            from = from + reading->count - before;
            d.count = 0;
        }
    }
    return d.count ? settle(j, &d, err) : OCR_OK;
}

static void read_group(void *context, size_t index)
{
    job *j = context;
    size_t first = index ? j->group_ends[index - 1] : 0, count = j->group_ends[index] - first;
    recognize_reading *readings = j->readings + first;
    ocr_error err;
    if (j->r->cancelled && j->r->cancelled(j->r->cancel_context)) {
        ocr_failure_note(&j->failure, &(ocr_error){OCR_ERR_CANCELLED, "the read was cancelled"});
        return;
    }
    bool large = j->r->best && j->r->careful->file.bytes;
    pass p = {.network = large ? j->r->careful : j->r->quick};
    ocr_status status = read_frames(j, &p, readings, count, true, &err);
    model_network_give(p.network, p.lease);
    if (status == OCR_OK)
        status = read_doubts(j, readings, count, &err);
    if (status)
        ocr_failure_note(&j->failure, &err);
}

static ocr_status make_line(const recognizer *r, recognize_reading *reading, ocr_line *line,
                            ocr_error *err)
{
    if (!spelling_apply(r->model, reading, &r->evidence))
        return ocr_no_memory(err);
    if (r->allow)
        recognize_keep_allowed(r->model, r->allow, reading);
    remove_cjk_spaces(r->model, reading);
    ocr_status status = recognize_words(r->model, reading, line, err);
    return status ? status : recognize_reorder(line, err);
}

/* With several threads the groups shrink toward the end, so that the threads finish together. */
static size_t plan_groups(const job *j, size_t count, size_t threads)
{
    size_t left = 0, groups = 0;
    for (size_t i = 0; i < count; i++)
        left += (size_t)j->readings[i].crop.stride;
    for (size_t first = 0, end; first < count; first = j->group_ends[groups++] = end) {
        size_t wanted = threads > 1 ? left / (2 * threads) : left, columns = 0;
        wanted = OCR_CLAMP(wanted, MIN_GROUP_COLUMNS, GROUP_COLUMNS);
        for (end = first; end < count && end - first < GROUP_LINES && columns < wanted; end++)
            columns += (size_t)j->readings[end].crop.stride;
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
             .group_ends = calloc(count + 1, sizeof *j.group_ends)};
    bool ready = j.readings && j.group_ends;
    for (size_t i = 0; ready && i < count; i++)
        j.readings[i].crop = crop_geometry_of(r->model, &strips[i]);
    if (ready)
        ocr_pool_for(pool, plan_groups(&j, count, (size_t)ocr_pool_threads(pool)), read_group, &j);
    ocr_status status = ready ? ocr_failure_report(&j.failure, err) : ocr_no_memory(err);
    for (size_t i = 0; i < count && status == OCR_OK; i++)
        spelling_gather(r->model, &j.readings[i], &r->evidence);
    for (size_t i = 0; ready && i < count; i++) {
        if (status == OCR_OK)
            status = make_line(r, &j.readings[i], &lines[i], err);
        free(j.readings[i].glyphs);
        free(j.readings[i].inked);
    }
    free(j.readings);
    free(j.group_ends);
    return status;
}
