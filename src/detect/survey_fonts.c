/* The size of type from the height of its ink, which is steadier than that of a detected box, and
 * its weight from the width of its stems. */
#include "base/quantile.h"
#include "detect/survey.h"

#include <string.h>

/* In ems, and much the same in all text faces. */
static const float ASCENT = 0.72f, DESCENT = 0.21f;
/* In ems: the height of a detected line. A measured size further from it than this is a mistake. */
static const float LINE_HEIGHT = 1, MAX_SIZE_RATIO = 1.45f;
/* Of a line's height, from its top: rows that cross the stems of small letters and capitals. */
static const float STEM_ROWS[] = {0.42f, 0.5f, 0.58f, 0.66f};
enum {
    MIN_CONTRAST = 24, /* of 255 */
    MAX_SAMPLES = 512, /* along a word; a longer one is measured at its start */
    MAX_STEMS = 128,   /* in a word */
    MAX_MEASURED = 7,  /* words that are measured for the size of their line */
    REGULAR = 400
};

/* Samples a word in its own directions, a pixel apart. */
typedef struct {
    const ocr_image *image;
    ocr_point corner, along, down;
    int length;
    float height;
    int ground, ink;
} probe;

OCR_WIDE static void sample_row(const probe *p, float y, uint8_t *row)
{
    const ocr_image *image = p->image;
    ocr_point start = ocr_step(p->corner, p->down, y);
    const ocr_point along = p->along, last = {image->width - 1, image->height - 1};
    const size_t width = image->width, channels = image->channels;
    const uint8_t *pixels = image->pixels + channels / 2;
    int xs[MAX_SAMPLES], ys[MAX_SAMPLES], length = p->length;
    for (int i = 0; i < length; i++) { /* apart, so that this loop is vectorised */
        ocr_point at = ocr_step(start, along, i);
        xs[i] = (int)OCR_CLAMP(at.x, 0, last.x);
        ys[i] = (int)OCR_CLAMP(at.y, 0, last.y);
    }
    for (int i = 0; i < length; i++)
        row[i] = pixels[(ys[i] * width + xs[i]) * channels];
}

/* The ground is what lies above and below the word; the ink is what differs most from that. */
static bool start_probe(probe *p, const ocr_image *image, const ocr_quad *quad)
{
    const int margin = 2; /* in pixels, so that the outer stems have both of their edges */
    const ocr_point *q = quad->p, zero = {0, 0};
    float length = ocr_distance(q[0], q[1]), height = ocr_distance(q[0], q[3]);
    if (!(length >= 1 && height >= 1))
        return false;
    *p = (probe){.image = image,
                 .along = ocr_step(zero, ocr_minus(q[1], q[0]), 1 / length),
                 .down = ocr_step(zero, ocr_minus(q[3], q[0]), 1 / height),
                 .length = (int)fminf(length + 2 * margin, MAX_SAMPLES),
                 .height = height};
    p->corner = ocr_step(q[0], p->along, -margin);
    uint8_t row[MAX_SAMPLES];
    int around = 0, low = 255, high = 0;
    for (int side = 0; side <= 1; side++) {
        sample_row(p, side * height, row);
        for (int i = 0; i < p->length; i++)
            around += row[i];
    }
    sample_row(p, STEM_ROWS[2] * height, row);
    for (int i = 0; i < p->length; i++) {
        low = OCR_MIN(low, row[i]);
        high = OCR_MAX(high, row[i]);
    }
    bool dark_ink = around > (low + high) * p->length;
    p->ground = dark_ink ? high : low;
    p->ink = dark_ink ? low : high;
    return high - low >= MIN_CONTRAST;
}

/* From 0 for the ground to 1 for the ink. */
static float coverage(const probe *p, int grey)
{
    return (float)(grey - p->ground) / (float)(p->ink - p->ground);
}

/* The mean of the middle half of the runs of ink, which leaves out bars and hairlines. */
static float stem_width(const probe *p)
{
    const float faint = 0.2f; /* of the ink: the soft edge of a stem */
    float widths[MAX_STEMS], sum = 0;
    size_t count = 0;
    for (size_t r = 0; r < OCR_COUNT(STEM_ROWS); r++) {
        uint8_t row[MAX_SAMPLES];
        sample_row(p, STEM_ROWS[r] * p->height, row);
        float width = 0;
        for (int i = 0; i < p->length && count < MAX_STEMS; i++) {
            float ink = coverage(p, row[i]);
            if (ink > faint) {
                width += OCR_MIN(ink, 1);
            } else if (width > 0) {
                widths[count++] = width;
                width = 0;
            }
        }
    }
    ocr_sort_floats(widths, count);
    size_t from = count / 4, to = count - from;
    for (size_t i = from; i < to; i++)
        sum += widths[i];
    return count ? sum / (float)(to - from) : 0;
}

/* How far the ink reaches from the middle, up (-1) or down (1). The last rows count in part. */
static float ink_reach(const probe *p, int direction)
{
    const float solid = 0.6f; /* of the ink: all that a thin stroke may reach */
    float reach = 0, step = fmaxf(1, p->height / 64), middle = STEM_ROWS[1] * p->height;
    for (int i = direction > 0; i * step < p->height; i++) {
        uint8_t row[MAX_SAMPLES], low = 255, high = 0;
        sample_row(p, middle + direction * i * step, row);
        for (int x = 0; x < p->length; x++) {
            low = OCR_MIN(low, row[x]);
            high = OCR_MAX(high, row[x]);
        }
        float ink = coverage(p, p->ink < p->ground ? low : high) / solid;
        reach += step * OCR_CLAMP(ink, 0, 1);
        if (ink < 0.5f)
            break;
    }
    return reach;
}

/* The height of a word's ink in ems; 0 where its characters leave that open. */
static float ink_height(const char *text)
{
#define TALL "ABCDEFGHIKLMNOPRSTUVWXYZbdhkl0123456789"
#define DEEP "gpqy"
    bool known = strpbrk(text, TALL) && !text[strspn(text, TALL DEEP "aceimnorstuvwxz.:-%")];
    return !known ? 0 : strpbrk(text, DEEP) ? ASCENT + DESCENT : ASCENT;
}

/* Sets the size of the words, and fills in the width of their stems, in ems. */
static void measure_line(const ocr_image *image, ocr_line *line, float *stems)
{
    float sizes[MAX_MEASURED];
    float boxed = fmaxf(ocr_distance(line->quad.p[0], line->quad.p[3]) / LINE_HEIGHT, 1);
    size_t count = 0;
    for (size_t i = 0; i < line->word_count; i++) {
        probe p;
        bool inked = start_probe(&p, image, &line->words[i].quad);
        float ems = ink_height(line->words[i].text);
        stems[i] = inked ? stem_width(&p) : 0;
        if (!inked || ems == 0 || count == MAX_MEASURED)
            continue;
        float size = (ink_reach(&p, -1) + ink_reach(&p, 1)) / ems;
        if (size < MAX_SIZE_RATIO * boxed && boxed < MAX_SIZE_RATIO * size)
            sizes[count++] = size;
    }
    float size = count ? (ocr_quantile(sizes, count, 0.5f) + sizes[(count - 1) / 2]) / 2 : boxed;
    for (size_t i = 0; i < line->word_count; i++) {
        line->words[i].font.size = size;
        stems[i] /= size;
    }
}

bool detect_fonts(ocr_page *page)
{
    size_t words = 0, count = 0, known = 0;
    for (size_t i = 0; i < page->line_count; i++)
        words += page->lines[i].word_count;
    float *stems = calloc(2 * words + 1, sizeof *stems);
    if (!stems)
        return false;
    for (ocr_line *line = page->lines; line < page->lines + page->line_count; line++) {
        if (line->source == OCR_SOURCE_OCR) {
            measure_line(&page->image, line, stems + count);
            count += line->word_count;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (stems[i] > 0)
            stems[words + known++] = stems[i];
    }
    /* Below the median, since a short page may be half headings. */
    float usual = ocr_quantile(stems + words, known, 0.35f), *stem = stems;
    for (ocr_line *line = page->lines; known && line < page->lines + page->line_count; line++) {
        for (size_t i = 0; line->source == OCR_SOURCE_OCR && i < line->word_count; i++)
            line->words[i].font.weight = (int)fminf(REGULAR * *stem++ / usual, 1000);
    }
    free(stems);
    return true;
}
