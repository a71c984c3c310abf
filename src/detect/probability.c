#include "detect/probability.h"

#include "base/sets.h"
#include "base/util.h"

#include <stdlib.h>

/* The publishers' own limits, in map pixels: smaller marks are specks. */
static const float MIN_REGION_SIDE = 3, MIN_WORD_AREA = 100;
/* In word heights. Gaps between columns are wider. */
static const float MAX_WORD_GAP = 1.1f;

/* Both kinds of detector were trained on shrunk outlines. False for a speck. */
static bool grow(const model_detector *detector, detect_rect *rect)
{
    float length = rect->length, height = rect->height, reach = detector->grow;
    if (detector->map == MODEL_REGIONS)
        reach *= length * height / (2 * (length + height));
    rect->length += 2 * reach;
    rect->height += 2 * reach;
    if (detector->map == MODEL_REGIONS)
        return OCR_MIN(length, height) >= MIN_REGION_SIDE;
    return rect->length * rect->height >= MIN_WORD_AREA;
}

static bool find_marks(const model_detector *detector, const detect_plane *map,
                       detect_found **marks, size_t *count)
{
    detect_components components;
    if (!detect_components_find(&components, map->values, map->width, map->height, map->stride,
                                detector->threshold))
        return false;
    *marks = malloc((components.count + 1) * sizeof **marks);
    bool done = *marks != NULL;
    for (size_t i = 0; i < components.count && done; i++) {
        detect_rect rect;
        done = detect_rect_of_component(&rect, &components, i);
        if (!done)
            break;
        float score = detect_rect_mean(&rect, map->values, map->width, map->height, map->stride);
        if (score >= detector->box_threshold && grow(detector, &rect))
            (*marks)[(*count)++] = (detect_found){rect, score};
    }
    detect_components_free(&components);
    return done;
}

/* The gap from word a to a word b that could follow it on its line, or infinity. */
static float gap_between(const detect_rect *a, const detect_rect *b)
{
    /* The rectangle of a short word can lie at any angle. */
    const detect_rect *longer = a->length > b->length ? a : b;
    ocr_point along = longer->length > 2 * longer->height ? longer->direction : (ocr_point){1, 0};
    ocr_point step = ocr_minus(b->centre, a->centre);
    float low = OCR_MIN(a->height, b->height), high = OCR_MAX(a->height, b->height);
    float gap = ocr_dot(step, along) - (a->length + b->length) / 2;
    float overlap = (low + high) / 2 - fabsf(ocr_dot(step, ocr_across(along)));
    bool follows = ocr_dot(step, along) > 0 && gap < MAX_WORD_GAP * high;
    return follows && overlap > 0.5f * low && high < 2.5f * low ? gap : INFINITY;
}

/* Each word joins the nearest one that follows it. Returns the number of lines. */
static size_t label_lines(const detect_found *words, size_t count, size_t *line_of)
{
    for (size_t i = 0; i < count; i++)
        line_of[i] = i;
    for (size_t i = 0; i < count; i++) {
        size_t next = i;
        float nearest = INFINITY;
        for (size_t j = 0; j < count; j++) {
            float gap = gap_between(&words[i].rect, &words[j].rect);
            if (gap < nearest) {
                nearest = gap;
                next = j;
            }
        }
        ocr_sets_join(line_of, i, next);
    }
    return ocr_sets_number(line_of, count);
}

static void put_corners(const detect_rect *rect, ocr_point corners[4])
{
    for (int i = 0; i < 4; i++) {
        ocr_point end =
            ocr_step(rect->centre, rect->direction, rect->length * (i & 1 ? .5f : -.5f));
        corners[i] =
            ocr_step(end, ocr_across(rect->direction), rect->height * (i & 2 ? .5f : -.5f));
    }
}

/* Replaces the words by their lines. No line is written over a word that is still to be read, since
 * lines are numbered in the order of their first words. */
static bool chain_words(detect_found *words, size_t *count)
{
    size_t *line_of = malloc((*count + 1) * sizeof *line_of);
    ocr_point *corners = malloc(4 * (*count + 1) * sizeof *corners);
    bool done = line_of && corners;
    size_t lines = done ? label_lines(words, *count, line_of) : 0;
    for (size_t line = 0; line < lines && done; line++) {
        size_t members = 0;
        float scores = 0;
        for (size_t i = line; i < *count; i++) {
            if (line_of[i] == line) {
                put_corners(&words[i].rect, corners + 4 * members++);
                scores += words[i].score;
            }
        }
        done = members > 0 && detect_rect_around(&words[line].rect, corners, 4 * members);
        words[line].score = scores / (float)members;
    }
    free(line_of);
    free(corners);
    *count = lines;
    return done;
}

bool detect_probability_lines(const model_detector *detector, const detect_plane *map,
                              detect_found **lines, size_t *count)
{
    *lines = NULL;
    *count = 0;
    if (find_marks(detector, map, lines, count) &&
        (detector->map != MODEL_WORDS || chain_words(*lines, count)))
        return true;
    free(*lines);
    *lines = NULL;
    *count = 0;
    return false;
}
