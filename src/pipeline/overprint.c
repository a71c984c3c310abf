/* A stamp, a pen stroke or a ruling in colour that crosses black print is bright in one channel.
 * So such a line is read again from each pixel's brightest channel, and the better reading stays.
 */
#include "pipeline/job.h"

#include "base/util.h"
#include "image/colour.h"

#include <stdlib.h>

enum { MAX_SAMPLES = 1536 };
/* Shares of the paper's level. Print is darker than this in every channel, and coloured ink in one
 * only: its brightest is this much above its darkest. */
static const float MAX_PRINT = 0.6f, MIN_CHROMA = 0.25f;
/* Shares of the samples. Print covers about a sixth of its strip. */
static const float MIN_PRINT_SHARE = 0.02f, MIN_COLOUR_SHARE = 0.005f;

pipeline_inks pipeline_inks_of(const ocr_image *image, const ocr_strip *strip)
{
    ocr_colour colours[MAX_SAMPLES];
    size_t count = ocr_colours_along(image, strip, colours, MAX_SAMPLES);
    ocr_colour paper = ocr_colour_median(colours, count);
    float print = 0, coloured = 0;
    for (size_t i = 0; i < count; i++) {
        float low = INFINITY, high = 0;
        for (int c = 0; c < 3; c++) {
            float level = (float)colours[i].value[c] / ((float)paper.value[c] + 1);
            low = OCR_MIN(low, level), high = OCR_MAX(high, level);
        }
        bool colour = high - low > MIN_CHROMA;
        coloured += colour && low < 1 - MIN_CHROMA;
        print += !colour && high < MAX_PRINT;
    }
    return (pipeline_inks){print > MIN_PRINT_SHARE * (float)count,
                           coloured > MIN_COLOUR_SHARE * (float)count};
}

/* A word that is itself in colour, such as a link or what was filled in, would fade or vanish. */
static bool has_coloured_word(const ocr_image *image, const ocr_strip *strip, const ocr_line *line)
{
    for (const ocr_word *word = line->words; word < line->words + line->word_count; word++) {
        ocr_strip part = ocr_strip_under(strip, &word->quad);
        pipeline_inks inks = pipeline_inks_of(image, &part);
        if (inks.colour && !inks.print)
            return true;
    }
    return false;
}

static bool keeps_every_word(const ocr_line *old, const ocr_line *line, ocr_point direction)
{
    size_t next = 0;
    for (const ocr_word *word = old->words; word < old->words + old->word_count; word++) {
        float left = ocr_dot(word->quad.p[0], direction);
        while (next < line->word_count && ocr_dot(line->words[next].quad.p[1], direction) < left)
            next++;
        if (next == line->word_count ||
            ocr_dot(ocr_minus(line->words[next].quad.p[0], word->quad.p[1]), direction) > 0)
            return false;
    }
    return true;
}

ocr_status pipeline_read_under_colour(page_job *job, ocr_error *err)
{
    if (job->image->channels == 1)
        return OCR_OK;
    ocr_strip *chosen = calloc(job->strips.count + 1, sizeof *chosen);
    if (!chosen)
        return ocr_no_memory(err);
    for (size_t i = 0; i < job->strips.count; i++) {
        if (pipeline_is_sure(&job->lines[i]))
            continue;
        pipeline_inks inks = pipeline_inks_of(job->image, &job->strips.items[i]);
        if (inks.print && inks.colour &&
            !has_coloured_word(job->image, &job->strips.items[i], &job->lines[i]))
            chosen[i] = job->strips.items[i];
    }
    ocr_line *lines;
    job->recognizer->colourless = true;
    ocr_status status = pipeline_read_some(job, chosen, &lines, err);
    job->recognizer->colourless = false;
    for (size_t i = 0; status == OCR_OK && i < job->strips.count; i++)
        if (pipeline_is_better(&lines[i], &job->lines[i]) &&
            keeps_every_word(&job->lines[i], &lines[i], chosen[i].direction))
            pipeline_swap(job, i, &chosen[i], &lines[i]);
    pipeline_free_lines(job, lines);
    free(chosen);
    return status;
}
