/* Which of a PDF's own words make a line, and what stands between them. */
#include "pipeline/pdf_job.h"

#include <ctype.h>

/* In ems. */
static const float MAX_GAP = 1.0f;         /* wider ones part cells and columns */
static const float MAX_GAP_IN_CODE = 1.3f; /* two spaces of a monospaced font */
static const float MAX_OVERLAP = 0.6f;     /* accents and scripts step back */
static const float MAX_RISE = 0.55f;       /* of a superscript or subscript */
static const float MIN_SPACE = 0.12f; /* where the font changes; an italic correction is less */
static const float MIN_SAME_FONT_SPACE = 0.03f;
/* Between neighbours in a line. A drop capital is a line of its own. */
static const float MAX_SIZE_RATIO = 2.1f, MIN_COSINE = 0.999f;
/* A script is smaller than this share of its line, and moved by this many ems. */
static const float MAX_SCRIPT_SIZE = 0.9f, MIN_SCRIPT_RISE = 0.1f;

typedef struct {
    const pdf_job *job;
    PDF_LIST(ocr_line) lines;
    PDF_LIST(ocr_rect) upright_rules;
    PDF_LIST(ocr_rect) short_rules;
} builder;

static float rise_over(const pdf_span *span, float at, const pdf_span *base)
{
    return -ocr_dot(ocr_minus(ocr_step(span->origin, span->along, at), base->origin),
                    ocr_across(base->along));
}

static bool has_rule_between(const builder *b, const pdf_own_word *left, const pdf_own_word *right)
{
    for (size_t i = 0; i < b->upright_rules.count; i++) {
        ocr_rect rule = b->upright_rules.items[i];
        ocr_point middle = {rect_centre(rule).x, rect_centre(right->box).y};
        if (middle.x > left->box.right && middle.x < right->box.left && rect_holds(rule, middle))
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
        ocr_rect rule = b->short_rules.items[i];
        if (rule.left >= left->box.right - 1 && rule.right <= right->box.left + 1 &&
            rect_width(rule) > gap - 2 * MIN_SPACE * em && rect_width(rule) > 2 * MIN_SPACE * em &&
            fabsf(rule.top - span->origin.y) < 2 * MIN_SPACE * em)
            return true;
    }
    return false;
}

/* Digits that merely followed each other would read as another number. */
static pdf_joint script_joint(const pdf_own_word *left, const pdf_own_word *right, float rise,
                              float size_ratio)
{
    unsigned char last = *left->text ? (unsigned char)left->text[strlen(left->text) - 1] : 0;
    unsigned char first = (unsigned char)right->text[0];
    if (rise < 0 && size_ratio > 1 / MAX_SCRIPT_SIZE) /* a footnote's mark, before its text */
        return isdigit(last) && isalnum(first) ? PDF_SPACE : PDF_JOINED;
    if (!isdigit(last))
        return PDF_JOINED;
    if (rise > 0 && size_ratio < MAX_SCRIPT_SIZE)
        return PDF_RAISED;
    return isdigit(first) ? PDF_SPACE : PDF_JOINED;
}

/* Ghostscript also makes the spaces between words so, in a run that holds only their ends. */
static bool is_set_wide(const builder *b, const pdf_own_word *word)
{
    const pdf_span *span = pdf_span_of(b->job, word);
    float slack = MIN_SPACE * span->font.size;
    return span->tracking > 0 && word->from > span->from - slack && word->to < span->to + slack;
}

static pdf_joint joint_between(const builder *b, const pdf_own_word *left,
                               const pdf_own_word *right)
{
    const pdf_span *p = pdf_span_of(b->job, left), *q = pdf_span_of(b->job, right);
    float em = OCR_MAX(p->font.size, q->font.size);
    float gap = (pdf_project(q, right->from, p) - left->to) / em;
    float rise = rise_over(q, right->from, p) / em;
    if (ocr_dot(p->along, q->along) < MIN_COSINE || fabsf(rise) > MAX_RISE || gap < -MAX_OVERLAP ||
        gap > (p->font.monospace && q->font.monospace ? MAX_GAP_IN_CODE : MAX_GAP) ||
        em > MAX_SIZE_RATIO * OCR_MIN(p->font.size, q->font.size) ||
        has_rule_between(b, left, right))
        return PDF_NEW_LINE;
    if (has_underscore(b, left, right))
        return PDF_UNDERSCORE;
    /* pdftotext parts words at each change of font, for letters that are not drawn in order, and
     * wherever letters are set wide. */
    bool alike = p->face == q->face && p->font.size == q->font.size &&
                 fabsf(rise) < MIN_SAME_FONT_SPACE && !pdf_is_diagonal(p);
    float space = !alike                                          ? MIN_SPACE
                  : is_set_wide(b, left) && is_set_wide(b, right) ? p->tracking / em + MIN_SPACE
                                                                  : MIN_SAME_FONT_SPACE;
    bool overprinted = gap < -2 * MIN_SPACE && isdigit((unsigned char)right->text[0]);
    /* The words of an OCR layer often touch. */
    if (gap >= space || overprinted || (alike && left->visibility == PDF_HIDDEN))
        return PDF_SPACE;
    return fabsf(rise) < MIN_SCRIPT_RISE
               ? PDF_JOINED
               : script_joint(left, right, rise, q->font.size / p->font.size);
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

static ocr_status add_lines(builder *b, pdf_own_word *words, size_t count, ocr_error *err)
{
    for (size_t i = 0; i < count; i++)
        words[i].joint = i ? joint_between(b, &words[i - 1], &words[i]) : PDF_NEW_LINE;
    for (size_t first = 0, end = 1; end <= count; end++) {
        if (end < count && words[end].joint != PDF_NEW_LINE)
            continue;
        if (!PDF_RESERVE(&b->lines, 1))
            return ocr_no_memory(err);
        ocr_line *line = &b->lines.items[b->lines.count];
        ocr_status status = pdf_spell_line(b->job, words + first, end - first,
                                           choose_base(b, words + first, end - first), line, err);
        if (status)
            return status;
        b->lines.count += line->word_count > 0;
        first = end;
    }
    return OCR_OK;
}

static bool gather_rules(builder *b)
{
    enum { MAX_RULES = 4096 };
    const float max_underscore = 12 * PDF_POINT;
    bool fine = true;
    for (size_t i = 0; fine && i < b->job->content.marks.count; i++) {
        const pdf_mark *mark = &b->job->content.marks.items[i];
        ocr_rect box = mark->box;
        if (mark->kind != PDF_MARK_RULE ||
            b->upright_rules.count + b->short_rules.count > MAX_RULES)
            continue;
        if (rect_height(box) > rect_width(box))
            fine = PDF_PUSH(&b->upright_rules, box);
        else if (rect_width(box) < max_underscore)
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
    bool *on_top = calloc(job->content.spans.count + 1, sizeof *on_top);
    bool ready = words && on_top && gather_rules(&b) && pdf_settle_overlaps(job, on_top);
    ocr_status status = ready ? OCR_OK : ocr_no_memory(&page->error);
    /* pdftotext gives text that follows an axis line by line, and scatters the rest. */
    for (int scattered = 0; scattered <= 1 && status == OCR_OK; scattered++) {
        size_t count = 0;
        for (size_t i = 0; i < job->own.count; i++) {
            const pdf_own_word *word = &job->own.items[i];
            if (word->standing == PDF_TRUSTED &&
                (on_top[word->span] || pdf_is_diagonal(pdf_span_of(job, word))) == scattered)
                words[count++] = *word;
        }
        if (scattered)
            qsort(words, count, sizeof *words, by_span_and_place);
        status = add_lines(&b, words, count, &page->error);
    }
    page->lines = b.lines.items;
    page->line_count = b.lines.count;
    free(words);
    free(on_top);
    free(b.upright_rules.items);
    free(b.short_rules.items);
    return status;
}
