/* The headers that make an image file of a PDF's image stream. */
#include "input/pdf/embedded.h"

#include <zlib.h>

/* The room must be there. */
static void put(pdf_buffer *file, size_t value, int bytes)
{
    while (bytes-- > 0)
        file->items[file->count++] = (uint8_t)(value >> 8 * bytes);
}

static bool put_chunk(pdf_buffer *file, const char *type, const void *data, size_t size)
{
    if (!PDF_RESERVE(file, size + 16))
        return false;
    put(file, size, 4);
    size_t start = file->count;
    pdf_append(file, type, 4);
    pdf_append(file, data, size);
    put(file, crc32_z(0, file->items + start, size + 4), 4);
    return true;
}

bool pdf_wrap_as_png(const pdf_embedded *e, pdf_buffer *file)
{
    enum { GREY = 0, RGB = 2, PALETTE = 3 };
    uint8_t bytes[13] = {0};
    pdf_buffer header = {bytes, 0, sizeof bytes};
    put(&header, (size_t)e->width, 4);
    put(&header, (size_t)e->height, 4);
    put(&header, (size_t)e->bits, 1);
    put(&header, e->indexed ? PALETTE : e->channels == 3 ? RGB : GREY, 1);
    return pdf_append(file, "\x89PNG\r\n\x1A\n", 8) &&
           put_chunk(file, "IHDR", bytes, sizeof bytes) &&
           (!e->indexed || put_chunk(file, "PLTE", e->palette, (size_t)3 << e->bits)) &&
           put_chunk(file, "IDAT", e->data.items, e->data.count) && put_chunk(file, "IEND", "", 0);
}

bool pdf_wrap_as_tiff(const pdf_embedded *e, const pdf_buffer *data, pdf_buffer *file)
{
    enum { SHORT = 3, LONG = 4, DATA_AT = 2048, PALETTE_AT = 256, COLOUR_MAP = 320 };
    enum { PLAIN = 1, G4 = 4, BLACK_IS_ZERO = 1, RGB = 2, PALETTE = 3, CMYK = 5 };
    size_t colours = e->indexed ? (size_t)1 << e->bits : 0;
    size_t photometric = e->indexed         ? PALETTE
                         : e->channels == 1 ? BLACK_IS_ZERO
                         : e->channels == 3 ? RGB
                                            : CMYK;
    const size_t tags[][2] = {
        {256, (size_t)e->width},    {257, (size_t)e->height},
        {258, (size_t)e->bits},     {259, e->codec == PDF_CODEC_G4 ? G4 : PLAIN},
        {262, photometric},         {273, DATA_AT},
        {277, (size_t)e->channels}, {278, (size_t)e->height},
        {279, data->count},         {COLOUR_MAP, PALETTE_AT}};
    if (!PDF_RESERVE(file, DATA_AT + data->count + 1))
        return false;
    memset(file->items, 0, DATA_AT);
    pdf_append(file, "MM\0*\0\0\0\x08", 8);
    size_t count = OCR_COUNT(tags) - !e->indexed;
    put(file, count, 2);
    for (size_t i = 0; i < count; i++) {
        put(file, tags[i][0], 2);
        put(file, tags[i][0] == COLOUR_MAP ? SHORT : LONG, 2);
        put(file, tags[i][0] == COLOUR_MAP ? 3 * colours : 1, 4);
        put(file, tags[i][1], 4);
    }
    file->count = PALETTE_AT;
    for (size_t i = 0; i < 3 * colours; i++)
        put(file, (size_t)257 * e->palette[i % colours][i / colours], 2);
    file->count = DATA_AT;
    return pdf_append(file, data->items, data->count);
}
