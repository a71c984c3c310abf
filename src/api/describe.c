/* A page's public description. It is made whole at once, so that threads may share the page, and
 * apart from the stages' structs, so that those may change. */
#include "api/page.h"

#include "page/place.h"

#include <stdlib.h>

static bool describe_lines(api_page *p)
{
    const ocr_page *page = &p->page;
    size_t words = 0;
    for (size_t i = 0; i < page->line_count; i++)
        words += page->lines[i].word_count;
    p->lines = calloc(page->line_count + 1, sizeof *p->lines);
    ocr_word_info *next = p->words = calloc(words + 1, sizeof *p->words);
    if (!p->lines || !p->words)
        return false;
    for (size_t i = 0; i < page->line_count; i++) {
        const ocr_line *line = &page->lines[i];
        p->lines[i].info = (ocr_line_info){.text = line->text,
                                           .box = ocr_place_box(page, &line->quad),
                                           .quad = ocr_place_quad(page, &line->quad),
                                           .confidence = line->confidence,
                                           .source = line->source,
                                           .script = line->script.code,
                                           .word_count = line->word_count,
                                           .block = line->block,
                                           .row = line->row,
                                           .right_to_left = line->right_to_left};
        p->lines[i].words = next;
        for (const ocr_word *word = line->words; word < line->words + line->word_count; word++)
            *next++ = (ocr_word_info){.text = word->text,
                                      .box = ocr_place_box(page, &word->quad),
                                      .quad = ocr_place_quad(page, &word->quad),
                                      .confidence = word->confidence};
    }
    return true;
}

static bool describe_blocks(api_page *p)
{
    const ocr_page *page = &p->page;
    size_t cells = 0;
    for (size_t i = 0; i < page->block_count; i++)
        cells += page->blocks[i].cell_count;
    p->blocks = calloc(page->block_count + 1, sizeof *p->blocks);
    ocr_cell_info *next = p->cells = calloc(cells + 1, sizeof *p->cells);
    if (!p->blocks || !p->cells)
        return false;
    for (size_t i = 0; i < page->block_count; i++) {
        const ocr_block *block = &page->blocks[i];
        p->blocks[i].info = (ocr_block_info){.kind = block->kind,
                                             .level = block->level,
                                             .box = block->box,
                                             .first_line = block->first_line,
                                             .line_count = block->line_count,
                                             .rows = block->rows,
                                             .columns = block->columns,
                                             .cell_count = block->cell_count};
        p->blocks[i].cells = next;
        for (size_t j = 0; j < block->cell_count; j++) {
            const ocr_cell *cell = &block->cells[j];
            *next++ = (ocr_cell_info){.text = cell->text,
                                      .box = cell->box,
                                      .row = cell->row,
                                      .column = cell->column,
                                      .row_span = cell->row_span,
                                      .column_span = cell->column_span};
        }
    }
    return true;
}

static bool describe_unread(api_page *p)
{
    const ocr_page *page = &p->page;
    p->unread = calloc(page->unread_count + 1, sizeof *p->unread);
    for (size_t i = 0; p->unread && i < page->unread_count; i++)
        p->unread[i] = (ocr_unread_info){.script = page->unread[i].script.code,
                                         .box = ocr_place_box(page, &page->unread[i].quad),
                                         .quad = ocr_place_quad(page, &page->unread[i].quad)};
    return p->unread != NULL;
}

static bool describe_text(api_page *p)
{
    size_t size;
    if (ocr_page_write(&p->page, OCR_FORMAT_TEXT, &p->text, &size, NULL) != OCR_OK)
        return false;
    if (size > 0)
        p->text[size - 1] = '\0';
    return true;
}

void api_page_finish(api_page *p, const api_reading *reading)
{
    ocr_page *page = &p->page;
    p->read_for = reading->given.format;
    if (reading->given.dpi > 0)
        page->image.dpi_x = page->image.dpi_y = reading->given.dpi;
    if (page->error.code == OCR_OK &&
        !(describe_lines(p) && describe_blocks(p) && describe_unread(p) && describe_text(p)))
        (void)ocr_no_memory(&page->error);
    if (page->error.code) {
        ocr_page_clear_contents(page);
        p->info.error = &page->error;
    }
    ocr_page_info *info = &p->info;
    info->width = page->image.width;
    info->height = page->image.height;
    info->dpi_x = page->image.dpi_x;
    info->dpi_y = page->image.dpi_y;
    info->rotation = page->rotation;
    info->rotation_confidence = page->rotation_confidence;
    info->skew = page->skew;
    info->block_count = page->block_count;
    info->line_count = page->line_count;
    info->unread_count = page->unread_count;
    info->decode_seconds = page->seconds[OCR_STAGE_DECODE];
    info->detect_seconds = page->seconds[OCR_STAGE_DETECT];
    info->recognize_seconds = page->seconds[OCR_STAGE_RECOGNIZE];
    info->layout_seconds = page->seconds[OCR_STAGE_LAYOUT];
}

const char *ocr_page_text(const ocr_page *page)
{
    return page && api_page_of(page)->text ? api_page_of(page)->text : "";
}

const ocr_page_info *ocr_page_describe(const ocr_page *page)
{
    return page ? &api_page_of(page)->info : NULL;
}

const ocr_block_info *ocr_page_block(const ocr_page *page, size_t block)
{
    return page && block < page->block_count ? &api_page_of(page)->blocks[block].info : NULL;
}

const ocr_cell_info *ocr_page_cell(const ocr_page *page, size_t block, size_t cell)
{
    const ocr_block_info *info = ocr_page_block(page, block);
    return info && cell < info->cell_count ? &api_page_of(page)->blocks[block].cells[cell] : NULL;
}

const ocr_line_info *ocr_page_line(const ocr_page *page, size_t line)
{
    return page && line < page->line_count ? &api_page_of(page)->lines[line].info : NULL;
}

const ocr_word_info *ocr_page_word(const ocr_page *page, size_t line, size_t word)
{
    const ocr_line_info *info = ocr_page_line(page, line);
    return info && word < info->word_count ? &api_page_of(page)->lines[line].words[word] : NULL;
}

const ocr_unread_info *ocr_page_unread(const ocr_page *page, size_t index)
{
    return page && index < page->unread_count ? &api_page_of(page)->unread[index] : NULL;
}
