/* The tables as in RFC 4180, with an empty line between them. */
#include "output/flow.h"

#include <string.h>

/* A spreadsheet runs a field that starts with a sign, unless that is a number or a lone dash. */
static bool could_run(const char *text)
{
    static const char *const starts[] = {"=", "@", "＝", "＠", "＋", "－"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        if (strncmp(text, starts[i], strlen(starts[i])) == 0)
            return text[1] != '\0';
    }
    if ((*text != '+' && *text != '-') || !text[strspn(text, "+-")])
        return false;
    const char *digits = text + 1 + strspn(text + 1, "$€£");
    const char *end = digits + strspn(digits, "0123456789.,");
    return end == digits || (*end && strcmp(end, "%") != 0);
}

static void put_field(FILE *stream, const char *text)
{
    bool quoted = strpbrk(text, "\",;") != NULL;
    fprintf(stream, "%s%s", quoted ? "\"" : "", could_run(text) ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quoted ? "\"" : "", stream);
}

/* A cell that spans has its text in its top left field. */
static void put_table(FILE *stream, const ocr_block *table)
{
    const ocr_cell *cell = table->cells, *end = cell + table->cell_count;
    for (int row = 0; row < table->rows; row++) {
        for (int column = 0; column < table->columns; column++) {
            if (cell < end && cell->row == row && cell->column == column)
                put_field(stream, cell++->text);
            fputs(column + 1 < table->columns ? "," : "\r\n", stream);
        }
    }
}

static ocr_status write_flow(ocr_writer *writer, output_flow *flow, ocr_error *err)
{
    (void)err;
    size_t at = 0;
    for (const ocr_block *table; (table = output_flow_table(flow, &at));) {
        if (flow->written++)
            fputs("\r\n", writer->stream);
        put_table(writer->stream, table);
    }
    return OCR_OK;
}

static ocr_status write_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                             ocr_error *err)
{
    return output_flow_page(writer, source, page, write_flow, err);
}

static ocr_status end(ocr_writer *writer, ocr_error *err)
{
    return output_flow_end(writer, write_flow, err);
}

const output_format output_csv = {
    .info = {.name = "csv", .suffix = ".csv"}, .page = write_page, .end = end};
