/* JPEG, through libjpeg-turbo. */
#include "image/rows.h"
#include "input/decoders.h"
#include "input/exif.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

enum {
    MIN_ZEROS = 32,       /* bytes in a row; more than libjpeg reads ahead of a scan's end */
    HALF_SECTOR = 256,    /* bytes; a failing disk replaces whole sectors with zeros */
    MAX_STRAY_BYTES = 16, /* after a scan; webcams leave a few */
    COARSE_TERMS = 3,     /* the first DCT coefficients, without which no stroke shows */
};

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    ocr_bytes file;
    size_t searched; /* up to here for zeros; 0 before the first scan */
    bool ended;      /* libjpeg has asked for bytes past the end */
    bool zeroed;     /* it has made pixels of zeros that stand in place of data */
    bool drawn;      /* all rows are out, so what follows cannot lose any */
    ocr_error *err;
} decoder;

static void on_error(j_common_ptr jpeg)
{
    decoder *d = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    int code = jpeg->err->msg_code;
    if (d->drawn)
        longjmp(d->escape, 1);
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

/* Zeros are valid Huffman codes, and even the usual ones for blank paper. Where they have replaced
 * data, though, a scan is complete before its data is used up, and `unused` bytes are skipped. */
static bool is_zeroed(decoder *d, size_t unused)
{
    static const uint8_t zeros[MIN_ZEROS];
    size_t at = d->file.size - (d->ended ? 0 : d->jpeg.src->bytes_in_buffer);
    if (unused <= MAX_STRAY_BYTES || at < d->searched + unused)
        return false;
    const uint8_t *used = d->file.data + d->searched;
    size_t size = at - unused - d->searched;
    d->searched = at;
    /* Zeros between a scan and its proper end are padding. */
    const uint8_t *skipped = used + size + MAX_STRAY_BYTES / 2;
    bool padding =
        !d->ended && skipped[0] == 0 && memcmp(skipped, skipped + 1, unused - MAX_STRAY_BYTES) == 0;
    return !padding && memmem(used, size, zeros, sizeof zeros) != NULL;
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
    if (code == JWRN_EXTRANEOUS_DATA && d->searched && !d->zeroed)
        d->zeroed = is_zeroed(d, (size_t)jpeg->err->msg_parm.i[0]);
    if (d->drawn)
        return;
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

/* A file that is cut between two scans gives a blurred picture, or lacks a colour, and no warning.
 * An encoder may leave out fine detail on purpose, but then it ends the file properly. */
static bool lacks_scans(const decoder *d)
{
    const struct jpeg_decompress_struct *jpeg = &d->jpeg;
    for (int c = 0; c < jpeg->num_components; c++) {
        if (!jpeg->comp_info[c].quant_table) /* set by a component's first scan */
            return true;
        for (int k = 0; jpeg->progressive_mode && k < DCTSIZE2; k++) {
            int missing_bits = jpeg->coef_bits[c][k]; /* -1 for all */
            if (d->ended ? missing_bits != 0 : missing_bits < 0 && c == 0 && k < COARSE_TERMS)
                return true;
        }
    }
    return false;
}

/* In a file of one scan, zeros stand for flat blocks only if the first code of each table says "no
 * change" and "end of block". Otherwise no picture gives a long run of them. */
static bool has_senseless_zeros(decoder *d)
{
    static const uint8_t zeros[HALF_SECTOR];
    const struct jpeg_decompress_struct *jpeg = &d->jpeg;
    if (jpeg_has_multiple_scans(&d->jpeg) || jpeg->arith_code || d->ended)
        return false;
    bool flat = true;
    for (int c = 0; c < jpeg->num_components; c++)
        flat &= jpeg->dc_huff_tbl_ptrs[jpeg->comp_info[c].dc_tbl_no]->huffval[0] == 0 &&
                jpeg->ac_huff_tbl_ptrs[jpeg->comp_info[c].ac_tbl_no]->huffval[0] == 0;
    size_t end = d->file.size - jpeg->src->bytes_in_buffer;
    return !flat && end > d->searched &&
           memmem(d->file.data + d->searched, end - d->searched, zeros, sizeof zeros);
}

static ocr_status draw(decoder *d, ocr_canvas *canvas)
{
    struct jpeg_decompress_struct *jpeg = &d->jpeg;
    /* Off its alignment on purpose. To an aligned row libjpeg-turbo writes past the cache, and
     * fetching it back takes a third of the whole time. */
    JSAMPROW buffer =
        jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, jpeg->output_width * 4 + 4, 1)[0] +
        4;
    bool grey = jpeg->output_components == 1;
    ocr_status status = OCR_OK;
    for (JDIMENSION y = 0; y < jpeg->output_height && status == OCR_OK; y++) {
        JSAMPROW row = canvas && grey ? ocr_canvas_grey_row(canvas) : buffer;
        jpeg_read_scanlines(jpeg, &row, 1);
        if (!canvas || grey)
            continue;
        /* Adobe's programs, which mark their files, store the absence of ink. */
        if (jpeg->out_color_space == JCS_CMYK)
            ocr_row_from_cmyk(row, jpeg->output_width, 4, jpeg->saw_Adobe_marker);
        status = ocr_canvas_put(canvas, row, 3, d->err);
    }
    return status;
}

static ocr_status begin(decoder *d, ocr_canvas *canvas)
{
    struct jpeg_decompress_struct *jpeg = &d->jpeg;
    if (jpeg->num_components == 2 || jpeg->num_components > 4)
        return ocr_fail(d->err, OCR_ERR_UNSUPPORTED,
                        "a JPEG of %d colour channels is not supported", jpeg->num_components);
    if (jpeg_has_multiple_scans(jpeg) && too_many_scans(d->file))
        return ocr_fail(d->err, OCR_ERR_LIMIT,
                        "the JPEG has more than %d scans, which is the limit", OCR_MAX_JPEG_SCANS);
    if (!canvas) {
        jpeg->scale_denom = DCTSIZE;
        return ocr_check_size(&(ocr_decode_options){0}, jpeg->image_width, jpeg->image_height,
                              d->err);
    }
    read_metadata(jpeg, &canvas->result);
    return ocr_canvas_begin(canvas, jpeg->image_width, jpeg->image_height, d->err);
}

/* Without a canvas, the pixels are only checked. */
static ocr_status decode(decoder *d, ocr_canvas *canvas)
{
    ocr_bytes file = d->file;
    struct jpeg_decompress_struct *jpeg = &d->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file.data, file.size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    ocr_status status = begin(d, canvas);
    if (status != OCR_OK)
        return status;
    d->searched = file.size - jpeg->src->bytes_in_buffer;
    jpeg_start_decompress(jpeg);
    if (lacks_scans(d))
        return ocr_fail(d->err, OCR_ERR_CORRUPT, "JPEG data ends early: scans are missing");
    status = draw(d, canvas);
    if (status != OCR_OK)
        return status;
    d->zeroed = d->zeroed || has_senseless_zeros(d);
    d->drawn = true;
    jpeg_finish_decompress(jpeg);
    return OCR_OK;
}

static ocr_status decode_guarded(decoder *d, ocr_canvas *canvas)
{
    if (setjmp(d->escape))
        return d->drawn ? OCR_OK : d->err->code;
    return decode(d, canvas);
}

ocr_status ocr_decode_jpeg(ocr_bytes file, ocr_canvas *canvas, ocr_error *err)
{
    ocr_error unwanted;
    decoder d = {.file = file, .err = err ? err : &unwanted};
    d.jpeg.err = jpeg_std_error(&d.errors);
    d.jpeg.client_data = &d;
    d.errors.error_exit = on_error;
    d.errors.emit_message = on_message;
    ocr_status status = decode_guarded(&d, canvas);
    jpeg_destroy_decompress(&d.jpeg);
    if (status == OCR_OK && d.zeroed)
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged JPEG: a part of its data is zeros");
    return status;
}

ocr_status ocr_check_jpeg(ocr_bytes file, ocr_error *err)
{
    return ocr_decode_jpeg(file, NULL, err);
}
