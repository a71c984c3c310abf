/* JPEG, through libjpeg-turbo. */
#include "input/decoders.h"
#include "input/exif.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    bool ended; /* libjpeg has asked for bytes past the end */
    ocr_error *err;
} decoder;

static void on_error(j_common_ptr jpeg)
{
    decoder *d = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    int code = jpeg->err->msg_code;
    jpeg->err->format_message(jpeg, message);
    if (d->ended)
        ocr_set_error(d->err, OCR_ERR_CORRUPT, "JPEG data ends early");
    else if (code == JERR_OUT_OF_MEMORY)
        (void)ocr_no_memory(d->err);
    else if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED ||
             code == JERR_CONVERSION_NOTIMPL)
        ocr_set_error(d->err, OCR_ERR_UNSUPPORTED,
                      "this kind of JPEG is not supported (%s); convert it to PNG", message);
    else
        ocr_set_error(d->err, OCR_ERR_CORRUPT, "damaged JPEG: %s", message);
    longjmp(d->escape, 1);
}

/* libjpeg only warns when it fills lost pixels with grey, but text would be lost with them. A
 * missing end marker, or stray bytes between the segments, lose nothing. */
static void on_message(j_common_ptr jpeg, int level)
{
    decoder *d = jpeg->client_data;
    int code = jpeg->err->msg_code;
    if (level >= 0)
        return;
    d->ended |= code == JWRN_JPEG_EOF;
    /* The arithmetic decoder does not notice that its data is missing. */
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC ||
        (d->ended && d->jpeg.arith_code))
        on_error(jpeg);
}

/* Each scan is a pass over the whole image, and may take only a dozen bytes of the file. */
static bool too_many_scans(ocr_bytes file)
{
    enum { START_OF_IMAGE = 0xd8, START_OF_SCAN = 0xda };
    int scans = 0;
    for (size_t at = 2; at + 1 < file.size && scans <= OCR_MAX_JPEG_SCANS;) {
        const uint8_t *found = memchr(file.data + at, 0xff, file.size - at - 1);
        if (!found || found[1] == JPEG_EOI)
            break;
        at = (size_t)(found - file.data) + 1;
        uint8_t marker = found[1];
        scans += marker == START_OF_SCAN;
        if (marker >= 0xc0 && marker != 0xff && (marker < JPEG_RST0 || marker > START_OF_IMAGE))
            at += 1 + ocr_bytes_be(file, at + 1, 2);
    }
    return scans > OCR_MAX_JPEG_SCANS;
}

static void read_metadata(const struct jpeg_decompress_struct *jpeg, ocr_decoded *into)
{
    if (jpeg->saw_JFIF_marker && (jpeg->density_unit == 1 || jpeg->density_unit == 2)) {
        float scale = jpeg->density_unit == 2 ? 2.54f : 1;
        into->image.dpi_x = (float)jpeg->X_density * scale;
        into->image.dpi_y = (float)jpeg->Y_density * scale;
    }
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        ocr_exif_read((ocr_bytes){marker->data, marker->data_length}, into);
}

/* Adobe's programs, which mark their files, store the absence of ink. */
static void cmyk_to_rgb(uint8_t *row, size_t width, bool inverted)
{
    int flip = inverted ? 0 : 255;
    for (size_t x = 0; x < width; x++) {
        int paper = row[4 * x + 3] ^ flip;
        for (size_t c = 0; c < 3; c++)
            row[3 * x + c] = (uint8_t)(((row[4 * x + c] ^ flip) * paper + 127) / 255);
    }
}

static ocr_status draw(decoder *d, ocr_canvas *canvas)
{
    struct jpeg_decompress_struct *jpeg = &d->jpeg;
    jpeg_start_decompress(jpeg);
    /* Off its alignment on purpose. To an aligned row libjpeg-turbo writes past the cache, and
     * fetching it back takes a third of the whole time. */
    JSAMPROW buffer =
        jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, jpeg->output_width * 4 + 4, 1)[0] +
        4;
    ocr_status status = OCR_OK;
    for (JDIMENSION y = 0; y < jpeg->output_height && status == OCR_OK; y++) {
        JSAMPROW row = jpeg->output_components == 1 ? ocr_canvas_grey_row(canvas) : buffer;
        jpeg_read_scanlines(jpeg, &row, 1);
        if (jpeg->out_color_space == JCS_CMYK)
            cmyk_to_rgb(row, jpeg->output_width, jpeg->saw_Adobe_marker);
        if (jpeg->output_components > 1)
            status = ocr_canvas_put(canvas, row, 3, d->err);
    }
    return status;
}

static ocr_status decode(decoder *d, ocr_bytes file, ocr_canvas *canvas)
{
    struct jpeg_decompress_struct *jpeg = &d->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file.data, file.size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->num_components == 2 || jpeg->num_components > 4)
        return ocr_fail(d->err, OCR_ERR_UNSUPPORTED,
                        "a JPEG of %d colour channels is not supported", jpeg->num_components);
    if (jpeg_has_multiple_scans(jpeg) && too_many_scans(file))
        return ocr_fail(d->err, OCR_ERR_LIMIT,
                        "the JPEG has more than %d scans, which is the limit", OCR_MAX_JPEG_SCANS);
    ocr_status status = ocr_canvas_begin(canvas, jpeg->image_width, jpeg->image_height, d->err);
    if (status != OCR_OK)
        return status;
    read_metadata(jpeg, &canvas->result);
    return draw(d, canvas);
}

static ocr_status decode_guarded(decoder *d, ocr_bytes file, ocr_canvas *canvas)
{
    if (setjmp(d->escape))
        return d->err->code;
    return decode(d, file, canvas);
}

ocr_status ocr_decode_jpeg(ocr_bytes file, ocr_canvas *canvas, ocr_error *err)
{
    decoder d = {.err = err};
    d.jpeg.err = jpeg_std_error(&d.errors);
    d.jpeg.client_data = &d;
    d.errors.error_exit = on_error;
    d.errors.emit_message = on_message;
    ocr_status status = decode_guarded(&d, file, canvas);
    jpeg_destroy_decompress(&d.jpeg);
    return status;
}
