#include "recognize/minus.h"

#include "base/ascii.h"

#include <string.h>

#define DASH "—"

void recognize_mend_minus(char *word)
{
    if (strncmp(word, DASH, strlen(DASH)) != 0)
        return;
    const char *amount = word + strlen(DASH);
    size_t whole = strspn(amount, "0123456789"), length = strspn(amount, "0123456789.,");
    /* A plain number may be a year after an author's dash. */
    if (whole == 0 || whole == length || amount[length] || !ocr_is_digit(amount[whole + 1]))
        return;
    *word = '-';
    memmove(word + 1, amount, length + 1);
}
