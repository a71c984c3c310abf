/* Tables whose rules are characters, as a database's shell prints them and Markdown writes them.
 * Their lines keep the bars and dashes, and their cells do not. */
#include "layout/candidate.h"

#include <string.h>

/* In text heights: between the bars of one column, which is half a character, and between rows. */
static const float MAX_BAR_OFFSET = 0.3f, MAX_LEADING = 2.2f;
static const float MAX_RULER_SHORTFALL = 0.8f; /* in text heights; a character has 0.6 */

typedef struct {
    float xs[LAYOUT_MAX_COLUMNS];
    int count;
    bool opens, closes; /* the first bar has no text before it, and the last none after it */
} bars;

static bool is_bar(const ocr_word *word)
{
    return strcmp(word->text, "|") == 0;
}

static bool has_dashes(const char *text)
{
    return strstr(text, "---") || strstr(text, "===");
}

static bool is_ruler(const layout_text_row *row)
{
    bool dashes = false;
    for (size_t i = 0; i < row->piece_count; i++) {
        const char *text = row->pieces[i].line->text;
        if (text[strspn(text, "-=+|: ")])
            return false;
        dashes |= has_dashes(text);
    }
    return dashes;
}

static float centre_of(const layout_sheet *sheet, const ocr_word *word)
{
    return layout_centre(layout_measure(&sheet->frame, &word->quad));
}

static bars bars_of(const layout_sheet *sheet, const layout_text_row *row)
{
    bars found = {.opens = is_bar(row->pieces->line->words)};
    for (const layout_piece *p = row->pieces; p < row->pieces + row->piece_count; p++) {
        for (const ocr_word *w = p->line->words; w < p->line->words + p->line->word_count; w++) {
            found.closes = is_bar(w);
            if (found.closes && found.count + 1 < LAYOUT_MAX_COLUMNS)
                found.xs[found.count++] = centre_of(sheet, w);
        }
    }
    return found;
}

static bool line_up(const bars *a, const bars *b, float height)
{
    for (int i = 0; i < a->count && a->count == b->count; i++) {
        if (fabsf(a->xs[i] - b->xs[i]) > MAX_BAR_OFFSET * height)
            return false;
    }
    return a->count == b->count;
}

/* The end of the rulers and the rows with like bars that follow each other from `from`. */
static size_t find_end(const layout_sheet *sheet, layout_text_rows rows, size_t from)
{
    bars model = {0};
    size_t to = from;
    for (; to < rows.count; to++) {
        const layout_text_row *row = &rows.items[to];
        if (to > from && row->box.mid - row[-1].box.mid > MAX_LEADING * row->box.height)
            break;
        if (is_ruler(row))
            continue;
        bars own = bars_of(sheet, row);
        if (own.count == 0 || (model.count > 0 && !line_up(&own, &model, row->box.height)))
            break;
        model = own;
    }
    return to;
}

/* A ruler spans its table. The dashes under a word in a compiler's message do not. */
static void try_rows(layout_regions *r, const layout_text_row *first, const layout_text_row *end)
{
    ocr_rect rect = OCR_NO_RECT;
    size_t records = 0;
    float widest = 0;
    for (const layout_text_row *row = first; row < end; row++) {
        rect = rect_union(rect, layout_rect_of(row->box));
        if (is_ruler(row))
            widest = fmaxf(widest, layout_width(row->box));
        else
            records++;
    }
    if (records >= 2 && widest > rect.right - rect.left - MAX_RULER_SHORTFALL * first->box.height)
        layout_add_region(r, LAYOUT_TYPED_TABLE, rect);
}

bool layout_find_typed_tables(layout_regions *r)
{
    bool any = false;
    for (size_t i = 0; !any && i < r->sheet->count; i++)
        any = has_dashes(r->sheet->pieces[i].line->text);
    if (!any)
        return true;
    layout_strip s;
    bool done = layout_take_strip(r, (ocr_rect){-INFINITY, -INFINITY, INFINITY, INFINITY}, &s);
    for (size_t from = 0, to; done && from < s.rows.count; from = OCR_MAX(to, from + 1)) {
        to = find_end(r->sheet, s.rows, from);
        try_rows(r, s.rows.items + from, s.rows.items + to);
    }
    layout_strip_free(&s);
    return done;
}

/* Each bar is a divider, but for an outer one that no row has text beyond. */
static void find_columns(layout_table *t)
{
    bars all = {.opens = true, .closes = true};
    for (const layout_text_row *row = t->text.items; row < t->text.items + t->text.count; row++) {
        if (is_ruler(row))
            continue;
        bars own = bars_of(t->sheet, row);
        own.opens &= all.opens;
        own.closes &= all.closes;
        all = own;
    }
    t->xs[0] = t->rect.left;
    for (int i = all.opens; i < all.count - all.closes; i++)
        t->xs[++t->columns] = all.xs[i];
    t->xs[++t->columns] = t->rect.right;
}

static void add_words(layout_table *t, layout_piece *piece)
{
    for (size_t i = 0; i < piece->line->word_count; i++) {
        const ocr_word *word = &piece->line->words[i];
        if (is_bar(word))
            continue;
        float x = centre_of(t->sheet, word);
        int column = 0;
        while (column + 1 < t->columns && t->xs[column + 1] < x)
            column++;
        t->chunks[t->chunk_count++] = (layout_chunk){
            .piece = piece, .words = word, .word_count = 1, .row = t->rows, .column = column};
    }
}

bool layout_table_build_typed(layout_table *t)
{
    t->typed = true;
    find_columns(t);
    size_t slots = t->text.count * (size_t)t->columns;
    t->ys = calloc(t->text.count + 1, sizeof *t->ys);
    t->owners = calloc(slots, sizeof *t->owners);
    if (!t->ys || !t->owners)
        return false;
    for (size_t i = 0; i < slots; i++)
        t->owners[i] = i;
    t->chunks = t->text.items->chunks; /* which have room for a chunk of each word */
    for (const layout_text_row *row = t->text.items; row < t->text.items + t->text.count; row++) {
        if (is_ruler(row))
            continue;
        for (size_t i = 0; i < row->piece_count; i++)
            add_words(t, &row->pieces[i]);
        t->ys[t->rows++] = layout_top(row->box);
        t->ys[t->rows] = layout_bottom(row->box);
    }
    return true;
}
