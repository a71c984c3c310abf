#include "recognize/hex.h"

#include "base/ascii.h"

#include <string.h>

#define STRAYS "lO"
/* Of random keys in base 36, one in 160,000 has only 0 to 9, a to f and l at this length. */
enum { MIN_LENGTH = 16, LENGTH_FOR_EACH_STRAY = 8 };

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
    return length >= MIN_LENGTH && strays * LENGTH_FOR_EACH_STRAY <= length;
}

void recognize_mend_hex(char *word)
{
    for (char *run = word; *run; run += *run != 0) {
        bool prefixed = strncmp(run, "0x", 2) == 0;
        run += prefixed ? 2 : 0;
        size_t length = strspn(run, "0123456789abcdefABCDEF" STRAYS);
        /* In C, a final "l" makes a number long. */
        bool hex = !ocr_is_ascii_alphanumeric(run[length]) &&
                   (prefixed ? length > 1 && run[length - 1] != 'l' : is_hash(run, length));
        for (; ocr_is_ascii_alphanumeric(*run); run++)
            if (hex && strchr(STRAYS, *run))
                *run = *run == 'l' ? '1' : '0';
    }
}
