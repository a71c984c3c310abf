#include "layout/sides.h"

/* Shares of a side's rows. In a table, nearly all of the shorter side's have a partner, and most of
 * the longer's. In a column, most are prose, and not all have a further cell beside them. */
static const float MIN_PAIRED = 0.85f, MIN_PAIRED_LONGER = 0.6f, MIN_PROSE = 0.6f, MAX_CELLS = 0.7f;
/* A sidebar has fewer of its rows level with the prose, and at least this share of its width. */
static const float MAX_SIDEBAR_LEVEL = 0.7f, MIN_SIDEBAR_WIDTH = 0.12f;
/* In rows: the shortest column, and more wrapped prose than a receipt has. */
static const float MIN_ROWS = 3, SURE_PROSE_ROWS = 8;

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
    t->solid += (float)phrase->solid;
    t->captions += (float)phrase->caption;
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
    return t->prose >= MIN_PROSE * t->rows && t->cells < MAX_CELLS * t->rows;
}

bool layout_sides_are_table(const layout_sides *sides)
{
    const layout_tally *a = &sides->of[LAYOUT_LEFT], *b = &sides->of[LAYOUT_RIGHT];
    bool paired = a->level > 0 && a->level >= MIN_PAIRED * fminf(a->rows, b->rows) &&
                  a->level >= MIN_PAIRED_LONGER * fmaxf(a->rows, b->rows);
    return paired && !(is_mostly_prose(a) && is_mostly_prose(b));
}

/* Prose beside something else, such as a table or a menu, that keeps to baselines of its own. */
static bool is_sidebar(const layout_tally *prose, const layout_tally *other, bool other_is_right)
{
    /* Prices that crumpled paper has moved off their items are out of step too. */
    bool could_be_prices = other_is_right && other->wordy < 2 && prose->wrapped < SURE_PROSE_ROWS;
    return prose->wrapped >= MIN_ROWS && other->stacked >= MIN_ROWS && other->facing >= MIN_ROWS &&
           other->level < MAX_SIDEBAR_LEVEL * other->facing && !could_be_prices &&
           other->right - other->left > MIN_SIDEBAR_WIDTH * (prose->right - prose->left);
}

/* A region or a caption beside prose, or two regions that each have text of their own. */
static bool is_float(const layout_tally *own, const layout_tally *other)
{
    bool with_text = own->solid > 0 && own->rows > own->solid;
    return ((with_text || own->captions > 0) && other->prose >= 2) ||
           (with_text && other->solid > 0 && other->rows > other->solid);
}

bool layout_sides_are_columns(const layout_sides *sides)
{
    const layout_tally *a = &sides->of[LAYOUT_LEFT], *b = &sides->of[LAYOUT_RIGHT];
    if (a->facing > 0 && (is_float(a, b) || is_float(b, a)))
        return true;
    if (a->facing == 0 || layout_sides_are_table(sides))
        return false;
    if (fminf(a->prose, b->prose) >= 2 && fmaxf(a->prose, b->prose) >= MIN_ROWS)
        return true;
    return is_sidebar(a, b, true) || is_sidebar(b, a, false);
}
