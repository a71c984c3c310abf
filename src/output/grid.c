/* The layout format: text that keeps its place on the page by means of spaces. */
#include "layout/layout.h"
#include "output/escape.h"
#include "output/writer.h"
#include "page/front.h"

#include <stdlib.h>

static void put_cells(FILE *stream, const layout_cell *cells, size_t count)
{
    int row = 0, column = 0;
    for (const layout_cell *cell = cells; cell < cells + count; cell++) {
        for (; row < cell->row; row++, column = 0)
            fputc('\n', stream);
        fprintf(stream, "%*s", cell->column - column, "");
        for (size_t i = 0; i < cell->word_count; i++) {
            if (i > 0)
                fputc(' ', stream);
            output_put_plain(stream, cell->words[i].text);
        }
        column = cell->column + cell->width;
    }
    if (count > 0)
        fputc('\n', stream);
}

static ocr_status put_grid(FILE *stream, const ocr_page *page, ocr_error *err)
{
    layout_cell *cells = NULL;
    size_t count = 0;
    ocr_status status = layout_grid(page, &cells, &count, err);
    if (status != OCR_OK)
        return status;
    put_cells(stream, cells, count);
    free(cells);
    return OCR_OK;
}

ocr_status output_put_grid(FILE *stream, const ocr_page *page, ocr_error *err)
{
    if (page->front.image.width == 0)
        return put_grid(stream, page, err);
    ocr_page faced = ocr_page_faced_copy(page);
    ocr_status status = faced.lines ? put_grid(stream, &faced, err) : ocr_no_memory(err);
    free(faced.lines);
    return status;
}

static ocr_status write_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                             ocr_error *err)
{
    output_put_separator(writer, source);
    return output_put_grid(writer->stream, page, err);
}

const output_format output_layout = {.info = {.name = "layout", .suffix = ".txt"},
                                     .page = write_page};
