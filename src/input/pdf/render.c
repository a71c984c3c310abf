/* A page's pixels from pdftoppm, which exits with 0 whatever it could not draw. Only its messages
 * tell, and healthy files give harmless ones too. */
#include "input/pdf/poppler.h"

#include "input/canvas.h"

#include <stdio.h>

typedef struct {
    const poppler_view *view;
    ocr_canvas canvas;
    pdf_buffer pending; /* the header, and then a row */
    int header_lines, channels;
    int bad_rows;
    bool lacks_data; /* the tables of CJK encodings */
    char damage[200];
} rendering;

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

static void hear(void *context, const char *line)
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
    rendering *r = context;
    r->lacks_data |= mentions(line, "Missing language pack\0CMap file\0");
    bool lost = mentions(line, lost_pixels) || left_bytes_over(line) ||
                (r->view->needs_fonts && mentions(line, lost_text)) ||
                (strstr(line, "row is wrong length") && ++r->bad_rows > MAX_BAD_ROWS);
    const char *colon = strstr(line, ": ");
    if (lost && !r->damage[0])
        snprintf(r->damage, sizeof r->damage, "%s", colon ? colon + 2 : line);
}

/* "P6\nWIDTH HEIGHT\n255\n", or P5 for grey. */
static ocr_status begin_image(rendering *r, ocr_error *err)
{
    char *text = (char *)r->pending.items;
    r->channels = text[1] == '5' ? 1 : 3;
    long width = strtol(text + 2, &text, 10), height = strtol(text, NULL, 10);
    r->pending.count = 0;
    /* A single pixel is what pdftoppm gives for a page that it cannot allocate. */
    if (width <= 1 && height <= 1 && r->view->box.right - r->view->box.left > 2)
        return ocr_fail(err, OCR_ERR_MEMORY, "the page is too large for pdftoppm");
    return ocr_canvas_begin(&r->canvas, (uint64_t)width, (uint64_t)height, err);
}

static ocr_status take_bytes(void *context, const uint8_t *bytes, size_t size, ocr_error *err)
{
    enum { HEADER_LINES = 3 };
    rendering *r = context;
    const ocr_image *image = &r->canvas.result.image;
    ocr_status status = OCR_OK;
    for (size_t step; size > 0 && status == OCR_OK; bytes += step, size -= step) {
        bool in_header = r->header_lines < HEADER_LINES;
        size_t row = (size_t)image->width * (size_t)r->channels;
        step = in_header ? 1 : OCR_MIN(size, row - r->pending.count);
        if (!in_header && r->canvas.rows == image->height)
            break;
        if (!pdf_append(&r->pending, bytes, step))
            return ocr_no_memory(err);
        if (in_header && *bytes == '\n' && ++r->header_lines == HEADER_LINES) {
            status = begin_image(r, err);
        } else if (!in_header && r->pending.count == row) {
            status = ocr_canvas_put(&r->canvas, r->pending.items, r->channels, err);
            r->pending.count = 0;
        }
    }
    return status;
}

static ocr_status run(const poppler_job *job, rendering *r, ocr_error *err)
{
    const poppler_view *view = r->view;
    const ocr_box box = view->box;
    const int values[] = {view->page, box.left, box.top, box.right - box.left,
                          box.bottom - box.top};
    char n[OCR_COUNT(values)][16], dpi[40];
    for (size_t i = 0; i < OCR_COUNT(values); i++)
        snprintf(n[i], sizeof n[i], "%d", values[i]);
    /* Poppler knows no /UserUnit. */
    long long millionths = llround(fmin(view->scale * PDF_DPI * view->frame->user_unit, 1e9) * 1e6);
    snprintf(dpi, sizeof dpi, "%lld.%06lld", millionths / 1000000, millionths % 1000000);
    /* clang-format off */
    const char *const argv[] = {
        "pdftoppm", "-r", dpi, "-cropbox", "-f", n[0], "-l", n[0],
        "-x", n[1], "-y", n[2], "-W", n[3], "-H", n[4],
        "/dev/stdin", view->grey ? "-gray" : NULL, NULL};
    /* clang-format on */
    return poppler_run(
        job, (ocr_command){.argv = argv, .output = take_bytes, .message = hear, .context = r}, err);
}

ocr_status poppler_render(const poppler_job *job, const poppler_view *view, ocr_image *image,
                          ocr_error *err)
{
    /* Rendering is slow, so one result must serve both for reading and for showing. */
    rendering r = {.view = view,
                   .canvas.options = {.max_pixels = job->max_pixels, .keep_tints = true}};
    ocr_status status =
        ocr_check_size(&r.canvas.options, (uint64_t)(view->box.right - view->box.left),
                       (uint64_t)(view->box.bottom - view->box.top), err);
    if (status == OCR_OK)
        status = run(job, &r, err);
    if (status == OCR_OK && r.damage[0] && r.lacks_data)
        status = ocr_fail(err, OCR_ERR_UNSUPPORTED,
                          "the PDF's Chinese, Japanese or Korean fonts need tables that are "
                          "missing; install the package poppler-data");
    if (status == OCR_OK && r.damage[0])
        status = ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: %s", r.damage);
    if (status == OCR_OK && (r.canvas.rows == 0 || r.canvas.rows < r.canvas.result.image.height))
        status = ocr_fail(err, OCR_ERR_IO, "pdftoppm ended before the page did");
    if (status == OCR_OK)
        status = ocr_canvas_finish(&r.canvas, err);
    if (status)
        ocr_canvas_clear(&r.canvas);
    free(r.pending.items);
    *image = r.canvas.result.image;
    image->dpi_x = image->dpi_y = (float)(view->scale * PDF_DPI);
    return status;
}
