/* Reads a sheet: its regions stand in the text as solid rows while that is cut into zones, and then
 * each zone gives its paragraphs, open tables and regions from top to bottom. */
#include "layout/region.h"
#include "layout/steps.h"
#include "layout/table.h"
#include "layout/words.h"

#include <string.h>

/* In text heights: how far apart a region's stand-ins are, like the lines of prose. */
static const float STAND_IN_PITCH = 1.25f;
enum {
    MAX_STAND_INS = 100, /* for each region */
    MAX_TITLE_ROWS = 2,  /* that may be taken off a run of rows to leave a table */
    MIN_FRAMED_PAGES = 3
};

typedef struct {
    const layout_sheet *sheet;
    const layout_drawing *drawing;
    const layout_regions *regions;
    bool by_rows;
    layout_reading *out;
} reader;

/* The regions of a zone that have yet to be read, in their order. */
typedef struct {
    int items[LAYOUT_MAX_REGIONS];
    int next, count;
    int zone;
} queue;

static bool read_panel(reader *r, int panel);

static ocr_block *add_block(reader *r, ocr_block_kind kind, const layout_piece *pieces,
                            size_t count, int zone)
{
    layout_reading *out = r->out;
    ocr_block *block = &out->blocks[out->block_count];
    *block = (ocr_block){.kind = kind,
                         .first_line = out->count,
                         .line_count = count,
                         .box = {INT32_MAX, INT32_MAX, 0, 0},
                         .new_zone = out->count == 0 || out->pieces[out->count - 1].zone != zone};
    for (size_t i = 0; i < count; i++) {
        layout_piece *piece = &out->pieces[out->count++];
        out->rows += i == 0 || pieces[i].row != pieces[i - 1].row;
        *piece = pieces[i];
        piece->row = out->rows - 1;
        piece->block = (int)out->block_count;
        piece->zone = zone;
    }
    out->block_count++;
    return block;
}

static bool add_table(reader *r, const layout_table *table, int zone)
{
    ocr_block made = {.box = {INT32_MAX, INT32_MAX, 0, 0}};
    bool done = layout_table_cells(table, r->out->page, &made);
    if (!table->typed)
        layout_table_order(table);
    const layout_text_row *first = table->text.items, *last = first + table->text.count - 1;
    ocr_block *block = add_block(r, OCR_BLOCK_TABLE, first->pieces,
                                 (size_t)(last->pieces + last->piece_count - first->pieces), zone);
    block->box = made.box;
    block->rows = made.rows;
    block->columns = made.columns;
    block->cells = made.cells;
    block->cell_count = made.cell_count;
    return done;
}

static size_t take_pieces(const layout_sheet *sheet, int region, layout_piece *pieces)
{
    size_t count = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        if (sheet->pieces[i].region == region)
            pieces[count++] = sheet->pieces[i];
    }
    return count;
}

static bool read_region(reader *r, int index, int zone)
{
    const layout_region *region = &r->regions->items[index];
    if (region->kind == LAYOUT_PANEL)
        return read_panel(r, index);
    layout_piece *pieces = calloc(r->sheet->count, sizeof *pieces);
    size_t count = pieces ? take_pieces(r->sheet, index, pieces) : 0;
    layout_table table = {.sheet = r->sheet, .drawing = r->drawing, .rect = region->rect};
    int rows = 0;
    bool done = pieces && layout_find_rows(pieces, count, &rows);
    if (done && count > 0 && region->kind != LAYOUT_FIGURE)
        done = layout_take_text_rows(r->sheet, pieces, count, &table.text) &&
               (region->kind == LAYOUT_TABLE ? layout_table_build(&table)
                                             : layout_table_build_typed(&table));
    if (done && table.rows > 0)
        done = add_table(r, &table, zone);
    else if (done && count > 0)
        add_block(r, OCR_BLOCK_FIGURE, pieces, count, zone);
    layout_text_rows_free(&table.text);
    layout_table_free(&table);
    free(pieces);
    return done;
}

/* Side by side, the left one is read first; otherwise the one that starts higher. */
static bool comes_before(ocr_rect a, ocr_rect b)
{
    ocr_rect shared = rect_intersection(a, b);
    bool beside = shared.bottom > shared.top && shared.right <= shared.left;
    return beside ? a.left < b.left : a.top < b.top;
}

static ocr_rect rect_of_pieces(const layout_piece *pieces, size_t count)
{
    ocr_rect rect = OCR_NO_RECT;
    for (size_t i = 0; i < count; i++)
        rect = rect_union(rect, layout_rect_of(pieces[i].box));
    return rect;
}

static bool read_regions_before(reader *r, queue *q, ocr_rect text)
{
    bool done = true;
    while (done && q->next < q->count &&
           comes_before(r->regions->items[q->items[q->next]].rect, text))
        done = read_region(r, q->items[q->next++], q->zone);
    return done;
}

static bool read_paragraphs(reader *r, queue *q, layout_piece *pieces, size_t count)
{
    bool done = layout_find_blocks(r->sheet, r->drawing, pieces, count);
    for (size_t from = 0, to = 0; done && from < count; from = to) {
        while (to < count && pieces[to].block == pieces[from].block)
            to++;
        done = read_regions_before(r, q, rect_of_pieces(pieces + from, to - from));
        add_block(r, OCR_BLOCK_PARAGRAPH, pieces + from, to - from, q->zone);
    }
    return done;
}

/* Tries the rows from `from` to `to` as a table, and reads the text before it if they are one.
 * `*unread` is the first row that has not been read. */
static bool try_table(reader *r, queue *q, layout_text_rows rows, size_t from, size_t to,
                      size_t *unread)
{
    layout_table table = {.sheet = r->sheet,
                          .drawing = r->drawing,
                          .text = {rows.items + from, to - from},
                          .rect = OCR_NO_RECT};
    bool done = layout_table_build(&table);
    if (done && layout_is_table(&table)) {
        layout_piece *before = rows.items[*unread].pieces;
        done = read_paragraphs(r, q, before, (size_t)(rows.items[from].pieces - before)) &&
               read_regions_before(r, q, table.rect) && add_table(r, &table, q->zone);
        *unread = to;
    }
    layout_table_free(&table);
    return done;
}

static bool read_zone(reader *r, queue *q, layout_piece *pieces, size_t count)
{
    layout_text_rows rows = {0};
    int numbered = 0;
    size_t unread = 0;
    bool done = layout_find_rows(pieces, count, &numbered) &&
                layout_take_text_rows(r->sheet, pieces, count, &rows);
    for (size_t i = 0; done && !r->by_rows && i < rows.count;) {
        size_t from = i, to = i + 1;
        layout_extend_run(rows, unread, &from, &to);
        for (size_t start = from;
             done && unread < to && start + 1 < to && start <= from + MAX_TITLE_ROWS; start++) {
            /* What is left of a shorter run would too often pass by chance. */
            if (start == from ||
                (to - start > 3 && rows.items[start].gaps > rows.items[start - 1].gaps))
                done = try_table(r, q, rows, start, to, &unread);
        }
        i = to;
    }
    if (done && unread < rows.count)
        done = read_paragraphs(r, q, rows.items[unread].pieces,
                               (size_t)(pieces + count - rows.items[unread].pieces));
    layout_text_rows_free(&rows);
    return done && read_regions_before(r, q, OCR_NO_RECT);
}

/* The number that ends the first line of a panel, or -1. */
static int page_number(const reader *r, int panel)
{
    for (const layout_piece *p = r->sheet->pieces; p < r->sheet->pieces + r->sheet->count; p++) {
        if (p->region == panel)
            return layout_integer(p->line->words[p->line->word_count - 1].text);
    }
    return -1;
}

/* The pages on a sheet may go across or down. Their numbers tell, if they are all there. */
static void order_framed_pages(const reader *r, queue *q)
{
    int numbers[LAYOUT_MAX_REGIONS], order[LAYOUT_MAX_REGIONS] = {0}, first = INT32_MAX;
    for (int i = 0; i < q->count; i++) {
        numbers[i] = page_number(r, q->items[i]);
        first = OCR_MIN(first, numbers[i]);
    }
    for (int i = 0; i < q->count; i++) {
        if (first < 0 || numbers[i] - first >= q->count || order[numbers[i] - first])
            return;
        order[numbers[i] - first] = q->items[i];
    }
    memcpy(q->items, order, q->count * sizeof *order);
}

static void enqueue(const reader *r, queue *q, int region)
{
    const layout_region *all = r->regions->items;
    int at = q->count++;
    for (; at > 0 && comes_before(all[region].rect, all[q->items[at - 1]].rect); at--)
        q->items[at] = q->items[at - 1];
    q->items[at] = region;
}

static int by_zone(const void *left, const void *right)
{
    const layout_piece *a = left, *b = right;
    if (a->zone != b->zone)
        return OCR_ORDER(a->zone, b->zone);
    if (a->line && b->line)
        return OCR_ORDER(a->line, b->line);
    return a->line || b->line ? (a->line ? -1 : 1) : OCR_ORDER(a->region, b->region);
}

static size_t add_stand_ins(const reader *r, int region, layout_piece *pieces)
{
    float height = r->sheet->height;
    ocr_rect rect = r->regions->items[region].rect;
    float rows = OCR_CLAMP((rect.bottom - rect.top) / (STAND_IN_PITCH * height), 1, MAX_STAND_INS);
    size_t count = (size_t)rows;
    /* A little narrower, so that a frame does not close the gutter that it reaches into. */
    float inset = fminf(height / 2, (rect.right - rect.left) / 4);
    for (size_t i = 0; i < count; i++) {
        float mid = rect.top + (i + 0.5f) * (rect.bottom - rect.top) / count;
        pieces[i] = (layout_piece){.box = {rect.left + inset, rect.right - inset, mid, height},
                                   .region = region};
    }
    return count;
}

static bool read_panel(reader *r, int panel)
{
    layout_sheet own = *r->sheet;
    size_t room = own.count;
    for (int i = 1; i < r->regions->count; i++)
        room += r->regions->items[i].parent == panel ? MAX_STAND_INS : 0;
    layout_piece *pieces = own.pieces = calloc(room, sizeof *pieces);
    if (!pieces)
        return false;
    own.count = take_pieces(r->sheet, panel, pieces);
    for (int i = 1; i < r->regions->count; i++) {
        if (r->regions->items[i].parent == panel)
            own.count += add_stand_ins(r, i, pieces + own.count);
    }
    bool done = r->by_rows || layout_find_zones(&own, r->drawing);
    qsort(pieces, own.count, sizeof *pieces, by_zone);
    bool queued[LAYOUT_MAX_REGIONS] = {0};
    for (size_t from = 0, to = 0, lines; done && from < own.count; from = to) {
        queue q = {.zone = r->out->zones++};
        for (lines = 0; to < own.count && pieces[to].zone == pieces[from].zone; to++) {
            lines += pieces[to].line != NULL;
            if (!pieces[to].line && !queued[pieces[to].region]) {
                queued[pieces[to].region] = true;
                enqueue(r, &q, pieces[to].region);
            }
        }
        if (q.count >= MIN_FRAMED_PAGES)
            order_framed_pages(r, &q);
        done = read_zone(r, &q, pieces + from, lines);
    }
    free(pieces);
    return done;
}

bool layout_read_sheet(layout_sheet *sheet, const layout_drawing *drawing, bool by_rows,
                       layout_reading *reading)
{
    layout_regions regions = {sheet, drawing, {{.kind = LAYOUT_PANEL}}, 1};
    layout_place_bullets(sheet, drawing);
    if (!by_rows && !layout_find_regions(&regions))
        return false;
    if (reading->upright)
        layout_adopt_sideways(&regions, reading->page);
    return read_panel(&(reader){sheet, drawing, &regions, by_rows, reading}, 0);
}
