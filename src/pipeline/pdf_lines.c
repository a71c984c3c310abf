/* A PDF's own words as lines like those that the reader gives. */
#include "base/utf8.h"
#include "pipeline/pdf_job.h"
#include "recognize/bidi.h"

#include <utf8proc.h>

/* In ems. */
static const float MAX_GAP = 1.0f;         /* wider ones part cells and columns */
static const float MAX_GAP_IN_CODE = 1.3f; /* two spaces of a monospaced font */
static const float MAX_OVERLAP = 0.6f;     /* accents and scripts step back */
static const float MAX_RISE = 0.55f;       /* of a superscript or subscript */
static const float MIN_SPACE = 0.12f; /* where the font changes; an italic correction is less */
static const float MIN_SAME_FONT_SPACE = 0.03f;
/* Between neighbours in a line. A drop capital is a line of its own. */
static const float MAX_SIZE_RATIO = 2.1f, MIN_COSINE = 0.999f;
enum { BULLET = 0x2022, SOFT_HYPHEN = 0xAD, DOTLESS_I = 0x131 };

typedef struct {
    uint32_t character;
    float from, to; /* along the line */
    const pdf_span *span;
} glyph;

typedef struct {
    const pdf_job *job;
    PDF_LIST(glyph) glyphs; /* of the line at hand */
    const pdf_span *base;   /* its baseline, and that of its largest words */
    PDF_LIST(ocr_line) lines;
    PDF_LIST(pdf_rect) upright_rules;
    PDF_LIST(pdf_rect) short_rules;
} builder;

static utf8proc_category_t category_of(uint32_t c)
{
    return utf8proc_category((utf8proc_int32_t)c);
}

/* Where a place on a span's baseline falls along another's. */
static float project(const pdf_span *span, float at, const pdf_span *onto)
{
    return ocr_dot(ocr_minus(ocr_step(span->origin, span->along, at), onto->origin), onto->along);
}

static float rise_over(const pdf_span *span, float at, const pdf_span *base)
{
    return -ocr_dot(ocr_minus(ocr_step(span->origin, span->along, at), base->origin),
                    ocr_across(base->along));
}

static bool has_rule_between(const builder *b, const pdf_own_word *left, const pdf_own_word *right)
{
    for (size_t i = 0; i < b->upright_rules.count; i++) {
        pdf_rect rule = b->upright_rules.items[i];
        ocr_point middle = {pdf_centre(rule).x, pdf_centre(right->box).y};
        if (middle.x > left->box.right && middle.x < right->box.left && pdf_holds(rule, middle))
            return true;
    }
    return false;
}

/* TeX draws the underscore of its text fonts as a rule. */
static bool has_underscore(const builder *b, const pdf_own_word *left, const pdf_own_word *right)
{
    const pdf_span *span = pdf_span_of(b->job, left);
    float em = span->font.size, gap = right->box.left - left->box.right;
    for (size_t i = 0; i < b->short_rules.count && span->along.x > MIN_COSINE; i++) {
        pdf_rect rule = b->short_rules.items[i];
        if (rule.left >= left->box.right - 1 && rule.right <= right->box.left + 1 &&
            pdf_width(rule) > gap - 2 * MIN_SPACE * em && pdf_width(rule) > 2 * MIN_SPACE * em &&
            fabsf(rule.top - span->origin.y) < 2 * MIN_SPACE * em)
            return true;
    }
    return false;
}

/* What comes between two words: '\n', ' ', '_' or nothing. */
static uint32_t separator(const builder *b, const pdf_own_word *left, const pdf_own_word *right)
{
    const pdf_span *p = pdf_span_of(b->job, left), *q = pdf_span_of(b->job, right);
    float em = OCR_MAX(p->font.size, q->font.size);
    float gap = (project(q, right->from, p) - left->to) / em;
    float rise = fabsf(rise_over(q, right->from, p)) / em;
    if (ocr_dot(p->along, q->along) < MIN_COSINE || rise > MAX_RISE || gap < -MAX_OVERLAP ||
        gap > (p->font.monospace && q->font.monospace ? MAX_GAP_IN_CODE : MAX_GAP) ||
        em > MAX_SIZE_RATIO * OCR_MIN(p->font.size, q->font.size) ||
        has_rule_between(b, left, right))
        return '\n';
    if (has_underscore(b, left, right))
        return '_';
    /* pdftotext parts words at each change of font, and for letters that are not drawn in order. */
    bool alike = p->face == q->face && p->font.size == q->font.size && rise < MIN_SAME_FONT_SPACE &&
                 !pdf_is_diagonal(p);
    if (alike && left->visibility == PDF_HIDDEN) /* an OCR layer's words often touch */
        return ' ';
    return gap < (alike ? MIN_SAME_FONT_SPACE : MIN_SPACE) ? 0 : ' ';
}

/* Symbol fonts give their bullets private codes. Ligatures and the contextual forms of Arabic are
 * left for later, since they must first be put in order. */
static uint32_t tidy(uint32_t c, bool alone_at_start, bool last)
{
    utf8proc_category_t category = category_of(c);
    if (c == SOFT_HYPHEN)
        return last ? '-' : 0;
    if (category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CO)
        return alone_at_start ? BULLET : category == UTF8PROC_CATEGORY_CO ? c : c == '\t' ? ' ' : 0;
    if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP)
        return ' ';
    /* Joiners shape words. Other formatting characters only hinder a search. */
    int boundary = utf8proc_get_property((utf8proc_int32_t)c)->boundclass;
    bool joiner = boundary == UTF8PROC_BOUNDCLASS_ZWJ || boundary == UTF8PROC_BOUNDCLASS_EXTEND;
    return (category == UTF8PROC_CATEGORY_CF && !joiner) || (c & 0xFFFE) == 0xFFFE ? 0 : c;
}

static bool add_glyphs(builder *b, const pdf_own_word *word, uint32_t before)
{
    const pdf_span *span = pdf_span_of(b->job, word);
    size_t length = ocr_utf8_length(word->text);
    if (!PDF_RESERVE(&b->glyphs, length + 1))
        return false;
    float from = project(span, word->from, b->base);
    float step = (word->to - word->from) / (float)OCR_MAX(length, 1);
    if (before)
        b->glyphs.items[b->glyphs.count++] = (glyph){before, from, from, span};
    for (const char *at = word->text; *at; from += step) {
        uint32_t c = ocr_utf8_next(&at);
        c = tidy(c, length == 1 && b->glyphs.count == 0, !*at);
        /* TeX sets an accent on a dotless i. */
        glyph *last = b->glyphs.count ? &b->glyphs.items[b->glyphs.count - 1] : NULL;
        if (last && last->character == DOTLESS_I && category_of(c) == UTF8PROC_CATEGORY_MN)
            last->character = 'i';
        if (c)
            b->glyphs.items[b->glyphs.count++] = (glyph){c, from, from + step, span};
    }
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
    for (size_t i = 0; i < b->glyphs.count; i++) {
        int bidi =
            utf8proc_get_property((utf8proc_int32_t)b->glyphs.items[i].character)->bidi_class;
        if (bidi == UTF8PROC_BIDI_CLASS_R || bidi == UTF8PROC_BIDI_CLASS_AL)
            return true;
    }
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
    line->words[line->word_count++] =
        (ocr_word){text, 1, pdf_span_quad(b->base, from, OCR_MAX(to, from + 1)), span->font};
    return true;
}

static ocr_status add_line(builder *b, ocr_error *err)
{
    ocr_line line = {.confidence = 1, .source = OCR_SOURCE_PDF};
    ocr_status status =
        has_right_to_left(b) ? put_in_logical_order(b, &line.right_to_left, err) : OCR_OK;
    if (status)
        return status;
    const glyph *glyphs = b->glyphs.items;
    size_t count = b->glyphs.count, words = 1;
    for (size_t i = 0; i < count; i++)
        words += glyphs[i].character == ' ';
    line.words = calloc(words, sizeof *line.words);
    bool fine = line.words;
    float from = INFINITY, to = -INFINITY;
    for (size_t first = 0, i = 0; fine && i <= count; i++) {
        if (i < count && glyphs[i].character != ' ')
            continue;
        fine = i == first || add_word(b, &line, glyphs + first, i - first);
        first = i + 1;
    }
    for (size_t i = 0; i < line.word_count; i++) {
        const ocr_point *p = line.words[i].quad.p;
        from = OCR_MIN(from, ocr_dot(ocr_minus(p[0], b->base->origin), b->base->along));
        to = OCR_MAX(to, ocr_dot(ocr_minus(p[1], b->base->origin), b->base->along));
    }
    if (fine && line.word_count) {
        line.quad = pdf_span_quad(b->base, from, to);
        if (ocr_line_join_words(&line) && PDF_PUSH(&b->lines, line))
            return OCR_OK;
        fine = false;
    }
    ocr_line_clear(&line);
    return fine ? OCR_OK : ocr_no_memory(err);
}

/* The span that has most of the line's ink, so that scripts do not move its baseline. */
static const pdf_span *choose_base(const builder *b, const pdf_own_word *words, size_t count)
{
    const pdf_span *base = NULL;
    float most = -1;
    for (size_t i = 0; i < count; i++) {
        const pdf_span *span = pdf_span_of(b->job, &words[i]);
        float ink = (words[i].to - words[i].from) * span->font.size * span->font.size;
        base = ink > most || !base ? span : base;
        most = OCR_MAX(most, ink);
    }
    return base;
}

static ocr_status add_lines(builder *b, const pdf_own_word *words, size_t count, ocr_error *err)
{
    uint32_t *before = calloc(count + 1, sizeof *before);
    ocr_status status = before ? OCR_OK : ocr_no_memory(err);
    for (size_t first = 0, end = 1; status == OCR_OK && end <= count; end++) {
        if (end < count && (before[end] = separator(b, &words[end - 1], &words[end])) != '\n')
            continue;
        b->base = choose_base(b, words + first, end - first);
        b->glyphs.count = 0;
        for (size_t i = first; status == OCR_OK && i < end; i++)
            if (!add_glyphs(b, &words[i], i > first ? before[i] : 0))
                status = ocr_no_memory(err);
        if (status == OCR_OK)
            status = add_line(b, err);
        first = end;
    }
    free(before);
    return status;
}

static bool gather_rules(builder *b)
{
    enum { MAX_RULES = 4096 };
    const float max_underscore = 12 * PDF_POINT;
    bool fine = true;
    for (size_t i = 0; fine && i < b->job->content.marks.count; i++) {
        const pdf_mark *mark = &b->job->content.marks.items[i];
        pdf_rect box = mark->box;
        if (mark->kind != PDF_MARK_RULE ||
            b->upright_rules.count + b->short_rules.count > MAX_RULES)
            continue;
        if (pdf_height(box) > pdf_width(box))
            fine = PDF_PUSH(&b->upright_rules, box);
        else if (pdf_width(box) < max_underscore)
            fine = PDF_PUSH(&b->short_rules, box);
    }
    return fine;
}

static int by_span_and_place(const void *a, const void *b)
{
    const pdf_own_word *x = a, *y = b;
    return x->span != y->span   ? OCR_ORDER(x->span, y->span)
           : x->from != y->from ? OCR_ORDER(x->from, y->from)
                                : OCR_ORDER(x->text, y->text);
}

ocr_status pdf_add_own_lines(pdf_job *job)
{
    ocr_page *page = job->page;
    builder b = {.job = job, .lines = {page->lines, page->line_count, page->line_count}};
    pdf_own_word *words = calloc(job->own.count + 1, sizeof *words);
    ocr_status status = words && gather_rules(&b) ? OCR_OK : ocr_no_memory(&page->error);
    /* pdftotext gives text that follows an axis line by line, and scatters the rest. */
    for (int diagonal = 0; diagonal <= 1 && status == OCR_OK; diagonal++) {
        size_t count = 0;
        for (size_t i = 0; i < job->own.count; i++) {
            const pdf_own_word *word = &job->own.items[i];
            if (word->standing == PDF_TRUSTED &&
                pdf_is_diagonal(pdf_span_of(job, word)) == diagonal)
                words[count++] = *word;
        }
        if (diagonal)
            qsort(words, count, sizeof *words, by_span_and_place);
        status = add_lines(&b, words, count, &page->error);
    }
    page->lines = b.lines.items;
    page->line_count = b.lines.count;
    free(words);
    free(b.glyphs.items);
    free(b.upright_rules.items);
    free(b.short_rules.items);
    return status;
}
