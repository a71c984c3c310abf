#include "recognize/underline.h"

#include "base/ascii.h"
#include "base/quantile.h"
#include "base/util.h"
#include "detect/ground.h"
#include "detect/marks.h"
#include "image/colour.h"
#include "recognize/ink.h"

/* In line heights. */
static const float MIN_DEPTH = OCR_BASELINE - 0.5f, MAX_DEPTH = 0.62f; /* below the middle */
static const float PAST_GLYPH = 0.25f; /* from its place, which may lie at its edge */
static const float MAX_DISTANCE = 2.5f;
static const float UNDER_FEET = MIN_DEPTH + 0.05f;
/* Against the underline beside it, an underscore that lies along one has this much ink, by links
 * that a browser drew in five faces. */
static const float MIN_DOUBLED = 1.25f;
/* One that was read as a space must show more, but less than a blot does. */
static const float MIN_HIDDEN = 1.5f, MAX_HIDDEN = 4;
static const float MIN_UNDERSCORE = 0.42f, MAX_UNDERSCORE = 0.9f; /* its gap; a space has 0.3 */
enum { NEAREST = 3 };
enum { MAX_SKIPPED = 5 }; /* glyphs, after which an underline must go on */
enum { SAMPLES = 16, MAX_BARE = 1 /* of them: a fax's lines have breaks */ };

/* The darkest row under an underscore. */
typedef struct {
    const ocr_image *image;
    const crop_geometry *crop;
    float column, depth;
    int ground, ink;
} stroke;

static int ink_at(const stroke *s, float column, float depth)
{
    ocr_section cut = crop_section(s->crop, column);
    return ocr_ink_at(s->image, ocr_step(cut.middle, cut.down, depth), s->ground);
}

static stroke stroke_below(const ocr_image *image, const crop_geometry *crop, float column,
                           float top)
{
    stroke s = {image, crop, column, .ground = ocr_ground_along(image, crop->strip)};
    for (int i = 0; i <= SAMPLES; i++) {
        float depth = top + (MAX_DEPTH - top) * (float)i / SAMPLES;
        int ink = ink_at(&s, column, depth);
        if (ink >= s.ink)
            s.ink = ink, s.depth = depth;
    }
    return s;
}

static bool runs_along(const stroke *s, float from, float way)
{
    int bare = 0;
    for (int i = 1; i <= SAMPLES; i++)
        bare += 2 * ink_at(s, from + way * (float)i / SAMPLES, s->depth) <= s->ink;
    return bare <= MAX_BARE;
}

static bool runs_under(const stroke *s, const recognize_glyph *glyph)
{
    float height = crop_columns_in_height(s->crop), way = glyph->place - s->column;
    return fabsf(way) <= MAX_DISTANCE * height &&
           runs_along(s, s->column, way + copysignf(PAST_GLYPH * height, way));
}

static int ink_below(const stroke *s, float column)
{
    int sum = 0;
    for (int i = 0; i <= SAMPLES; i++)
        sum += ink_at(s, column, UNDER_FEET + (MAX_DEPTH - UNDER_FEET) * (float)i / SAMPLES);
    return sum;
}

static bool is_underscore(const model_recognizer *recognizer, const recognize_glyph *glyph)
{
    return model_character_of(recognizer, glyph->class) == '_';
}

/* The first character from glyph `at` on, to the left (-1) or the right (1); NULL if none. */
static const recognize_glyph *neighbour(const model_recognizer *recognizer,
                                        const recognize_reading *reading, size_t at, int way)
{
    for (; at < reading->count; at += (size_t)way) {
        const recognize_glyph *glyph = &reading->glyphs[at];
        if (!is_underscore(recognizer, glyph) && !recognize_is_space(recognizer, glyph->class))
            return glyph;
    }
    return NULL;
}

/* A browser's underline skips the tails of letters, as in "privacy policy". Where the stroke goes
 * on to one side of an underscore, the least ink that it has under a glyph; else 0. */
static int resumed_ink(const model_recognizer *recognizer, const stroke *s,
                       const recognize_reading *reading, size_t at, int way)
{
    float reach = PAST_GLYPH * crop_columns_in_height(s->crop);
    int least = 0;
    for (int i = 0; i <= MAX_SKIPPED && (at += (size_t)way) < reading->count; i++) {
        const recognize_glyph *glyph = &reading->glyphs[at];
        if (!is_underscore(recognizer, glyph) && runs_along(s, glyph->place - reach, 2 * reach)) {
            int ink = ink_below(s, glyph->place);
            least = least && least < ink ? least : ink;
        }
    }
    return least;
}

/* For one underscore inside a word, whose stroke runs on under one neighbour or under none. */
static bool is_broken_underline(const model_recognizer *recognizer, const stroke *s,
                                const recognize_reading *reading, size_t at, bool runs_on)
{
    int before = resumed_ink(recognizer, s, reading, at, -1);
    int after = resumed_ink(recognizer, s, reading, at, 1);
    int sides = (before > 0) + (after > 0);
    if (sides < (runs_on ? 1 : 2))
        return runs_on;
    int usual = (before + after) / sides;
    return (float)ink_below(s, s->column) < MIN_DOUBLED * (float)usual;
}

void recognize_drop_underlines(const model_recognizer *recognizer, const ocr_image *image,
                               recognize_reading *reading)
{
    recognize_glyph *glyphs = reading->glyphs;
    for (size_t first = 0, end; first < reading->count; first = end + 1) {
        for (end = first; end < reading->count && is_underscore(recognizer, &glyphs[end]);)
            end++;
        if (end == first)
            continue;
        stroke s = stroke_below(image, &reading->crop,
                                (glyphs[first].place + glyphs[end - 1].place) / 2, MIN_DEPTH);
        const recognize_glyph *left = neighbour(recognizer, reading, first, -1);
        const recognize_glyph *right = neighbour(recognizer, reading, end, 1);
        int underlined = (left && runs_under(&s, left)) + (right && runs_under(&s, right));
        bool inside = left && left + 1 == &glyphs[first] && right == &glyphs[end];
        bool drop = underlined == 1 || (underlined == 2 && !inside);
        if (inside && underlined < 2 && end == first + 1)
            drop = is_broken_underline(recognizer, &s, reading, first, underlined == 1);
        size_t space = drop ? recognize_class_of(recognizer, ' ') : 0;
        for (size_t i = first; space && i < end; i++)
            glyphs[i].class = space;
    }
}

/* The median ink under the nearest glyphs to one side, since some have tails. */
static int usual_ink(const stroke *s, const recognize_reading *reading, size_t at, int way)
{
    float inks[NEAREST];
    size_t count = 0;
    while (count < NEAREST && (at += (size_t)way) < reading->count)
        inks[count++] = (float)ink_below(s, reading->glyphs[at].place);
    return (int)ocr_quantile(inks, count, 0.4f);
}

static bool is_in_name(const model_recognizer *recognizer, const recognize_glyph *glyph)
{
    return ocr_is_ascii_alphanumeric(model_character_of(recognizer, glyph->class));
}

/* Whether a stroke runs from under a glyph to that column. */
static bool is_underlined_to(const ocr_image *image, const recognize_reading *reading,
                             const recognize_glyph *glyph, float column)
{
    stroke s = stroke_below(image, &reading->crop, glyph->place, UNDER_FEET);
    return runs_along(&s, glyph->place, column - glyph->place);
}

/* Whether the underline is doubled all across the gap at a space. */
static bool hides_underscore(const ocr_image *image, const recognize_reading *reading, size_t at)
{
    const recognize_glyph *space = &reading->glyphs[at];
    float gap[2], height = crop_columns_in_height(&reading->crop);
    recognize_find_gap(reading, space[-1].place, space[1].place, gap);
    float width = gap[1] - gap[0], middle = (gap[0] + gap[1]) / 2;
    if (width < MIN_UNDERSCORE * height || width > MAX_UNDERSCORE * height ||
        !detect_marks_cross(image, reading->crop.strip, crop_along(&reading->crop, middle),
                            UNDER_FEET, MAX_DEPTH))
        return false;
    stroke s = stroke_below(image, &reading->crop, middle, MIN_DEPTH);
    int least = OCR_MIN(ink_below(&s, middle - width / 4), ink_below(&s, middle + width / 4));
    int before = usual_ink(&s, reading, at, -1), after = usual_ink(&s, reading, at, 1);
    int usual = OCR_MAX(before, after);
    return 2 * OCR_MIN(before, after) > usual && (float)least > MIN_HIDDEN * (float)usual &&
           (float)least < MAX_HIDDEN * (float)usual &&
           (is_underlined_to(image, reading, space - 1, middle) ||
            is_underlined_to(image, reading, space + 1, middle)) &&
           detect_is_crisp(image, reading->crop.strip);
}

void recognize_restore_underscores(const recognizer *r, const ocr_image *image,
                                   recognize_reading *reading)
{
    size_t underscore = recognize_class_to_add(r, '_');
    for (size_t at = 1; underscore && at + 1 < reading->count; at++) {
        recognize_glyph *glyph = &reading->glyphs[at];
        if (recognize_is_space(r->model, glyph->class) && is_in_name(r->model, glyph - 1) &&
            is_in_name(r->model, glyph + 1) && hides_underscore(image, reading, at))
            glyph->class = underscore;
    }
}
