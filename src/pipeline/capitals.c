/* A strip that is too low makes capitals of small letters, as in "SO SaVe yOUr". Where the ink
 * could not be measured, such a reading gives the fault away, and the line is read again, higher.
 */
#include "pipeline/job.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

static const float RAISE = 1.3f;          /* about the ascenders' height over the x-height */
static const float MAX_CONFIDENCE = 0.9f; /* names such as McKay or iPhone are read surely */
static const float EVEN_ODDS = 0.5f;
static const float MIN_GAIN = 1.5f; /* in sure characters */

static bool has_stray_capital(const ocr_word *word)
{
    int capitals = 0, small = 0; /* in this run of letters */
    for (const char *at = word->text; *at;) {
        utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)ocr_utf8_next(&at));
        if (category == UTF8PROC_CATEGORY_LU && small > 0)
            return true;
        if (category == UTF8PROC_CATEGORY_LL && capitals > 1)
            return true;
        small = category == UTF8PROC_CATEGORY_LL ? small + 1 : 0;
        capitals = category == UTF8PROC_CATEGORY_LU ? capitals + 1 : 0;
    }
    return false;
}

/* The language model mends most stray capitals, but leaves a first one that may be small. */
static bool may_begin_small(const ocr_word *word)
{
    return word->confidence < EVEN_ODDS && strspn(word->text, "COSUVWXZ") == 1 &&
           word->text[1] >= 'a' && word->text[1] <= 'z';
}

static bool is_suspect(const ocr_line *line)
{
    for (size_t i = 0; i < line->word_count; i++)
        if (may_begin_small(&line->words[i]) ||
            (line->words[i].confidence < MAX_CONFIDENCE && has_stray_capital(&line->words[i])))
            return true;
    return false;
}

/* On the same baseline. */
static ocr_strip raised(ocr_strip strip)
{
    for (int i = 0; i < OCR_KNOTS; i++) {
        strip.drop[i] -= (OCR_BASELINE - 0.5f) * (RAISE - 1) * strip.height[i];
        strip.height[i] *= RAISE;
    }
    return strip;
}

ocr_status pipeline_read_stray_capitals(page_job *job, ocr_error *err)
{
    ocr_strip *higher = calloc(job->strips.count + 1, sizeof *higher);
    if (!higher)
        return ocr_no_memory(err);
    for (size_t i = 0; i < job->strips.count; i++)
        if (is_suspect(&job->lines[i]))
            higher[i] = raised(job->strips.items[i]);
    ocr_line *lines;
    ocr_status status = pipeline_read_some(job, higher, &lines, err);
    for (size_t i = 0; status == OCR_OK && i < job->strips.count; i++)
        if (!is_suspect(&lines[i]) &&
            pipeline_text_score(&lines[i], 1) > MIN_GAIN + pipeline_text_score(&job->lines[i], 1))
            pipeline_swap(job, i, &higher[i], &lines[i]);
    pipeline_free_lines(job, lines);
    free(higher);
    return status;
}
