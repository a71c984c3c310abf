#include "image/flatten.h"

#include "base/sets.h"
#include "base/util.h"
#include "image/rows.h"

#include <stdlib.h>

enum {
    VISIBLE = 32,       /* the least alpha of a stroke */
    DARK = 85,          /* below this a stroke is lost on black */
    LIGHT = 170,        /* above this it is lost on white */
    FRINGE_STEP = 48,   /* a change of brightness that marks a stroke's rim */
    MINORITY = 30,      /* fewer than one stroke in so many are strays */
    MIN_PANEL = 32,     /* pixels; a run over this and over half the width is a panel, no stroke */
    MIN_FILL_STEP = 80, /* brightness between a letter's outline and its fill */
    FILLED_PART = 4, /* of an outlined letter's runs one in so many, at least, crosses its fill */
    MAX_SUBTITLE_RUNS = 1 << 20, /* a page of print has a third as many */
};

typedef struct {
    size_t dark, light;
    size_t runs; /* also those that did not vote */
} votes;

/* Visible pixels in a row, by their indices in the image. */
typedef struct {
    size_t start, end;
} run;

static int brightness(const ocr_image *image, size_t at)
{
    const uint8_t *pixel = image->pixels + at * (size_t)image->channels;
    return image->channels == 1 ? pixel[0] : ocr_luma(pixel[0], pixel[1], pixel[2]);
}

/* Text that was smoothed against white before the white was cut out has a light rim, which says
 * nothing of the text. */
static bool is_rim(const ocr_image *image, const uint8_t *alpha, size_t at)
{
    size_t width = (size_t)image->width, count = width * (size_t)image->height;
    int own = brightness(image, at);
    const size_t around[] = {at - width, at + width, at - 1, at + 1};
    for (size_t i = 0; i < OCR_COUNT(around); i++)
        if (around[i] < count && alpha[around[i]] >= VISIBLE &&
            abs(brightness(image, around[i]) - own) > FRINGE_STEP)
            return true;
    return false;
}

/* Steps to the run after *r, which starts zeroed. */
static bool next_run(const ocr_image *image, const uint8_t *alpha, run *r)
{
    size_t width = (size_t)image->width, count = width * (size_t)image->height, at = r->end;
    while (at < count && alpha[at] < VISIBLE)
        at++;
    if (at == count)
        return false;
    r->start = at;
    for (size_t row_end = (at / width + 1) * width; at < row_end && alpha[at] >= VISIBLE;)
        at++;
    r->end = at;
    return true;
}

/* A run votes with its middle. A panel carries its text on a background of its own. */
static void vote(const ocr_image *image, const uint8_t *alpha, run r, votes *count)
{
    size_t length = r.end - r.start, middle = (r.start + r.end) / 2;
    count->runs++;
    if ((length > (size_t)image->width / 2 && length > MIN_PANEL) || is_rim(image, alpha, middle))
        return;
    int value = brightness(image, middle);
    count->dark += value < DARK;
    count->light += value > LIGHT;
}

/* A run that crosses an outlined letter is dark at both ends and lighter between, or the reverse.
 * It votes with the fill. */
static void vote_if_filled(const ocr_image *image, run r, votes *count)
{
    int first = brightness(image, r.start), last = brightness(image, r.end - 1);
    int least = first, greatest = first;
    for (size_t at = r.start; at < r.end; at++) {
        least = OCR_MIN(least, brightness(image, at));
        greatest = OCR_MAX(greatest, brightness(image, at));
    }
    int lighter = OCR_MAX(first, last), darker = OCR_MIN(first, last);
    count->runs++;
    count->light += lighter < DARK && greatest - lighter >= MIN_FILL_STEP;
    count->dark += darker > LIGHT && darker - least >= MIN_FILL_STEP;
}

/* Gives each run the number of its connected component, and returns how many there are. */
static size_t label_runs(const run *runs, size_t count, size_t width, size_t *labels)
{
    for (size_t i = 0, above = 0; i < count; i++) {
        labels[i] = i;
        while (runs[above].end + width <= runs[i].start)
            above++;
        for (size_t j = above; runs[j].start + width < runs[i].end; j++)
            ocr_sets_join(labels, i, j);
    }
    return ocr_sets_number(labels, count);
}

/* An outline is the ground that its letter was meant to be seen on; on any other, each stroke looks
 * like two. If nearly all that is visible is outlined alike, the votes become those of the fills.
 */
static ocr_status follow_outlines(const ocr_image *image, const uint8_t *alpha, votes *count,
                                  ocr_error *err)
{
    size_t total = count->runs, found = 0;
    run *runs = calloc(total, sizeof *runs);
    size_t *labels = calloc(total, sizeof *labels);
    votes *shapes = calloc(total, sizeof *shapes), outlined = {0};
    ocr_status status = runs && labels && shapes ? OCR_OK : ocr_no_memory(err);
    for (run r = {0}; status == OCR_OK && next_run(image, alpha, &r);)
        runs[found++] = r;
    size_t shape_count = found ? label_runs(runs, found, (size_t)image->width, labels) : 0;
    for (size_t i = 0; i < found; i++)
        vote_if_filled(image, runs[i], &shapes[labels[i]]);
    for (size_t i = 0; i < shape_count; i++) {
        outlined.light += shapes[i].light * FILLED_PART >= shapes[i].runs ? shapes[i].runs : 0;
        outlined.dark += shapes[i].dark * FILLED_PART >= shapes[i].runs ? shapes[i].runs : 0;
    }
    if ((total - OCR_MAX(outlined.light, outlined.dark)) * MINORITY <= total)
        *count = outlined;
    free(shapes);
    free(labels);
    free(runs);
    return status;
}

static uint8_t choose_background(votes count)
{
    if (count.light * MINORITY <= count.dark)
        return 255;
    return count.dark * MINORITY <= count.light ? 0 : 128;
}

static inline uint8_t blend(uint8_t value, uint8_t alpha, uint8_t background)
{
    return (uint8_t)((uint16_t)(value * alpha + background * (255 - alpha) + 127) / 255);
}

static void lay_over(ocr_image *image, const uint8_t *alpha, uint8_t background)
{
    uint8_t *pixels = image->pixels;
    size_t count = (size_t)image->width * (size_t)image->height;
    if (image->channels == 1) {
        for (size_t i = 0; i < count; i++)
            pixels[i] = blend(pixels[i], alpha[i], background);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (alpha[i] != 255)
            for (size_t c = 3 * i; c < 3 * i + 3; c++)
                pixels[c] = blend(pixels[c], alpha[i], background);
}

ocr_status ocr_flatten(ocr_image *image, const uint8_t *alpha, ocr_error *err)
{
    votes count = {0};
    for (run r = {0}; next_run(image, alpha, &r);)
        vote(image, alpha, r, &count);
    ocr_status status = OCR_OK;
    if (count.runs > 0 && count.runs <= MAX_SUBTITLE_RUNS)
        status = follow_outlines(image, alpha, &count, err);
    lay_over(image, alpha, choose_background(count));
    return status;
}
