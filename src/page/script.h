/* The scripts of letters and lines. */
#ifndef OCR_PAGE_SCRIPT_H
#define OCR_PAGE_SCRIPT_H

#include "page/page.h"

#include <string.h>

/* "Zyyy" for what is no letter, and "Zzzz" for a letter of a script that has no name here. */
ocr_script ocr_script_of(uint32_t c);

static inline bool ocr_script_is(ocr_script script, const char *code)
{
    return strcmp(script.code, code) == 0;
}

/* Gives each line the script of most of its letters, or else the page's. */
void ocr_page_name_scripts(ocr_page *page);

/* How many characters of a text, which may be NULL, belong to a script. */
size_t ocr_script_letters(const char *text);

#endif
