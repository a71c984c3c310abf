#include "layout/layout.h"

#include "base/util.h"
#include "layout/steps.h"
#include "page/place.h"

#include <stdlib.h>

typedef struct {
    ocr_line *lines;
    size_t count;
    int rows, blocks;
} reading;

static int by_zone(const void *left, const void *right)
{
    const layout_piece *a = left, *b = right;
    return a->zone != b->zone ? OCR_ORDER(a->zone, b->zone) : OCR_ORDER(a->line, b->line);
}

static bool read_zone(layout_piece *pieces, size_t count, reading *out)
{
    if (!layout_find_rows(pieces, count, &out->rows) ||
        !layout_find_blocks(pieces, count, &out->blocks))
        return false;
    for (size_t i = 0; i < count; i++) {
        ocr_line *line = &out->lines[out->count++];
        *line = *pieces[i].line;
        line->row = pieces[i].row;
        line->block = pieces[i].block;
    }
    return true;
}

static bool read_sheet(layout_sheet *sheet, bool by_rows, reading *out)
{
    if (sheet->count == 0)
        return true;
    if (!by_rows && !layout_find_zones(sheet))
        return false;
    layout_piece *pieces = sheet->pieces;
    qsort(pieces, sheet->count, sizeof *pieces, by_zone);
    for (size_t from = 0, to = 0; from < sheet->count; from = to) {
        while (to < sheet->count && pieces[to].zone == pieces[from].zone)
            to++;
        if (!read_zone(pieces + from, to - from, out))
            return false;
    }
    return true;
}

static bool make_blocks(ocr_page *page, size_t count)
{
    page->blocks = calloc(count, sizeof *page->blocks);
    if (!page->blocks)
        return false;
    page->block_count = count;
    for (size_t i = page->line_count; i-- > 0;) {
        ocr_block *block = &page->blocks[page->lines[i].block];
        block->first_line = i;
        block->line_count++;
    }
    for (ocr_block *block = page->blocks; block < page->blocks + count; block++)
        block->box = ocr_place_lines(page, page->lines + block->first_line, block->line_count);
    return true;
}

ocr_status layout_page(ocr_page *page, const layout_options *options, ocr_error *err)
{
    if (page->line_count == 0)
        return OCR_OK;
    if (!options->by_rows && !layout_split_bridges(page))
        return ocr_no_memory(err);

    reading out = {.lines = calloc(page->line_count, sizeof *out.lines)};
    layout_sheet sheet = {.pieces = calloc(page->line_count, sizeof *sheet.pieces)};
    bool done = out.lines && sheet.pieces;
    for (int turns = 0; done && turns < LAYOUT_SHEETS; turns++)
        done = layout_take_sheet(page, turns, &sheet) && read_sheet(&sheet, options->by_rows, &out);
    free(sheet.pieces);
    if (!done) {
        free(out.lines);
        return ocr_no_memory(err);
    }
    free(page->lines);
    page->lines = out.lines;
    return make_blocks(page, (size_t)out.blocks) ? OCR_OK : ocr_no_memory(err);
}
