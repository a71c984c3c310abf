#include "layout/layout.h"

#include "layout/steps.h"
#include "page/place.h"

static bool mend_lines(ocr_page *page, bool by_rows)
{
    layout_sheet sheet = {.pieces = calloc(page->line_count, sizeof *sheet.pieces)};
    layout_drawing drawing = {0};
    bool done = sheet.pieces && layout_take_sheet(page, 0, &sheet) &&
                layout_close_spaces(page, &sheet) && layout_join_letters(page, &sheet) &&
                layout_take_sheet(page, 0, &sheet);
    if (done && !by_rows && sheet.count > 0)
        done = layout_take_drawing(page, &sheet, &drawing) &&
               layout_split_bridges(page, &sheet, &drawing);
    layout_drawing_free(&drawing);
    free(sheet.pieces);
    return done;
}

static bool read_sheet(layout_sheet *sheet, int index, bool by_rows, layout_reading *out)
{
    layout_drawing drawing = {0};
    out->upright = index == 0;
    bool done = layout_take_sheet(out->page, index, sheet);
    if (done && sheet->count > 0)
        done = layout_take_drawing(out->page, sheet, &drawing) &&
               layout_read_sheet(sheet, &drawing, by_rows, out) &&
               (!out->upright || layout_find_kinds(sheet, &drawing, out));
    layout_drawing_free(&drawing);
    return done;
}

static bool put_lines_in_order(ocr_page *page, const layout_reading *reading)
{
    ocr_line *lines = calloc(reading->count + 1, sizeof *lines);
    if (!lines)
        return false;
    for (size_t i = 0; i < reading->count; i++) {
        const layout_piece *piece = &reading->pieces[i];
        lines[i] = *piece->line;
        lines[i].block = piece->block;
        lines[i].row = piece->row;
        lines[i].wraps = piece->wraps;
    }
    free(page->lines);
    page->lines = lines;
    for (ocr_block *b = page->blocks; b < page->blocks + page->block_count; b++)
        b->box = ocr_box_unite(b->box, ocr_place_lines(page, lines + b->first_line, b->line_count));
    return true;
}

ocr_status layout_page(ocr_page *page, const layout_options *options, ocr_error *err)
{
    if (page->line_count == 0)
        return OCR_OK;
    if (!mend_lines(page, options->by_rows))
        return ocr_no_memory(err);
    layout_sheet sheet = {.pieces = calloc(page->line_count, sizeof *sheet.pieces)};
    layout_reading out = {.page = page,
                          .pieces = calloc(page->line_count, sizeof *out.pieces),
                          .blocks = calloc(page->line_count, sizeof *out.blocks)};
    bool done = sheet.pieces && out.pieces && out.blocks;
    for (int index = 0; done && index < LAYOUT_SHEETS; index++)
        done = read_sheet(&sheet, index, options->by_rows, &out);
    page->blocks = out.blocks;
    page->block_count = out.block_count;
    done = done && put_lines_in_order(page, &out);
    free(sheet.pieces);
    free(out.pieces);
    return done ? OCR_OK : ocr_no_memory(err);
}
