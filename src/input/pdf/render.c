/* A page's pixels, from pdftoppm. */
#include "input/pdf/poppler.h"

#include "input/canvas.h"

#include <stdio.h>

typedef struct {
    poppler_listener listener; /* first, since it is the context of the messages too */
    const poppler_view *view;
    ocr_canvas canvas;
    pdf_buffer pending; /* the header, and then a row */
    int header_lines, channels;
} rendering;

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
        job,
        (ocr_command){.argv = argv, .output = take_bytes, .message = poppler_hear, .context = r},
        err);
}

ocr_status poppler_render(const poppler_job *job, const poppler_view *view, ocr_image *image,
                          ocr_error *err)
{
    /* Rendering is slow, so one result must serve both for reading and for showing. */
    rendering r = {.listener.needs_fonts = view->needs_fonts,
                   .view = view,
                   .canvas.options = {.max_pixels = job->max_pixels, .keep_tints = true}};
    ocr_status status =
        ocr_check_size(&r.canvas.options, (uint64_t)(view->box.right - view->box.left),
                       (uint64_t)(view->box.bottom - view->box.top), err);
    if (status == OCR_OK)
        status = run(job, &r, err);
    if (status == OCR_OK)
        status = poppler_verdict(&r.listener, err);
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
