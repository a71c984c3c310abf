/* The detector has learnt to pass over rings, which are mostly bullets, holes and wheels, and the
 * filter drops a few characters that have no neighbours. But what is all of a small image is a cell
 * or a field that somebody cut out. */
#include "pipeline/filter.h"

#include "base/ascii.h"
#include "detect/detect.h"
#include "detect/ground.h"

#include <stdlib.h>
#include <string.h>

static const float MIN_SHARE = 0.12f; /* of the image's height; a punched hole has a fiftieth */
static const float MAX_ASPECT = 5, MAX_LONE_ASPECT = 1; /* of its strip */
static const float MAX_VARIATION = 0.1f;                /* of the ground, over the ink's contrast */
static const float MIN_PROBABILITY = 0.9f, MIN_UNREAD_PROBABILITY = 0.7f;
static const float MIN_LONE_PROBABILITY = 0.99f; /* many an icon reads as a letter, with less */

static bool could_be_one(const ocr_image *image, const ocr_strip *strip)
{
    detect_ground ground = detect_ground_of(image, strip);
    return ocr_strip_height(strip) >= MIN_SHARE * (float)image->height &&
           ocr_strip_aspect(strip) <= MAX_ASPECT &&
           ground.variation < MAX_VARIATION * ground.contrast;
}

/* Bars, crosses and arrowheads are icons more often than letters. */
static bool is_character(const ocr_strip *strip, const ocr_line *line)
{
    if (line->word_count != 1 || line->text[1] || ocr_strip_aspect(strip) > MAX_LONE_ASPECT)
        return false;
    if (strchr("0Oo", *line->text))
        return line->text_probability >= MIN_PROBABILITY;
    return ocr_is_ascii_alphanumeric((uint8_t)*line->text) && !strchr("1IlixXvV", *line->text) &&
           line->text_probability >= MIN_LONE_PROBABILITY;
}

/* Icons of bars or dots read as II or 000. */
static bool is_field(const ocr_line *line)
{
    size_t count = 0;
    for (const char *c = line->word_count == 1 ? line->text : ""; *c; c++)
        count += ocr_is_ascii_alphanumeric((uint8_t)*c);
    return count > 1 && line->text[strspn(line->text, "0lI")] &&
           line->text_probability >= MIN_UNREAD_PROBABILITY;
}

/* Moves a sure line to the page, and reports a doubted one. False without memory. */
static bool print_or_report(ocr_page *page, const ocr_strip *strip, ocr_line *line)
{
    if (line->text_probability < MIN_PROBABILITY)
        return filter_report_unread(page, strip);
    free(page->lines);
    if (!(page->lines = malloc(sizeof *line)))
        return false;
    page->lines[page->line_count++] = *line;
    *line = (ocr_line){0};
    return true;
}

ocr_status pipeline_read_cut_out(page_job *job, ocr_error *err)
{
    ocr_strips ink = {0};
    ocr_line line = {0};
    ocr_status status = detect_only_line(job->image, &ink, err);
    if (status == OCR_OK && ink.count > 0 && could_be_one(job->image, ink.items))
        status = pipeline_read_strips(job, ink.items, 1, &line, err);
    bool is_text = status == OCR_OK && (is_character(ink.items, &line) || is_field(&line)) &&
                   line.confidence >= job->options->min_confidence;
    if (is_text && !print_or_report(job->page, ink.items, &line))
        status = ocr_no_memory(err);
    ocr_strips_clear(&ink);
    ocr_line_clear(&line);
    return status;
}
