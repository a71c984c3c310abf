/* A page of nothing but single characters, such as a sudoku, has no line to show which way is up,
 * and the detector takes it for upright. So where they read badly, some are read each way. */
#include "pipeline/job.h"

#include "base/ascii.h"
#include "base/select.h"
#include "base/util.h"

#include <string.h>

enum { MIN_LONE = 4, SAMPLE = 12, TURNS = 4 };
static const float MIN_LONE_SHARE = 0.55f; /* of the strips; rules and pairs make up the rest */
static const float MAX_SURE_SHARE = 0.8f;  /* of those, on a page that may lie another way */
/* Of the sample: what a turn must be worth, and more than none is. Chosen on drawn grids. */
static const float MIN_WORTH = 0.45f, MIN_LEAD = 0.2f;
/* A character's width in heights, and its line's height in the character's length on its side. */
static const float LONE_WIDTH = 0.7f, LONE_HEIGHT = 1.3f;

ocr_strip pipeline_lone_strip(const ocr_strip *found, ocr_point direction)
{
    float height = ocr_strip_height(found);
    ocr_strip strip = ocr_strip_straight(ocr_strip_centre(found), direction, LONE_WIDTH * height,
                                         fmaxf(height, LONE_HEIGHT * found->length));
    strip.score = found->score;
    return strip;
}

/* Marks are other marks on their sides, and some figures are figures upside down too. */
static float worth_of(const ocr_line *line)
{
    uint8_t first = pipeline_is_sure(line) ? (uint8_t)*line->text : 0;
    if (!ocr_is_ascii_alphanumeric(first))
        return 0;
    return strchr("01689", first) ? 0.5f : 1;
}

/* Those that the detector is surest of. Returns how many, or 0 if the page needs no trial. */
static size_t pick_sample(const page_job *job, ocr_ranked picked[SAMPLE])
{
    size_t lone = 0, sure = 0;
    for (size_t i = 0; i < job->strips.count; i++) {
        const ocr_strip *strip = &job->strips.items[i];
        if (ocr_strip_aspect(strip) >= PIPELINE_MAX_LONE_ASPECT)
            continue;
        ocr_keep_best(picked, OCR_MIN(lone, SAMPLE), SAMPLE, (ocr_ranked){i, strip->score});
        lone++;
        sure += pipeline_is_sure(&job->lines[i]);
    }
    bool doubted = lone >= MIN_LONE && (float)lone >= MIN_LONE_SHARE * (float)job->strips.count &&
                   (float)sure < MAX_SURE_SHARE * (float)lone;
    return doubted ? OCR_MIN(lone, SAMPLE) : 0;
}

ocr_status pipeline_turn_lone(const page_job *job, ocr_point *direction, ocr_error *err)
{
    ocr_ranked picked[SAMPLE];
    size_t count = pick_sample(job, picked);
    ocr_point way = *direction;
    float needed = MIN_WORTH * (float)count;
    ocr_status status = OCR_OK;
    for (int turn = 0; count > 0 && turn < TURNS && status == OCR_OK; turn++) {
        ocr_strip strips[SAMPLE];
        ocr_line lines[SAMPLE] = {{0}};
        for (size_t i = 0; i < count; i++)
            strips[i] = pipeline_lone_strip(&job->strips.items[picked[i].index], way);
        status = pipeline_read_strips(job, strips, count, lines, err);
        float worth = 0;
        for (size_t i = 0; i < count; i++) {
            worth += worth_of(&lines[i]);
            ocr_line_clear(&lines[i]);
        }
        if (turn == 0)
            needed = fmaxf(needed, worth + MIN_LEAD * (float)count);
        else if (worth > needed)
            needed = worth, *direction = way;
        way = ocr_across(way);
    }
    return status;
}
