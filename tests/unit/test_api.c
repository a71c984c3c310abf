/* The public calls: their arguments, ownership, pixels, cancelling and batches. */
#include "check.h"
#include "input/document.h"
#include "ocr.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define LINE "test-images/cases/tight-crop.png"
#define REFUSED(call) CHECK((call) == OCR_ERR_ARGUMENT, "it was not refused")

static ocr_engine *engine;
static ocr_document *document;
static char truth[256];

static ocr_status read_with(ocr_read_options options, ocr_error *err)
{
    ocr_page *page = (ocr_page *)&options;
    ocr_status status = ocr_read_page(engine, document, 0, &options, &page, err);
    CHECK((page == NULL) == (status != OCR_OK), "status %d", status);
    CHECK(status || strcmp(ocr_page_text(page), truth) == 0, "%s", ocr_page_text(page));
    ocr_page_free(page);
    return status;
}

static void test_bad_arguments(void)
{
    ocr_engine *none;
    ocr_document *missing;
    ocr_page *page;
    ocr_output *output;
    char *bytes;
    const uint8_t pixels[12] = {0};
    REFUSED(ocr_engine_open(NULL, NULL, NULL));
    REFUSED(ocr_engine_open(&none, &(ocr_options){.threads = -1}, NULL));
    REFUSED(ocr_document_open(&missing, NULL, NULL));
    REFUSED(ocr_document_open_memory(&missing, NULL, 1, NULL));
    REFUSED(ocr_read_page(NULL, document, 0, NULL, &page, NULL));
    REFUSED(ocr_read_page(engine, NULL, 0, NULL, &page, NULL));
    REFUSED(ocr_read_page(engine, document, -1, NULL, &page, NULL));
    REFUSED(ocr_read_page(engine, document, 1, NULL, &page, NULL));
    REFUSED(ocr_read_page(engine, document, 0, NULL, NULL, NULL));
    REFUSED(ocr_read_pixels(engine, NULL, 2, 2, 0, OCR_PIXELS_RGB, NULL, &page, NULL));
    REFUSED(ocr_read_pixels(engine, pixels, 0, 2, 0, OCR_PIXELS_RGB, NULL, &page, NULL));
    REFUSED(ocr_read_pixels(engine, pixels, 2, 2, 5, OCR_PIXELS_RGB, NULL, &page, NULL));
    REFUSED(ocr_read_pixels(engine, pixels, 2, 2, 0, (ocr_pixel_format)0, NULL, &page, NULL));
    REFUSED(read_with((ocr_read_options){.region = {5, 0, 5, 9}}, NULL));
    REFUSED(read_with((ocr_read_options){.region = {-1, 0, 5, 9}}, NULL));
    REFUSED(read_with((ocr_read_options){.min_confidence = NAN}, NULL));
    REFUSED(read_with((ocr_read_options){.dpi = -1}, NULL));
    REFUSED(read_with((ocr_read_options){.allow = "\xe9"}, NULL));
    REFUSED(read_with((ocr_read_options){.pdf_text = (ocr_pdf_text)9}, NULL));
    REFUSED(read_with((ocr_read_options){.format = (ocr_format)99}, NULL));
    REFUSED(ocr_output_open(&output, NULL, OCR_FORMAT_TEXT, NULL, NULL));
    REFUSED(ocr_output_open(&output, stdout, (ocr_format)-1, NULL, NULL));
    REFUSED(ocr_output_add(NULL, NULL, NULL));
    REFUSED(ocr_page_write(NULL, OCR_FORMAT_TEXT, &bytes, NULL, NULL));
    REFUSED(ocr_read_batch(engine, NULL, NULL, NULL));
    REFUSED(ocr_model_fetch(NULL, NULL, NULL, NULL));
    CHECK(ocr_document_open(&missing, "no such file", NULL) == OCR_ERR_IO && !missing, "a file");
    CHECK(ocr_document_open(&missing, "Makefile", NULL) == OCR_ERR_UNSUPPORTED, "text");
    CHECK(ocr_document_open_memory(&missing, NULL, 0, NULL) != OCR_OK && !missing, "no bytes");
    CHECK(ocr_engine_open(&none, &(ocr_options){.model = "tests"}, NULL) && !none, "no model");
    CHECK(!*ocr_page_text(NULL) && !ocr_page_line(NULL, 0) && !ocr_format_name(99), "NULL");
}

static void test_options_of_other_versions(void)
{
    CHECK(read_with((ocr_read_options){0}, NULL) == OCR_OK, "zeroed");
    ocr_read_options older = {.size = offsetof(ocr_read_options, region), .min_confidence = 7};
    CHECK(read_with(older, NULL) == OCR_OK, "fields past the size are not looked at");
    struct {
        ocr_read_options known;
        int64_t later;
    } newer = {{.size = sizeof newer}, 0};
    CHECK(ocr_read_check(engine, &newer.known, NULL) == OCR_OK, "a later field at its default");
    newer.later = 1;
    CHECK(ocr_read_check(engine, &newer.known, NULL) == OCR_ERR_UNSUPPORTED, "one that is set");
    REFUSED(read_with((ocr_read_options){.size = SIZE_MAX}, NULL));
}

static void test_a_page_outlives_its_sources(void)
{
    char file[1 << 16], *pdf;
    FILE *stream = fopen(LINE, "rb");
    size_t size = fread(file, 1, sizeof file, stream);
    fclose(stream);
    ocr_engine *own;
    ocr_document *copy;
    ocr_page *page, *bare;
    ocr_engine_open(&own, NULL, NULL);
    ocr_document_open_memory(&copy, file, size, NULL);
    memset(file, 0, size);
    ocr_read_page(own, copy, 0, &(ocr_read_options){.format = OCR_FORMAT_PNG}, &page, NULL);
    ocr_read_page(own, copy, 0, NULL, &bare, NULL);
    ocr_document_close(copy);
    ocr_engine_close(own);

    const ocr_line_info *line = ocr_page_line(page, 0);
    CHECK(line && strcmp(line->text, truth) == 0 && !ocr_page_line(page, 1), "one line");
    const ocr_word_info *last = line ? ocr_page_word(page, 0, line->word_count - 1) : NULL;
    CHECK(last && strcmp(last->text, strrchr(truth, ' ') + 1) == 0 &&
              last->box.right <= ocr_page_describe(page)->width &&
              !ocr_page_word(page, 0, line->word_count),
          "the last word");
    CHECK(ocr_page_block(page, 0)->line_count == 1 && !ocr_page_cell(page, 0, 0), "its block");
    for (ocr_format format = 0; ocr_format_name(format); format++) {
        char *bytes;
        CHECK(!ocr_page_write(page, format, &bytes, &size, NULL) && size > 0 && !bytes[size], "%s",
              ocr_format_name(format));
        ocr_free(bytes);
    }
    REFUSED(ocr_page_write(bare, OCR_FORMAT_PDF, &pdf, NULL, NULL));
    ocr_page_free(page);
    ocr_page_free(bare);
}

/* The file's pixels, bottom-up, in rows with padding. */
static void test_pixels(const ocr_image *image, ocr_pixel_format format, int channels)
{
    ptrdiff_t stride = image->width * channels + 7;
    size_t size = (size_t)(stride * image->height);
    uint8_t *pixels = malloc(2 * size), *top = pixels + size - stride;
    memset(pixels, 255, size);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            memset(top - y * stride + x * channels,
                   image->pixels[(y * image->width + x) * image->channels], channels < 3 ? 1 : 3);
    memcpy(pixels + size, pixels, size);
    ocr_page *page;
    ocr_read_pixels(engine, top, image->width, image->height, -stride, format, NULL, &page, NULL);
    CHECK(strcmp(ocr_page_text(page), truth) == 0, "format %d: %s", format, ocr_page_text(page));
    ocr_page_free(page);
    CHECK(memcmp(pixels, pixels + size, size) == 0, "the pixels were changed");
    free(pixels);
}

static void test_all_pixel_formats(void)
{
    input_document *input;
    ocr_decoded decoded;
    ocr_error err;
    input_open(&input, LINE, &err);
    input_decode(input, 1, &(ocr_decode_options){0}, &decoded, &err);
    static const int channels[] = {1, 2, 3, 4, 3, 4};
    for (int i = 0; i < 6; i++)
        test_pixels(&decoded.image, OCR_PIXELS_GREY + i, channels[i]);
    free(decoded.image.pixels);
    input_close(input);
}

static int count_down(void *context)
{
    return atomic_fetch_sub((atomic_int *)context, 1) <= 0;
}

/* At each point where the read asks, in turn. */
static void test_cancelling(void)
{
    int points = 0;
    for (ocr_status status = OCR_ERR_CANCELLED; status && points < 100; points++) {
        atomic_int left = points;
        ocr_error err = {0};
        status = read_with((ocr_read_options){.cancel = count_down, .cancel_context = &left}, &err);
        CHECK(status == (left < 0 ? OCR_ERR_CANCELLED : OCR_OK) && err.code == status, "%d",
              points);
    }
    CHECK(points > 2 && points < 100, "%d points", points);
}

typedef struct {
    int given, wanted;
    atomic_int until_cancelled;
    char seen[8];
} listing;

static bool next_input(void *context, ocr_input *input)
{
    listing *l = context;
    input->path = l->given++ == 1 ? "no such file" : LINE;
    return true;
}

static bool deliver(void *context, const ocr_page *page)
{
    listing *l = context;
    size_t count = strlen(l->seen);
    l->seen[count] = ocr_page_describe(page)->error ? 'x' : ocr_page_text(page)[0];
    return (int)count + 1 < l->wanted;
}

static void test_batches(void)
{
    listing l = {.wanted = 3};
    ocr_batch batch = {.next_input = next_input, .deliver = deliver, .context = &l};
    char expected[] = {truth[0], 'x', truth[0], '\0'};
    CHECK(!ocr_read_batch(engine, &batch, NULL, NULL) && !strcmp(l.seen, expected), "%s", l.seen);
    l = (listing){.wanted = 7};
    ocr_read_options options = {.cancel = count_down, .cancel_context = &l.until_cancelled};
    CHECK(ocr_read_batch(engine, &batch, &options, NULL) == OCR_ERR_CANCELLED && !*l.seen, "%s",
          l.seen);
    batch.pages = "3-1";
    REFUSED(ocr_read_batch(engine, &batch, NULL, NULL));
}

int main(void)
{
    FILE *file = fopen("test-images/cases/tight-crop.gt.txt", "r");
    if (!file || !fgets(truth, sizeof truth, file) || fclose(file) != 0 ||
        ocr_engine_open(&engine, &(ocr_options){.threads = 2}, NULL) ||
        ocr_document_open(&document, LINE, NULL))
        return 1;
    truth[strcspn(truth, "\n")] = '\0';
    test_bad_arguments();
    test_options_of_other_versions();
    test_a_page_outlives_its_sources();
    test_all_pixel_formats();
    test_cancelling();
    test_batches();
    ocr_document_close(document);
    ocr_engine_close(engine);
    return check_report("api");
}
