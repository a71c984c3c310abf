#include "recognize/walls.h"

#include "base/util.h"
#include "image/colour.h"
#include "recognize/ink.h"

#include <stdlib.h>
#include <utf8proc.h>

/* In line heights. Figures in one cell stand 0.5 to 0.7 apart, and most capitals up to 0.8. */
static const float MIN_PITCH = 0.7f, MIN_LETTER_PITCH = 0.85f;
static const float MIN_BARE = 0.2f;   /* between glyphs in two cells; a word has half of it */
static const float REACH = 0.13f;     /* from a rule to the ground on its sides */
static const float MAX_SLOPE = 0.04f; /* against the strip, whose own slope is not exact */
static const float MIN_SHARE = 0.4f;  /* of its ink, which a rule keeps all along */
enum {
    STEPS = 12 /* in a line height */,
    MAX_CROSSING = 10 /* steps beside a letter that touches it */
};
enum { MIN_RULE = 31 }; /* steps: two rows. A comb's boxes are up to twice as high as its type. */
enum { MIN_CONTRAST = 10 }; /* grey levels: a spreadsheet's grid, after blur */
enum { WALLS_TO_ONE = 4 };  /* on squared paper, most lines run through words */
enum { MIN_WORD = 5 };      /* different capitals; ticks, grades and codes make do with fewer */

/* By how much a place is darker than both of its sides, or lighter if negative. */
static int ridge_at(const ocr_image *image, ocr_point p, ocr_point side)
{
    int own = ocr_grey_at(image, p);
    int left = ocr_grey_at(image, ocr_minus(p, side)) - own;
    int right = ocr_grey_at(image, ocr_step(p, side, 1)) - own;
    return left * right <= 0 ? 0 : abs(left) < abs(right) ? left : right;
}

/* A place on a line that may be a rule. */
typedef struct {
    const ocr_image *image;
    ocr_section cut;
    ocr_point side;
    int ground, ink; /* the line's grey, and how much darker the place is */
} candidate;

static bool has_ink(const candidate *c, ocr_point p)
{
    return (float)(c->ground - ocr_grey_at(c->image, p)) / (float)c->ink >= MIN_SHARE;
}

static bool is_on_rule(const candidate *c, ocr_point p)
{
    return has_ink(c, p) && ridge_at(c->image, p, c->side) * (c->ink > 0 ? 1 : -1) >= MIN_CONTRAST;
}

/* How many steps it goes on, up (-1) or down (1). Ink may cross it. Bare ground ends it, or a
 * column of ones would pass for a rule. */
static int follow(const candidate *c, float way)
{
    ocr_point down = c->cut.down, across = ocr_across(down);
    float height = sqrtf(ocr_dot(down, down)), drift = 0; /* in pixels */
    int found = 0;
    for (int step = 0, missed = 0; missed < MAX_CROSSING && found < MIN_RULE; step++) {
        ocr_point at = ocr_step(c->cut.middle, down, way * (float)step / STEPS);
        if (!ocr_image_has(c->image, at))
            break;
        missed++;
        for (int i = 0; missed && i < 3; i++) {
            float shift = drift + (float)((i + 1) % 3 - 1);
            if (fabsf(shift) <= 1 + MAX_SLOPE * height * (float)step / STEPS &&
                is_on_rule(c, ocr_step(at, across, shift / height)))
                drift = shift, missed = 0, found++;
        }
        if (!has_ink(c, ocr_step(at, across, drift / height)))
            break;
    }
    return found;
}

/* At its darkest, since a stem's pale edge may be no paler between the rows. */
static bool is_rule(candidate *c, float height)
{
    ocr_point middle = c->cut.middle, across = ocr_across(c->cut.down);
    c->ink = c->ground - ocr_grey_at(c->image, middle);
    bool peak = abs(c->ink) >= MIN_CONTRAST;
    for (int way = -1; peak && way <= 1; way += 2)
        peak = ocr_ink_at(c->image, ocr_step(middle, across, (float)way / height), c->ground) <=
               abs(c->ink);
    return peak && follow(c, -1) + follow(c, 1) >= MIN_RULE;
}

/* The first column of a rule between two others, or 0. */
static float next_rule(candidate c, const crop_geometry *crop, float from, float to)
{
    float height = ocr_strip_height(crop->strip), reach = fmaxf(REACH, 2 / height);
    float step = 1 / fabsf(crop->step);
    for (int i = 1, count = (int)((to - from) / step); i <= count; i++) {
        float column = from + step * (float)i;
        c.cut = crop_section(crop, column);
        c.side = ocr_step((ocr_point){0, 0}, ocr_across(c.cut.down), reach);
        if (is_rule(&c, height))
            return column;
    }
    return 0;
}

static utf8proc_category_t category_of(const model_recognizer *recognizer,
                                       const recognize_glyph *glyph)
{
    return utf8proc_category((utf8proc_int32_t)model_character_of(recognizer, glyph->class));
}

static bool is_letter(utf8proc_category_t category)
{
    return category <= UTF8PROC_CATEGORY_LO;
}

static bool stand_apart(const recognize_reading *reading, const recognize_glyph *left,
                        const recognize_glyph *right)
{
    int bare = 0, end = OCR_MIN((int)right->place, reading->crop.width);
    for (int x = OCR_MAX((int)left->place, 0); x < end; x++)
        bare += reading->ink[x] != RECOGNIZE_INK;
    return (float)bare > MIN_BARE * crop_columns_in_height(&reading->crop);
}

/* A number that is set flush right nearly touches the next cell's text. */
static bool may_be_in_two_cells(const model_recognizer *recognizer,
                                const recognize_reading *reading, const recognize_glyph *left,
                                const recognize_glyph *right)
{
    utf8proc_category_t a = category_of(recognizer, left), b = category_of(recognizer, right);
    bool joined = right == left + 1;
    if (joined &&
        ((a == UTF8PROC_CATEGORY_ND && is_letter(b)) ||
         (a == UTF8PROC_CATEGORY_LL && (b == UTF8PROC_CATEGORY_LU || b == UTF8PROC_CATEGORY_ND))))
        return true;
    float pitch = (right->place - left->place) / crop_columns_in_height(&reading->crop);
    return is_letter(a) && is_letter(b)
               ? joined && pitch > MIN_LETTER_PITCH && stand_apart(reading, left, right)
               : pitch > MIN_PITCH;
}

/* The rules that may be the walls of cells, or else those that run through a word. */
static size_t count_rules(const model_recognizer *recognizer, candidate c,
                          const recognize_reading *reading, bool walls)
{
    size_t count = 0;
    const recognize_glyph *last = NULL;
    for (const recognize_glyph *g = reading->glyphs; g < reading->glyphs + reading->count; g++) {
        if (recognize_is_space(recognizer, g->class))
            continue;
        if (last && may_be_in_two_cells(recognizer, reading, last, g) == walls &&
            (walls || (g == last + 1 && !stand_apart(reading, last, g))))
            count += next_rule(c, &reading->crop, last->place, g->place) > 0;
        last = g;
    }
    return count;
}

/* Also takes the rules out of the ink, since they are no part of the words beside them. */
static float take_rules(candidate c, recognize_reading *reading, float from, float to)
{
    float reach = REACH * crop_columns_in_height(&reading->crop), last = 0;
    while ((from = next_rule(c, &reading->crop, from, to)) > 0) {
        int end = OCR_MIN((int)(from + reach) + 1, reading->crop.width);
        for (int x = OCR_MAX((int)(from - reach), 0); x < end; x++)
            reading->ink[x] = RECOGNIZE_BARE;
        last = from;
    }
    return last;
}

/* Copies the glyphs with those spaces. Returns how many there are then, or 0 for a comb. */
static size_t copy_parted(const model_recognizer *recognizer, candidate c,
                          recognize_reading *reading, size_t space, recognize_glyph *out)
{
    size_t count = 0;
    uint64_t letters = 0; /* a bit for each class, give or take, of the capitals in single cells */
    float from = 0;
    for (const recognize_glyph *g = reading->glyphs; g < reading->glyphs + reading->count; g++) {
        float rule = take_rules(c, reading, from, g->place);
        bool parted = rule > 0 && count > 0 && !recognize_is_space(recognizer, g[-1].class) &&
                      !recognize_is_space(recognizer, g->class);
        if (parted && category_of(recognizer, g - 1) == UTF8PROC_CATEGORY_LU &&
            category_of(recognizer, g) == UTF8PROC_CATEGORY_LU)
            letters |= 1ULL << g[-1].class % 64 | 1ULL << g->class % 64;
        if (__builtin_popcountll(letters) >= MIN_WORD)
            return 0;
        if (parted)
            out[count++] = (recognize_glyph){space, rule, .probability = 1, .gap = 1};
        out[count++] = *g;
        from = g->place;
    }
    take_rules(c, reading, from, (float)reading->crop.width);
    return count;
}

/* A strip on nothing but a rule. A figure's stem is further from its cell's wall. */
static bool is_rule_alone(const model_recognizer *recognizer, candidate c,
                          const recognize_reading *reading)
{
    if (reading->count != 1)
        return false;
    uint32_t read = model_character_of(recognizer, reading->glyphs->class);
    float middle = (float)reading->crop.width / 2,
          reach = REACH * crop_columns_in_height(&reading->crop);
    return (read == '1' || read == 'I' || read == 'l') &&
           next_rule(c, &reading->crop, middle - reach, middle + reach) > 0;
}

bool recognize_part_at_rules(const model_recognizer *recognizer, const ocr_image *image,
                             recognize_reading *reading)
{
    const candidate c = {image, .ground = ocr_ground_along(image, reading->crop.strip)};
    if (is_rule_alone(recognizer, c, reading))
        reading->count = 0;
    size_t walls = count_rules(recognizer, c, reading, true); /* nearly all lines have none */
    if (walls == 0 || walls <= WALLS_TO_ONE * count_rules(recognizer, c, reading, false))
        return true;
    size_t space = recognize_class_of(recognizer, ' ');
    recognize_glyph *glyphs = calloc(2 * reading->count, sizeof *glyphs);
    if (!glyphs)
        return false;
    size_t count = space ? copy_parted(recognizer, c, reading, space, glyphs) : 0;
    free(count ? reading->glyphs : glyphs);
    if (count)
        reading->glyphs = glyphs, reading->count = count;
    return true;
}
