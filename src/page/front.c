#include "page/front.h"

#include "page/place.h"

#include <stdlib.h>
#include <string.h>

static void map_lines(ocr_page *page, const ocr_homography *map, float font_scale)
{
    for (ocr_line *line = page->lines; line < page->lines + page->line_count; line++) {
        line->quad = ocr_map_quad(map, line->quad);
        for (ocr_word *word = line->words; word < line->words + line->word_count; word++) {
            word->quad = ocr_map_quad(map, word->quad);
            word->font.size *= font_scale;
        }
    }
    for (size_t i = 0; i < page->unread_count; i++)
        page->unread[i].quad = ocr_map_quad(map, page->unread[i].quad);
    for (size_t i = 0; i < page->graphic_count; i++)
        page->graphics[i].quad = ocr_map_quad(map, page->graphics[i].quad);
}

static ocr_box mapped_box(const ocr_page *page, ocr_box box)
{
    ocr_rect rect = {(float)box.left, (float)box.top, (float)box.right, (float)box.bottom};
    ocr_quad quad = ocr_map_quad(&page->front.to_page, rect_corners(rect));
    return ocr_place_box(page, &quad);
}

/* Fills in all but the contents, and moves those. */
static ocr_page turned_to_front(const ocr_page *page, ocr_page contents)
{
    contents.number = page->number;
    contents.image = page->front.image;
    contents.skew = page->front.skew;
    ocr_homography to_front = ocr_map_inverse(&page->front.to_page);
    map_lines(&contents, &to_front, 1 / page->front.scale);
    return contents;
}

ocr_page ocr_page_face(ocr_page *page)
{
    ocr_page contents = {0};
    ocr_page_swap_contents(page, &contents);
    return turned_to_front(page, contents);
}

ocr_page ocr_page_faced_copy(const ocr_page *page)
{
    size_t count = page->line_count, word_count = 0;
    for (size_t i = 0; i < count; i++)
        word_count += page->lines[i].word_count;
    ocr_line *lines = malloc((count + 1) * sizeof *lines + word_count * sizeof(ocr_word));
    if (!lines)
        return (ocr_page){0};
    ocr_word *words = (ocr_word *)(lines + count);
    for (size_t i = 0; i < count; words += lines[i++].word_count) {
        lines[i] = page->lines[i];
        lines[i].words = memcpy(words, lines[i].words, lines[i].word_count * sizeof *words);
    }
    return turned_to_front(page, (ocr_page){.lines = lines, .line_count = count});
}

void ocr_page_take_back(ocr_page *page, ocr_page *faced)
{
    ocr_page_swap_contents(page, faced);
    map_lines(page, &page->front.to_page, page->front.scale);
    for (ocr_block *block = page->blocks; block < page->blocks + page->block_count; block++) {
        block->box = ocr_box_unite(
            mapped_box(page, block->box),
            ocr_place_lines(page, page->lines + block->first_line, block->line_count));
        block->font.size *= page->front.scale;
        for (size_t i = 0; i < block->cell_count; i++)
            block->cells[i].box = mapped_box(page, block->cells[i].box);
    }
    ocr_page_take_report(page, faced);
}
