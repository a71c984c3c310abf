/* Poppler's programs exit with 0 whatever they could not draw. Only their messages tell, and
 * healthy files give harmless ones too. */
#include "input/pdf/poppler.h"

#include <stdio.h>

/* Each phrase ends in a bar. */
static bool mentions(const char *line, const char *phrases)
{
    for (const char *end; (end = strchr(phrases, '|')); phrases = end + 1)
        if (memmem(line, strlen(line), phrases, (size_t)(end - phrases)))
            return true;
    return false;
}

/* JBIG2's arithmetic decoder accepts any bytes, but after damage it stops short of their end. */
static bool left_bytes_over(const char *line)
{
    enum { MAX_PADDING_BYTES = 16 };
    const char *colon = strstr(line, ": ");
    return colon && strstr(line, "extraneous byte") &&
           strtol(colon + 2, NULL, 10) > MAX_PADDING_BYTES;
}

void poppler_hear(void *context, const char *line)
{
    /* A healthy fax may end in a row or two of the wrong length. */
    enum { MAX_BAD_ROWS = 2 };
    static const char lost_pixels[] =
        "Bad two dim code|Bad 2D code|Bad white code|Bad black code|Invalid CCITTFax|JBIG2|"
        "read too many bytes|flate stream|Bad LZW stream|opening JPX Stream.|XObject|"
        "Bad image parameters|Unknown filter|Weird page contents|Wrong page range|"
        "End of file in inline image|";
    static const char lost_text[] = "No font in show|Couldn't create a font|"
                                    "Couldn't find a font|Couldn't find a mapping to Unicode|";
    poppler_listener *l = context;
    l->lacks_data |= mentions(line, "Missing language pack|CMap file|");
    bool lost = mentions(line, lost_pixels) || left_bytes_over(line) ||
                (l->needs_fonts && mentions(line, lost_text)) ||
                (strstr(line, "row is wrong length") && ++l->bad_rows > MAX_BAD_ROWS);
    const char *colon = strstr(line, ": ");
    if (lost && !l->damage[0])
        snprintf(l->damage, sizeof l->damage, "%s", colon ? colon + 2 : line);
}

ocr_status poppler_verdict(const poppler_listener *listener, ocr_error *err)
{
    if (!listener->damage[0])
        return OCR_OK;
    if (listener->lacks_data)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "the PDF's Chinese, Japanese or Korean fonts need tables that are missing; "
                        "install the package poppler-data");
    return ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: %s", listener->damage);
}
