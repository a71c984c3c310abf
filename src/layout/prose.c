/* Tells prose from the cells of tables and forms, by how its lines stack up. */
#include "layout/phrase.h"

#include <stdlib.h>

bool layout_is_wordy(const layout_phrase *phrase)
{
    float length = layout_width(phrase->box) / phrase->box.height;
    /* Scripts with square characters have no spaces to count. */
    bool square = phrase->letters >= 8 && length > 0.75f * (float)phrase->letters;
    /* The close-set figures of a table have the shape of words. */
    bool figures = 5 * phrase->digits > 2 * phrase->letters;
    return length >= 6.5f && (phrase->words >= 3 || square) && !figures;
}

bool layout_are_level(const layout_phrase *a, const layout_phrase *b)
{
    return fabsf(a->box.mid - b->box.mid) < 0.25f * fmaxf(a->box.height, b->box.height) &&
           layout_size_ratio(a->box, b->box) < 1.35f;
}

/* The line of like size just above (-1) or below (1), at up to double spacing. */
static const layout_entry *stack_neighbour(const layout_index *index, layout_box box,
                                           float direction)
{
    float near = box.mid + direction * 0.6f * box.height;
    float far = box.mid + direction * 2.6f * box.height;
    layout_search search =
        layout_find(index, box.left, box.right, fminf(near, far), fmaxf(near, far));
    const layout_entry *best = NULL;
    float best_cost = INFINITY;
    for (const layout_entry *other; (other = layout_next(&search));) {
        float shared = layout_overlap(box, other->box);
        if (layout_size_ratio(box, other->box) > 1.35f ||
            shared < 0.3f * fminf(layout_width(box), layout_width(other->box)))
            continue;
        float cost =
            fabsf(other->box.mid - box.mid) / box.height - 0.8f * shared / layout_width(box);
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
        if (back && back->id == i) {
            phrase->below = &phrases[below->id];
            phrase->below->above = phrase;
        }
    }
}

/* Two lines share a margin, but for an indent. Centred lines are labels or headings. */
static bool are_flush(layout_box a, layout_box b)
{
    float left = fabsf(a.left - b.left) / a.height, right = fabsf(a.right - b.right) / a.height;
    bool centred = fabsf(layout_centre(a) - layout_centre(b)) < 0.4f * a.height;
    return left < 0.5f || right < 0.5f || (left < 4 && !centred);
}

/* Marks a line, and the next, where the text seems to run on from one to the other. */
static void mark_prose(layout_phrase *phrase)
{
    layout_phrase *next = phrase->below;
    layout_box box = phrase->box;
    if (!next || !layout_is_wordy(phrase) || !are_flush(box, next->box))
        return;
    const layout_phrase *third = next->below ? next->below : phrase->above;
    float margin = fmaxf(fmaxf(box.right, next->box.right), third ? third->box.right : box.right);
    if (phrase->above && phrase->above->prose)
        margin = fmaxf(margin, fminf(phrase->above->box.right, margin + 4 * box.height));
    float fill = layout_width(box) / (margin - box.left);
    bool wrapped = fill > 0.75f && margin - box.right < next->first_word + box.height;
    /* Close lines may be as ragged as verse. Loose ones could well be table rows. */
    bool close = next->box.mid - box.mid < 1.75f * box.height;
    if (wrapped || (close && fill > 0.55f))
        phrase->prose = next->prose = true;
    if (wrapped && phrase->words >= 5 && layout_width(box) > 11 * box.height)
        phrase->wrapped = next->wrapped = true;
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
        if (!phrases[i].above)
            measure_stack(&phrases[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (!phrases[i].above)
            mark_inset(&phrases[i]);
    }
    return true;
}
