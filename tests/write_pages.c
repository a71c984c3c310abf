/* Lays out and writes pages that a test made up, so that no model decides what they say.
 *
 *     write_pages FORMAT < PAGES
 *
 * PAGES has a record on each line, as --format json writes them. These fields count: file, page,
 * pages, width, height, dpi, rotation and the lines' text, quad and words; also skew, in radians,
 * and the words' weight and monospace, and graphics: [kind, left, top, right, bottom].
 */
#include "output/output.h"
#include "pipeline/arrange.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

static void *needed(void *pointer)
{
    if (!pointer)
        abort();
    return pointer;
}

static const cJSON *field(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static float number(const cJSON *item)
{
    return cJSON_IsNumber(item) ? (float)item->valuedouble : 0;
}

static ocr_word read_word(const cJSON *object)
{
    ocr_word word = {.text = needed(strdup(needed(cJSON_GetStringValue(field(object, "text"))))),
                     .confidence = number(field(object, "confidence")),
                     .font = {.weight = (int)number(field(object, "weight")),
                              .monospace = cJSON_IsTrue(field(object, "monospace"))}};
    for (int i = 0; i < 4; i++) {
        const cJSON *point = cJSON_GetArrayItem(field(object, "quad"), i);
        word.quad.p[i].x = number(cJSON_GetArrayItem(point, 0));
        word.quad.p[i].y = number(cJSON_GetArrayItem(point, 1));
    }
    return word;
}

static ocr_line read_line(const cJSON *object)
{
    ocr_word whole = read_word(object);
    ocr_line line = {.text = whole.text, .confidence = whole.confidence, .quad = whole.quad};
    const cJSON *words = field(object, "words"), *word;
    line.words = needed(calloc((size_t)cJSON_GetArraySize(words) + 1, sizeof *line.words));
    cJSON_ArrayForEach(word, words) line.words[line.word_count++] = read_word(word);
    line.right_to_left =
        cJSON_IsTrue(field(object, "right_to_left")) ||
        ocr_dot(ocr_minus(line.words[line.word_count - 1].quad.p[0], line.words[0].quad.p[0]),
                ocr_minus(line.quad.p[1], line.quad.p[0])) < 0;
    return line;
}

static ocr_graphic read_graphic(const cJSON *array)
{
    float v[5];
    for (int i = 0; i < 5; i++)
        v[i] = number(cJSON_GetArrayItem(array, i));
    return (ocr_graphic){(ocr_graphic_kind)v[0],
                         {{{v[1], v[2]}, {v[3], v[2]}, {v[3], v[4]}, {v[1], v[4]}}}};
}

static ocr_page read_page(const cJSON *record, bool with_pixels)
{
    ocr_page page = {
        .number = (int)number(field(record, "page")),
        .image = {.width = (int)number(field(record, "width")),
                  .height = (int)number(field(record, "height")),
                  .channels = 1,
                  .dpi_x = number(cJSON_GetArrayItem(field(record, "dpi"), 0)),
                  .dpi_y = number(cJSON_GetArrayItem(field(record, "dpi"), 1))},
        .rotation = (int)number(field(record, "rotation")),
        .skew = number(field(record, "skew")),
    };
    if (with_pixels) {
        size_t size = (size_t)page.image.width * (size_t)page.image.height;
        page.image.pixels = memset(needed(malloc(size)), 255, size);
    }
    const cJSON *lines = field(record, "lines"), *line;
    page.lines = needed(calloc((size_t)cJSON_GetArraySize(lines) + 1, sizeof *page.lines));
    cJSON_ArrayForEach(line, lines) page.lines[page.line_count++] = read_line(line);
    const cJSON *graphics = field(record, "graphics"), *graphic;
    page.graphics = needed(calloc((size_t)cJSON_GetArraySize(graphics) + 1, sizeof *page.graphics));
    cJSON_ArrayForEach(graphic, graphics) page.graphics[page.graphic_count++] =
        read_graphic(graphic);
    return page;
}

static bool write_record(ocr_writer *writer, const char *text, bool with_pixels, ocr_error *err)
{
    cJSON *record = needed(cJSON_Parse(text));
    ocr_page page = read_page(record, with_pixels);
    int pages = (int)number(field(record, "pages"));
    ocr_source source = {.file = cJSON_GetStringValue(field(record, "file")),
                         .first = page.number == 1,
                         .last = page.number == pages,
                         .pages = pages};
    bool done = !pipeline_arrange(&(read_options){0}, &page) &&
                !ocr_writer_page(writer, &source, &page, err);
    ocr_page_clear(&page);
    cJSON_Delete(record);
    return done;
}

int main(int argc, char **argv)
{
    ocr_writer_options options = {0};
    ocr_writer *writer = NULL;
    ocr_error err = {0};
    if (argc != 2 || !ocr_format_named(argv[1], &options.format))
        return 2;
    bool done = ocr_writer_open(&writer, stdout, &options, &err) == OCR_OK;
    char *text = NULL;
    size_t room = 0;
    while (done && getline(&text, &room, stdin) > 0)
        done = write_record(writer, text, ocr_format_describe(options.format)->needs_pixels, &err);
    free(text);
    if (ocr_writer_close(writer, &err) == OCR_OK && done)
        return 0;
    fprintf(stderr, "%s\n", err.message);
    return 1;
}
