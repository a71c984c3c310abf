#include "output/pdf/file.h"

#include "base/util.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

static void write_plain(pdf_file *pdf, const void *bytes, size_t size)
{
    pdf->position += fwrite(bytes, 1, size, pdf->stream);
}

static void write_packed(pdf_file *pdf, const void *bytes, size_t size, int flush)
{
    uint8_t packed[16384];
    z_stream *z = &pdf->packer;
    z->next_in = (Bytef *)bytes;
    z->avail_in = (uInt)size;
    do {
        z->next_out = packed;
        z->avail_out = sizeof packed;
        deflate(z, flush);
        write_plain(pdf, packed, sizeof packed - z->avail_out);
    } while (z->avail_out == 0);
    z->next_out = NULL;
}

void pdf_write(pdf_file *pdf, const void *bytes, size_t size)
{
    if (pdf->no_memory)
        return;
    if (pdf->length_object)
        write_packed(pdf, bytes, size, Z_NO_FLUSH);
    else
        write_plain(pdf, bytes, size);
}

void pdf_print(pdf_file *pdf, const char *format, ...)
{
    char text[512];
    va_list args;
    va_start(args, format);
    int size = vsnprintf(text, sizeof text, format, args);
    va_end(args);
    pdf_write(pdf, text, (size_t)OCR_CLAMP(size, 0, (int)sizeof text - 1));
}

void pdf_start(pdf_file *pdf, FILE *stream)
{
    *pdf = (pdf_file){.stream = stream};
    pdf->no_memory = deflateInit(&pdf->packer, 4) != Z_OK;
    /* The comment's high bytes tell file transfer programs that this is not text. */
    pdf_print(pdf, "%%PDF-1.5\n%%\xE2\xE3\xCF\xD3\n");
}

int pdf_reserve(pdf_file *pdf)
{
    if (pdf->objects == pdf->capacity) {
        int capacity = 2 * pdf->capacity + 64;
        uint64_t *offsets = reallocarray(pdf->offsets, (size_t)capacity, sizeof *offsets);
        if (!offsets) {
            pdf->no_memory = true;
            return 0;
        }
        pdf->offsets = offsets;
        pdf->capacity = capacity;
    }
    pdf->offsets[pdf->objects] = 0;
    return ++pdf->objects;
}

void pdf_begin_object(pdf_file *pdf, int number)
{
    if (pdf->no_memory)
        return;
    pdf->offsets[number - 1] = pdf->position;
    pdf_print(pdf, "%d 0 obj\n", number);
}

void pdf_end_object(pdf_file *pdf)
{
    pdf_print(pdf, "\nendobj\n");
}

void pdf_begin_stream(pdf_file *pdf)
{
    int length_object = pdf_reserve(pdf);
    pdf_print(pdf, "/Filter/FlateDecode/Length %d 0 R>>\nstream\n", length_object);
    pdf->length_object = length_object;
}

void pdf_end_stream(pdf_file *pdf)
{
    if (pdf->no_memory)
        return;
    int length_object = pdf->length_object;
    write_packed(pdf, NULL, 0, Z_FINISH);
    pdf->length_object = 0;
    pdf_print(pdf, "\nendstream");
    pdf_end_object(pdf);
    pdf_begin_object(pdf, length_object);
    pdf_print(pdf, "%lu", pdf->packer.total_out);
    pdf_end_object(pdf);
    deflateReset(&pdf->packer);
}

ocr_status pdf_finish(pdf_file *pdf, int catalog, int info, ocr_error *err)
{
    uint64_t table = pdf->position;
    pdf_print(pdf, "xref\n0 %d\n0000000000 65535 f \n", pdf->objects + 1);
    for (int i = 0; i < pdf->objects; i++)
        pdf_print(pdf, "%010" PRIu64 " 00000 n \n", pdf->offsets[i]);
    pdf_print(pdf,
              "trailer\n<</Size %d/Root %d 0 R/Info %d 0 R>>\nstartxref\n%" PRIu64 "\n%%%%EOF\n",
              pdf->objects + 1, catalog, info, table);
    free(pdf->offsets);
    deflateEnd(&pdf->packer);
    if (table > UINT64_C(9999999999)) /* the table has ten digits for an offset */
        return ocr_fail(err, OCR_ERR_LIMIT, "a PDF holds at most 10 GB");
    return pdf->no_memory ? ocr_no_memory(err) : OCR_OK;
}
