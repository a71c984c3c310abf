#include "pipeline/job.h"

#include <stdlib.h>
#include <string.h>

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

ocr_status pipeline_read_overlooked(page_job *job, ocr_error *err)
{
    ocr_status status = pipeline_read_stray_capitals(job, err);
    if (status == OCR_OK)
        status = pipeline_read_listings(job, err);
    if (status == OCR_OK)
        status = pipeline_read_initials(job, err);
    if (status == OCR_OK)
        status = pipeline_read_combs(job, err);
    if (status == OCR_OK)
        status = pipeline_read_rows(job, err);
    if (status == OCR_OK && !pipeline_settle_cells(job))
        status = ocr_no_memory(err);
    return status;
}
