#include "base/error.h"

#include "base/util.h"

#include <stdarg.h>
#include <stdio.h>

void ocr_set_error(ocr_error *err, ocr_status code, const char *fmt, ...)
{
    if (!err)
        return;
    va_list args;
    va_start(args, fmt);
    err->code = code;
    vsnprintf(err->message, sizeof err->message, fmt, args);
    va_end(args);
}

const char *ocr_status_name(ocr_status code)
{
    static const char *const names[] = {"ok",    "io",     "unsupported", "corrupt",
                                        "limit", "memory", "argument",    "cancelled"};
    return (size_t)code < OCR_COUNT(names) ? names[code] : "unknown";
}
