#include "pipeline/job.h"

#include <stdlib.h>
#include <string.h>

float pipeline_amount_of_text(const page_job *job)
{
    float amount = 0;
    for (size_t i = 0; i < job->strips.count; i++)
        amount += ocr_strip_aspect(&job->strips.items[i]);
    return amount;
}

ocr_status pipeline_read_strips(const page_job *job, const ocr_strip *strips, size_t count,
                                ocr_line *lines, ocr_error *err)
{
    ocr_status status = pipeline_check_cancel(job->options, err);
    if (status || count == 0)
        return status;
    return recognize_lines(job->recognizer, job->image, strips, count, job->pool, lines, err);
}

ocr_status pipeline_read_more(page_job *job, const ocr_strips *more, ocr_error *err)
{
    size_t first = job->strips.count;
    ocr_line *lines = reallocarray(job->lines, first + more->count + 1, sizeof *lines);
    if (!lines)
        return ocr_no_memory(err);
    job->lines = lines;
    memset(lines + first, 0, more->count * sizeof *lines);
    for (size_t i = 0; i < more->count; i++)
        if (!ocr_strips_add(&job->strips, &more->items[i]))
            return ocr_no_memory(err);
    return pipeline_read_strips(job, more->items, more->count, lines + first, err);
}

bool pipeline_add_line(page_job *job, const ocr_strip *strip, ocr_line *line)
{
    ocr_line *lines = reallocarray(job->lines, job->strips.count + 1, sizeof *lines);
    if (lines)
        job->lines = lines;
    if (!lines || !ocr_strips_add(&job->strips, strip))
        return false;
    lines[job->strips.count - 1] = *line;
    *line = (ocr_line){0};
    return true;
}

ocr_status pipeline_read_some(const page_job *job, const ocr_strip *strips, ocr_line **out,
                              ocr_error *err)
{
    size_t count = 0, all = job->strips.count;
    ocr_strip *some = calloc(all + 1, sizeof *some);
    ocr_line *lines = *out = some ? calloc(all + 1, sizeof *lines) : NULL;
    for (size_t i = 0; lines && i < all; i++)
        if (strips[i].length > 0)
            some[count++] = strips[i];
    ocr_status status =
        lines ? pipeline_read_strips(job, some, count, lines, err) : ocr_no_memory(err);
    for (size_t i = all; count > 0; i--) {
        if (strips[i - 1].length > 0) {
            ocr_line line = lines[--count];
            lines[count] = (ocr_line){0};
            lines[i - 1] = line;
        }
    }
    free(some);
    return status;
}

void pipeline_free_lines(const page_job *job, ocr_line *lines)
{
    for (size_t i = 0; lines && i < job->strips.count; i++)
        ocr_line_clear(&lines[i]);
    free(lines);
}

void pipeline_swap(page_job *job, size_t index, const ocr_strip *strip, ocr_line *line)
{
    ocr_line old = job->lines[index];
    job->strips.items[index] = *strip;
    job->lines[index] = *line;
    *line = old;
}

bool pipeline_is_better(const ocr_line *rival, const ocr_line *line)
{
    static const float MIN_GAIN = 0.5f; /* a little more than one sure character is worth */
    return rival->word_count > 0 &&
           pipeline_text_worth(rival) > pipeline_text_worth(line) + MIN_GAIN;
}

ocr_status pipeline_read_rivals(page_job *job, const ocr_strip *rivals,
                                bool (*wins)(const ocr_line *rival, const ocr_line *line),
                                ocr_error *err)
{
    ocr_line *lines;
    ocr_status status = pipeline_read_some(job, rivals, &lines, err);
    for (size_t i = 0; status == OCR_OK && i < job->strips.count; i++)
        if (wins(&lines[i], &job->lines[i]))
            pipeline_swap(job, i, &rivals[i], &lines[i]);
    pipeline_free_lines(job, lines);
    return status;
}

void pipeline_keep(page_job *job, const bool *kept)
{
    size_t count = 0;
    for (size_t i = 0; i < job->strips.count; i++) {
        if (!kept[i]) {
            ocr_line_clear(&job->lines[i]);
            continue;
        }
        job->strips.items[count] = job->strips.items[i];
        job->lines[count++] = job->lines[i];
    }
    job->strips.count = count;
}

ocr_status pipeline_revisit(page_job *job, ocr_error *err)
{
    ocr_status status = pipeline_drop_show_through(job, err);
    if (status == OCR_OK)
        status = pipeline_read_under_colour(job, err);
    if (status == OCR_OK)
        status = pipeline_read_stamps(job, err);
    if (status == OCR_OK)
        status = pipeline_read_close_ups(job, err);
    if (status == OCR_OK)
        status = pipeline_read_oblique(job, err);
    if (status == OCR_OK)
        status = pipeline_read_turned_text(job, err);
    if (status == OCR_OK)
        status = pipeline_read_mixed_sizes(job, err);
    if (status == OCR_OK)
        status = pipeline_read_stray_capitals(job, err);
    if (status == OCR_OK)
        status = pipeline_read_listings(job, err);
    if (status == OCR_OK)
        status = pipeline_read_initials(job, err);
    if (status == OCR_OK)
        status = pipeline_read_combs(job, err);
    if (status == OCR_OK)
        status = pipeline_read_spaced_letters(job, err);
    if (status == OCR_OK)
        status = pipeline_read_rows(job, err);
    if (status == OCR_OK && !(pipeline_settle_cells(job) && pipeline_settle_spaced_letters(job) &&
                              pipeline_restore_points(job) && pipeline_restore_stars(job)))
        status = ocr_no_memory(err);
    return status;
}
