/* Tells prose from the cells of tables and forms, by how its lines stack up. */
#include "base/util.h"
#include "layout/phrase.h"

#include <stdlib.h>

/* In text heights, and in words: the narrowest column of prose, and a line that is long enough to
 * show where it was broken. */
static const float MIN_PROSE_WIDTH = 6.5f, MIN_WRAPPED_WIDTH = 11;
enum { MIN_PROSE_WORDS = 3, MIN_WRAPPED_WORDS = 5 };
/* In text heights for each character, and in characters: scripts with square characters have no
 * spaces to count. */
static const float MIN_SQUARE_WIDTH = 0.75f;
enum { MIN_SQUARE_CHARACTERS = 8 };
/* Of the characters. The close-set figures of a table have the shape of words. */
static const float MAX_DIGITS = 0.4f;
/* Detected boxes of one type differ by less: in text heights up and down, and in size. */
static const float MAX_LEVEL_OFFSET = 0.25f, MAX_SIZE_RATIO = 1.35f;
/* In text heights, from middle to middle: the next line, at up to double spacing, and one that is
 * too close to be a table's next row. */
static const float MIN_LEADING = 0.6f, MAX_LEADING = 2.6f, CLOSE_LEADING = 1.75f;
/* Of the leading above: a short line that is further down is a heading, not the last line. */
static const float MAX_LEADING_RATIO = 1.5f;
/* Of the shorter line: what the lines of a stack share. Sharing all of a line's width is worth so
 * many text heights of distance. */
static const float MIN_SHARED = 0.3f, SHARED_WORTH = 0.8f;
/* In text heights: how far margins and middles stray, and the deepest indent. */
static const float MAX_MARGIN_OFFSET = 0.5f, MAX_CENTRE_OFFSET = 0.4f, MAX_INDENT = 4;
/* Of the column's width: a line that was broken at the margin, and one as ragged as verse. */
static const float MIN_WRAPPED_FILL = 0.75f, MIN_RAGGED_FILL = 0.55f;

bool layout_is_wordy(const layout_phrase *phrase)
{
    float length = layout_width(phrase->box) / phrase->box.height;
    bool square = phrase->letters >= MIN_SQUARE_CHARACTERS &&
                  length > MIN_SQUARE_WIDTH * (float)phrase->letters;
    bool figures = (float)phrase->digits > MAX_DIGITS * (float)phrase->letters;
    return length >= MIN_PROSE_WIDTH && (phrase->words >= MIN_PROSE_WORDS || square) && !figures;
}

bool layout_are_level(const layout_phrase *a, const layout_phrase *b)
{
    return !a->solid && !b->solid &&
           fabsf(a->box.mid - b->box.mid) <
               MAX_LEVEL_OFFSET * fmaxf(a->box.height, b->box.height) &&
           layout_size_ratio(a->box, b->box) < MAX_SIZE_RATIO;
}

/* The line of like size just above (-1) or below (1), at up to double spacing. */
static const layout_entry *stack_neighbour(const layout_index *index, layout_box box,
                                           float direction)
{
    float near = box.mid + direction * MIN_LEADING * box.height;
    float far = box.mid + direction * MAX_LEADING * box.height;
    layout_search search =
        layout_find(index, box.left, box.right, fminf(near, far), fmaxf(near, far));
    const layout_entry *best = NULL;
    float best_cost = INFINITY;
    for (const layout_entry *other; (other = layout_next(&search));) {
        float shared = layout_overlap(box, other->box);
        if (layout_size_ratio(box, other->box) > MAX_SIZE_RATIO ||
            shared < MIN_SHARED * fminf(layout_width(box), layout_width(other->box)))
            continue;
        float cost = fabsf(other->box.mid - box.mid) / box.height -
                     SHARED_WORTH * shared / layout_width(box);
        if (cost < best_cost) {
            best = other;
            best_cost = cost;
        }
    }
    return best;
}

static void link_neighbours(const layout_index *index, layout_phrase *phrases)
{
    for (size_t i = 0; i < index->count; i++) {
        layout_phrase *phrase = &phrases[i];
        for (layout_side side = LAYOUT_LEFT; side <= LAYOUT_RIGHT; side++) {
            const layout_entry *other = layout_beside(index, phrase->box, side);
            phrase->beside[side] = other ? &phrases[other->id] : NULL;
        }
        const layout_entry *below = stack_neighbour(index, phrase->box, 1);
        const layout_entry *back = below ? stack_neighbour(index, below->box, -1) : NULL;
        if (back && back->id == i && phrase->solid == phrases[below->id].solid) {
            phrase->below = &phrases[below->id];
            phrase->below->above = phrase;
        }
    }
}

/* Two lines share a margin, but for an indent. Centred lines are labels or headings. */
static bool are_flush(layout_box a, layout_box b)
{
    float left = fabsf(a.left - b.left) / a.height, right = fabsf(a.right - b.right) / a.height;
    bool centred = fabsf(layout_centre(a) - layout_centre(b)) < MAX_CENTRE_OFFSET * a.height;
    return left < MAX_MARGIN_OFFSET || right < MAX_MARGIN_OFFSET || (left < MAX_INDENT && !centred);
}

/* Marks a line, and the next, where the text seems to run on from one to the other. */
static void mark_prose(layout_phrase *phrase)
{
    layout_phrase *next = phrase->below;
    layout_box box = phrase->box;
    if (!next || !layout_is_wordy(phrase) || !are_flush(box, next->box))
        return;
    if (phrase->above && !layout_is_wordy(next) &&
        next->box.mid - box.mid > MAX_LEADING_RATIO * (box.mid - phrase->above->box.mid))
        return;
    const layout_phrase *third = next->below ? next->below : phrase->above;
    float margin = fmaxf(fmaxf(box.right, next->box.right), third ? third->box.right : box.right);
    if (phrase->above && phrase->above->prose)
        margin = fmaxf(margin, fminf(phrase->above->box.right, margin + MAX_INDENT * box.height));
    float fill = layout_width(box) / (margin - box.left);
    bool wrapped = fill > MIN_WRAPPED_FILL && margin - box.right < next->first_word + box.height;
    /* Close lines may be as ragged as verse. Loose ones could well be table rows. */
    bool close = next->box.mid - box.mid < CLOSE_LEADING * box.height;
    if (wrapped || (close && fill > MIN_RAGGED_FILL))
        phrase->prose = next->prose = true;
    if (wrapped && phrase->words >= MIN_WRAPPED_WORDS &&
        layout_width(box) > MIN_WRAPPED_WIDTH * box.height)
        phrase->wrapped = next->wrapped = true;
}

/* Two lists side by side, as on a slide, are columns however short their items are. */
static void mark_lists(layout_phrase *left)
{
    layout_phrase *right = left->beside[LAYOUT_RIGHT];
    if (!right || !left->bulleted || !right->bulleted || OCR_MIN(left->words, right->words) < 2)
        return;
    layout_phrase *tops[] = {left, right};
    for (size_t i = 0; i < OCR_COUNT(tops); i++)
        for (layout_phrase *p = tops[i]; p && (p == tops[i] || !p->prose); p = p->below)
            p->prose = true;
}

static void measure_stack(layout_phrase *top)
{
    top->stack.left = top->box.right;
    top->stack.right = top->box.left;
    for (const layout_phrase *p = top; p; p = p->below) {
        const layout_phrase *pair = p->below ? p->below : p->above ? p->above : p;
        top->stack.left = fminf(top->stack.left, fmaxf(p->box.left, pair->box.left));
        top->stack.right = fmaxf(top->stack.right, fminf(p->box.right, pair->box.right));
        top->stack.count++;
    }
    for (layout_phrase *p = top->below; p; p = p->below)
        p->stack = top->stack;
}

/* Whether longer stacks on both sides make room for this phrase. */
static bool is_flowed_around(const layout_phrase *p)
{
    const layout_phrase *left = p->beside[LAYOUT_LEFT], *right = p->beside[LAYOUT_RIGHT];
    return left && right && left->prose && right->prose && left->stack.count > 2 * p->stack.count &&
           right->stack.count > 2 * p->stack.count && left->stack.right > p->box.left &&
           right->stack.left < p->box.right && left->stack.right < right->stack.left;
}

static void mark_inset(layout_phrase *top)
{
    bool inset = false;
    for (const layout_phrase *p = top; p; p = p->below)
        inset |= is_flowed_around(p);
    for (layout_phrase *p = top; p; p = p->below)
        p->inset = inset;
}

bool layout_find_prose(layout_phrase *phrases, size_t count)
{
    layout_index index;
    if (!layout_index_build(&index, phrases, count, sizeof *phrases))
        return false;
    link_neighbours(&index, phrases);
    free(index.entries);
    for (size_t i = 0; i < count; i++) {
        mark_prose(&phrases[i]);
        mark_lists(&phrases[i]);
        if (!phrases[i].above)
            measure_stack(&phrases[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (!phrases[i].above)
            mark_inset(&phrases[i]);
    }
    return true;
}
