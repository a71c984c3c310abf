/* Print on the back of thin paper shows through, faint and mirrored, and reads as nonsense. Where
 * such strips make sense in a mirror, all that is as faint and reads no better is dropped. */
#include "pipeline/job.h"

#include "base/util.h"
#include "detect/ground.h"
#include "pipeline/evidence.h"

#include <stdlib.h>

/* In grey levels: a fifth of black on white. A typescript on thin paper showed 13 to 37. */
static const float MAX_INK = 55;
static const float MAX_INK_RATIO = 2; /* to the mean of the strips that read in the mirror */
static const float MIN_ASPECT = 2;    /* a few letters may read as others in a mirror */
/* Of pipeline_text_worth: a dozen sure letters show a page's back, and a lone one, which may be its
 * own mirror image, is not yet the front's. */
static const float MIN_MIRRORED = 5, MIN_LEAD = 0.5f;

static float ink_of(const page_job *job, const ocr_strip *strip)
{
    return detect_ground_of(job->image, strip).usual_ink;
}

/* Letters in a mirror pass for another script. */
static float worth_of(const ocr_line *line)
{
    return evidence_has_marker(line) ? fminf(pipeline_text_worth(line), -MIN_LEAD)
                                     : pipeline_text_worth(line);
}

static ocr_status read_mirrored(page_job job, const ocr_strip *strips, ocr_line **lines,
                                ocr_error *err)
{
    recognizer mirror = *job.recognizer;
    mirror.mirrored = true;
    job.recognizer = &mirror;
    return pipeline_read_some(&job, strips, lines, err);
}

/* Sets `ink` to the strength of the print that shows through, or to 0 if none does. Here and below,
 * `chosen` is room for a strip beside each of the job's. */
static ocr_status measure_back(const page_job *job, ocr_strip *chosen, float *ink, ocr_error *err)
{
    for (size_t i = 0; i < job->strips.count; i++) {
        const ocr_strip *strip = &job->strips.items[i];
        bool suspect = worth_of(&job->lines[i]) <= 0 && ocr_strip_aspect(strip) >= MIN_ASPECT &&
                       ink_of(job, strip) < MAX_INK;
        chosen[i] = suspect ? *strip : (ocr_strip){0};
    }
    ocr_line *lines;
    ocr_status status = read_mirrored(*job, chosen, &lines, err);
    float total = 0, inks = 0;
    for (size_t i = 0; status == OCR_OK && i < job->strips.count; i++) {
        float worth = worth_of(&lines[i]);
        if (worth > 0)
            total += worth, inks += worth * ink_of(job, &chosen[i]);
    }
    *ink = total >= MIN_MIRRORED ? inks / total : 0;
    pipeline_free_lines(job, lines);
    return status;
}

/* A line of the front may run on into one of the back. Returns the part with stronger ink, or a
 * strip of no length where that is all or nothing. */
static ocr_strip front_part(const page_job *job, const ocr_strip *strip, float max_ink)
{
    int count = (int)(2 * ocr_strip_aspect(strip)), first = count, end = 0;
    float step = strip->length / (float)OCR_MAX(count, 1);
    for (int i = 0; i < count; i++) {
        ocr_strip window = ocr_strip_part(strip, step * (float)i, step * (float)(i + 1));
        if (detect_ground_of(job->image, &window).contrast > max_ink)
            first = OCR_MIN(first, i), end = i + 1;
    }
    bool part = first < end && end - first < count - 1;
    return part ? ocr_strip_part(strip, step * (float)first, step * (float)end) : (ocr_strip){0};
}

static ocr_status drop_faint(page_job *job, ocr_strip *chosen, float max_ink, ocr_error *err)
{
    bool *kept = calloc(job->strips.count + 1, sizeof *kept);
    if (!kept)
        return ocr_no_memory(err);
    for (size_t i = 0; i < job->strips.count; i++) {
        detect_ground ground = detect_ground_of(job->image, &job->strips.items[i]);
        /* A dash has too little ink to have a usual strength. */
        kept[i] = (pipeline_is_sure(&job->lines[i]) ? ground.contrast : ground.usual_ink) > max_ink;
        bool reads = worth_of(&job->lines[i]) >= MIN_LEAD;
        chosen[i] = !kept[i] && reads ? job->strips.items[i] : (ocr_strip){0};
    }
    ocr_line *lines;
    ocr_status status = read_mirrored(*job, chosen, &lines, err);
    for (size_t i = 0; status == OCR_OK && i < job->strips.count; i++)
        kept[i] |= worth_of(&job->lines[i]) >= fmaxf(worth_of(&lines[i]), 0) + MIN_LEAD;
    pipeline_free_lines(job, lines);
    pipeline_keep(job, kept);
    free(kept);
    return status;
}

static ocr_status drop_back(page_job *job, ocr_strip *chosen, float max_ink, ocr_error *err)
{
    for (size_t i = 0; i < job->strips.count; i++)
        chosen[i] = front_part(job, &job->strips.items[i], max_ink);
    ocr_line *parts;
    ocr_status status = pipeline_read_some(job, chosen, &parts, err);
    for (size_t i = 0; status == OCR_OK && i < job->strips.count; i++) {
        /* However well the whole reads, it is about to be dropped if most of it is the back's. */
        bool doomed = parts[i].word_count > 0 && ink_of(job, &job->strips.items[i]) <= max_ink;
        if (doomed || pipeline_is_better(&parts[i], &job->lines[i]))
            pipeline_swap(job, i, &chosen[i], &parts[i]);
    }
    pipeline_free_lines(job, parts);
    return status ? status : drop_faint(job, chosen, max_ink, err);
}

ocr_status pipeline_drop_show_through(page_job *job, ocr_error *err)
{
    ocr_strip *chosen = calloc(job->strips.count + 1, sizeof *chosen);
    float ink = 0;
    ocr_status status = chosen ? measure_back(job, chosen, &ink, err) : ocr_no_memory(err);
    if (status == OCR_OK && ink > 0)
        status = drop_back(job, chosen, MAX_INK_RATIO * ink, err);
    free(chosen);
    return status;
}
