#include "layout/sides.h"

static const layout_phrase *neighbour(const layout_phrase *phrase, layout_side side, float x)
{
    const layout_phrase *other = phrase->beside[side];
    return other && other->zone == phrase->zone && !layout_floats_at(other, x) ? other : NULL;
}

static void count_phrase(layout_tally *t, const layout_phrase *phrase, layout_side side, float x)
{
    t->left = fminf(t->left, phrase->box.left);
    t->right = fmaxf(t->right, phrase->box.right);
    t->bottom = fmaxf(t->bottom, layout_bottom(phrase->box));
    const layout_phrase *inner = neighbour(phrase, !side, x), *outer = neighbour(phrase, side, x);
    if (inner && layout_side_of(inner, x) == side)
        return;
    t->rows++;
    t->prose += (float)phrase->prose;
    t->wrapped += (float)phrase->wrapped;
    t->wordy += (float)layout_is_wordy(phrase);
    t->stacked += (float)(phrase->above || phrase->below);
    t->cells += (float)(outer && layout_are_level(phrase, outer) && !outer->prose &&
                        !layout_is_wordy(outer));
    t->facing += (float)(inner != NULL);
    t->level += (float)(inner && layout_are_level(phrase, inner));
}

layout_sides layout_count_sides(layout_phrase *const *phrases, size_t count, float x)
{
    const layout_tally none = {.left = INFINITY, .right = -INFINITY, .bottom = -INFINITY};
    layout_sides sides = {{none, none}};
    for (size_t i = 0; i < count; i++) {
        layout_side side = layout_side_of(phrases[i], x);
        if (!layout_floats_at(phrases[i], x))
            count_phrase(&sides.of[side], phrases[i], side, x);
    }
    return sides;
}

static bool is_mostly_prose(const layout_tally *t)
{
    return t->prose >= 0.6f * t->rows && t->cells < 0.7f * t->rows;
}

bool layout_sides_are_table(const layout_sides *sides)
{
    const layout_tally *a = &sides->of[LAYOUT_LEFT], *b = &sides->of[LAYOUT_RIGHT];
    bool paired = a->level > 0 && a->level >= 0.85f * fminf(a->rows, b->rows) &&
                  a->level >= 0.6f * fmaxf(a->rows, b->rows);
    return paired && !(is_mostly_prose(a) && is_mostly_prose(b));
}

/* Prose beside something else, such as a table or a menu, that keeps to baselines of its own. */
static bool is_sidebar(const layout_tally *prose, const layout_tally *other, bool other_is_right)
{
    /* Prices that crumpled paper has moved off their items are out of step too. */
    bool could_be_prices = other_is_right && other->wordy < 2 && prose->wrapped < 8;
    return prose->wrapped >= 3 && other->stacked >= 3 && other->facing >= 3 &&
           other->level < 0.7f * other->facing && !could_be_prices &&
           other->right - other->left > 0.12f * (prose->right - prose->left);
}

bool layout_sides_are_columns(const layout_sides *sides)
{
    const layout_tally *a = &sides->of[LAYOUT_LEFT], *b = &sides->of[LAYOUT_RIGHT];
    if (a->facing == 0 || layout_sides_are_table(sides))
        return false;
    if (fminf(a->prose, b->prose) >= 2 && fmaxf(a->prose, b->prose) >= 3)
        return true;
    return is_sidebar(a, b, true) || is_sidebar(b, a, false);
}
