#include "output/escape.h"

#include "base/utf8.h"

#include <stdlib.h>

typedef const char *spelling(uint32_t c); /* NULL where a character stands for itself */

static void put(FILE *stream, const char *text, spelling *spell)
{
    const char *pending = text;
    while (*text) {
        const char *start = text;
        uint32_t c = ocr_utf8_next(&text);
        const char *instead = spell(c);
        if (instead) {
            fwrite(pending, 1, (size_t)(start - pending), stream);
            fputs(instead, stream);
            pending = text;
        }
    }
    fputs(pending, stream);
}

static const char *spell_plain(uint32_t c)
{
    /* XML has no way to write U+FFFE and U+FFFF. */
    if (c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= OCR_REPLACEMENT && c <= 0xFFFF))
        return "\uFFFD";
    return NULL;
}

static const char *spell_xml(uint32_t c)
{
    switch (c) {
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '&':
        return "&amp;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    default:
        return spell_plain(c);
    }
}

static const char *spell_html(uint32_t c)
{
    return c == '"' || c == '\'' ? NULL : spell_xml(c);
}

static const char *spell_hocr_string(uint32_t c)
{
    switch (c) {
    case '"':
        return "\\&quot;";
    case '\\':
        return "\\\\";
    case ';': /* readers split properties at each semicolon, quoted or not */
        return "%3B";
    default:
        return spell_xml(c);
    }
}

void output_put_plain(FILE *stream, const char *text)
{
    put(stream, text, spell_plain);
}

char *output_plain(const char *text)
{
    char *plain = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&plain, &size);
    if (!stream)
        return NULL;
    output_put_plain(stream, text);
    if (fclose(stream) == 0)
        return plain;
    free(plain);
    return NULL;
}

void output_put_html(FILE *stream, const char *text)
{
    put(stream, text, spell_html);
}

void output_put_xml(FILE *stream, const char *text)
{
    put(stream, text, spell_xml);
}

void output_put_hocr_string(FILE *stream, const char *text)
{
    put(stream, text, spell_hocr_string);
}
