#include "pipeline/ranges.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { LAST = 20 };
    char *ranges = strndup((const char *)data, size);
    if (ranges && ocr_ranges_valid(ranges)) {
        if (ocr_ranges_next(ranges, 0, INT_MAX) < 1)
            abort();
        for (int page = 0, next; (next = ocr_ranges_next(ranges, page, LAST)); page = next)
            if (next <= page || next > LAST || ocr_ranges_next(ranges, next - 1, next) != next)
                abort();
    }
    free(ranges);
    return 0;
}
