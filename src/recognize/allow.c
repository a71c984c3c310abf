#include "recognize/allow.h"

#include "base/utf8.h"
#include "page/script.h"
#include "recognize/lookalikes.h"

#include <string.h>

/* A sure letter leaves its rivals less than a thousandth; a smudged or handwritten one, more. */
static const float MIN_RIVAL_PROBABILITY = 0.005f;

static bool has_character(const char *allowed, uint32_t c)
{
    char bytes[5] = "";
    ocr_utf8_put(c, bytes);
    return strstr(allowed, bytes) != NULL;
}

static bool has_script(const char *allowed, const char *script)
{
    while (*allowed)
        if (ocr_script_is(ocr_script_of(ocr_utf8_next(&allowed)), script))
            return true;
    return false;
}

/* Whether the class is allowed, as it is (*spelling is then 0) or as one of its twins. */
static bool spell_class(const model_recognizer *recognizer, const char *allowed, size_t class,
                        uint32_t *spelling)
{
    const char *text = recognizer->alphabet[class];
    uint32_t c = model_character_of(recognizer, class);
    const char *script = model_marked_script(recognizer, c);
    *spelling = 0;
    if (strspn(text, " ") == strlen(text))
        return false;
    if (script ? has_script(allowed, script) : strstr(allowed, text) != NULL)
        return true;
    for (size_t i = 0; i < recognizer->twin_count && !*spelling; i++)
        if (recognizer->twins[i].shared == c && has_character(allowed, recognizer->twins[i].twin))
            *spelling = recognizer->twins[i].twin;
    return *spelling != 0;
}

bool recognize_reads_any(const model_recognizer *recognizer, const char *allowed)
{
    uint32_t spelling;
    for (size_t c = 1; c < recognizer->classes; c++)
        if (spell_class(recognizer, allowed, c, &spelling))
            return true;
    return false;
}

static bool become(const model_recognizer *recognizer, const char *allowed, recognize_glyph *glyph,
                   size_t class)
{
    uint32_t spelling;
    if (!spell_class(recognizer, allowed, class, &spelling))
        return false;
    glyph->class = class;
    glyph->spelling = spelling;
    return true;
}

/* Makes the glyph an allowed one, if it is or could be. */
static bool pull_in(const model_recognizer *recognizer, const char *allowed, recognize_glyph *glyph)
{
    if ((glyph->spelling && has_character(allowed, glyph->spelling)) ||
        become(recognizer, allowed, glyph, glyph->class))
        return true;
    for (size_t i = 0; i < RECOGNIZE_RIVALS; i++)
        if (glyph->rivals[i].probability > MIN_RIVAL_PROBABILITY &&
            become(recognizer, allowed, glyph, glyph->rivals[i].class))
            return true;
    /* Look-alikes are in the first classes of any alphabet, or of ours in the first hundreds. */
    enum { SEARCHED = 1024 };
    uint32_t shape = recognize_shape_of(recognizer, glyph->class);
    for (size_t c = 1; c < recognizer->classes && c < SEARCHED; c++) {
        recognize_glyph other = *glyph;
        if (become(recognizer, allowed, &other, c) && recognize_shape_of(recognizer, c) == shape) {
            *glyph = other;
            return true;
        }
    }
    return false;
}

typedef enum { SPACE, LETTER, DIGIT, MARK } glyph_kind;

static glyph_kind kind_of(const model_recognizer *recognizer, const recognize_glyph *glyph)
{
    uint32_t c = model_character_of(recognizer, glyph->class);
    if (c == ' ' || c - '0' < 10)
        return c == ' ' ? SPACE : DIGIT;
    return ocr_script_is(ocr_script_of(c), "Zyyy") && !model_marked_script(recognizer, c) ? MARK
                                                                                          : LETTER;
}

void recognize_keep_allowed(const model_recognizer *recognizer, const char *allowed,
                            recognize_reading *reading)
{
    recognize_glyph *glyphs = reading->glyphs;
    size_t count = 0, space = 1;
    while (space < recognizer->classes && !recognize_is_space(recognizer, space))
        space++;
    bool after_omission = false;
    for (size_t first = 0, end; first < reading->count; first = end) {
        glyph_kind kind = kind_of(recognizer, &glyphs[first]);
        size_t start = count;
        for (end = first; end < reading->count && kind_of(recognizer, &glyphs[end]) == kind;
             end++) {
            glyphs[count] = glyphs[end];
            count += kind == SPACE || pull_in(recognizer, allowed, &glyphs[count]);
        }
        /* A word of which a third is something else goes whole, with the marks that end it. */
        size_t length = end - first, lost = length - (count - start);
        bool omit = kind == MARK ? after_omission : kind != SPACE && 3 * lost >= length;
        if (omit)
            count = start;
        /* 12x34 must not become 1234. */
        if (omit && space < recognizer->classes)
            glyphs[count++].class = space;
        after_omission = omit;
    }
    reading->count = count;
}
