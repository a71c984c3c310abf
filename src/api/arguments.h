/* What the public calls do with their arguments before any work. */
#ifndef OCR_API_ARGUMENTS_H
#define OCR_API_ARGUMENTS_H

#include "base/error.h"

#define api_bad_argument(err, ...) ocr_fail(err, OCR_ERR_ARGUMENT, __VA_ARGS__)
#define api_null_argument(err, name) api_bad_argument(err, "%s is NULL", name)

/* Copies the caller's options, which may be NULL or of another version, into `ours`, which has
 * `size` bytes. A struct that gives no size has `first_size`, that of its first version. */
ocr_status api_copy_sized(void *ours, size_t size, const void *theirs, size_t first_size,
                          ocr_error *err);

#define API_COPY_OPTIONS(ours, theirs, last_of_first_version, err)                                 \
    api_copy_sized(ours, sizeof *(ours), theirs,                                                   \
                   offsetof(__typeof__(*(ours)), last_of_first_version) +                          \
                       sizeof(__typeof__((ours)->last_of_first_version)),                          \
                   err)

static inline ocr_status api_check_format(ocr_format format, ocr_error *err)
{
    return ocr_format_name(format) ? OCR_OK : api_bad_argument(err, "%d is no format", (int)format);
}

#endif
