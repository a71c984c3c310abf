#include "input/pdf/streams.h"

#include <limits.h>
#include <zlib.h>

/* Detailed maps come to some tens of megabytes a page. */
static const size_t MAX_CONTENT_BYTES = 128 << 20;
/* The most bytes that one byte of a filter's input can stand for. qpdf takes no limit. */
enum { LZW_EXPANSION = 1400, RUN_LENGTH_EXPANSION = 64 };
enum { ZLIB_HEADER = 2, ZLIB_CHECKSUM = 4, INFLATE_STEP = 1 << 16 };

static ocr_status too_large(ocr_error *err)
{
    return ocr_fail(err, OCR_ERR_LIMIT, "a stream in the PDF unpacks to more than its limit");
}

/* Some writers end with a flush, and not with a last block. */
static bool ends_in_flush(const pdf_buffer *packed)
{
    return packed->count >= 4 && memcmp(packed->items + packed->count - 4, "\0\0\xFF\xFF", 4) == 0;
}

/* A missing checksum is common, and loses nothing. A wrong one means changed data. */
static bool checksum_is_wrong(const z_stream *z, const uint8_t *data)
{
    if (z->avail_in < ZLIB_CHECKSUM)
        return false;
    const uint8_t *at = z->next_in;
    uLong stated = (uLong)at[0] << 24 | (uLong)at[1] << 16 | (uLong)at[2] << 8 | at[3];
    return stated != 0 && stated != adler32_z(1, data, z->total_out);
}

ocr_status pdf_inflate(const pdf_buffer *packed, size_t limit, pdf_buffer *out, ocr_error *err)
{
    if (packed->count <= ZLIB_HEADER)
        return OCR_OK;
    if (packed->count > UINT_MAX)
        return too_large(err);
    z_stream z = {.next_in = packed->items + ZLIB_HEADER,
                  .avail_in = (uInt)(packed->count - ZLIB_HEADER)};
    size_t start = out->count;
    int result = inflateInit2(&z, -MAX_WBITS);
    while (result == Z_OK && out->count <= limit) {
        if (!PDF_RESERVE(out, INFLATE_STEP)) {
            result = Z_MEM_ERROR;
            break;
        }
        z.next_out = out->items + out->count;
        z.avail_out = INFLATE_STEP;
        result = inflate(&z, Z_NO_FLUSH);
        out->count += INFLATE_STEP - z.avail_out;
    }
    bool whole = result == Z_STREAM_END ? !checksum_is_wrong(&z, out->items + start)
                                        : result == Z_BUF_ERROR && ends_in_flush(packed);
    inflateEnd(&z);
    if (result == Z_MEM_ERROR)
        return ocr_no_memory(err);
    if (out->count > limit)
        return too_large(err);
    return whole ? OCR_OK : ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: a Flate stream is broken");
}

static ocr_status fetch(pdf_objects *o, qpdf_oh stream, enum qpdf_stream_decode_level_e level,
                        pdf_buffer *out, ocr_error *err)
{
    QPDF_BOOL filtered = QPDF_FALSE;
    free(out->items);
    *out = (pdf_buffer){0};
    QPDF0(o, get_error);
    QPDF(o, oh_get_stream_data, stream, level, &filtered, &out->items, &out->count);
    out->capacity = out->count;
    ocr_status status = pdf_objects_check(o, err);
    if (status == OCR_OK && level != qpdf_dl_none && !filtered)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "a stream in the PDF cannot be decoded");
    return status;
}

/* qpdf undoes all of a stream's filters or none, so each gets a stream to itself. */
static ocr_status undo_by_qpdf(pdf_objects *o, qpdf_oh filter, qpdf_oh parameters, pdf_buffer *data,
                               ocr_error *err)
{
    if (!o->scratch)
        o->scratch = pdf_id_of(o, QPDF0(o, oh_new_stream)).number;
    qpdf_oh scratch = pdf_object(o, (pdf_id){o->scratch, 0});
    QPDF(o, oh_replace_stream_data, scratch, data->items, data->count, filter,
         parameters ? parameters : QPDF0(o, oh_new_null));
    return fetch(o, scratch, qpdf_dl_specialized, data, err);
}

static ocr_status undo(pdf_objects *o, qpdf_oh filter, qpdf_oh parameters, size_t limit,
                       pdf_buffer *data, ocr_error *err)
{
    if (pdf_is(o, filter, "/FlateDecode") || pdf_is(o, filter, "/Fl")) {
        pdf_buffer plain = {0};
        ocr_status status = pdf_inflate(data, limit, &plain, err);
        bool predicted = pdf_integer(o, pdf_key(o, parameters, "/Predictor"), 1) > 1;
        free(predicted ? plain.items : data->items);
        if (!predicted)
            *data = plain;
        if (status || !predicted)
            return status;
    }
    size_t expansion = pdf_name(o, filter)[0] == '\0'  ? 1
                       : pdf_name(o, filter)[1] == 'L' ? LZW_EXPANSION
                       : pdf_name(o, filter)[1] == 'R' ? RUN_LENGTH_EXPANSION
                                                       : 1;
    if (data->count > limit / expansion)
        return too_large(err);
    return data->count ? undo_by_qpdf(o, filter, parameters, data, err) : OCR_OK;
}

ocr_status pdf_stream_decode(pdf_objects *o, qpdf_oh stream, int filters, size_t limit,
                             pdf_buffer *out, ocr_error *err)
{
    *out = (pdf_buffer){0};
    if (pdf_type(o, stream) != ot_stream)
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: a stream of the page is missing");
    ocr_status status = fetch(o, stream, qpdf_dl_none, out, err);
    qpdf_oh names = pdf_key(o, stream, "/Filter"), parameters = pdf_key(o, stream, "/DecodeParms");
    for (int i = 0; i < filters && status == OCR_OK; i++)
        if (pdf_each(o, names, i))
            status = undo(o, pdf_each(o, names, i), pdf_each(o, parameters, i), limit, out, err);
    return status;
}

static ocr_status append_stream(pdf_objects *o, qpdf_oh stream, pdf_buffer *out, ocr_error *err)
{
    pdf_buffer data;
    int filters = pdf_count_each(o, pdf_key(o, stream, "/Filter"));
    ocr_status status = pdf_stream_decode(o, stream, filters, MAX_CONTENT_BYTES, &data, err);
    if (status == OCR_OK && out->count + data.count > MAX_CONTENT_BYTES)
        status = too_large(err);
    if (status == OCR_OK && !(pdf_append(out, data.items, data.count) && pdf_append(out, "\n", 1)))
        status = ocr_no_memory(err);
    free(data.items);
    return status;
}

ocr_status pdf_stream_content(pdf_objects *o, qpdf_oh page_or_form, pdf_buffer *out, ocr_error *err)
{
    if (pdf_type(o, page_or_form) == ot_stream)
        return append_stream(o, page_or_form, out, err);
    qpdf_oh contents = pdf_key(o, page_or_form, "/Contents");
    /* A reference to an object that is lost reads as null, but still has its number. */
    if (!contents && pdf_type(o, page_or_form) == ot_dictionary &&
        pdf_id_of(o, QPDF(o, oh_get_key, page_or_form, "/Contents")).number)
        return append_stream(o, 0, out, err);
    ocr_status status = OCR_OK;
    for (int i = 0, count = pdf_count_each(o, contents); i < count && status == OCR_OK; i++)
        status = append_stream(o, pdf_each(o, contents, i), out, err);
    return status;
}
