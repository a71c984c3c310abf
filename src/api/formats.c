/* The table of formats, for callers whose values are unchecked. */
#include "base/c_locale.h"
#include "output/output.h"

static const ocr_format_info *describe(ocr_format format)
{
    static const ocr_format_info none = {0};
    return (unsigned)format < OCR_FORMAT_COUNT ? ocr_format_describe(format) : &none;
}

const char *ocr_format_name(ocr_format format)
{
    return describe(format)->name;
}

const char *ocr_format_suffix(ocr_format format)
{
    return describe(format)->suffix;
}

bool ocr_format_is_binary(ocr_format format)
{
    return describe(format)->binary;
}

bool ocr_format_from_name(const char *name, ocr_format *format)
{
    return name && format && ocr_format_named(name, format);
}

ocr_format ocr_format_from_path(const char *path)
{
    locale_t host = ocr_c_locale_enter();
    ocr_format format = path ? ocr_format_for_path(path) : OCR_FORMAT_TEXT;
    ocr_c_locale_leave(host);
    return format;
}
