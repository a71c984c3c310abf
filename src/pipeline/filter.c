/* Where strips from different scales or directions overlap, the one that reads best stays. */
#include "pipeline/job.h"

#include "base/utf8.h"
#include "detect/overlap.h"

#include <stdlib.h>

static const float RIVALS = 0.35f; /* the overlap from which two strips show the same text */

static const float CLUTTER_MERIT = 8, CLEAR = 0.97f;
static const float DOCUMENT_MERIT = 150;

float pipeline_merit(const ocr_line *line)
{
    float merit = 0;
    for (size_t i = 0; i < line->word_count; i++) {
        float length = (float)ocr_utf8_length(line->words[i].text);
        merit += length * powf(line->words[i].confidence, fminf(4 / length, 1));
    }
    return merit;
}

/* Leaves, bricks and specks read as a few characters that neither network is quite sure of. */
static bool is_clutter(const ocr_line *line, const ocr_strip *strip, bool in_document)
{
    return line->confidence < CLEAR && pipeline_merit(line) < CLUTTER_MERIT &&
           line->confidence + strip->score / 2 < (in_document ? 1.26f : 1.35f);
}

/* Much sure text, or nothing that reads badly. */
static bool is_document(const page_job *job)
{
    float total = 0;
    bool clean = true;
    for (size_t i = 0; i < job->strips.count; i++) {
        float merit = pipeline_merit(&job->lines[i]);
        total += merit > 2.5f ? merit : 0;
        clean &= job->lines[i].confidence > 0.8f;
    }
    return clean || total > DOCUMENT_MERIT;
}

ocr_status pipeline_filter(page_job *job, ocr_error *err)
{
    const read_options *options = job->options;
    float min_confidence = options->min_confidence;
    bool sift = min_confidence < 0 && !options->single_line && job->detector->map == MODEL_BANDS;
    if (min_confidence < 0)
        min_confidence = options->single_line ? 0 : job->recognizer->model->min_confidence;
    size_t count = 0;
    bool document = is_document(job);
    for (size_t i = 0; i < job->strips.count; i++) {
        ocr_line line = job->lines[i];
        job->lines[i] = (ocr_line){0};
        if (line.word_count == 0 || line.confidence < min_confidence ||
            (sift && is_clutter(&line, &job->strips.items[i], document))) {
            ocr_line_clear(&line);
            continue;
        }
        job->strips.items[count] = job->strips.items[i];
        job->lines[count++] = line;
    }
    job->strips.count = count;
    float *ranks = calloc(count + 1, sizeof *ranks);
    bool *kept = calloc(count + 1, sizeof *kept);
    ocr_page *page = job->page;
    page->lines = calloc(count + 1, sizeof *page->lines);
    bool done = ranks && kept && page->lines;
    for (size_t i = 0; done && i < count; i++)
        ranks[i] = pipeline_merit(&job->lines[i]) * job->strips.items[i].score;
    done = done && detect_suppress(&job->strips, ranks, DETECT_OF_SMALLER, RIVALS, kept);
    for (size_t i = 0; done && i < count; i++) {
        if (kept[i]) {
            page->lines[page->line_count++] = job->lines[i];
            job->lines[i] = (ocr_line){0};
        }
    }
    free(ranks);
    free(kept);
    return done ? OCR_OK : ocr_no_memory(err);
}
