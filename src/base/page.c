#include "base/page.h"

#include <stdlib.h>

void ocr_line_clear(ocr_line *line)
{
    for (size_t i = 0; i < line->word_count; i++)
        free(line->words[i].text);
    free(line->words);
    free(line->text);
    *line = (ocr_line){0};
}

void ocr_page_clear(ocr_page *page)
{
    for (size_t i = 0; i < page->line_count; i++)
        ocr_line_clear(&page->lines[i]);
    free(page->lines);
    free(page->image.pixels);
    *page = (ocr_page){0};
}
