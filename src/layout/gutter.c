/* White space that nothing crosses may still be several things in turn: a running head, columns, a
 * table, more columns. This file finds the joints, and sides.c judges what lies between them.
 * A band is the text between two strips of white that run across both sides. */
#include "layout/gutter.h"

/* How far a line may poke past a gutter, since margins are ragged and scans are not quite square:
 * in text heights, and as a share of its width. */
static const float MAX_POKE = 1.2f, MAX_POKE_SHARE = 0.2f;
/* White across both sides, in text heights: the least that parts bands, which is also more than the
 * leading less BAND_SLACK; the least that sets off a running head, and that always does; the least
 * above a heading, and the least that starts new columns by itself. */
static const float MIN_BAND_WHITE = 0.5f, BAND_SLACK = 0.6f, MIN_MARGIN_WHITE = 0.8f,
                   SURE_MARGIN_WHITE = 3, MIN_HEADING_WHITE = 1.2f, SECTION_WHITE = 3.5f;
/* In text heights: how far a column's lines stray from its margin or middle, and its indent. */
static const float MAX_STRAY = 1.5f, MAX_INDENT = 2.5f;
/* How far apart two sides end, in text heights: columns that are balanced, and the least and most
 * that one cell of a table waits for the other. */
static const float MAX_BALANCED = 2.5f, MIN_WAIT = 0.8f, MAX_WAIT = 8;
/* Beyond a rule: a sidebar's least width in text heights, and the most of the rows that it shares.
 */
static const float MIN_SIDEBAR = 3, MAX_SIDEBAR_LEVEL = 0.85f;
/* Of the text's size. */
static const float MIN_HEADING_SIZE = 1.15f;
enum {
    MIN_PHRASES = 4,      /* beside a gutter */
    MAX_ROW_PHRASES = 40, /* in one row of a table whose cells hold paragraphs */
    MAX_MARGIN_ROWS = 3,  /* of a running head */
    LOOK_BACK = 4         /* phrases among which the lowest above a place is sought */
};

typedef struct {
    layout_phrase **phrases;
    size_t count;
    float x;
    float leading;
    bool in_grid; /* true of the stretch at hand */
    layout_gutter best;
} survey;

static layout_sides sides_of(const survey *s, size_t from, size_t to)
{
    return layout_count_sides(s->phrases + from, to - from, s->x);
}

static bool crosses(const layout_phrase *phrase, float x)
{
    float slack = fminf(MAX_POKE * phrase->box.height, MAX_POKE_SHARE * layout_width(phrase->box));
    return phrase->box.left + slack < x && x < phrase->box.right - slack &&
           !layout_floats_at(phrase, x);
}

/* The white between the phrases before i, back to `from`, and those from i on, in heights. */
static float white_above(const survey *s, size_t from, size_t i)
{
    layout_box own = s->phrases[i]->box;
    float bottom = -INFINITY;
    for (size_t back = 1; back <= LOOK_BACK && from + back <= i; back++)
        bottom = fmaxf(bottom, layout_bottom(s->phrases[i - back]->box));
    return (layout_top(own) - bottom) / fminf(own.height, s->phrases[i - 1]->box.height);
}

static bool starts_band(const survey *s, size_t from, size_t i)
{
    return white_above(s, from, i) >= fmaxf(s->leading - BAND_SLACK, MIN_BAND_WHITE);
}

static size_t band_end(const survey *s, size_t from, size_t to)
{
    size_t end = from + 1;
    while (end < to && !starts_band(s, from, end))
        end++;
    return end;
}

static size_t band_start(const survey *s, size_t from, size_t to)
{
    size_t start = to - 1;
    while (start > from && !starts_band(s, from, start))
        start--;
    return start;
}

static bool is_brief(const layout_sides *band)
{
    const layout_tally *a = &band->of[LAYOUT_LEFT], *b = &band->of[LAYOUT_RIGHT];
    return fmaxf(a->rows, b->rows) <= MAX_MARGIN_ROWS &&
           fmaxf(a->prose, b->prose) < MAX_MARGIN_ROWS;
}

/* Whether the band's right side is flush with the column there, or centred on it. */
static bool is_in_right_column(const layout_sides *band, const layout_sides *body, float height)
{
    const layout_tally *part = &band->of[LAYOUT_RIGHT], *column = &body->of[LAYOUT_RIGHT];
    float indent = part->left - column->left, room = column->right - part->right;
    return part->rows > 0 && indent > -MAX_STRAY * height &&
           (indent < MAX_INDENT * height || fabsf(indent - room) < MAX_STRAY * height);
}

/* A running head or foot lies outside the columns, though it leaves their gutter clear. */
static bool is_margin(const survey *s, const layout_sides *body, size_t from, size_t to,
                      float white)
{
    layout_sides band = sides_of(s, from, to);
    return white > MIN_MARGIN_WHITE && is_brief(&band) &&
           (white > SURE_MARGIN_WHITE ||
            !is_in_right_column(&band, body, s->phrases[from]->box.height));
}

static void judge(survey *s, size_t from, size_t to)
{
    enum { MARGIN_BANDS = 3 };
    if (to < from + MIN_PHRASES)
        return;
    layout_sides body = sides_of(s, from, to);
    for (int i = 0; i < MARGIN_BANDS; i++) {
        size_t end = band_end(s, from, to);
        if (end == to || !is_margin(s, &body, from, end, white_above(s, from, end)))
            break;
        from = end;
    }
    for (int i = 0; i < MARGIN_BANDS - 1; i++) {
        size_t start = band_start(s, from, to);
        if (start == from || s->phrases[start]->prose || s->phrases[start]->caption ||
            !is_margin(s, &body, start, to, white_above(s, from, start)))
            break;
        to = start;
    }
    body = sides_of(s, from, to);
    float length = layout_bottom(s->phrases[to - 1]->box) - layout_top(s->phrases[from]->box);
    float score = length * layout_centrality((float)(from + to) / (float)(2 * s->count));
    if (score > s->best.score && layout_sides_are_columns(&body))
        s->best = (layout_gutter){s->x, from, to, score, s->in_grid};
}

/* Whether both sides have text in the row of phrase i. */
static bool both_start(const survey *s, size_t i, size_t to)
{
    for (size_t next = i + 1; next < to && layout_are_level(s->phrases[i], s->phrases[next]);
         next++) {
        if (layout_side_of(s->phrases[next], s->x) != layout_side_of(s->phrases[i], s->x))
            return true;
    }
    return false;
}

/* How far apart the two sides of a band end, in heights; INFINITY where one is empty. */
static float end_difference(const layout_sides *band, float height)
{
    return fabsf(band->of[LAYOUT_LEFT].bottom - band->of[LAYOUT_RIGHT].bottom) / height;
}

/* Whether new columns start at i, after wide white or under a heading too short to cross x. */
static bool starts_section(const survey *s, const layout_sides *before, size_t from, size_t i,
                           size_t to)
{
    const layout_phrase *first = s->phrases[i];
    float white = white_above(s, from, i);
    bool ended_together = end_difference(before, first->box.height) < MAX_BALANCED;
    if (both_start(s, i, to))
        return ended_together && white > SECTION_WHITE;
    if (i + 1 == to || (first->prose && first->below) || !both_start(s, i + 1, to) ||
        white_above(s, from, i + 1) > SURE_MARGIN_WHITE)
        return false;
    return first->box.height > MIN_HEADING_SIZE * s->phrases[i + 1]->box.height ||
           (ended_together && white > MIN_HEADING_WHITE && !first->wrapped);
}

/* Whether the bands are the rows of a table whose cells hold paragraphs: again and again one side
 * waits for the other to end, and then both start together. */
static bool is_grid(const survey *s, size_t from, size_t to)
{
    int joints = 0, together = 0, waits = 0;
    for (size_t at = from, end; (end = band_end(s, at, to)) < to; at = end) {
        layout_sides band = sides_of(s, at, end);
        float difference = end_difference(&band, s->phrases[end]->box.height);
        bool both = both_start(s, end, to);
        joints++;
        together += both;
        waits +=
            both && difference > MIN_WAIT && difference < MAX_WAIT && end - at <= MAX_ROW_PHRASES;
    }
    return waits >= 2 && 4 * together >= 3 * joints;
}

/* Judges a stretch that nothing crosses, part by part. */
static void judge_stretch(survey *s, size_t from, size_t to)
{
    if (to < from + MIN_PHRASES)
        return;
    s->in_grid = is_grid(s, from, to);
    size_t start = from, table_start = from;
    float table_rows = 0;
    layout_sides before = {0};
    for (size_t at = from, end; at < to; at = end) {
        end = band_end(s, at, to);
        layout_sides band = sides_of(s, at, end);
        if (layout_sides_are_table(&band)) {
            table_rows += band.of[LAYOUT_LEFT].level;
        } else {
            table_rows = 0;
            table_start = end;
        }
        /* One row alone is more likely a heading in each column. */
        if (table_rows >= 2) {
            judge(s, start, table_start);
            start = end;
        } else if (at > start && starts_section(s, &before, from, at, to)) {
            judge(s, start, at);
            start = at;
        }
        before = band;
    }
    judge(s, start, to);
}

/* Whether a phrase belongs with one that crosses x: in its row, or as its paragraph's last line. */
static bool goes_with(const layout_phrase *phrase, const layout_phrase *crossing)
{
    return fabsf(phrase->box.mid - crossing->box.mid) < crossing->box.height / 2 ||
           (phrase->above == crossing && crossing->wrapped && !phrase->beside[LAYOUT_RIGHT]);
}

layout_gutter layout_gutter_at(layout_zone zone, float x, float leading)
{
    survey s = {.phrases = zone.phrases, .count = zone.count, .x = x, .leading = leading};
    size_t from = 0;
    for (size_t i = 0; i < zone.count; i++) {
        const layout_phrase *phrase = zone.phrases[i];
        if (!crosses(phrase, x))
            continue;
        size_t to = i;
        while (to > from && goes_with(zone.phrases[to - 1], phrase))
            to--;
        judge_stretch(&s, from, to);
        while (i + 1 < zone.count && goes_with(zone.phrases[i + 1], phrase) &&
               !crosses(zone.phrases[i + 1], x))
            i++;
        from = i + 1;
    }
    judge_stretch(&s, from, zone.count);
    return s.best;
}

layout_gutter layout_gutter_along(layout_zone zone, float x, float top, float bottom)
{
    layout_gutter gutter = {.x = x};
    for (size_t i = 0; i < zone.count && zone.phrases[i]->box.mid < bottom; i++) {
        gutter.to = i + 1;
        if (zone.phrases[i]->box.mid < top)
            gutter.from = i + 1;
        else if (crosses(zone.phrases[i], x))
            return (layout_gutter){0};
    }
    layout_sides sides = layout_count_sides(zone.phrases + gutter.from, gutter.to - gutter.from, x);
    const layout_tally *a = &sides.of[LAYOUT_LEFT], *b = &sides.of[LAYOUT_RIGHT];
    /* Line numbers and prices belong to their rows, but a sidebar may share some baselines. */
    bool apart =
        !layout_sides_are_table(&sides) ||
        (a->level < MAX_SIDEBAR_LEVEL * fmaxf(a->rows, b->rows) &&
         fminf(a->right - a->left, b->right - b->left) > MIN_SIDEBAR * zone.phrases[0]->box.height);
    /* A rule outweighs a longer gutter of white alone. */
    if (fmaxf(a->wrapped, b->wrapped) >= MIN_PHRASES && fminf(a->rows, b->rows) >= 2 && apart)
        gutter.score = 2 * (bottom - top);
    return gutter;
}

size_t layout_first_band(layout_zone zone, float leading)
{
    return band_end(&(survey){.phrases = zone.phrases, .leading = leading}, 0, zone.count);
}
