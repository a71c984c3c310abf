#include "output/pdf/page.h"

#include <jpeglib.h>
#include <setjmp.h>
#include <stdlib.h>

typedef struct {
    int width, height, channels;
    bool inverted;    /* Adobe stores CMYK that way */
    bool transformed; /* stored as YCbCr or YCCK */
} jpeg_header;

static void leave_decoder(j_common_ptr decoder)
{
    longjmp(*(jmp_buf *)decoder->client_data, 1);
}

static void keep_quiet(j_common_ptr decoder)
{
    (void)decoder;
}

/* False for the kinds of JPEG that PDF does not allow. */
static bool read_header(struct jpeg_decompress_struct *d, const ocr_source *source,
                        jpeg_header *header)
{
    jpeg_create_decompress(d);
    jpeg_mem_src(d, source->jpeg, source->jpeg_size);
    jpeg_read_header(d, TRUE);
    *header = (jpeg_header){
        .width = (int)d->image_width,
        .height = (int)d->image_height,
        .channels = d->num_components,
        .inverted = d->num_components == 4 && d->saw_Adobe_marker,
        .transformed = d->jpeg_color_space == JCS_YCbCr || d->jpeg_color_space == JCS_YCCK,
    };
    return d->data_precision == 8 && !d->arith_code && d->jpeg_color_space != JCS_UNKNOWN;
}

static bool can_pass_through(const ocr_source *source, jpeg_header *header)
{
    jmp_buf escape;
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct decoder = {.err = jpeg_std_error(&errors),
                                             .client_data = &escape};
    errors.error_exit = leave_decoder;
    errors.output_message = keep_quiet;
    volatile bool usable = false;
    if (setjmp(escape) == 0)
        usable = read_header(&decoder, source, header);
    jpeg_destroy_decompress(&decoder);
    return usable;
}

static void begin_image(pdf_file *pdf, int number, int width, int height, int channels, int bits)
{
    static const char *const spaces[] = {[1] = "Gray", [3] = "RGB", [4] = "CMYK"};
    pdf_begin_object(pdf, number);
    pdf_print(pdf,
              "<</Type/XObject/Subtype/Image/Width %d/Height %d/ColorSpace/Device%s"
              "/BitsPerComponent %d",
              width, height, spaces[channels], bits);
}

static void end_with_data(pdf_file *pdf, const uint8_t *data, size_t size)
{
    pdf_print(pdf, "/Length %zu>>\nstream\n", size);
    pdf_write(pdf, data, size);
    pdf_print(pdf, "\nendstream");
    pdf_end_object(pdf);
}

static void write_jpeg(pdf_file *pdf, int number, const ocr_source *source, jpeg_header header)
{
    begin_image(pdf, number, header.width, header.height, header.channels, 8);
    pdf_print(pdf, "%s/Filter/DCTDecode/DecodeParms<</ColorTransform %d>>",
              header.inverted ? "/Decode[1 0 1 0 1 0 1 0]" : "", header.transformed);
    end_with_data(pdf, source->jpeg, source->jpeg_size);
}

static bool is_black_and_white(const ocr_image *image)
{
    size_t count = (size_t)image->width * (size_t)image->height;
    bool pure = image->channels == 1;
    for (size_t i = 0; pure && i < count; i++)
        pure = image->pixels[i] == 0 || image->pixels[i] == 255;
    return pure;
}

static size_t pack_bits(const uint8_t *row, size_t size, uint8_t *out)
{
    for (size_t x = 0; x < size; x++)
        out[x / 8] = (uint8_t)((x % 8 ? out[x / 8] : 0) | (row[x] & 0x80) >> x % 8);
    return (size + 7) / 8;
}

/* PNG's "Up" filter: differences from the row above compress far better than the pixels do. */
static size_t subtract_above(const uint8_t *row, size_t size, bool first, uint8_t *out)
{
    const uint8_t *above = first ? NULL : row - size;
    out[0] = 2;
    for (size_t x = 0; x < size; x++)
        out[x + 1] = (uint8_t)(row[x] - (above ? above[x] : 0));
    return size + 1;
}

/* False where G4 does not suit, as for a dithered picture, on which it saves nothing. */
static bool write_fax(pdf_file *pdf, int number, const ocr_image *image)
{
    size_t width = (size_t)image->width, row = (width + 7) / 8, size = row * (size_t)image->height;
    uint8_t *bits = calloc(size, 1);
    for (size_t y = 0; bits && y < (size_t)image->height; y++)
        pack_bits(image->pixels + y * width, width, bits + y * row);
    for (size_t i = 0; bits && i < size; i++)
        bits[i] = (uint8_t)~bits[i];
    pdf_buffer code = {0};
    bool suits =
        bits && pdf_encode_g4(bits, image->width, image->height, &code) && code.count < size / 2;
    if (suits) {
        begin_image(pdf, number, image->width, image->height, 1, 1);
        pdf_print(pdf, "/Filter/CCITTFaxDecode/DecodeParms<</K -1/Columns %d/Rows %d>>",
                  image->width, image->height);
        end_with_data(pdf, code.items, code.count);
    }
    free(bits);
    free(code.items);
    return suits;
}

static void write_pixels(pdf_file *pdf, int number, const ocr_image *image, bool one_bit)
{
    size_t size = (size_t)image->width * (size_t)image->channels;
    uint8_t *buffer = malloc(size + 1);
    if (!buffer) {
        pdf->no_memory = true;
        return;
    }
    begin_image(pdf, number, image->width, image->height, image->channels, one_bit ? 1 : 8);
    if (!one_bit)
        pdf_print(pdf, "/DecodeParms<</Predictor 12/Colors %d/Columns %d>>", image->channels,
                  image->width);
    pdf_begin_stream(pdf);
    for (int y = 0; y < image->height; y++) {
        const uint8_t *row = image->pixels + (size_t)y * size;
        pdf_write(pdf, buffer,
                  one_bit ? pack_bits(row, size, buffer)
                          : subtract_above(row, size, y == 0, buffer));
    }
    pdf_end_stream(pdf);
    free(buffer);
}

int pdf_write_image(pdf_file *pdf, int number, const ocr_source *source, const ocr_image *image)
{
    jpeg_header header = {0};
    if (source->jpeg && can_pass_through(source, &header)) {
        write_jpeg(pdf, number, source, header);
        return source->orientation >= 1 && source->orientation <= 8 ? source->orientation : 1;
    }
    bool one_bit = is_black_and_white(image);
    if (!one_bit || !write_fax(pdf, number, image))
        write_pixels(pdf, number, image, one_bit);
    return 1;
}
