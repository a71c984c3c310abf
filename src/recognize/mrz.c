#include "recognize/mrz.h"

#include "base/util.h"

#include <string.h>

/* More misfits than this mean another kind of line. */
enum { MAX_CHANGES = 3 };

/* "a" is a letter, "n" a digit and "." either; the filler "<" may stand anywhere. */
static const char *const LAYOUTS[] = {
    "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", /* TD3: a passport */
    ".........naaannnnnnnannnnnnn................",
    "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", /* TD2 */
    ".........naaannnnnnnannnnnnn........",
    "nnnnnnnannnnnnnaaa...........n", /* TD1: a card, whose first line is mostly free */
};

/* The character as its place wants it, or NUL if it cannot stand there. */
static char fitted(char c, char place)
{
    static const char digits[] = "01", letters[] = "OI";
    bool digit = c >= '0' && c <= '9';
    if (!digit && (c < 'A' || c > 'Z'))
        return c == '<' ? c : '\0';
    if (place == '.' || digit == (place == 'n'))
        return c;
    const char *from = digit ? digits : letters, *at = strchr(from, c);
    return at ? (digit ? letters : digits)[at - from] : '\0';
}

void recognize_mend_mrz(char *word)
{
    size_t length = strlen(word);
    for (size_t k = 0; k < OCR_COUNT(LAYOUTS) && strchr(word, '<'); k++) {
        if (strlen(LAYOUTS[k]) != length)
            continue;
        size_t changes = 0;
        for (size_t i = 0; i < length; i++) {
            char c = fitted(word[i], LAYOUTS[k][i]);
            changes += c ? c != word[i] : length;
        }
        if (changes > MAX_CHANGES)
            continue;
        for (size_t i = 0; i < length; i++)
            word[i] = fitted(word[i], LAYOUTS[k][i]);
        return;
    }
}
