#include "recognize/quotes.h"

#include "base/util.h"
#include "detect/dots.h"
#include "recognize/retry.h"

#include <stdlib.h>

/* In line heights, by the quotation marks on 240 pages drawn in text faces. */
static const float REACH = 1;                        /* from the run's middle, to either side */
static const float MAX_TOP = -0.22f, MAX_BOTTOM = 0; /* below the line's middle */
static const float MIN_LENGTH = 0.15f, MAX_WIDTH = 0.28f, MAX_STEP = 0.42f;
static const float MAX_SPACED_STEP = 0.65f; /* with a thin space between the marks */
static const float MAX_OFF = 0.3f;          /* from the run's middle to its nearest stroke */
static const float MIN_LEAD = 0.01f;        /* and half a pixel: of the step to the single mark */
static const float SURE = 0.98f;            /* a mark that is read so surely is not taken away */
static const float MAX_BREAK = 1.5f;        /* in pixels */
enum { MAX_STROKES = 4 };

typedef struct {
    uint32_t one, two;
} family;
enum { STRAIGHT, OPENING, CLOSING };
static const family FAMILIES[] = {{'\'', '"'}, {U'‘', U'“'}, {U'’', U'”'}};

/* NULL for any other glyph. */
static const family *family_of(const model_recognizer *model, const recognize_glyph *glyph)
{
    uint32_t c = model_character_of(model, glyph->class);
    for (const family *f = FAMILIES; f < FAMILIES + OCR_COUNT(FAMILIES); f++)
        if (c == f->one || c == f->two)
            return f;
    return NULL;
}

static float middle_of(const detect_mark *mark)
{
    return (mark->left + mark->right) / 2;
}

static bool is_stroke(const detect_mark *m, float height)
{
    return m->top < MAX_TOP && m->bottom < MAX_BOTTOM && m->bottom - m->top > MIN_LENGTH &&
           m->right - m->left < MAX_WIDTH * height && detect_mark_is_in_line(m);
}

/* In small type, the hairline of a slash or a caret falls into pieces. */
static bool is_tip(const detect_marks *marks, const detect_mark *stroke, float height)
{
    for (const detect_mark *m = marks->items; m < marks->items + marks->count; m++)
        if (m != stroke && m->left < stroke->right && m->right > stroke->left - 1 &&
            m->bottom > stroke->bottom && fabsf(m->top - stroke->bottom) * height < MAX_BREAK)
            return true;
    return false;
}

/* The middles of the row of like strokes at a place. Returns how many, at most MAX_STROKES. The
 * dot of an i, an accent and a raised figure all differ in length or place. */
static size_t find_strokes(const detect_marks *marks, float place, float height, float *middles)
{
    const detect_mark *nearest = NULL, *end = marks->items + marks->count;
    float least = MAX_OFF * height;
    for (const detect_mark *m = marks->items; m < end; m++)
        if (is_stroke(m, height) && fabsf(middle_of(m) - place) < least)
            least = fabsf(middle_of(nearest = m) - place);
    size_t count = 0;
    for (const detect_mark *m = marks->items; nearest && m < end && count < MAX_STROKES; m++) {
        if (!is_stroke(m, height) || !detect_dots_are_alike(m, nearest, height) ||
            is_tip(marks, m, height))
            continue;
        bool apart = count > 0 && middle_of(m) - middles[count - 1] > MAX_STEP * height;
        if (apart && m > nearest)
            break;
        count = apart ? 0 : count;
        middles[count++] = middle_of(m);
    }
    return count;
}

/* Whether other raised ink lies beside the strokes, which may be a mark of another shape. */
static bool has_neighbour(const detect_marks *marks, const float *middles, size_t count,
                          float height)
{
    size_t near = 0;
    for (const detect_mark *m = marks->items; m < marks->items + marks->count; m++)
        near += m->bottom < MAX_BOTTOM && middle_of(m) > *middles - MAX_SPACED_STEP * height &&
                middle_of(m) < middles[count - 1] + MAX_SPACED_STEP * height;
    return near > count;
}

/* Where the steps do not tell, the double mark is the outer one. */
static bool is_double_first(const float middles[3], float height, bool opens)
{
    float lead = middles[2] - middles[1] - (middles[1] - middles[0]);
    return fabsf(lead) > MIN_LEAD * height + 0.5f ? lead > 0 : opens;
}

static bool append(const recognizer *r, recognize_reading *to, uint32_t c, float along)
{
    size_t class = recognize_class_to_add(r, c);
    float place = OCR_CLAMP(crop_column(&to->crop, along), 0, (float)to->crop.width);
    to->glyphs[to->count++] = (recognize_glyph){class, place, .probability = 1, .gap = 1};
    return class != 0;
}

static bool settle(const recognizer *r, const ocr_image *image, recognize_reading *reading,
                   const recognize_span *run)
{
    const recognize_glyph *first = reading->glyphs + run->first, *end = reading->glyphs + run->end;
    const family *kind = NULL; /* of its double mark, if it has one */
    size_t read = 0;
    float confidence = 1;
    for (const recognize_glyph *g = first; g < end; g++) {
        const family *own = family_of(r->model, g);
        bool two = own && model_character_of(r->model, g->class) == own->two;
        kind = two || !kind ? own : kind;
        read += 1 + two;
        confidence *= glyph_confidence(g);
    }
    bool opens = run->first == 0 || recognize_is_space(r->model, first[-1].class);
    bool closes = run->end == reading->count || recognize_is_space(r->model, end->class);
    /* An apostrophe is one stroke, and two single marks are meant so in source code. */
    bool singles = read == (size_t)(end - first);
    bool empty = family_of(r->model, first) == &FAMILIES[OPENING] &&
                 family_of(r->model, end - 1) == &FAMILIES[CLOSING];
    if (!kind || end - first > 2 || empty || (singles && (read > 1 || opens == closes)))
        return true;
    float height = ocr_strip_height(reading->crop.strip), middles[MAX_STROKES];
    float place = crop_along(&reading->crop, (first->place + end[-1].place) / 2);
    detect_marks marks;
    if (!detect_dots_find(&marks, image, reading->crop.strip, place - REACH * height,
                          place + REACH * height))
        return false;
    size_t count = find_strokes(&marks, place, height, middles);
    bool fewer = count == 2 && read > 2 && confidence < SURE &&
                 !has_neighbour(&marks, middles, count, height);
    free(marks.items);
    if (count == read || !(count == 3 || (count == 2 && singles) || fewer))
        return true;
    size_t pair = count == 3 && !is_double_first(middles, height, opens);
    recognize_glyph glyphs[2];
    recognize_reading quotes = {reading->crop, .glyphs = glyphs};
    bool known = (pair == 0 || append(r, &quotes, kind->one, *middles)) &&
                 append(r, &quotes, kind->two, (middles[pair] + middles[pair + 1]) / 2) &&
                 (pair + 2 == count || append(r, &quotes, kind->one, middles[2]));
    return !known || recognize_splice(reading, run, &quotes);
}

bool recognize_count_quotes(const recognizer *r, const ocr_image *image, recognize_reading *reading)
{
    if (!recognize_class_to_add(r, '"'))
        return true;
    /* From the right, since the glyphs there move. */
    for (size_t end = reading->count, first; end > 0; end = first - (first == end)) {
        for (first = end; first > 0 && family_of(r->model, &reading->glyphs[first - 1]);)
            first--;
        if (first < end &&
            !settle(r, image, reading, &(recognize_span){.first = first, .end = end}))
            return false;
    }
    return true;
}
