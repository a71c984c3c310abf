#include "recognize/rings.h"

#include "base/ascii.h"
#include "base/quantile.h"
#include "base/util.h"
#include "detect/marks.h"
#include "recognize/language.h"

#include <stdlib.h>
#include <utf8proc.h>

/* Characters about as wide as a zero, a little narrower than an O, and much narrower than either.
 */
static const char NARROW[] = "2345689abdegopq", CAPITALS[] = "ABCDGHKNPRTUVXYZ";
static const char THIN[] = "1Iijlt", FIGURES[] = "2345689";

/* A ring's width over theirs, by codes in 50 fonts, clean and spoilt. Over the narrow ones a zero
 * is 1.03, and an O is 1.4. */
static const float MIN_ZERO = 0.85f, MAX_ZERO = 1.2f, MIN_O = 1.24f, MIN_OXIDE = 1.3f;
static const float MIN_LONE = 1.28f; /* over figures alone; one zero in a hundred is wider */
/* In monospaced and much condensed type, both rings are as wide as the capitals. Serifs make those
 * wider than an O. */
static const float MAX_ZERO_OF_CAPITAL = 0.95f, MIN_O_OF_CAPITAL = 0.88f;
/* Thin letters also show whether the type is proportional, but only a plain zero goes by them. */
static const float MAX_MONOSPACED = 1.15f, MIN_OF_THIN = 1.3f;
static const float MAX_PLAIN_ZERO = 1.13f, MAX_PLAIN_ZERO_OF_CAPITAL = 1.05f;
/* Its width over its height. */
static const float MIN_ZERO_ASPECT = 0.52f, MIN_PLAIN_ZERO_ASPECT = 0.6f, MAX_ZERO_ASPECT = 0.83f;
static const float MIN_O_ASPECT = 0.75f, MAX_O_ASPECT = 1.15f;
static const float MIN_RIVAL = 0.002f; /* the network's probability of the other ring */
static const float MIN_WORD = 1; /* nats; the commonest words of two letters have 1.3 or more */
enum { MAX_LETTERS = 3 };        /* more with no figure are surely a word */

/* In line heights. */
static const float REACH = 7;       /* of the characters that a ring is compared with */
static const float MAX_OFF = 0.15f; /* from a glyph's place to its ink */
static const float MIN_TALL = 0.3f; /* of a small letter */
static const float MIN_RING = 0.55f;
static const float MIN_CAPITAL = 0.63f; /* an old-style zero is round, but lower */
/* Of the ring's height. Characters of another size are in another font. */
static const float MIN_SMALL = 0.6f, MIN_EQUAL = 0.85f, MAX_EQUAL = 1.13f;
enum { SAMPLES = 48, MAX_COMPARED = 64 };

typedef struct {
    const model_recognizer *recognizer;
    const recognize_reading *reading;
    detect_marks marks;
} line;

/* A space past either end. */
static uint32_t character_at(const line *l, size_t at)
{
    const recognize_reading *r = l->reading;
    return at < r->count ? model_character_of(l->recognizer, r->glyphs[at].class) : ' ';
}

static bool is_alphanumeric(uint32_t c)
{
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)c);
    return ocr_is_digit(c) || category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LL;
}

static float along_of(const line *l, size_t at)
{
    return crop_along(&l->reading->crop, l->reading->glyphs[at].place);
}

/* Whether the language model knows a few capitals as a word, as it does TO and not OQH. */
static bool is_word(const line *l, size_t first, size_t length)
{
    uint32_t read[MAX_LETTERS], other[MAX_LETTERS];
    for (size_t i = 0; i < length; i++) {
        read[i] = character_at(l, first + i);
        other[i] = read[i] == 'O' ? '0' : read[i];
    }
    model_file table = l->recognizer->language;
    return language_score(table, read, length) - language_score(table, other, length) > MIN_WORD;
}

static bool is_alone(const line *l, size_t at)
{
    uint32_t after = character_at(l, at + 1);
    return character_at(l, at - 1) == ' ' &&
           (after == ' ' || (after == ',' && character_at(l, at + 2) == ' '));
}

/* Whether the run of letters and figures around a glyph is neither a number nor a word. */
static bool is_in_code(const line *l, size_t at)
{
    size_t letters = 0, figures = 0, small = 0;
    while (is_alphanumeric(character_at(l, at - 1)))
        at--;
    for (uint32_t c; is_alphanumeric(c = character_at(l, at + letters + figures));)
        figures += ocr_is_digit(c), letters += !ocr_is_digit(c), small += c >= 'a';
    return figures ? letters > 0 : letters <= MAX_LETTERS && !small && !is_word(l, at, letters);
}

/* The nearest piece of ink that is tall enough for a letter; NULL for none. */
static const detect_mark *ink_near(const line *l, size_t at)
{
    const detect_mark *nearest = NULL;
    float along = along_of(l, at), least = MAX_OFF * ocr_strip_height(l->reading->crop.strip);
    for (const detect_mark *m = l->marks.items; m < l->marks.items + l->marks.count; m++) {
        float off = fmaxf(m->left - along, along - m->right);
        if (off < least && m->bottom - m->top > MIN_TALL && detect_mark_is_in_line(m))
            least = off, nearest = m;
    }
    return nearest;
}

/* NULL also where it touches a neighbour's. */
static const detect_mark *ink_of(const line *l, size_t at)
{
    const detect_mark *own = ink_near(l, at);
    for (size_t i = at - (at > 0); i <= at + 1; i++)
        if (i != at && is_alphanumeric(character_at(l, i)) && ink_near(l, i) == own)
            return NULL;
    return own;
}

/* The ring's width over the median of those among `characters` nearby; NAN without any. */
static float width_over(const line *l, const detect_mark *ring, const char *characters)
{
    float widths[MAX_COMPARED];
    size_t count = 0;
    for (size_t i = 0; i < l->reading->count && count < MAX_COMPARED; i++) {
        uint32_t c = character_at(l, i);
        const detect_mark *m = ocr_is_among(c, characters) ? ink_of(l, i) : NULL;
        if (!m || m == ring)
            continue;
        float size = (m->bottom - m->top) / (ring->bottom - ring->top);
        if (size > (c >= 'a' ? MIN_SMALL : MIN_EQUAL) && size < MAX_EQUAL)
            widths[count++] = m->right - m->left;
    }
    return count ? (ring->right - ring->left) / ocr_quantile(widths, count, 0.5f) : NAN;
}

static bool is_zero(const line *l, const detect_mark *ring, float aspect)
{
    float narrow = width_over(l, ring, NARROW), capital = width_over(l, ring, CAPITALS);
    float thin = width_over(l, ring, THIN);
    if (!(aspect > MIN_ZERO_ASPECT && aspect < MAX_ZERO_ASPECT && narrow > MIN_ZERO) ||
        thin < MAX_MONOSPACED)
        return false;
    return (narrow < MAX_ZERO && capital <= MAX_ZERO_OF_CAPITAL) ||
           (narrow < MAX_PLAIN_ZERO && !(capital > MAX_PLAIN_ZERO_OF_CAPITAL) &&
            aspect > MIN_PLAIN_ZERO_ASPECT && thin > MIN_OF_THIN);
}

/* Zeros are far commoner, and a few fonts have round ones. So an O must stand where it is likely:
 * after a letter, in an oxide such as H2O, or alone and wider than the figures and zeros nearby. */
static bool is_o(const line *l, size_t at, const detect_mark *ring, float aspect)
{
    if (!(aspect > MIN_O_ASPECT && aspect < MAX_O_ASPECT) ||
        width_over(l, ring, CAPITALS) < MIN_O_OF_CAPITAL)
        return false;
    if (is_alone(l, at))
        return ring->bottom - ring->top > MIN_CAPITAL && width_over(l, ring, FIGURES) > MIN_LONE &&
               !(width_over(l, ring, "0") < MIN_O);
    uint32_t before = character_at(l, at - 1);
    bool oxide = (before == '2' || before == '3') && ocr_is_ascii_letter(character_at(l, at - 2));
    return (oxide || ocr_is_ascii_letter(before)) &&
           width_over(l, ring, NARROW) > (oxide ? MIN_OXIDE : MIN_O);
}

static bool is_the_other_ring(const line *l, size_t at)
{
    const detect_mark *ring = ink_of(l, at);
    if (!ring || !ring->hollow || ring->bottom - ring->top < MIN_RING)
        return false;
    float aspect = (ring->right - ring->left) / (ring->bottom - ring->top) /
                   ocr_strip_height(l->reading->crop.strip);
    return character_at(l, at) == 'O' ? is_zero(l, ring, aspect) : is_o(l, at, ring, aspect);
}

/* The other ring, if the network gave it a chance. */
static recognize_rival *rival_of(const model_recognizer *recognizer, recognize_glyph *glyph)
{
    uint32_t c = model_character_of(recognizer, glyph->class);
    for (size_t i = 0; (c == 'O' || c == '0') && i < RECOGNIZE_RIVALS; i++)
        if (model_character_of(recognizer, glyph->rivals[i].class) == (c == 'O' ? '0' : 'O'))
            return &glyph->rivals[i];
    return NULL;
}

bool recognize_settle_rings(const model_recognizer *recognizer, const ocr_image *image,
                            recognize_reading *reading)
{
    line l = {recognizer, reading, {0}};
    const ocr_strip *strip = reading->crop.strip;
    for (size_t at = 0; recognizer->language.bytes && at < reading->count; at++) {
        recognize_glyph *glyph = &reading->glyphs[at];
        recognize_rival *rival = rival_of(recognizer, glyph);
        if (!rival || rival->probability < MIN_RIVAL || !(is_alone(&l, at) || is_in_code(&l, at)))
            continue;
        float height = ocr_strip_height(strip), along = along_of(&l, at);
        if (!detect_marks_find_finely(
                &l.marks, image, strip, fmaxf(along - REACH * height, -height / 2),
                fminf(along + REACH * height, strip->length + height / 2), SAMPLES))
            return false;
        if (is_the_other_ring(&l, at)) {
            size_t other = rival->class;
            rival->class = (uint32_t)glyph->class, glyph->class = other;
        }
        free(l.marks.items);
    }
    return true;
}
