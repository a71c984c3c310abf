/* A searchable PDF: each page's image, under text that is not drawn. */
#include "base/version.h"
#include "output/pdf/page.h"
#include "output/writer.h"

#include <stdlib.h>

/* The objects that every document starts by reserving. */
enum { CATALOG = 1, PAGE_TREE, FONT, INFO };

typedef struct {
    pdf_file file;
    int *pages; /* their objects */
    pdf_font font;
} document;

static document *start_document(FILE *stream)
{
    document *doc = calloc(1, sizeof *doc);
    if (!doc)
        return NULL;
    pdf_start(&doc->file, stream);
    for (int i = CATALOG; i <= INFO; i++)
        pdf_reserve(&doc->file);
    return doc;
}

/* Points to the pixel. */
static float pixel_size(float dpi)
{
    if (dpi <= 0)
        return 72.0f / 300;
    /* PNG counts whole pixels to the metre, which leaves 300 dpi at 299.9994. */
    return 72 / (dpi >= 1 && fabsf(dpi - roundf(dpi)) < 0.02f ? roundf(dpi) : dpi);
}

static void draw_image(pdf_file *pdf, int orientation, ocr_point size)
{
    /* By EXIF orientation: the matrix that takes the unit square to itself. */
    static const float matrices[8][6] = {
        {1, 0, 0, 1, 0, 0},   {-1, 0, 0, 1, 1, 0}, {-1, 0, 0, -1, 1, 1}, {1, 0, 0, -1, 0, 1},
        {0, -1, -1, 0, 1, 1}, {0, -1, 1, 0, 0, 1}, {0, 1, 1, 0, 0, 0},   {0, 1, -1, 0, 1, 0},
    };
    pdf_print(pdf, "q");
    for (int i = 0; i < 6; i++)
        pdf_print(pdf, " %.3f", matrices[orientation - 1][i] * (i % 2 ? size.y : size.x));
    pdf_print(pdf, " cm /I Do Q\n");
}

static int put_page(document *doc, const ocr_source *source, const ocr_page *page, bool text_only)
{
    pdf_file *pdf = &doc->file;
    ocr_point scale = {pixel_size(page->image.dpi_x), pixel_size(page->image.dpi_y)};
    ocr_point size = {scale.x * (float)page->image.width, scale.y * (float)page->image.height};
    int number = pdf_reserve(pdf), contents = pdf_reserve(pdf);
    int image = text_only ? 0 : pdf_reserve(pdf);
    int orientation = image ? pdf_write_image(pdf, image, source, &page->image) : 0;

    pdf_begin_object(pdf, contents);
    pdf_print(pdf, "<<");
    pdf_begin_stream(pdf);
    if (image)
        draw_image(pdf, orientation, size);
    pdf_write_text(pdf, &doc->font, page, scale);
    pdf_end_stream(pdf);

    pdf_begin_object(pdf, number);
    pdf_print(pdf,
              "<</Type/Page/Parent %d 0 R/MediaBox[0 0 %.3f %.3f]/Contents %d 0 R"
              "/Resources<</Font<</f-0-0 %d 0 R>>",
              PAGE_TREE, size.x, size.y, contents, FONT);
    if (image)
        pdf_print(pdf, "/XObject<</I %d 0 R>>", image);
    pdf_print(pdf, ">>>>");
    pdf_end_object(pdf);
    return number;
}

static ocr_status write_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                             ocr_error *err)
{
    if (!writer->state)
        writer->state = start_document(writer->stream);
    document *doc = writer->state;
    size_t count = (size_t)writer->pages_written;
    int *pages = doc ? reallocarray(doc->pages, count + 1, sizeof *pages) : NULL;
    if (!pages)
        return ocr_no_memory(err);
    doc->pages = pages;
    pages[count] = put_page(doc, source, page, writer->options.text_only);
    return doc->file.no_memory ? ocr_no_memory(err) : OCR_OK;
}

static ocr_status end(ocr_writer *writer, ocr_error *err)
{
    document *doc = writer->state;
    if (!doc)
        return OCR_OK;
    pdf_file *pdf = &doc->file;
    pdf_font_write(&doc->font, pdf, FONT);

    pdf_begin_object(pdf, PAGE_TREE);
    pdf_print(pdf, "<</Type/Pages/Count %d/Kids[", writer->pages_written);
    for (int i = 0; i < writer->pages_written; i++)
        pdf_print(pdf, "%d 0 R\n", doc->pages[i]);
    pdf_print(pdf, "]>>");
    pdf_end_object(pdf);
    pdf_begin_object(pdf, CATALOG);
    pdf_print(pdf, "<</Type/Catalog/Pages %d 0 R>>", PAGE_TREE);
    pdf_end_object(pdf);
    /* No dates, so that the same input gives the same bytes. */
    pdf_begin_object(pdf, INFO);
    pdf_print(pdf, "<</Producer(ocr " OCR_VERSION ")>>");
    pdf_end_object(pdf);

    ocr_status status = pdf_finish(pdf, CATALOG, INFO, err);
    free(doc->pages);
    free(doc);
    return status;
}

const output_format output_pdf = {
    .info = {.name = "pdf", .suffix = ".pdf", .binary = true, .needs_pixels = true},
    .page = write_page,
    .end = end};
