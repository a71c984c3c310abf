#include "pipeline/ranges.h"

#include "base/util.h"

#include <limits.h>
#include <string.h>

/* Returns -1 where there are no digits. */
static int read_number(const char **text)
{
    long long value = -1;
    for (*text += strspn(*text, " "); **text >= '0' && **text <= '9'; ++*text)
        value = OCR_MIN(OCR_MAX(value, 0) * 10 + (**text - '0'), INT_MAX);
    *text += strspn(*text, " ");
    return (int)value;
}

/* Leaves *text at what follows the range. */
static bool read_range(const char **text, int *first, int *last)
{
    *first = *last = read_number(text);
    if (**text == '-') {
        ++*text;
        *last = read_number(text);
    }
    if (*first < 0 && *last < 0)
        return false;
    *first = *first < 0 ? 1 : *first;
    *last = *last < 0 ? INT_MAX : *last;
    return *first >= 1 && *first <= *last;
}

bool ocr_ranges_valid(const char *ranges)
{
    for (int first, last; ranges && read_range(&ranges, &first, &last); ranges++)
        if (*ranges != ',')
            return *ranges == '\0';
    return false;
}

int ocr_ranges_next(const char *ranges, int after, int last)
{
    if (after >= last)
        return 0;
    if (!ranges)
        return after + 1;
    int best = 0;
    for (int from, to; read_range(&ranges, &from, &to); ranges++) {
        int page = OCR_MAX(from, after + 1);
        if (page <= OCR_MIN(to, last) && (best == 0 || page < best))
            best = page;
        if (*ranges != ',')
            break;
    }
    return best;
}
