#include "detect/dots.h"

#include "base/util.h"
#include "image/colour.h"
#include "page/page.h"

/* In heights, as measured on tables in fifty fonts. */
static const float MIN_POINT = 0.045f, MAX_DUST = 0.05f; /* the lesser and the greater side */
static const float MAX_OFF_FOOT = 0.13f;                 /* from the strip's baseline */
static const float MAX_BREAK = 0.1f;                     /* in a figure's hairline */

static const float MAX_OBLONG = 1.6f;   /* and a pixel */
static const float MIN_CONTRAST = 0.5f; /* of the letters' */
static const float MAX_GRAIN = 0.25f;   /* of the strongest mark's */

static bool are_one_character(const detect_mark *a, const detect_mark *b)
{
    float shared = fminf(a->right, b->right) - b->left;
    return 2 * shared >= fminf(a->right - a->left, b->right - b->left) &&
           fmaxf(a->top, b->top) - fminf(a->bottom, b->bottom) < MAX_BREAK;
}

static void keep_characters(detect_marks *marks, float height)
{
    float strongest = 0;
    for (size_t i = 0; i < marks->count; i++)
        strongest = fmaxf(strongest, marks->items[i].contrast);
    size_t count = 0;
    for (const detect_mark *m = marks->items; m < marks->items + marks->count; m++) {
        if (m->top > DETECT_MARK_OUTSKIRTS || m->bottom < -DETECT_MARK_OUTSKIRTS ||
            m->contrast < MAX_GRAIN * strongest ||
            fmaxf((m->right - m->left) / height, m->bottom - m->top) < MAX_DUST)
            continue;
        if (count > 0 && are_one_character(&marks->items[count - 1], m))
            detect_mark_join(&marks->items[count - 1], m);
        else
            marks->items[count++] = *m;
    }
    marks->count = count;
}

bool detect_dots_find(detect_marks *out, const ocr_image *image, const ocr_strip *strip, float from,
                      float to)
{
    if (!detect_marks_find_finely(out, image, strip, from, to, DETECT_DOT_SAMPLES))
        return false;
    keep_characters(out, ocr_strip_height(strip));
    return true;
}

size_t detect_dots_estimate(const ocr_image *image, const ocr_strip *strip, int ground, float from,
                            float to)
{
    enum { STEPS = 20 /* in a height */, MIN_DOT = 20, MIN_LETTER = 40 /* grey levels */ };
    static const float foot[] = {OCR_BASELINE - 0.6f, OCR_BASELINE - 0.54f, OCR_BASELINE - 0.48f};
    int steps = (int)((to - from) / fmaxf(ocr_strip_height(strip) / STEPS, 1));
    int peak = 0; /* of the present dot */
    ocr_section cut = ocr_strip_section(strip, from);
    ocr_point way = ocr_minus(ocr_strip_section(strip, to).middle, cut.middle);
    size_t count = 0, most = 0;
    for (int i = 0; i < steps; i++) {
        ocr_point middle = ocr_step(cut.middle, way, (float)i / (float)steps);
        int ink = 0;
        for (size_t row = 0; row < OCR_COUNT(foot); row++) {
            int own = ocr_ink_at(image, ocr_step(middle, cut.down, foot[row]), ground);
            ink = OCR_MAX(ink, own);
        }
        bool inked = ink > MIN_DOT && 3 * ink > 2 * peak;
        bool letter = ocr_ink_at(image, middle, ground) > OCR_MAX(ink / 2, MIN_LETTER);
        count = letter ? 0 : count + (inked && peak == 0);
        peak = inked ? OCR_MAX(peak, ink) : 0;
        most = OCR_MAX(most, count);
    }
    return most;
}

bool detect_dot_is_low(const detect_mark *mark, float height)
{
    return detect_mark_is_dot(mark, height) && mark->bottom > OCR_BASELINE - 0.5f - MAX_OFF_FOOT;
}

bool detect_dot_is_point(const detect_mark *dot, float contrast, float height)
{
    float width = (dot->right - dot->left) / height, tallness = dot->bottom - dot->top;
    float least = fminf(width, tallness), pixel = fmaxf(1 / height, 1.0f / DETECT_DOT_SAMPLES);
    return least >= MIN_POINT && fmaxf(width, tallness) < MAX_OBLONG * least + pixel &&
           dot->bottom < OCR_BASELINE - 0.5f + MAX_OFF_FOOT &&
           dot->contrast >= MIN_CONTRAST * contrast;
}

bool detect_dots_are_alike(const detect_mark *a, const detect_mark *b, float height)
{
    static const float MAX_UNLIKE = 0.03f; /* in heights, and a pixel */
    float slack = MAX_UNLIKE * height + 1;
    return fabsf(a->right - a->left - (b->right - b->left)) < slack &&
           fabsf(a->top - b->top) * height < slack && fabsf(a->bottom - b->bottom) * height < slack;
}
