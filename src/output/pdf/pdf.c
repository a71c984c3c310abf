/* A searchable PDF. An image goes under text that is not drawn; a PDF gets that text added. One PDF
 * alone is saved whole, and otherwise the pages stream into a new file. */
#include "output/pdf/join.h"
#include "output/writer.h"

/* The objects that every new file starts by reserving. */
enum { CATALOG = 1, PAGE_TREE, FONT, INFO };
#define FONT_NAME "/f-0-0"

typedef struct {
    pdf_file file; /* its stream is NULL until it is begun */
    pdf_joined joined;
    pdf_font font;
    pdf_original original; /* the input at hand, if that is a PDF */
    bool has_original;
} document;

static void begin_file(document *doc, FILE *stream)
{
    if (doc->file.stream)
        return;
    pdf_start(&doc->file, stream);
    for (int i = CATALOG; i <= INFO; i++)
        pdf_reserve(&doc->file);
}

/* Points to the pixel. */
static float pixel_size(float dpi)
{
    if (dpi <= 0)
        return 72.0f / 300;
    /* PNG counts whole pixels to the metre, which leaves 300 dpi at 299.9994. */
    return 72 / (dpi >= 1 && fabsf(dpi - roundf(dpi)) < 0.02f ? roundf(dpi) : dpi);
}

/* Cameras state 72 or 96 dpi whatever they took. Such a page gets the length of A4. */
static ocr_point page_scale(const ocr_image *image, bool exact)
{
    const float max_screen_dpi = 100, max_length = 24 * 72, max_breadth = 12 * 72, a4_length = 842;
    ocr_point scale = {pixel_size(image->dpi_x), pixel_size(image->dpi_y)};
    float width = scale.x * (float)image->width, height = scale.y * (float)image->height;
    float length = fmaxf(width, height);
    if (exact || image->dpi_x >= max_screen_dpi || image->dpi_x <= 0 || length <= max_length ||
        fminf(width, height) <= max_breadth)
        return scale;
    return (ocr_point){scale.x * a4_length / length, scale.y * a4_length / length};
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
    /* Text alone is laid over a page that the caller has, and must fit it. */
    ocr_point scale = page_scale(&page->image, text_only);
    ocr_point size = {scale.x * (float)page->image.width, scale.y * (float)page->image.height};
    int number = pdf_reserve(pdf), contents = pdf_reserve(pdf);
    int image = text_only ? 0 : pdf_reserve(pdf);
    int orientation = image ? pdf_write_image(pdf, image, source, &page->image) : 0;

    pdf_begin_object(pdf, contents);
    pdf_print(pdf, "<<");
    pdf_begin_stream(pdf);
    if (image)
        draw_image(pdf, orientation, size);
    pdf_write_text(pdf, &doc->font, FONT_NAME, page, scale);
    pdf_end_stream(pdf);

    pdf_begin_object(pdf, number);
    pdf_print(pdf,
              "<</Type/Page/Parent %d 0 R/MediaBox[0 0 %.3f %.3f]/Contents %d 0 R"
              "/Resources<</Font<<" FONT_NAME " %d 0 R>>",
              PAGE_TREE, size.x, size.y, contents, FONT);
    if (image)
        pdf_print(pdf, "/XObject<</I %d 0 R>>", image);
    pdf_print(pdf, ">>>>");
    pdf_end_object(pdf);
    return number;
}

static void warn(const ocr_writer *writer, const pdf_original *original, const char *message)
{
    if (writer->options.warn)
        writer->options.warn(writer->options.warn_context, original->name, message);
}

/* Writes the PDF at hand, if there is one. */
static ocr_status end_original(ocr_writer *writer, bool alone, ocr_error *err)
{
    document *doc = writer->state;
    pdf_original *original = &doc->original;
    if (!doc->has_original)
        return OCR_OK;
    ocr_status status = pdf_original_finish(original, err);
    bool rewritten = !alone || pdf_original_needs_rewriting(original);
    if (rewritten && pdf_original_is_signed(original))
        warn(writer, original, "the PDF is signed, and the signature will not cover the result");
    const char *loss = alone ? NULL : pdf_join_loss(original);
    if (loss) {
        char message[100];
        snprintf(message, sizeof message, "joined with other inputs, the PDF loses %s", loss);
        warn(writer, original, message);
    }
    if (!alone)
        begin_file(doc, writer->stream);
    if (status == OCR_OK && !rewritten)
        status = pdf_original_copy(original, writer->stream, err);
    else if (status == OCR_OK)
        status = alone ? pdf_original_save(original, writer->stream, err)
                       : pdf_join(&doc->joined, &doc->file, PAGE_TREE, original, err);
    pdf_original_close(original);
    doc->has_original = false;
    return status;
}

static ocr_status add_to_original(document *doc, const ocr_source *source, const ocr_page *page,
                                  ocr_error *err)
{
    ocr_status status = doc->has_original ? OCR_OK : pdf_original_open(&doc->original, source, err);
    if (status) {
        pdf_original_close(&doc->original);
        return status;
    }
    doc->has_original = true;
    return pdf_original_add_page(&doc->original, source, page, err);
}

static ocr_status write_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                             ocr_error *err)
{
    bool text_only = writer->options.text_only;
    pdf_document *pdf = source->document && !text_only ? input_pdf(source->document) : NULL;
    bool copied = pdf && pdf_objects_status(pdf, NULL) == OCR_OK;
    if (page->error.code && !copied)
        return OCR_OK;
    if (!writer->state)
        writer->state = calloc(1, sizeof(document));
    document *doc = writer->state;
    if (!doc)
        return ocr_no_memory(err);
    ocr_status status = writer->new_input || !copied ? end_original(writer, false, err) : OCR_OK;
    if (status || copied)
        return status ? status : add_to_original(doc, source, page, err);
    begin_file(doc, writer->stream);
    int number = put_page(doc, source, page, text_only);
    return !PDF_PUSH(&doc->joined.pages, number) || doc->file.no_memory ? ocr_no_memory(err)
                                                                        : OCR_OK;
}

static ocr_status end_file(document *doc, ocr_error *err)
{
    pdf_file *pdf = &doc->file;
    pdf_font_write(&doc->font, pdf, FONT);
    pdf_write_catalog(&doc->joined, pdf, CATALOG, PAGE_TREE);
    /* No dates, so that the same input gives the same bytes. */
    pdf_begin_object(pdf, INFO);
    pdf_print(pdf, "<</Producer(ocr " OCR_VERSION ")>>");
    pdf_end_object(pdf);
    return pdf_finish(pdf, CATALOG, INFO, err);
}

static ocr_status end(ocr_writer *writer, ocr_error *err)
{
    document *doc = writer->state;
    if (!doc)
        return OCR_OK;
    ocr_status status = end_original(writer, !doc->file.stream, err);
    ocr_status ended = doc->file.stream ? end_file(doc, status ? NULL : err) : OCR_OK;
    free(doc);
    return status ? status : ended;
}

const output_format output_pdf = {
    .info = {.name = "pdf", .suffix = ".pdf", .binary = true, .needs_pixels = true},
    .page = write_page,
    .end = end,
    .writes_errors = true};
