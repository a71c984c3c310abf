/* A PDF's words that are drawn over each other: a text's shadow, what was filled in on a blank, and
 * a stamp across a line. pdftotext sorts them all from left to right. */
#include "pipeline/pdf_job.h"

/* In ems: how far a shadow is moved, and what two words share that are not just set close. */
static const float MAX_SHADOW = 0.3f, MIN_OVERLAP = 0.6f;
static const float SPACE = 0.25f;
enum { MIN_BLANK = 4 };     /* underscores or dots; three are an ellipsis */
enum { MAX_COMPARED = 64 }; /* like words in a row */
enum { MAX_BLANKS = 1000 }; /* on a page, since each is held against all words */

static float em_of(const pdf_job *job, const pdf_own_word *word)
{
    return pdf_span_of(job, word)->font.size;
}

static int by_text_and_top(const void *a, const void *b)
{
    const pdf_own_word *x = *(pdf_own_word *const *)a, *y = *(pdf_own_word *const *)b;
    int order = strcmp(x->text, y->text);
    return order                      ? order
           : x->box.top != y->box.top ? OCR_ORDER(x->box.top, y->box.top)
                                      : OCR_ORDER(x, y);
}

static bool is_same_again(const pdf_job *job, const pdf_own_word *a, const pdf_own_word *b)
{
    /* Less than half of its size, or the neighbours in `ll` would be one. */
    float em = em_of(job, a);
    return a->span != b->span &&
           fabsf(a->box.left - b->box.left) < fminf(MAX_SHADOW * em, rect_width(a->box) / 2) &&
           fabsf(a->box.top - b->box.top) < fminf(MAX_SHADOW * em, rect_height(a->box) / 2) &&
           fabsf(em - em_of(job, b)) < em / 100;
}

/* Of two like words in nearly one place, the one that was drawn last stays. */
static void drop_shadows(const pdf_job *job, pdf_own_word **words, size_t count)
{
    qsort(words, count, sizeof(pdf_own_word *), by_text_and_top);
    for (size_t i = 0; i < count; i++) {
        pdf_own_word *a = words[i];
        for (size_t j = i + 1; j < OCR_MIN(count, i + MAX_COMPARED); j++) {
            pdf_own_word *b = words[j];
            if (b->box.top - a->box.top > MAX_SHADOW * em_of(job, a) ||
                strcmp(a->text, b->text) != 0)
                break;
            if (is_same_again(job, a, b))
                (a->span < b->span ? a : b)->standing = PDF_DROPPED;
        }
    }
}

/* The length of a word without the blank that it ends in. */
static size_t label_length(const char *text)
{
    size_t length = strlen(text), label = length;
    while (label > 0 && text[label - 1] == text[length - 1])
        label--;
    return length - label >= MIN_BLANK && strchr("_.", text[label]) ? label : length;
}

/* Takes a blank off its word if another word stands on it. */
static void drop_if_filled(pdf_job *job, pdf_own_word *blank, size_t label)
{
    const pdf_span *span = pdf_span_of(job, blank);
    ocr_rect room = blank->box;
    room.top -= MAX_SHADOW * span->font.size;
    float start = INFINITY;
    for (const pdf_own_word *w = job->own.items; w < job->own.items + job->own.count; w++) {
        float from = pdf_project(pdf_span_of(job, w), w->from, span);
        if (w->span != blank->span && w->standing == PDF_TRUSTED && label_length(w->text) > 0 &&
            rect_holds(room, rect_centre(w->box)) && (label == 0 || from > blank->from))
            start = fminf(start, from);
    }
    if (start < INFINITY && label == 0) {
        blank->standing = PDF_DROPPED;
    } else if (start < INFINITY) {
        char *text = (char *)job->words.text.items;
        text[blank->text - text + (ptrdiff_t)label] = '\0';
        blank->to = fmaxf(start - SPACE * span->font.size, (blank->from + start) / 2);
        ocr_quad quad = pdf_span_quad(span, blank->from, blank->to);
        blank->box = rect_around(&quad);
    }
}

/* Of two texts that run through each other, the later span is on top. */
static void find_spans_on_top(const pdf_job *job, bool *on_top)
{
    const pdf_own_word *last = NULL;
    for (const pdf_own_word *w = job->own.items; w < job->own.items + job->own.count; w++) {
        if (w->standing != PDF_TRUSTED || pdf_is_diagonal(pdf_span_of(job, w)))
            continue;
        if (last && last->span != w->span) {
            ocr_rect shared = rect_intersection(last->box, w->box);
            size_t later = OCR_MAX(last->span, w->span);
            const pdf_span *span = &job->content.spans.items[later];
            float least = MIN_OVERLAP * span->font.size;
            on_top[later] |= rect_width(shared) > least && rect_height(shared) > least &&
                             span->to - span->from > 2 * least;
        }
        last = w;
    }
}

bool pdf_settle_overlaps(pdf_job *job, bool *on_top)
{
    pdf_own_word **words = calloc(job->own.count + 1, sizeof(pdf_own_word *));
    if (!words)
        return false;
    size_t count = 0, blanks = 0;
    for (pdf_own_word *w = job->own.items; w < job->own.items + job->own.count; w++) {
        size_t label = label_length(w->text);
        if (w->standing == PDF_TRUSTED && w->text[label] && blanks++ < MAX_BLANKS)
            drop_if_filled(job, w, label);
        if (w->standing == PDF_TRUSTED)
            words[count++] = w;
    }
    drop_shadows(job, words, count);
    free(words);
    find_spans_on_top(job, on_top);
    return true;
}
