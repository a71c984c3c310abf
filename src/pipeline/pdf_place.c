/* pdftotext knows which characters a word has, and the content stream knows its font, its baseline
 * and whether it can be seen. Their places tie the two together. */
#include "pipeline/pdf_job.h"

/* In ems. */
static const float BOX_HEIGHT = 1.1f;  /* of pdftotext's box for a usual font */
static const float BOX_MIDDLE = 0.27f; /* how far its middle lies above the baseline */
static const float MAX_MISS = 1.5f; /* between a word and its span, whose widths may be guesses */
/* Costs. Where hidden text repeats visible text, the word counts as visible. A word that starts
 * just where a span does is most likely its first. Up to CLOSE_COST, a span may well be the right
 * one. */
static const float INVISIBLE_COST = 0.1f, SAME_START_COST = -0.5f, CLOSE_COST = 0.5f;
static const float SAME_START = 0.1f; /* pixels */
/* The words of a level or upright span have boxes with the same two edges. That tells them from the
 * letters of a diagonal watermark, each of which is a word with a box like theirs. */
static const float OTHER_EDGES_COST = 0.6f;
/* A crowded row is searched no further than this. */
enum { MAX_CANDIDATES = 4096 };

enum { LEVEL, UPRIGHT, DIAGONAL, SLOPES };

/* The spans of each slope, sorted by the place of their baseline. */
typedef struct {
    int slope;
    float place;
    size_t span;
    ocr_rect longest; /* of its words, where that is known; else empty */
} entry;

static int by_place(const void *a, const void *b)
{
    const entry *x = a, *y = b;
    return x->slope != y->slope   ? x->slope - y->slope
           : x->place != y->place ? OCR_ORDER(x->place, y->place)
                                  : OCR_ORDER(x->span, y->span);
}

static bool runs_sideways(const pdf_span *span)
{
    return fabsf(span->along.x) > fabsf(span->along.y);
}

static entry entry_of(const pdf_span *span, size_t index)
{
    if (pdf_is_diagonal(span))
        return (entry){DIAGONAL, .span = index};
    ocr_point middle = ocr_step(span->origin, span->along, (span->from + span->to) / 2);
    return runs_sideways(span) ? (entry){LEVEL, middle.y, .span = index}
                               : (entry){UPRIGHT, middle.x, .span = index};
}

/* The box follows an axis even where the text does not, so its sides cut the baseline. */
static void measure(const pdf_span *span, ocr_rect box, float *from, float *to)
{
    bool sideways = runs_sideways(span);
    float start = sideways ? span->origin.x : span->origin.y;
    float step = sideways ? span->along.x : span->along.y;
    float a = ((sideways ? box.left : box.top) - start) / step;
    float b = ((sideways ? box.right : box.bottom) - start) / step;
    *from = OCR_MIN(a, b);
    *to = OCR_MAX(a, b);
}

/* Infinite where the span cannot have drawn the word. One word may also reach over several spans,
 * which all note that. */
static float mismatch(pdf_span *span, ocr_rect box)
{
    float from, to, em = span->font.size;
    float height = runs_sideways(span) ? rect_height(box) : rect_width(box);
    float below = ocr_dot(ocr_minus(rect_centre(box), span->origin), ocr_across(span->along));
    if (fabsf(below) > (height + em) / 2)
        return INFINITY;
    measure(span, box, &from, &to);
    span->has_words |= from <= span->to && to >= span->from;
    float middle = (from + to) / 2, beyond = OCR_MAX(span->from - middle, middle - span->to);
    if (beyond > MAX_MISS * em + (span->to - span->from) / 4)
        return INFINITY;
    float lift = span->vertical ? 0 : BOX_MIDDLE * em;
    return 2 * OCR_MAX(beyond, 0) / em + fabsf(below + lift) / em +
           fabsf(height - BOX_HEIGHT * em) / (height + em) +
           (span->invisible ? INVISIBLE_COST : 0) +
           (fabsf(from - span->from) < SAME_START ? SAME_START_COST : 0);
}

static float edges_cost(const entry *e, ocr_rect box)
{
    if (e->slope == DIAGONAL || rect_area(e->longest) == 0)
        return 0;
    float miss = e->slope == LEVEL
                     ? fabsf(box.top - e->longest.top) + fabsf(box.bottom - e->longest.bottom)
                     : fabsf(box.left - e->longest.left) + fabsf(box.right - e->longest.right);
    return miss < SAME_START ? -OTHER_EDGES_COST : OTHER_EDGES_COST;
}

/* The index of an entry, or their count if no span fits. Sets *may_show if a visible one is close.
 */
static size_t find_span(pdf_content *content, const entry *entries, size_t count, ocr_rect box,
                        bool *may_show)
{
    size_t best = count;
    float least = INFINITY;
    const float low[SLOPES] = {box.top, box.left, 0}, high[SLOPES] = {box.bottom, box.right, 0};
    for (int slope = 0; slope < SLOPES; slope++) {
        float margin = (high[slope] - low[slope]) / 4;
        entry first = {slope, low[slope] - margin, .span = 0};
        size_t at = 0;
        for (size_t end = count; at < end;) {
            size_t middle = (at + end) / 2;
            if (by_place(&entries[middle], &first) < 0)
                at = middle + 1;
            else
                end = middle;
        }
        for (size_t end = OCR_MIN(count, at + MAX_CANDIDATES);
             at < end && entries[at].slope == slope && entries[at].place <= high[slope] + margin;
             at++) {
            /* The later of two equals is the one on top. */
            float cost = mismatch(&content->spans.items[entries[at].span], box);
            *may_show |= cost < CLOSE_COST && !content->spans.items[entries[at].span].invisible;
            cost += edges_cost(&entries[at], box);
            if (cost <= least && cost < INFINITY) {
                least = cost;
                best = at;
            }
        }
    }
    return best;
}

/* For text that the viewer draws itself, as in a form field with no appearance. */
static pdf_span span_around(const pdf_content *content, ocr_rect box, bool invisible)
{
    float em = OCR_MAX(rect_height(box), 1);
    return (pdf_span){.origin = {box.left, rect_centre(box).y + BOX_MIDDLE * em},
                      .along = {1, 0},
                      .to = rect_width(box),
                      .font.size = em,
                      .face = content->faces,
                      .invisible = invisible,
                      .colour = PDF_UNKNOWN_COLOUR,
                      .clip = box,
                      .marks_before = content->marks.count};
}

static ocr_rect box_of(const pdf_job *job, const pdf_word *word)
{
    float scale = (float)job->content.frame.user_unit * PDF_POINT;
    return pdf_apply_box(
        (pdf_matrix){scale, 0, 0, scale, 0, 0},
        (double[]){word->box.left, word->box.top, word->box.right, word->box.bottom});
}

static bool note_longest_words(pdf_job *job, entry *entries, size_t count)
{
    ocr_rect *longest = calloc(count + 1, sizeof *longest);
    if (!longest)
        return false;
    for (size_t i = 0; i < job->words.words.count; i++) {
        ocr_rect box = box_of(job, &job->words.words.items[i]);
        size_t at = find_span(&job->content, entries, count, box, &(bool){false});
        longest[at] = rect_area(box) > rect_area(longest[at]) ? box : longest[at];
    }
    for (size_t i = 0; i < count; i++)
        entries[i].longest = longest[i];
    free(longest);
    return true;
}

bool pdf_place_words(pdf_job *job)
{
    pdf_content *content = &job->content;
    size_t count = content->spans.count, invisible = 0;
    entry *entries = calloc(count + 1, sizeof *entries);
    bool fine = entries && PDF_RESERVE(&job->own, job->words.words.count);
    for (size_t i = 0; fine && i < count; i++) {
        entries[i] = entry_of(&content->spans.items[i], i);
        invisible += content->spans.items[i].invisible;
    }
    if (fine)
        qsort(entries, count, sizeof *entries, by_place);
    if (fine && count > 0 && entries[count - 1].slope == DIAGONAL)
        fine = note_longest_words(job, entries, count);
    for (size_t i = 0; fine && i < job->words.words.count; i++) {
        const pdf_word *word = &job->words.words.items[i];
        ocr_rect box = box_of(job, word);
        bool may_show = false;
        size_t at = find_span(content, entries, count, box, &may_show);
        pdf_own_word own = {.text = (const char *)job->words.text.items + word->text,
                            .span = at < count ? entries[at].span : content->spans.count};
        if (at == count) {
            pdf_span span =
                span_around(content, box, !content->has_fields && 2 * invisible > count);
            if (!(fine = PDF_PUSH(&content->spans, span)))
                break;
        }
        const pdf_span *span = pdf_span_of(job, &own);
        measure(span, box, &own.from, &own.to);
        ocr_quad quad = pdf_span_quad(span, own.from, own.to);
        own.box = rect_around(&quad);
        own.visibility = pdf_span_visibility(content, span, own.box);
        if (span->invisible && may_show)
            own.visibility = PDF_OBSCURED;
        job->own.items[job->own.count++] = own;
    }
    content->faces++;
    free(entries);
    return fine;
}
