#include "recognize/hex.h"

#include "base/ascii.h"

#include <string.h>

#define DIGITS "0123456789abcdefABCDEF"
#define STRAYS "lO"
/* Of random keys in base 36, one in 160,000 has only 0 to 9, a to f and l at this length. */
enum { MIN_LENGTH = 16, LENGTH_FOR_EACH_STRAY = 8 };

/* A commit's name, as Git prints it. A word and a number, as in "cable12", do not take turns. */
static bool is_abbreviated(const char *run, size_t length)
{
    enum { GIT_LENGTH = 7, MIN_TURNS = 2 };
    int turns = 0;
    for (size_t i = 1; i < length; i++)
        turns += ocr_is_digit(run[i]) != ocr_is_digit(run[i - 1]);
    return length == GIT_LENGTH && strspn(run, "0123456789abcdefl") == length && turns >= MIN_TURNS;
}

/* A 32-bit offset or address, padded with zeros. With capitals it may be a part's number, and a
 * final "l" may be litres. */
static bool is_offset(const char *run, size_t length)
{
    enum { OFFSET_LENGTH = 8, MIN_PADDING = 2 };
    return length == OFFSET_LENGTH && strspn(run, "0") >= MIN_PADDING &&
           strspn(run, "0123456789abcdef" STRAYS) == length && run[length - 1] != 'l';
}

/* A stray with no digit beside it belongs to a word, as in "fable20240131093000". */
static bool is_hash(const char *run, size_t length)
{
    size_t strays = 0;
    for (size_t i = 0; i < length; i++) {
        if (!strchr(STRAYS, run[i]))
            continue;
        if (!ocr_is_digit(run[i + 1]) && (i == 0 || !ocr_is_digit(run[i - 1])))
            return false;
        strays++;
    }
    return (length >= MIN_LENGTH || is_offset(run, length)) &&
           strays * LENGTH_FOR_EACH_STRAY <= length;
}

/* What follows "Ox" in a word such as "Oxal", is all small letters, and is not "ff". */
static bool has_prefix(const char *run)
{
    if ((*run != '0' && *run != 'O' && *run != 'o') || run[1] != 'x')
        return false;
    size_t length = strspn(run + 2, DIGITS STRAYS);
    return *run == '0' || strspn(run + 2, "abcdefl") < length || strspn(run + 2, "f") > 1;
}

void recognize_mend_hex(char *word)
{
    for (char *run = word; *run; run += *run != 0) {
        char *prefix = has_prefix(run) ? run : NULL;
        run += prefix ? 2 : 0;
        size_t length = strspn(run, DIGITS STRAYS);
        /* In C, a final "l" makes a number long. */
        bool hex = !ocr_is_ascii_alphanumeric(run[length]) &&
                   (prefix ? length > 1 && run[length - 1] != 'l'
                           : is_hash(run, length) || is_abbreviated(run, length));
        if (hex && prefix)
            *prefix = '0';
        for (; ocr_is_ascii_alphanumeric(*run); run++)
            if (hex && strchr(STRAYS, *run))
                *run = *run == 'l' ? '1' : '0';
    }
}
