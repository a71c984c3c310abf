/* From the data of an embedded image to its pixels. */
#include "image/orient.h"
#include "input/decoders.h"
#include "input/pdf/embedded.h"
#include "input/pdf/streams.h"

static ocr_status in_pdf(const ocr_error *problem, ocr_error *err)
{
    return ocr_fail(err, problem->code, "%s%s",
                    problem->code == OCR_ERR_CORRUPT ? "damaged PDF: " : "", problem->message);
}

/* Gives all rows. A missing last one, which some writers drop, is left white. */
static ocr_status unpack(const pdf_embedded *e, pdf_buffer *samples, ocr_error *err)
{
    ocr_status status = OCR_OK;
    if (e->codec != PDF_CODEC_NONE)
        status = pdf_inflate(&e->data, pdf_most_bytes(e), samples, err);
    else if (!pdf_append(samples, e->data.items, e->data.count))
        status = ocr_no_memory(err);
    if (status && status != OCR_ERR_LIMIT)
        return status;
    size_t row = pdf_row_bytes(e), all = row * (size_t)e->height;
    if (samples->count + row < all)
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: an image's data ends too soon");
    if (!PDF_RESERVE(samples, row + 1))
        return ocr_no_memory(err);
    memset(samples->items + samples->count, 0xFF, row);
    samples->count = all;
    return OCR_OK;
}

/* JBIG2 has no checksum, and decodes any bytes. But no coder makes a long run of zeros, as a lost
 * sector does. Padding at the end is harmless. */
static ocr_status check_bilevel(const pdf_embedded *e, ocr_error *err)
{
    enum { MAX_ZEROS = 128 };
    size_t zeros = 0;
    for (size_t i = 0; strstr(e->filter, "JBIG2") && i < e->data.count; i++) {
        if (e->data.items[i] && zeros > MAX_ZEROS)
            return ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: part of a JBIG2 image is zeroed");
        zeros = e->data.items[i] ? 0 : zeros + 1;
    }
    return OCR_OK;
}

static ocr_status wrap(const pdf_embedded *e, const poppler_job *job, pdf_buffer *file,
                       ocr_error *err)
{
    if (e->codec == PDF_CODEC_BILEVEL)
        return check_bilevel(e, err) ? OCR_ERR_CORRUPT : pdf_extract_bilevel(e, job, file, err);
    if (e->codec == PDF_CODEC_PNG)
        return pdf_wrap_as_png(e, file) ? OCR_OK : ocr_no_memory(err);
    if (e->codec == PDF_CODEC_G4)
        return pdf_wrap_as_tiff(e, &e->data, file) ? OCR_OK : ocr_no_memory(err);
    pdf_buffer samples = {0};
    ocr_status status = unpack(e, &samples, err);
    if (status == OCR_OK && !pdf_wrap_as_tiff(e, &samples, file))
        status = ocr_no_memory(err);
    free(samples.items);
    return status;
}

/* G4 data ends in two codes of eleven zeros and a one, and perhaps some padding. */
static bool has_end_of_block(const pdf_buffer *data)
{
    enum { END_OF_BLOCK = 0x001001, TAIL_BYTES = 8 };
    uint64_t tail = 0;
    for (size_t i = data->count - OCR_MIN(data->count, TAIL_BYTES); i < data->count; i++)
        tail = tail << 8 | data->items[i];
    for (int shift = 0; shift <= 8 * TAIL_BYTES - 24; shift++)
        if ((tail >> shift & 0xFFFFFF) == END_OF_BLOCK)
            return true;
    return false;
}

/* A PDF may state a JPEG's height for it, which no JPEG decoder then knows. */
static bool is_damage(const pdf_embedded *e, const ocr_error *problem)
{
    if (e->codec == PDF_CODEC_G4)
        return !has_end_of_block(&e->data);
    return e->codec != PDF_CODEC_PNG && !strstr(problem->message, "DNL");
}

static ocr_status decode_file(const pdf_embedded *e, const pdf_buffer *file, uint64_t max_pixels,
                              ocr_image *image, ocr_error *err)
{
    const ocr_decode_options options = {.max_pixels = max_pixels, .ignore_orientation = true};
    input_document *document;
    ocr_decoded decoded = {0};
    ocr_error problem;
    ocr_status status = input_open_memory(&document, file->items, file->count, &problem);
    if (status == OCR_OK)
        status = input_decode(document, 1, &options, &decoded, &problem);
    input_close(document);
    *image = decoded.image;
    if (status == OCR_ERR_CORRUPT && !is_damage(e, &problem))
        problem.code = OCR_ERR_UNSUPPORTED;
    return status ? in_pdf(&problem, err) : OCR_OK;
}

/* The first row of an image is at the top of the unit square. */
static int exif_orientation(pdf_matrix m)
{
    if (fabs(m.a) > fabs(m.b))
        return m.d < 0 ? (m.a > 0 ? 1 : 2) : (m.a < 0 ? 3 : 4);
    return m.b > 0 ? (m.c < 0 ? 5 : 6) : (m.c > 0 ? 7 : 8);
}

ocr_status pdf_embedded_decode(const pdf_embedded *e, pdf_matrix matrix, const poppler_job *job,
                               ocr_image *image, ocr_error *err)
{
    *image = (ocr_image){0};
    if (e->codec == PDF_CODEC_OTHER || e->channels == 0 || e->data.count == 0)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "the image must be rendered");
    bool is_file = e->codec == PDF_CODEC_JPEG || e->codec == PDF_CODEC_JPEG_2000;
    pdf_buffer file = {0};
    ocr_status status = is_file ? OCR_OK : wrap(e, job, &file, err);
    if (status == OCR_OK)
        status = decode_file(e, is_file ? &e->data : &file, job->max_pixels, image, err);
    free(file.items);
    if (status)
        return status;
    uint8_t *pixels = image->pixels;
    size_t size = (size_t)image->width * (size_t)image->height * (size_t)image->channels;
    for (size_t i = 0; e->inverted && i < size; i++)
        pixels[i] = (uint8_t)~pixels[i];
    return ocr_orient(image, exif_orientation(matrix), err);
}

ocr_status pdf_embedded_check(const pdf_embedded *e, ocr_error *err)
{
    ocr_error problem;
    if (e->codec == PDF_CODEC_BILEVEL)
        return check_bilevel(e, err);
    if (e->codec == PDF_CODEC_JPEG) {
        ocr_status status = ocr_check_jpeg((ocr_bytes){e->data.items, e->data.count}, &problem);
        return status == OCR_ERR_CORRUPT && is_damage(e, &problem) ? in_pdf(&problem, err) : OCR_OK;
    }
    if (e->codec != PDF_CODEC_FLATE && e->codec != PDF_CODEC_PNG && e->codec != PDF_CODEC_NONE)
        return OCR_OK;
    pdf_buffer samples = {0};
    ocr_status status = unpack(e, &samples, &problem);
    free(samples.items);
    return status ? ocr_fail(err, status, "%s", problem.message) : OCR_OK;
}
