#include "page/script.h"

#include "base/utf8.h"
#include "base/util.h"

#include <utf8proc.h>

/* utf8proc lacks the Script property, so letters are told by their Unicode block. Kana count as
 * Hani, since the same models read them. The first row is also the script of a page of figures. */
static const struct {
    ocr_script script;
    uint32_t blocks[4][2];
} SCRIPTS[] = {
    {{"Latn"}, {{0x0041, 0x02AF}, {0x1E00, 0x1EFF}, {0x2C60, 0x2C7F}, {0xFB00, 0xFB06}}},
    {{"Grek"}, {{0x0370, 0x03FF}, {0x1F00, 0x1FFF}}},
    {{"Cyrl"}, {{0x0400, 0x052F}}},
    {{"Hani"}, {{0x3005, 0x30FF}, {0x3400, 0x9FFF}, {0xF900, 0xFAFF}, {0x20000, 0x3FFFF}}},
    {{"Hang"}, {{0x1100, 0x11FF}, {0x3130, 0x318F}, {0xAC00, 0xD7FF}}},
    {{"Arab"}, {{0x0600, 0x06FF}, {0x0750, 0x077F}, {0xFB50, 0xFDFF}, {0xFE70, 0xFEFC}}},
    {{"Hebr"}, {{0x0590, 0x05FF}, {0xFB1D, 0xFB4F}}},
    {{"Deva"}, {{0x0900, 0x097F}}},
    {{"Thai"}, {{0x0E00, 0x0E7F}}},
    {{"Taml"}, {{0x0B80, 0x0BFF}}},
    {{"Telu"}, {{0x0C00, 0x0C7F}}},
    {{"Zzzz"}, {{0x0530, 0x1FFF}, {0xA000, 0xABFF}, {0x10000, 0x1CFFF}}},
};
enum { SCRIPT_COUNT = OCR_COUNT(SCRIPTS) };

/* A row of the table, or SCRIPT_COUNT. */
static size_t row_of(uint32_t c)
{
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)c);
    if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_LO)
        return SCRIPT_COUNT;
    for (size_t row = 0; row < SCRIPT_COUNT; row++)
        for (size_t i = 0; i < OCR_COUNT(SCRIPTS[row].blocks); i++)
            if (c >= SCRIPTS[row].blocks[i][0] && c <= SCRIPTS[row].blocks[i][1])
                return row;
    return SCRIPT_COUNT;
}

ocr_script ocr_script_of(uint32_t c)
{
    size_t row = row_of(c);
    return row < SCRIPT_COUNT ? SCRIPTS[row].script : (ocr_script){"Zyyy"};
}

static size_t commonest(const size_t letters[SCRIPT_COUNT + 1])
{
    size_t best = 0;
    for (size_t row = 1; row < SCRIPT_COUNT; row++)
        best = letters[row] > letters[best] ? row : best;
    return best;
}

void ocr_page_name_scripts(ocr_page *page)
{
    size_t on_page[SCRIPT_COUNT + 1] = {0};
    for (size_t i = 0; i < page->line_count; i++) {
        size_t letters[SCRIPT_COUNT + 1] = {0};
        for (const char *at = page->lines[i].text; *at;) {
            size_t row = row_of(ocr_utf8_next(&at));
            letters[row]++, on_page[row]++;
        }
        size_t best = commonest(letters);
        page->lines[i].script = letters[best] ? SCRIPTS[best].script : (ocr_script){""};
    }
    for (size_t i = 0; i < page->line_count; i++)
        if (!page->lines[i].script.code[0])
            page->lines[i].script = SCRIPTS[commonest(on_page)].script;
}

size_t ocr_script_letters(const char *text)
{
    size_t count = 0;
    for (const char *at = text; at && *at;)
        count += !ocr_script_is(ocr_script_of(ocr_utf8_next(&at)), "Zyyy");
    return count;
}
