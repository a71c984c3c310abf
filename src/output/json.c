/* JSON: an object for each page, on one line. The builders return false or NULL without memory. */
#include "base/utf8.h"
#include "base/util.h"
#include "output/parts.h"
#include "output/writer.h"

#include <cJSON.h>
#include <stdlib.h>

/* cJSON passes bytes through unchecked, and a file name may hold any. */
static bool add_string(cJSON *object, const char *key, const char *text)
{
    char *valid = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&valid, &size);
    if (!stream)
        return false;
    while (*text) {
        char bytes[4];
        fwrite(bytes, 1, ocr_utf8_put(ocr_utf8_next(&text), bytes), stream);
    }
    bool done = fclose(stream) == 0 && cJSON_AddStringToObject(object, key, valid);
    free(valid);
    return done;
}

static bool add_page_text(cJSON *object, const ocr_page *page)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return false;
    output_put_text(stream, page);
    bool done = fclose(stream) == 0;
    if (done && size > 0)
        text[size - 1] = '\0';
    done = done && cJSON_AddStringToObject(object, "text", text);
    free(text);
    return done;
}

/* Raw arrays: a node for each of these integers would be most of the time and memory. */
static bool add_box(cJSON *object, ocr_box box)
{
    char text[64];
    snprintf(text, sizeof text, "[%d,%d,%d,%d]", box.left, box.top, box.right, box.bottom);
    return cJSON_AddRawToObject(object, "box", text);
}

static bool add_place(cJSON *object, const ocr_page *page, const ocr_quad *quad)
{
    char quad_text[128];
    ocr_quad q = output_quad(page, quad);
    snprintf(quad_text, sizeof quad_text, "[[%d,%d],[%d,%d],[%d,%d],[%d,%d]]", (int)q.p[0].x,
             (int)q.p[0].y, (int)q.p[1].x, (int)q.p[1].y, (int)q.p[2].x, (int)q.p[2].y,
             (int)q.p[3].x, (int)q.p[3].y);
    return add_box(object, output_box(page, quad)) &&
           cJSON_AddRawToObject(object, "quad", quad_text);
}

static cJSON *append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    return cJSON_AddItemToArray(array, object) ? object : NULL;
}

/* Appends an object with the fields that start both a line and a word. */
static cJSON *append_text(cJSON *array, const char *text, float confidence)
{
    cJSON *object = append_object(array);
    bool done = object && cJSON_AddStringToObject(object, "text", text) &&
                cJSON_AddNumberToObject(object, "confidence", round(confidence * 1e3) / 1e3);
    return done ? object : NULL;
}

static bool append_line(cJSON *lines, const ocr_page *page, const ocr_line *line)
{
    cJSON *object = append_text(lines, line->text, line->confidence);
    if (!object || !cJSON_AddNumberToObject(object, "block", line->block) ||
        !cJSON_AddNumberToObject(object, "row", line->row) ||
        !cJSON_AddStringToObject(object, "script", line->script.code) ||
        !cJSON_AddStringToObject(object, "source",
                                 line->source == OCR_SOURCE_PDF ? "pdf" : "ocr") ||
        !add_place(object, page, &line->quad))
        return false;
    cJSON *words = cJSON_AddArrayToObject(object, "words");
    bool done = words != NULL;
    for (size_t i = 0; done && i < line->word_count; i++) {
        cJSON *word = append_text(words, line->words[i].text, line->words[i].confidence);
        done = word && add_place(word, page, &line->words[i].quad);
    }
    return done;
}

static bool append_cell(cJSON *cells, const ocr_cell *cell)
{
    cJSON *object = append_object(cells);
    return object && cJSON_AddNumberToObject(object, "row", cell->row) &&
           cJSON_AddNumberToObject(object, "column", cell->column) &&
           cJSON_AddNumberToObject(object, "row_span", cell->row_span) &&
           cJSON_AddNumberToObject(object, "column_span", cell->column_span) &&
           cJSON_AddStringToObject(object, "text", cell->text) && add_box(object, cell->box);
}

static bool add_table(cJSON *object, const ocr_block *table)
{
    if (!cJSON_AddNumberToObject(object, "rows", table->rows) ||
        !cJSON_AddNumberToObject(object, "columns", table->columns))
        return false;
    cJSON *cells = cJSON_AddArrayToObject(object, "cells");
    bool done = cells != NULL;
    for (size_t i = 0; done && i < table->cell_count; i++)
        done = append_cell(cells, &table->cells[i]);
    return done;
}

static bool add_blocks(cJSON *record, const ocr_page *page)
{
    cJSON *blocks = cJSON_AddArrayToObject(record, "blocks");
    bool done = blocks != NULL;
    for (size_t i = 0; done && i < page->block_count; i++) {
        const ocr_block *block = &page->blocks[i];
        cJSON *object = append_object(blocks);
        done = object &&
               cJSON_AddStringToObject(object, "kind", ocr_block_kind_text(block->kind)) &&
               add_box(object, block->box) &&
               (block->level == 0 || cJSON_AddNumberToObject(object, "level", block->level)) &&
               (block->kind != OCR_BLOCK_TABLE || add_table(object, block));
    }
    return done;
}

static bool add_unread(cJSON *record, const ocr_page *page)
{
    if (page->unread_count == 0)
        return true;
    cJSON *array = cJSON_AddArrayToObject(record, "unread");
    bool done = array != NULL;
    for (size_t i = 0; done && i < page->unread_count; i++) {
        cJSON *object = append_object(array);
        done = object && cJSON_AddStringToObject(object, "script", page->unread[i].script.code) &&
               add_box(object, output_box(page, &page->unread[i].quad));
    }
    return done;
}

static bool add_dpi(cJSON *record, const ocr_image *image)
{
    if (image->dpi_x <= 0 || image->dpi_y <= 0)
        return true;
    const double dpi[] = {roundf(image->dpi_x), roundf(image->dpi_y)};
    cJSON *array = cJSON_CreateDoubleArray(dpi, 2);
    return cJSON_AddItemToObjectCS(record, "dpi", array);
}

static bool add_result(cJSON *record, const ocr_page *page)
{
    if (!cJSON_AddNumberToObject(record, "width", page->image.width) ||
        !cJSON_AddNumberToObject(record, "height", page->image.height) ||
        !add_dpi(record, &page->image) ||
        !cJSON_AddNumberToObject(record, "rotation", page->rotation) ||
        !add_page_text(record, page))
        return false;
    cJSON *lines = cJSON_AddArrayToObject(record, "lines");
    bool done = lines != NULL;
    for (size_t i = 0; done && i < page->line_count; i++)
        done = append_line(lines, page, &page->lines[i]);
    return done && add_blocks(record, page) && add_unread(record, page);
}

static bool add_error(cJSON *record, const ocr_error *error)
{
    cJSON *object = cJSON_AddObjectToObject(record, "error");
    return object && cJSON_AddStringToObject(object, "code", ocr_status_name(error->code)) &&
           add_string(object, "message", error->message) &&
           cJSON_AddStringToObject(record, "text", "") && cJSON_AddArrayToObject(record, "lines") &&
           cJSON_AddArrayToObject(record, "blocks");
}

static ocr_status write_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                             ocr_error *err)
{
    cJSON *record = cJSON_CreateObject();
    bool done = record && add_string(record, "file", source->file) &&
                cJSON_AddNumberToObject(record, "page", OCR_MAX(page->number, 1)) &&
                cJSON_AddNumberToObject(record, "pages", source->pages) &&
                cJSON_AddBoolToObject(record, "last", source->last) &&
                (page->error.code ? add_error(record, &page->error) : add_result(record, page));
    char *text = done ? cJSON_PrintUnformatted(record) : NULL;
    cJSON_Delete(record);
    if (!text)
        return ocr_no_memory(err);
    fputs(text, writer->stream);
    fputc('\n', writer->stream);
    cJSON_free(text);
    return OCR_OK;
}

const output_format output_json = {
    .info = {.name = "json", .suffix = ".json"}, .page = write_page, .writes_errors = true};
