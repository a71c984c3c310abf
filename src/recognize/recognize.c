#include "recognize/recognize.h"

#include "base/failure.h"
#include "base/util.h"
#include "recognize/allow.h"
#include "recognize/dashes.h"
#include "recognize/dotted.h"
#include "recognize/ellipses.h"
#include "recognize/pass.h"
#include "recognize/quotes.h"
#include "recognize/revise.h"
#include "recognize/rings.h"
#include "recognize/scripts.h"
#include "recognize/spaces.h"
#include "recognize/stems.h"
#include "recognize/swift.h"
#include "recognize/tucked.h"
#include "recognize/underline.h"
#include "recognize/walls.h"

#include <stdlib.h>

enum { GROUP_COLUMNS = 5000, MIN_GROUP_COLUMNS = 600 };

typedef struct job {
    recognizer *r;
    const ocr_image *image;
    recognize_reading *readings;
    size_t *group_ends;
    bool swift; /* that network reads first */
    bool hard;  /* the first readings leave much doubt */
    language_cache cache;
    ocr_status (*step)(const struct job *, recognize_reading *, size_t count, ocr_error *);
    ocr_failure failure;
} job;

static ocr_status read_first(const job *j, recognize_reading *readings, size_t count,
                             ocr_error *err)
{
    model_recognizer_networks *networks = j->r->networks;
    ocr_status status = j->swift ? swift_read(j->r, j->image, readings, count, err) : OCR_OK;
    bool large = j->r->best && j->r->model->careful.bytes;
    recognize_pass p = {j->r, j->image, .network = large ? &networks->careful : &networks->quick};
    return status ? status : recognize_pass_read(&p, readings, count, true, err);
}

static ocr_status read_again(const job *j, recognize_reading *readings, size_t count,
                             ocr_error *err)
{
    ocr_status status = recognize_revise(j->r, j->image, j->hard, &j->cache, readings, count, err);
    for (size_t i = 0; i < count && status == OCR_OK; i++) {
        free(readings[i].frames);
        readings[i].frames = NULL;
        recognize_drop_underlines(j->r->model, j->image, &readings[i]);
        recognize_restore_underscores(j->r, j->image, &readings[i]);
        recognize_drop_false_spaces(j->r->model, &readings[i]);
        if (!recognize_restore_ellipses(j->r, j->image, &readings[i]) ||
            !recognize_count_hyphens(j->r, j->image, &readings[i]) ||
            !recognize_count_quotes(j->r, j->image, &readings[i]) ||
            !recognize_restore_tucked(j->r, j->image, &readings[i]) ||
            !recognize_settle_rings(j->r->model, j->image, &readings[i]) ||
            !recognize_drop_dotted_rules(j->r->model, j->image, &readings[i]) ||
            !recognize_part_at_rules(j->r->model, j->image, &readings[i]))
            status = ocr_no_memory(err);
    }
    return status;
}

static void step_group(void *context, size_t index)
{
    job *j = context;
    size_t first = index ? j->group_ends[index - 1] : 0;
    ocr_error err = {OCR_ERR_CANCELLED, "the read was cancelled"};
    if ((j->r->cancelled && j->r->cancelled(j->r->cancel_context)) ||
        j->step(j, j->readings + first, j->group_ends[index] - first, &err))
        ocr_failure_note(&j->failure, &err);
}

static ocr_status make_line(const recognizer *r, recognize_reading *reading, ocr_line *line,
                            ocr_error *err)
{
    if (!spelling_apply(r->model, reading, &r->evidence))
        return ocr_no_memory(err);
    if (r->allow)
        recognize_keep_allowed(r->model, r->allow, reading);
    else
        recognize_settle_stems(r->model, reading, &r->evidence);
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

/* Every line is read once before any doubt is settled, since the other lines have a say in it. */
static ocr_status read_groups(job *j, size_t count, ocr_pool *pool, ocr_error *err)
{
    size_t groups = plan_groups(j, count, (size_t)ocr_pool_threads(pool));
    j->step = read_first;
    ocr_pool_for(pool, groups, step_group, j);
    ocr_status status = ocr_failure_report(&j->failure, err);
    if (status)
        return status;
    if (j->r->model->language.bytes && !cache_fill(&j->cache, j->r->model, j->readings, count))
        return ocr_no_memory(err);
    j->hard = recognize_are_hard(j->readings, count);
    j->step = read_again;
    ocr_pool_for(pool, groups, step_group, j);
    free(j->cache.entries);
    return ocr_failure_report(&j->failure, err);
}

ocr_status recognize_lines(recognizer *r, const ocr_image *image, const ocr_strip *strips,
                           size_t count, ocr_pool *pool, ocr_line *lines, ocr_error *err)
{
    job j = {.r = r,
             .image = image,
             .readings = calloc(count + 1, sizeof *j.readings),
             .group_ends = calloc(count + 1, sizeof *j.group_ends)};
    bool ready = j.readings && j.group_ends;
    for (size_t i = 0; ready && i < count; i++) {
        crop_geometry crop = crop_geometry_of(r->model, &strips[i]);
        crop.colourless = r->colourless;
        j.readings[i].crop = r->mirrored ? crop_geometry_mirrored(crop) : crop;
    }
    ocr_status status =
        ready ? swift_try(r, image, j.readings, count, &j.swift, err) : ocr_no_memory(err);
    if (status == OCR_OK)
        status = read_groups(&j, count, pool, err);
    for (size_t i = 0; i < count && status == OCR_OK; i++)
        spelling_gather(r->model, &j.readings[i], &r->evidence);
    for (size_t i = 0; ready && i < count; i++) {
        if (status == OCR_OK)
            status = make_line(r, &j.readings[i], &lines[i], err);
        recognize_reading_clear(&j.readings[i]);
    }
    free(j.readings);
    free(j.group_ends);
    return status;
}
