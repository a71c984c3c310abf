#include "output/number.h"

#include <string.h>

#define DIGITS "0123456789"

/* More digits in one run are the number of an account, a telephone or a parcel. */
enum { MAX_RUN = 10, GROUP = 3 };

static const char *take_digits(const char *text, size_t count, double *value, int *total)
{
    for (size_t i = 0; i < count && ++*total <= OUTPUT_MAX_DIGITS; i++)
        *value = 10 * *value + (text[i] - '0');
    return text + count;
}

bool output_read_number(const char *text, bool decimal_comma, output_number *number)
{
    char point = decimal_comma ? ',' : '.', separator = decimal_comma ? '.' : ',';
    size_t sign = *text == '-' ? 1 : strncmp(text, "−", strlen("−")) == 0 ? strlen("−") : 0;
    size_t run = strspn(text += sign, DIGITS);
    if (run == 0 || run > MAX_RUN || (*text == '0' && (run > 1 || text[1] == separator)))
        return false;
    *number = (output_number){0};
    int total = 0;
    text = take_digits(text, run, &number->value, &total);
    while (run <= GROUP && (*text == separator || (decimal_comma && *text == ' ')) &&
           strspn(text + 1, DIGITS) == GROUP) {
        text = take_digits(text + 1, GROUP, &number->value, &total);
        number->grouped = true;
    }
    if (*text == point && (number->decimals = (int)strspn(text + 1, DIGITS)) > 0)
        text = take_digits(text + 1, number->decimals, &number->value, &total);
    if (*text || total > OUTPUT_MAX_DIGITS)
        return false;
    number->value /= (sign ? -1 : 1) * pow(10, number->decimals);
    return true;
}

bool output_has_decimal_comma(const ocr_block *table)
{
    int votes = 0;
    for (size_t i = 0; i < table->cell_count; i++) {
        const char *text = table->cells[i].text;
        output_number number;
        if (strpbrk(text, ".,"))
            votes +=
                output_read_number(text, true, &number) - output_read_number(text, false, &number);
    }
    return votes > 0;
}
