/* A workbook with a sheet for each table. libxlsxwriter writes only to a named file, so the book is
 * made in a temporary one and then copied to the stream. */
#include "base/library.h"
#include "base/utf8.h"
#include "base/util.h"
#include "output/flow.h"
#include "output/number.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xlsxwriter.h>

#define FUNCTIONS(X)                                                                               \
    X(workbook_new_opt)                                                                            \
    X(workbook_set_properties)                                                                     \
    X(workbook_add_worksheet)                                                                      \
    X(workbook_add_format)                                                                         \
    X(workbook_close)                                                                              \
    X(format_set_num_format)                                                                       \
    X(worksheet_write_string)                                                                      \
    X(worksheet_write_number)                                                                      \
    X(worksheet_merge_range)                                                                       \
    X(worksheet_set_column)                                                                        \
    X(lxw_strerror)

static const ocr_library library = {.files = {"libxlsxwriter.so." LXW_SOVERSION},
                                    .format = "XLSX",
                                    .package = "libxlsxwriter" LXW_SOVERSION,
                                    .functions = FUNCTIONS(OCR_NAME)};

/* 1 January 1980, so that the same input gives the same bytes. */
static const time_t CREATED = 315532800;
/* In characters. */
enum { MIN_WIDTH = 8, MAX_WIDTH = 60, PADDING = 2 };

typedef struct {
    struct {
        FUNCTIONS(OCR_POINTER)
    } lib;
    lxw_workbook *book;
    lxw_format *numbers[2][OUTPUT_MAX_DIGITS]; /* by grouping and decimals */
    char path[PATH_MAX];
} workbook;

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static ocr_status open_book(output_flow *flow, ocr_error *err)
{
    workbook *w = flow->state = calloc(1, sizeof *w);
    if (!w)
        return ocr_no_memory(err);
    ocr_status status = ocr_library_load(&library, &w->lib, err);
    if (status != OCR_OK)
        return status;
    snprintf(w->path, sizeof w->path, "%s/ocr-XXXXXX", temporary_folder());
    int file = mkostemp(w->path, O_CLOEXEC);
    if (file < 0)
        return ocr_fail(err, OCR_ERR_IO, "no temporary file in %s: %s", temporary_folder(),
                        strerror(errno));
    close(file);
    w->book = w->lib.workbook_new_opt(
        w->path, &(lxw_workbook_options){.tmpdir = (char *)temporary_folder()});
    if (!w->book) {
        unlink(w->path);
        return ocr_no_memory(err);
    }
    w->lib.workbook_set_properties(w->book, &(lxw_doc_properties){.created = CREATED});
    return OCR_OK;
}

/* Shows a number as it was printed. */
static lxw_format *number_format(workbook *w, output_number number)
{
    lxw_format **format = &w->numbers[number.grouped][number.decimals];
    if (!*format && (*format = w->lib.workbook_add_format(w->book))) {
        char code[32];
        snprintf(code, sizeof code, "%s%.*s", number.grouped ? "#,##0" : "0",
                 number.decimals ? number.decimals + 1 : 0, ".000000000000000");
        w->lib.format_set_num_format(*format, code);
    }
    return *format;
}

/* A string is never a formula. */
static lxw_error put_cell(workbook *w, lxw_worksheet *sheet, const ocr_cell *cell, bool comma)
{
    lxw_error error = LXW_NO_ERROR;
    output_number number;
    if (cell->row_span > 1 || cell->column_span > 1)
        error = w->lib.worksheet_merge_range(sheet, cell->row, cell->column,
                                             cell->row + cell->row_span - 1,
                                             cell->column + cell->column_span - 1, "", NULL);
    if (error || !*cell->text)
        return error;
    if (output_read_number(cell->text, comma, &number))
        return w->lib.worksheet_write_number(sheet, cell->row, cell->column, number.value,
                                             number_format(w, number));
    return w->lib.worksheet_write_string(sheet, cell->row, cell->column, cell->text, NULL);
}

static lxw_error put_table(workbook *w, const ocr_block *table, const char *name)
{
    if (table->columns > LXW_COL_MAX)
        return LXW_ERROR_WORKSHEET_INDEX_OUT_OF_RANGE;
    lxw_worksheet *sheet = w->lib.workbook_add_worksheet(w->book, name);
    size_t *widths = calloc(table->columns + 1, sizeof *widths);
    lxw_error error = sheet && widths ? LXW_NO_ERROR : LXW_ERROR_MEMORY_MALLOC_FAILED;
    bool comma = output_has_decimal_comma(table);
    for (size_t i = 0; !error && i < table->cell_count; i++) {
        const ocr_cell *cell = &table->cells[i];
        widths[cell->column] =
            OCR_MAX(widths[cell->column], ocr_utf8_length(cell->text) / cell->column_span);
        error = put_cell(w, sheet, cell, comma);
    }
    for (int i = 0; !error && i < table->columns; i++)
        error = w->lib.worksheet_set_column(
            sheet, i, i, OCR_CLAMP(widths[i], MIN_WIDTH, MAX_WIDTH) + PADDING, NULL);
    free(widths);
    return error;
}

static ocr_status failure(const workbook *w, lxw_error error, ocr_error *err)
{
    if (error == LXW_ERROR_MEMORY_MALLOC_FAILED)
        return ocr_no_memory(err);
    bool limit = error == LXW_ERROR_WORKSHEET_INDEX_OUT_OF_RANGE ||
                 error == LXW_ERROR_MAX_STRING_LENGTH_EXCEEDED;
    return ocr_fail(err, limit ? OCR_ERR_LIMIT : OCR_ERR_IO, "XLSX: %s",
                    w->lib.lxw_strerror(error));
}

static ocr_status write_flow(ocr_writer *writer, output_flow *flow, ocr_error *err)
{
    (void)writer;
    workbook *w = flow->state;
    size_t at = 0;
    for (const ocr_block *table; w && w->book && (table = output_flow_table(flow, &at));) {
        char name[32];
        snprintf(name, sizeof name, "%s %d", flow->tables ? "Table" : "Text", ++flow->written);
        lxw_error error = put_table(w, table, name);
        if (error)
            return failure(w, error, err);
    }
    return OCR_OK;
}

/* The book is opened with the first page, so that a missing library is known before a long read. */
static ocr_status write_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                             ocr_error *err)
{
    if (!writer->state && !(writer->state = calloc(1, sizeof(output_flow))))
        return ocr_no_memory(err);
    output_flow *flow = writer->state;
    workbook *w = flow->state;
    ocr_status status = OCR_OK;
    if (!w || !w->book) {
        free(w);
        status = open_book(flow, err);
    }
    return status ? status : output_flow_page(writer, source, page, write_flow, err);
}

static ocr_status copy_file(const char *path, FILE *stream, ocr_error *err)
{
    FILE *file = fopen(path, "rbe");
    char bytes[BUFSIZ];
    for (size_t size;
         file && !feof(file) && !ferror(file) && (size = fread(bytes, 1, sizeof bytes, file)) > 0;)
        fwrite(bytes, 1, size, stream);
    ocr_status status =
        file && !ferror(file) ? OCR_OK : ocr_fail(err, OCR_ERR_IO, "%s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    return status;
}

static ocr_status end(ocr_writer *writer, ocr_error *err)
{
    workbook *w = writer->state ? ((output_flow *)writer->state)->state : NULL;
    ocr_status status = output_flow_end(writer, write_flow, err);
    if (w && w->book) {
        lxw_error error = w->lib.workbook_close(w->book);
        if (status == OCR_OK)
            status = error ? failure(w, error, err) : copy_file(w->path, writer->stream, err);
        unlink(w->path);
    }
    free(w);
    return status;
}

const output_format output_xlsx = {
    .info = {.name = "xlsx", .suffix = ".xlsx", .binary = true}, .page = write_page, .end = end};
