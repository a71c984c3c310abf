#include "api/arguments.h"

#include "base/util.h"

#include <string.h>

/* In bytes. Anything larger is a struct that was never initialised. */
#define MAX_OPTIONS_SIZE 1024

ocr_status api_copy_sized(void *ours, size_t size, const void *theirs, size_t first_size,
                          ocr_error *err)
{
    memset(ours, 0, size);
    if (!theirs)
        return OCR_OK;
    size_t given = *(const size_t *)theirs ? *(const size_t *)theirs : first_size;
    if (given < sizeof(size_t) || given > MAX_OPTIONS_SIZE)
        return api_bad_argument(err, "the options give their size as %zu", given);
    for (size_t i = size; i < given; i++)
        if (((const char *)theirs)[i])
            return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                            "an option is set that needs a newer library than " OCR_VERSION);
    memcpy(ours, theirs, OCR_MIN(given, size));
    return OCR_OK;
}
