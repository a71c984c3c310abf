#include "page/page.h"

#include <stdlib.h>
#include <string.h>

const char *ocr_block_kind_text(ocr_block_kind kind)
{
    static const char *const names[] = {
        [OCR_BLOCK_PARAGRAPH] = "paragraph", [OCR_BLOCK_HEADING] = "heading",
        [OCR_BLOCK_LIST_ITEM] = "list_item", [OCR_BLOCK_CODE] = "code",
        [OCR_BLOCK_TABLE] = "table",         [OCR_BLOCK_CAPTION] = "caption",
        [OCR_BLOCK_FOOTNOTE] = "footnote",   [OCR_BLOCK_HEADER] = "header",
        [OCR_BLOCK_FOOTER] = "footer",       [OCR_BLOCK_FIGURE] = "figure",
    };
    return names[kind];
}

bool ocr_line_join_words(ocr_line *line)
{
    size_t size = 1;
    for (size_t i = 0; i < line->word_count; i++)
        size += strlen(line->words[i].text) + 1;
    char *text = calloc(size, 1), *end = text;
    if (!text)
        return false;
    for (size_t i = 0; i < line->word_count; i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), line->words[i].text);
    free(line->text);
    line->text = text;
    return true;
}

static void transform(ocr_quad *quad, ocr_point scale, ocr_point offset)
{
    for (ocr_point *p = quad->p; p < quad->p + 4; p++)
        *p = (ocr_point){p->x * scale.x + offset.x, p->y * scale.y + offset.y};
}

void ocr_line_transform(ocr_line *line, ocr_point scale, ocr_point offset)
{
    transform(&line->quad, scale, offset);
    for (size_t i = 0; i < line->word_count; i++) {
        transform(&line->words[i].quad, scale, offset);
        line->words[i].font.size *= scale.y;
    }
}

void ocr_page_transform(ocr_page *page, ocr_point scale, ocr_point offset)
{
    for (size_t i = 0; i < page->line_count; i++)
        ocr_line_transform(&page->lines[i], scale, offset);
    for (size_t i = 0; i < page->unread_count; i++)
        transform(&page->unread[i].quad, scale, offset);
    for (size_t i = 0; i < page->graphic_count; i++)
        transform(&page->graphics[i].quad, scale, offset);
    page->front.to_page = ocr_map_chain(page->front.to_page, ocr_scaling(scale, offset));
    page->front.scale *= scale.y;
}

ocr_point ocr_point_turn_back(ocr_point p, int rotation, ocr_point size)
{
    const ocr_point places[] = {
        p, {p.y, size.y - p.x}, {size.x - p.x, size.y - p.y}, {size.x - p.y, p.x}};
    return places[rotation / 90];
}

static void turn_back(ocr_quad *quad, int rotation, ocr_point size)
{
    for (ocr_point *p = quad->p; p < quad->p + 4; p++)
        *p = ocr_point_turn_back(*p, rotation, size);
}

void ocr_page_turn_back(ocr_page *page, ocr_point size)
{
    for (size_t i = 0; i < page->line_count; i++) {
        turn_back(&page->lines[i].quad, page->rotation, size);
        for (size_t j = 0; j < page->lines[i].word_count; j++)
            turn_back(&page->lines[i].words[j].quad, page->rotation, size);
    }
    for (size_t i = 0; i < page->unread_count; i++)
        turn_back(&page->unread[i].quad, page->rotation, size);
}

static void share_contents(ocr_page *to, const ocr_page *from)
{
    to->lines = from->lines, to->line_count = from->line_count;
    to->blocks = from->blocks, to->block_count = from->block_count;
    to->unread = from->unread, to->unread_count = from->unread_count;
    to->graphics = from->graphics, to->graphic_count = from->graphic_count;
}

void ocr_page_swap_contents(ocr_page *a, ocr_page *b)
{
    const ocr_page was = *a;
    share_contents(a, b);
    share_contents(b, &was);
}

void ocr_page_take_report(ocr_page *page, const ocr_page *from)
{
    page->error = from->error;
    for (int stage = 0; stage < OCR_STAGE_COUNT; stage++)
        page->seconds[stage] += from->seconds[stage];
}

void ocr_line_clear(ocr_line *line)
{
    for (size_t i = 0; i < line->word_count; i++)
        free(line->words[i].text);
    free(line->words);
    free(line->text);
    *line = (ocr_line){0};
}

void ocr_line_remove_words(ocr_line *line, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        free(line->words[i].text);
    if (end > first)
        memmove(line->words + first, line->words + end,
                (line->word_count - end) * sizeof *line->words);
    line->word_count -= end - first;
}

void ocr_page_clear_contents(ocr_page *page)
{
    for (size_t i = 0; i < page->line_count; i++)
        ocr_line_clear(&page->lines[i]);
    for (size_t i = 0; i < page->block_count; i++) {
        for (size_t j = 0; j < page->blocks[i].cell_count; j++)
            free(page->blocks[i].cells[j].text);
        free(page->blocks[i].cells);
    }
    free(page->lines);
    free(page->blocks);
    free(page->unread);
    free(page->graphics);
    free(page->front.image.pixels);
    page->front = (ocr_front){0};
    share_contents(page, &(ocr_page){0});
}

void ocr_page_clear(ocr_page *page)
{
    ocr_page_clear_contents(page);
    free(page->image.pixels);
    *page = (ocr_page){0};
}

bool ocr_page_add_unread(ocr_page *page, const char *script, ocr_quad quad)
{
    ocr_unread *grown = reallocarray(page->unread, page->unread_count + 1, sizeof *grown);
    if (!grown)
        return false;
    page->unread = grown;
    ocr_unread *unread = &grown[page->unread_count++];
    *unread = (ocr_unread){.quad = quad};
    for (size_t i = 0; script[i]; i++)
        unread->script.code[i] = script[i];
    return true;
}
