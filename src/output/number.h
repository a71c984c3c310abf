/* Which texts of a table's cells are plain numbers. */
#ifndef OCR_OUTPUT_NUMBER_H
#define OCR_OUTPUT_NUMBER_H

#include "page/page.h"

/* A spreadsheet keeps no more digits than this. */
enum { OUTPUT_MAX_DIGITS = 15 };

typedef struct {
    double value;
    int decimals;
    bool grouped; /* in thousands */
} output_number;

/* False for a code such as 00123, and for anything else that would not come back as it was. */
bool output_read_number(const char *text, bool decimal_comma, output_number *number);

/* Whether more of the table's cells are numbers only if a comma is their decimal sign. */
bool output_has_decimal_comma(const ocr_block *table);

#endif
