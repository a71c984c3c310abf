/* Groups rows into paragraphs by their spacing, type, indents, markers and short last lines. */
#include "layout/steps.h"
#include "layout/words.h"

#include <string.h>

enum {
    CONTEXT = 4,       /* the rows before and after a row that show its margins */
    MIN_FULL_ROWS = 4, /* among those, in prose */
    LIST_CONTEXT = 16, /* the rows before and after an item among which the next is sought */
    MIN_PROSE_WORDS = 4
};
/* In text heights: a gap wider than any between words, and a row long enough to show a margin. */
static const float MIN_CELL_GAP = 3, MIN_LONG_ROW = 10;
/* From middle to middle, in text heights: closer rows are staggered cells; the others are the least
 * that sets a row apart among its like, with no others near, and always. */
static const float MIN_PITCH = 0.8f, MIN_APART = 1.35f, LONE_APART = 2, SURE_APART = 3.2f;
/* A row is set apart by so many times the usual pitch, and so many text heights more for noise. */
static const float APART_RATIO = 1.25f, PITCH_NOISE = 0.1f;
/* Of the width between the margins: a full row, and the room that a last line leaves. */
static const float MIN_FULL = 0.88f, MIN_LAST_ROOM = 0.2f;
/* In text heights. */
static const float MIN_INDENT = 0.6f, MAX_INDENT = 6, MIN_DEFINITION_INDENT = 1.2f;
/* Ratios of sizes that part blocks: anywhere, and after a row that ends early. */
static const float SURE_RESIZE = 1.4f, MIN_RESIZE = 1.14f;
/* Of both rows' width: a rule between them, which is more than an underline. */
static const float MIN_RULE = 0.95f;

typedef struct {
    layout_box box;
    layout_piece *first, *last;
    ocr_font font;
    size_t words;
    layout_marker marker;
    float text_left; /* after the marker */
    bool has_cells;
    bool runs_on; /* it starts with a small letter that is no marker */
} row;

typedef struct {
    const layout_drawing *drawing;
    ocr_font body;
    row *rows;
    size_t count;
    size_t start; /* of the block at hand */
} grouper;

static void find_marker(const layout_sheet *sheet, row *r)
{
    const ocr_line *line = r->first->line;
    r->text_left = r->box.left;
    r->marker = r->words > 1 ? layout_marker_of(line->words->text) : LAYOUT_UNMARKED;
    r->runs_on = !r->marker && layout_starts_lowercase(line->text);
    if (r->marker)
        r->text_left = line->word_count > 1
                           ? layout_measure(&sheet->frame, &line->words[1].quad).left
                           : r->first[1].box.left;
    else if (r->first->bulleted)
        r->marker = LAYOUT_BULLET;
}

static size_t gather(const layout_sheet *sheet, layout_piece *pieces, size_t count, row *rows)
{
    size_t total = 0;
    for (layout_piece *p = pieces; p < pieces + count; p++) {
        if (p == pieces || p->row != p[-1].row)
            rows[total++] = (row){.box = p->box, .first = p, .font = p->font};
        row *r = &rows[total - 1];
        r->has_cells |= p->box.left - r->box.right > MIN_CELL_GAP * r->box.height;
        if (layout_width(p->box) > layout_width(r->box))
            r->font = p->font;
        else if (layout_is_bolder(r->font, p->font))
            r->font.weight = p->font.weight;
        r->box = layout_join(r->box, p->box);
        r->words += p->line->word_count;
        r->last = p;
    }
    for (size_t i = 0; i < total; i++)
        find_marker(sheet, &rows[i]);
    return total;
}

/* The distance from the row before; INFINITY where there is no such pair. */
static float pitch(const grouper *g, size_t i)
{
    return i >= 1 && i < g->count ? g->rows[i].box.mid - g->rows[i - 1].box.mid : INFINITY;
}

static bool is_set_apart(const grouper *g, size_t i)
{
    const row *rows = g->rows;
    float height = (rows[i - 1].box.height + rows[i].box.height) / 2;
    float own = pitch(g, i), usual = INFINITY;
    for (size_t near = i > 2 ? i - 2 : 1; near <= i + 2 && near < g->count; near++) {
        /* Prose says nothing of a table's spacing, nor small type of a title's. */
        bool alike = (!rows[i].has_cells || !rows[i - 1].has_cells || rows[near].has_cells) &&
                     SURE_RESIZE * rows[near].box.height > height;
        if (near != i && alike && pitch(g, near) > MIN_PITCH * height)
            usual = fminf(usual, pitch(g, near));
    }
    if (own > SURE_APART * height ||
        (isinf(usual) && own > LONE_APART * height && !rows[i].has_cells))
        return true;
    return own > APART_RATIO * usual + PITCH_NOISE * height && own > MIN_APART * height;
}

static bool is_long(const row *r)
{
    return !r->has_cells && layout_width(r->box) >= MIN_LONG_ROW * r->box.height;
}

/* Finds the margins around row i. False unless several rows fill them, as prose does and lists,
 * verse and source code do not. */
static bool find_margins(const grouper *g, size_t i, layout_box *margins)
{
    const row *from = g->rows + (i > CONTEXT ? i - CONTEXT : 0);
    const row *to = g->rows + OCR_MIN(i + CONTEXT, g->count);
    *margins = (layout_box){INFINITY, -INFINITY, 0, g->rows[i].box.height};
    for (const row *r = from; r < to; r++) {
        if (is_long(r)) {
            margins->left = fminf(margins->left, r->box.left);
            margins->right = fmaxf(margins->right, r->box.right);
        }
    }
    int full = 0;
    for (const row *r = from; r < to; r++)
        full += is_long(r) && layout_width(r->box) > MIN_FULL * layout_width(*margins);
    return full >= MIN_FULL_ROWS;
}

/* Whether the row before i had room for i's first word. */
static bool ends_early(const grouper *g, size_t i)
{
    const row *before = &g->rows[i - 1];
    layout_box margins;
    find_margins(g, i, &margins);
    return !is_long(before) ||
           margins.right - before->box.right > g->rows[i].first->first_word + before->box.height;
}

static bool starts_paragraph(const grouper *g, size_t i)
{
    const row *rows = g->rows;
    layout_box margins, before = rows[i - 1].box, own = rows[i].box;
    if (!find_margins(g, i, &margins))
        return false;
    float height = own.height, room = margins.right - before.right;
    float first_word = rows[i].first->first_word;
    /* Lines that end together short of the margin are making way for a picture. */
    if (fabsf(own.right - before.right) < height)
        room = fminf(room, 0);
    if (rows[i].runs_on && rows[i - 1].words >= MIN_PROSE_WORDS &&
        !layout_ends_sentence(rows[i - 1].last->line->text) && rows[i].words > 1 &&
        strlen(rows[i].first->line->words->text) > 1)
        return false;
    if (room > first_word + 2 * height && room > MIN_LAST_ROOM * layout_width(margins))
        return true;
    /* A first line is indented against both of its neighbours, and is full unless it is alone. A
     * hanging indent has a short line there. */
    float indent = own.left - before.left;
    if (indent < MIN_INDENT * height || indent > MAX_INDENT * height ||
        (rows[i - 1].marker && fabsf(own.left - rows[i - 1].text_left) < MIN_INDENT * height))
        return false;
    bool full = margins.right - own.right < (1 - MIN_FULL) * layout_width(margins);
    bool next_at_margin = i + 1 == g->count || own.left - rows[i + 1].box.left > height / 2;
    return (full && next_at_margin && room > -height) || room > first_word + height;
}

/* Prose that is indented under a short term, as in a glossary or a list of options. */
static bool starts_definition(const grouper *g, size_t i)
{
    const row *own = &g->rows[i], *term = own - 1;
    float height = own->box.height, indent = own->box.left - term->box.left;
    return !term->marker && !own->font.monospace && !own->runs_on && is_long(own) &&
           own->words >= MIN_PROSE_WORDS && indent > MIN_DEFINITION_INDENT * height &&
           indent < MAX_INDENT * height &&
           own->box.right - term->box.right > own->first->first_word + height;
}

/* A bold row that is set in under a short one, as in a manual. The rows of one title are centred,
 * or hang under its number. */
static bool starts_subheading(const grouper *g, size_t i)
{
    const row *own = &g->rows[i], *above = own - 1;
    if (i != g->start + 1 || !layout_is_bolder(above->font, g->body) ||
        !layout_is_bolder(own->font, g->body))
        return false;
    float height = own->box.height, indent = own->box.left - above->box.left;
    layout_box margins;
    find_margins(g, i, &margins);
    return !above->marker && !layout_section_depth(above->first->line->words->text) &&
           indent > MIN_INDENT * height && indent < MAX_INDENT * height &&
           fabsf(layout_centre(own->box) - layout_centre(above->box)) > height / 2 &&
           margins.right - above->box.right > layout_width(own->box);
}

static bool has_sibling(const grouper *g, size_t i)
{
    const row *own = &g->rows[i];
    for (size_t near = i > LIST_CONTEXT ? i - LIST_CONTEXT : 0;
         near < OCR_MIN(i + LIST_CONTEXT, g->count); near++) {
        const row *r = &g->rows[near];
        if (r != own && r->marker == own->marker &&
            fabsf(r->box.left - own->box.left) < own->box.height)
            return true;
    }
    return false;
}

/* A wrapped line of prose may start with "(4)" or a dash too. */
static bool starts_item(const grouper *g, size_t i)
{
    const row *own = &g->rows[i], *before = own - 1, *start = &g->rows[g->start];
    if (!own->marker || own->marker == LAYOUT_BULLET)
        return own->marker;
    bool hangs = before->box.left - own->box.left > MIN_INDENT * own->box.height;
    if (start->marker && (hangs || (before == start && own->marker == start->marker)))
        return true;
    if (start->marker && own->box.left > start->text_left + MIN_INDENT * own->box.height)
        return true; /* it is nested */
    return has_sibling(g, i) &&
           (ends_early(g, i) || layout_ends_sentence(before->last->line->text));
}

/* Text that returns to the margin after a list. */
static bool ends_item(const grouper *g, size_t i)
{
    const row *own = &g->rows[i], *before = own - 1, *start = &g->rows[g->start];
    float indent = MIN_INDENT * own->box.height;
    return start->marker && own->box.left < start->text_left - indent &&
           (before == start ? ends_early(g, i) : before->box.left > own->box.left + indent);
}

static bool changes_type(const grouper *g, size_t i)
{
    const row *own = &g->rows[i], *before = own - 1;
    float ratio =
        fmaxf(own->font.size, before->font.size) / fminf(own->font.size, before->font.size);
    if (ratio > SURE_RESIZE)
        return true;
    bool early = ends_early(g, i);
    if (early && own->font.monospace && layout_is_bolder(before->font, own->font) &&
        !before->font.monospace)
        return true; /* code starts in small letters */
    if (own->runs_on && !(early && before->words < MIN_PROSE_WORDS && i == g->start + 1))
        return false;
    if (layout_is_bolder(before->font, own->font))
        return early || layout_is_bolder(before->font, own->first->line->words->font);
    return (early || layout_ends_sentence(before->last->line->text)) &&
           (ratio > MIN_RESIZE || layout_is_bolder(own->font, before->font));
}

static bool is_ruled_off(const grouper *g, size_t i)
{
    layout_box before = g->rows[i - 1].box, own = g->rows[i].box, both = layout_join(before, own);
    layout_rules rules =
        layout_rules_between(g->drawing, LAYOUT_LEVEL, layout_bottom(before), layout_top(own));
    return layout_rules_cover(rules, both.left, both.right) > MIN_RULE && !g->rows[i].runs_on;
}

static bool starts_block(const grouper *g, size_t i)
{
    const row *own = &g->rows[i], *before = own - 1;
    if (is_set_apart(g, i))
        return true;
    if (before->has_cells || own->has_cells)
        return own->marker == LAYOUT_BULLET ||
               (before->has_cells != own->has_cells && changes_type(g, i) &&
                (before->has_cells ? own->font.size > SURE_RESIZE * before->font.size
                                   : before->font.size > MIN_RESIZE * own->font.size));
    return changes_type(g, i) || starts_item(g, i) || ends_item(g, i) || starts_paragraph(g, i) ||
           starts_definition(g, i) || starts_subheading(g, i) || is_ruled_off(g, i) ||
           (layout_starts_caption(own->first->line) && ends_early(g, i));
}

static bool is_full(const row *r, layout_box all)
{
    float room = fminf(all.right - r->box.right, layout_width(all) - layout_width(r->box));
    return r->words > 1 && room < r[1].first->first_word + r->box.height;
}

/* In prose every row wraps but one that ends a sentence early. In an address or a receipt none
 * does, though one of its rows is the longest. */
static void mark_wraps(row *rows, size_t count)
{
    layout_box all = rows->box;
    size_t full = 0;
    for (size_t i = 0; i < count; i++)
        all = layout_join(all, rows[i].box);
    for (const row *r = rows; r + 1 < rows + count; r++) {
        /* Square characters are as many words, in scripts without spaces. */
        bool wordy =
            r->words >= MIN_PROSE_WORDS || layout_width(r->box) > 2 * MIN_LONG_ROW * r->box.height;
        bool runs_on = r[1].runs_on;
        full +=
            !r->has_cells && ((is_full(r, all) && (wordy || runs_on)) || (wordy && r->words == 1));
    }
    for (row *r = rows; r + 1 < rows + count; r++) {
        const char *text = r->last->line->text;
        bool runs_on = r[1].runs_on;
        if (layout_has_leader(text) || (!runs_on && (r->has_cells || r[1].has_cells)))
            continue;
        r->last->wraps = 2 * full >= count
                             ? is_full(r, all) || !layout_ends_sentence(text)
                             : runs_on && (is_full(r, all) || r->words >= MIN_PROSE_WORDS);
    }
}

bool layout_find_blocks(const layout_sheet *sheet, const layout_drawing *drawing,
                        layout_piece *pieces, size_t count)
{
    grouper g = {
        .drawing = drawing, .body = sheet->body, .rows = calloc(count + 1, sizeof *g.rows)};
    if (!g.rows)
        return false;
    g.count = gather(sheet, pieces, count, g.rows);
    int block = 0;
    for (size_t i = 0; i < g.count; i++) {
        for (layout_piece *p = g.rows[i].first; p <= g.rows[i].last; p++)
            p->block = block;
        if (i + 1 == g.count || starts_block(&g, i + 1)) {
            mark_wraps(g.rows + g.start, i + 1 - g.start);
            g.start = i + 1;
            block++;
        }
    }
    free(g.rows);
    return true;
}
