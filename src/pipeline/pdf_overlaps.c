/* A PDF's words that are drawn over each other: a text's shadow, what was filled in on a blank, and
 * a stamp across a line. pdftotext sorts them all from left to right. */
#include "pipeline/pdf_job.h"

/* In ems: how far a shadow is moved, and what two words share that are not just set close. */
static const float MAX_SHADOW = 0.3f, MIN_OVERLAP = 0.6f;
static const float SPACE = 0.25f;
enum { MIN_BLANK = 4 };      /* underscores or dots; three are an ellipsis */
enum { MAX_COMPARED = 256 }; /* words of about one row */
enum { MAX_BLANKS = 1000 };  /* on a page, since each is held against all words */

static float em_of(const pdf_job *job, const pdf_own_word *word)
{
    return pdf_span_of(job, word)->font.size;
}

static int by_top(const void *a, const void *b)
{
    const pdf_own_word *x = *(pdf_own_word *const *)a, *y = *(pdf_own_word *const *)b;
    return x->box.top != y->box.top ? OCR_ORDER(x->box.top, y->box.top) : OCR_ORDER(x, y);
}

static bool is_same_again(const pdf_job *job, const pdf_own_word *a, const pdf_own_word *b)
{
    /* Less than half of its size, or the neighbours in `ll` would be one. */
    float em = em_of(job, a);
    return strcmp(a->text, b->text) == 0 &&
           fabsf(a->box.left - b->box.left) < fminf(MAX_SHADOW * em, rect_width(a->box) / 2) &&
           fabsf(a->box.top - b->box.top) < fminf(MAX_SHADOW * em, rect_height(a->box) / 2) &&
           fabsf(em - em_of(job, b)) < em / 100;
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

static bool runs_through(const pdf_job *job, const pdf_own_word *below, const pdf_own_word *above)
{
    const pdf_span *span = pdf_span_of(job, above);
    ocr_rect shared = rect_intersection(below->box, above->box);
    float least = MIN_OVERLAP * span->font.size;
    return rect_width(shared) > least && rect_height(shared) > least &&
           span->to - span->from > 2 * least && !pdf_is_diagonal(pdf_span_of(job, below));
}

/* Goes through the pairs of words from different spans that touch. `words` is sorted by tops. */
typedef struct {
    pdf_own_word **words;
    size_t count, first, second;
    pdf_own_word *below, *above; /* in the order of drawing */
} pairs;

static bool next_pair(pairs *p)
{
    for (; p->first < p->count; p->second = ++p->first) {
        pdf_own_word *a = p->words[p->first];
        size_t end = OCR_MIN(p->count, p->first + MAX_COMPARED);
        while (++p->second < end && p->words[p->second]->box.top < a->box.bottom) {
            pdf_own_word *b = p->words[p->second];
            p->below = b->span > a->span ? a : b;
            p->above = b->span > a->span ? b : a;
            if (a->span != b->span && rect_touch(a->box, b->box))
                return true;
        }
    }
    return false;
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
    qsort(words, count, sizeof(pdf_own_word *), by_top);
    for (pairs p = {.words = words, .count = count}; next_pair(&p);)
        if (is_same_again(job, p.below, p.above))
            p.below->standing = PDF_DROPPED;
    for (pairs p = {.words = words, .count = count}; next_pair(&p);)
        if (p.below->standing == PDF_TRUSTED && p.above->standing == PDF_TRUSTED)
            on_top[p.above->span] |= runs_through(job, p.below, p.above);
    free(words);
    return true;
}
