/* A line of a PDF's own words, as characters in logical order and normal form. */
#include "base/ascii.h"
#include "base/utf8.h"
#include "pipeline/pdf_job.h"
#include "recognize/bidi.h"

#include <utf8proc.h>

enum { BULLET = 0x2022, SOFT_HYPHEN = 0xAD, DOTLESS_I = 0x131, MINUS = 0x2212 };

typedef struct {
    uint32_t character;
    float from, to; /* along the line */
    const pdf_span *span;
} glyph;

typedef struct {
    const pdf_job *job;
    const pdf_span *base;
    PDF_LIST(glyph) glyphs;
} builder;

static utf8proc_category_t category_of(uint32_t c)
{
    return utf8proc_category((utf8proc_int32_t)c);
}

static uint32_t superscript_of(uint32_t c)
{
    static const uint_least32_t digits[] = U"⁰¹²³⁴⁵⁶⁷⁸⁹";
    if (c == U'◦' || c == U'∘') /* as TeX makes a degree */
        return U'°';
    return c >= '0' && c <= '9' ? digits[c - '0'] : c == '-' || c == MINUS ? U'⁻' : c;
}

/* Symbol fonts give their bullets private codes. Ligatures and the contextual forms of Arabic are
 * left for later, since they must first be put in order. */
static uint32_t tidy(uint32_t c, bool alone_at_start, bool hyphen_shows)
{
    utf8proc_category_t category = category_of(c);
    if (c == SOFT_HYPHEN)
        return hyphen_shows ? '-' : 0;
    if (category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CO)
        return alone_at_start ? BULLET : category == UTF8PROC_CATEGORY_CO ? c : c == '\t' ? ' ' : 0;
    if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP)
        return ' ';
    /* Joiners shape words. Other formatting characters only hinder a search. */
    int boundary = utf8proc_get_property((utf8proc_int32_t)c)->boundclass;
    bool joiner = boundary == UTF8PROC_BOUNDCLASS_ZWJ || boundary == UTF8PROC_BOUNDCLASS_EXTEND;
    return (category == UTF8PROC_CATEGORY_CF && !joiner) || (c & 0xFFFE) == 0xFFFE ? 0 : c;
}

static bool spells(const glyph *glyphs, const pdf_ligature *ligature)
{
    for (size_t i = 0; i < ligature->count; i++)
        if (glyphs[i].character != ligature->letters[i])
            return false;
    return true;
}

/* Puts a ligature's letters from left to right, as the rest of its word's are. The same letters may
 * stand elsewhere in the word as glyphs of their own. */
static void turn_ligature(glyph *glyphs, size_t count, const pdf_ligature *ligature, float place)
{
    glyph *nearest = NULL;
    float least = INFINITY;
    for (glyph *g = glyphs; g + ligature->count <= glyphs + count; g++) {
        float distance = fabsf((g->from + g[ligature->count - 1].to) / 2 - place);
        if (distance < least && spells(g, ligature))
            nearest = g, least = distance;
    }
    for (size_t i = 0; nearest && i < ligature->count; i++)
        nearest[i].character = ligature->letters[ligature->count - 1 - i];
}

static void turn_ligatures(const builder *b, const pdf_own_word *word, size_t first)
{
    const pdf_ligatures *all = &b->job->content.ligatures;
    for (size_t i = 0; i < all->count; i++)
        if (rect_holds(word->box, all->items[i].middle))
            turn_ligature(
                b->glyphs.items + first, b->glyphs.count - first, &all->items[i],
                ocr_dot(ocr_minus(all->items[i].middle, b->base->origin), b->base->along));
}

static bool add_glyphs(builder *b, const pdf_own_word *word, bool raised)
{
    const pdf_span *span = pdf_span_of(b->job, word);
    size_t length = ocr_utf8_length(word->text);
    if (!PDF_RESERVE(&b->glyphs, length + 1) || !b->glyphs.items)
        return false;
    float from = pdf_project(span, word->from, b->base);
    float step = (word->to - word->from) / (float)OCR_MAX(length, 1);
    if (word->joint == PDF_SPACE || word->joint == PDF_UNDERSCORE)
        b->glyphs.items[b->glyphs.count++] =
            (glyph){word->joint == PDF_SPACE ? ' ' : '_', from, from, span};
    size_t first = b->glyphs.count;
    for (const char *at = word->text; *at;) {
        uint32_t c = ocr_utf8_next(&at);
        /* Many fonts have one glyph for both hyphens, and some writers name it the soft one. */
        bool shows = !*at || ocr_is_digit((uint8_t)*at) || !b->job->content.hides_characters;
        c = tidy(raised ? superscript_of(c) : c, length == 1 && b->glyphs.count == 0, shows);
        /* TeX sets an accent on a dotless i. */
        glyph *last = b->glyphs.count ? &b->glyphs.items[b->glyphs.count - 1] : NULL;
        if (last && last->character == DOTLESS_I && category_of(c) == UTF8PROC_CATEGORY_MN)
            last->character = 'i';
        if (c)
            b->glyphs.items[b->glyphs.count++] = (glyph){c, from, from + step, span};
        from += step;
    }
    turn_ligatures(b, word, first);
    return true;
}

/* Some writers map a mirrored bracket to the character that it looks like, and some to the one that
 * it stands for. The line's first bracket must open. */
static bool brackets_are_reversed(const uint32_t *text, size_t count)
{
    utf8proc_category_t first = UTF8PROC_CATEGORY_CN, last = first;
    for (size_t i = 0; i < count; i++) {
        utf8proc_category_t category = category_of(text[i]);
        if (category == UTF8PROC_CATEGORY_PS || category == UTF8PROC_CATEGORY_PE) {
            first = first == UTF8PROC_CATEGORY_CN ? category : first;
            last = category;
        }
    }
    return first == UTF8PROC_CATEGORY_PE && last == UTF8PROC_CATEGORY_PS;
}

static bool has_right_to_left(const builder *b)
{
    for (size_t i = 0; i < b->glyphs.count; i++)
        if (ocr_is_right_to_left(b->glyphs.items[i].character))
            return true;
    return false;
}

static ocr_status put_in_logical_order(builder *b, bool *right_to_left, ocr_error *err)
{
    size_t count = b->glyphs.count;
    uint32_t *text = calloc(count + 1, sizeof *text);
    int *from = calloc(count + 1, sizeof *from);
    ocr_status status =
        text && from && PDF_RESERVE(&b->glyphs, count) ? OCR_OK : ocr_no_memory(err);
    glyph *glyphs = b->glyphs.items, *shown = glyphs + count;
    for (size_t i = 0; status == OCR_OK && i < count; i++) {
        shown[i] = glyphs[i];
        text[i] = glyphs[i].character;
    }
    if (status == OCR_OK)
        status = recognize_logical_order(text, (int)count, from, right_to_left, err);
    bool mirror = status == OCR_OK && !brackets_are_reversed(text, count);
    for (size_t i = 0; status == OCR_OK && i < count; i++) {
        glyphs[i] = shown[from[i]];
        glyphs[i].character = mirror ? text[i] : glyphs[i].character;
    }
    free(text);
    free(from);
    return status;
}

/* Presentation forms, and the radicals that fonts share with whole ideographs, stand for plain
 * letters. Other compatibility characters, such as ² and ½, mean something of their own. */
static bool is_glyph_variant(uint32_t c)
{
    int type = utf8proc_get_property((utf8proc_int32_t)c)->decomp_type;
    return (type >= UTF8PROC_DECOMP_TYPE_INITIAL && type <= UTF8PROC_DECOMP_TYPE_ISOLATED) ||
           (type == UTF8PROC_DECOMP_TYPE_COMPAT && c > 0x2E00 && c < 0x3000) ||
           (type == UTF8PROC_DECOMP_TYPE_COMPAT && c > 0xF900 &&
            category_of(c) <= UTF8PROC_CATEGORY_LO);
}

/* From malloc, and empty if it holds too few of the allowed characters. NULL without memory. */
static char *spell(const glyph *glyphs, size_t count, const char *allow)
{
    enum { MAX_PARTS = 18 };
    char *text = malloc(count * MAX_PARTS * 4 + 1), *end = text;
    if (!text)
        return NULL;
    bool ascii = true;
    int lead = 0;
    for (size_t i = 0; i < count; i++) {
        utf8proc_int32_t parts[MAX_PARTS] = {(utf8proc_int32_t)glyphs[i].character};
        utf8proc_ssize_t n = 1;
        ascii &= parts[0] < 0x80;
        if (parts[0] >= 0x80 && is_glyph_variant(glyphs[i].character))
            n = utf8proc_decompose_char(parts[0], parts, MAX_PARTS,
                                        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, NULL);
        for (int j = 0; j < OCR_MIN(n, MAX_PARTS); j++) {
            size_t size = ocr_utf8_put((uint32_t)parts[j], end);
            end[size] = '\0';
            bool allowed = !allow || strstr(allow, end);
            lead += allowed ? 1 : -1;
            end += allowed && parts[j] != ' ' ? size : 0;
        }
    }
    *(lead >= 0 ? end : text) = '\0';
    char *composed = ascii ? strdup(text) : ocr_utf8_nfc(text);
    free(text);
    return composed;
}

static bool add_word(builder *b, ocr_line *line, const glyph *glyphs, size_t count)
{
    char *text = spell(glyphs, count, b->job->options->allow);
    if (!text || !*text) {
        bool fine = text;
        free(text);
        return fine;
    }
    float from = INFINITY, to = -INFINITY;
    const pdf_span *span = glyphs[count / 2].span;
    for (size_t i = 0; i < count; i++) {
        from = OCR_MIN(from, glyphs[i].from);
        to = OCR_MAX(to, glyphs[i].to);
        span = glyphs[i].span->font.size > 1.1f * span->font.size ? glyphs[i].span : span;
    }
    line->words[line->word_count++] = (ocr_word){
        text, 1, pdf_span_quad(b->base, from, OCR_MAX(to, from + 1)), .font = span->font};
    return true;
}

static bool add_words(builder *b, ocr_line *line)
{
    const glyph *glyphs = b->glyphs.items;
    size_t count = b->glyphs.count, words = 1;
    for (size_t i = 0; i < count; i++)
        words += glyphs[i].character == ' ';
    line->words = calloc(words, sizeof *line->words);
    if (!line->words)
        return false;
    bool fine = true;
    for (size_t first = 0, i = 0; fine && i <= count; i++) {
        if (i < count && glyphs[i].character != ' ')
            continue;
        fine = i == first || add_word(b, line, glyphs + first, i - first);
        first = i + 1;
    }
    float from = INFINITY, to = -INFINITY;
    for (size_t i = 0; i < line->word_count; i++) {
        const ocr_point *p = line->words[i].quad.p;
        from = OCR_MIN(from, ocr_dot(ocr_minus(p[0], b->base->origin), b->base->along));
        to = OCR_MAX(to, ocr_dot(ocr_minus(p[1], b->base->origin), b->base->along));
    }
    line->quad = pdf_span_quad(b->base, from, to);
    return fine && ocr_line_join_words(line);
}

ocr_status pdf_spell_line(const pdf_job *job, const pdf_own_word *words, size_t count,
                          const pdf_span *base, ocr_line *line, ocr_error *err)
{
    builder b = {.job = job, .base = base};
    *line = (ocr_line){.confidence = 1, .source = OCR_SOURCE_PDF};
    ocr_status status = OCR_OK;
    bool raised = false;
    for (size_t i = 0; i < count && status == OCR_OK; i++) {
        raised = words[i].joint == PDF_RAISED ||
                 (raised && words[i].joint == PDF_JOINED &&
                  pdf_span_of(job, &words[i])->font.size < base->font.size);
        if (!add_glyphs(&b, &words[i], raised))
            status = ocr_no_memory(err);
    }
    if (status == OCR_OK && has_right_to_left(&b))
        status = put_in_logical_order(&b, &line->right_to_left, err);
    if (status == OCR_OK && !add_words(&b, line))
        status = ocr_no_memory(err);
    if (status || line->word_count == 0)
        ocr_line_clear(line);
    free(b.glyphs.items);
    return status;
}
