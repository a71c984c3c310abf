/* Poppler's programs exit with 0 whatever they could not draw. Only their messages tell, and
 * healthy files give harmless ones too. */
#include "input/pdf/poppler.h"

#include <stdio.h>

static bool mentions(const char *line, const char *phrases)
{
    for (; *phrases; phrases += strlen(phrases) + 1)
        if (strstr(line, phrases))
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
        "Bad two dim code\0Bad 2D code\0Bad white code\0Bad black code\0Invalid CCITTFax\0JBIG2\0"
        "read too many bytes\0flate stream\0Bad LZW stream\0opening JPX Stream.\0XObject\0"
        "Bad image parameters\0Unknown filter\0Weird page contents\0Wrong page range\0"
        "End of file in inline image\0";
    static const char lost_text[] = "No font in show\0Couldn't create a font\0"
                                    "Couldn't find a font\0Couldn't find a mapping to Unicode\0";
    poppler_listener *l = context;
    l->lacks_data |= mentions(line, "Missing language pack\0CMap file\0");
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
