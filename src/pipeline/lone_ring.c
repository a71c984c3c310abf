/* The detector has learnt to pass over rings, which are mostly bullets, holes and wheels. But one
 * that is all of a small image is a cell that somebody cut out. */
#include "pipeline/job.h"

#include "detect/detect.h"
#include "detect/ground.h"

#include <stdlib.h>
#include <string.h>

static const float MIN_SHARE = 0.12f;    /* of the image's height; a punched hole has a fiftieth */
static const float MAX_ASPECT = 1;       /* of its strip */
static const float MAX_VARIATION = 0.1f; /* of the ground, over the ink's contrast */
static const float MIN_PROBABILITY = 0.9f;

static bool could_be_one(const ocr_image *image, const ocr_strip *strip)
{
    detect_ground ground = detect_ground_of(image, strip);
    return ocr_strip_height(strip) >= MIN_SHARE * (float)image->height &&
           ocr_strip_aspect(strip) <= MAX_ASPECT &&
           ground.variation < MAX_VARIATION * ground.contrast;
}

static bool is_ring(const ocr_line *line, float min_confidence)
{
    return line->word_count == 1 && !line->text[1] && strchr("0Oo", *line->text) &&
           line->text_probability >= MIN_PROBABILITY && line->confidence >= min_confidence;
}

ocr_status pipeline_read_lone_ring(page_job *job, ocr_error *err)
{
    ocr_strips ink = {0};
    ocr_line line = {0};
    ocr_status status = detect_only_line(job->image, &ink, err);
    if (status == OCR_OK && ink.count > 0 && could_be_one(job->image, ink.items))
        status = pipeline_read_strips(job, ink.items, 1, &line, err);
    ocr_strips_clear(&ink);
    ocr_page *page = job->page;
    if (status == OCR_OK && is_ring(&line, job->options->min_confidence)) {
        free(page->lines);
        if ((page->lines = malloc(sizeof line))) {
            page->lines[page->line_count++] = line;
            return OCR_OK;
        }
        status = ocr_no_memory(err);
    }
    ocr_line_clear(&line);
    return status;
}
