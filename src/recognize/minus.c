#include "recognize/minus.h"

#include "base/ascii.h"

#include <string.h>

#define DASH "—"

/* In bytes; 0 for any other character. */
static size_t dash_length(const char *at)
{
    bool long_one = !strncmp(at, DASH, strlen(DASH)) || !strncmp(at, "–", strlen(DASH));
    return long_one ? strlen(DASH) : *at == '-';
}

/* A novel may have two em dashes before a word, but no hyphen with them. */
static bool is_option(const char *word)
{
    word += strspn(word, "([{");
    size_t first = dash_length(word), second = dash_length(word + first);
    return first && second && (first == 1 || second == 1) &&
           ocr_is_ascii_letter((uint8_t)word[first + second]);
}

static void make_hyphens(char *word)
{
    char *out = word;
    for (size_t length; *word; word += length ? length : 1) {
        length = dash_length(word);
        *out++ = (char)(length ? '-' : *word);
    }
    *out = '\0';
}

void recognize_mend_minus(char *word)
{
    if (is_option(word))
        make_hyphens(word);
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
