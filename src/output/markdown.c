/* CommonMark with GitHub's tables, and HTML for a table with spans. */
#include "base/util.h"
#include "layout/words.h"
#include "output/escape.h"
#include "output/flow.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LIST_DEPTH = 8, MIN_FENCE = 3 };

typedef struct {
    int depth;
    struct {
        int indent; /* of its items' text */
        int number; /* of its last item; -1 for a bullet */
    } open[MAX_LIST_DEPTH];
} lists;

static void put_pipe_table(FILE *stream, const ocr_block *table)
{
    for (const ocr_cell *cell = table->cells; cell < table->cells + table->cell_count; cell++) {
        fputs("| ", stream);
        output_put_markdown(stream, cell->text, false, 0);
        fputs(cell->column + 1 < table->columns ? " " : " |\n", stream);
        if (cell->row > 0 || cell->column + 1 < table->columns)
            continue;
        for (int column = 0; column < table->columns; column++)
            fputs("| --- ", stream);
        fputs("|\n", stream);
    }
}

static void put_html_table(FILE *stream, const ocr_block *table)
{
    const ocr_cell *cell = table->cells, *end = cell + table->cell_count;
    int header = output_header_rows(table);
    fputs("<table>\n", stream);
    for (int row = 0; row < table->rows; row++) {
        const char *tag = row < header && header < table->rows ? "th" : "td";
        fputs("  <tr>\n", stream);
        for (; cell < end && cell->row == row; cell++) {
            fprintf(stream, "    <%s", tag);
            if (cell->row_span > 1)
                fprintf(stream, " rowspan=\"%d\"", cell->row_span);
            if (cell->column_span > 1)
                fprintf(stream, " colspan=\"%d\"", cell->column_span);
            fputc('>', stream);
            output_put_html(stream, cell->text);
            fprintf(stream, "</%s>\n", tag);
        }
        fputs("  </tr>\n", stream);
    }
    fputs("</table>\n", stream);
}

static void put_fence(FILE *stream, size_t length)
{
    for (size_t i = 0; i < length; i++)
        fputc('`', stream);
    fputc('\n', stream);
}

static void put_code(FILE *stream, const char *text)
{
    size_t fence = MIN_FENCE;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        fence = OCR_MAX(fence, strspn(at, "`") + 1);
    put_fence(stream, fence);
    fputs(text, stream);
    put_fence(stream, fence);
}

/* Markdown has bullets, "1." and "1)". Any other marker stays as text after a bullet. */
static void put_list_item(FILE *stream, const output_item *item, lists *l)
{
    const char *text = item->text;
    char word[16] = "";
    size_t size = strcspn(text, " \n"), digits = strspn(text, "0123456789");
    layout_marker marker = size < sizeof word && text[size]
                               ? layout_marker_of(memcpy(word, text, size))
                               : LAYOUT_UNMARKED;
    bool numbered = marker == LAYOUT_NUMBER && digits > 0 && *text != '0' && text[digits] != ']';
    int number = numbered ? (int)strtol(word, NULL, 10) : -1;
    int depth = OCR_CLAMP(item->block.level, 1, OCR_MIN(l->depth + 1, MAX_LIST_DEPTH));
    int indent = depth > 1 ? l->open[depth - 2].indent : 0;
    int before = depth <= l->depth ? l->open[depth - 1].number : -1;
    /* A reader would number on from the item before, and only "1." may follow a line of text. */
    if (numbered && before >= 0 && number != before + 1)
        fprintf(stream, "\n%*s<!-- -->\n\n", indent, "");
    else if (numbered && depth > l->depth && depth > 1 && number != 1)
        fputc('\n', stream);
    fprintf(stream, "%*s%s ", indent, "", numbered ? word : "-");
    indent += numbered ? (int)size + 1 : 2;
    /* A tick says something that a bullet does not. */
    bool bullet = marker == LAYOUT_DASH || (marker == LAYOUT_BULLET && !strstr("✓✔□", word));
    output_put_markdown(stream, numbered || bullet ? text + size + 1 : text, true, indent);
    l->depth = depth;
    l->open[depth - 1].indent = indent;
    l->open[depth - 1].number = number;
}

static void put_item(FILE *stream, const output_item *item, lists *l)
{
    const ocr_block *block = &item->block;
    switch (block->kind) {
    case OCR_BLOCK_TABLE:
        if (block->cell_count == (size_t)block->rows * block->columns)
            put_pipe_table(stream, block);
        else
            put_html_table(stream, block);
        return;
    case OCR_BLOCK_CODE:
        put_code(stream, item->text);
        return;
    case OCR_BLOCK_HEADING:
        fprintf(stream, "%.*s ", item->heading.level, "######");
        output_put_markdown(stream, item->text, *item->text == '#', 0);
        break;
    case OCR_BLOCK_LIST_ITEM:
        put_list_item(stream, item, l);
        break;
    default:
        output_put_markdown(stream, item->text, true, 0);
    }
    fputc('\n', stream);
}

static bool rank_headings(output_flow *flow)
{
    layout_heading *headings = calloc(flow->count + 1, sizeof *headings);
    size_t count = 0;
    for (size_t i = 0; headings && i < flow->count; i++) {
        if (flow->items[i].block.kind == OCR_BLOCK_HEADING)
            headings[count++] = flow->items[i].heading;
    }
    bool done = headings && layout_rank_headings(headings, count);
    for (size_t i = flow->count; done && i-- > 0;) {
        if (flow->items[i].block.kind == OCR_BLOCK_HEADING)
            flow->items[i].heading = headings[--count];
    }
    free(headings);
    return done;
}

static bool put_file_name(FILE *stream, output_flow *flow)
{
    char *name = output_plain(flow->file);
    if (!name)
        return false;
    fputs(flow->written++ ? "\n==> " : "==> ", stream);
    output_put_markdown(stream, name, false, 0);
    fputs(" <==\n", stream);
    free(name);
    return true;
}

static ocr_status write_flow(ocr_writer *writer, output_flow *flow, ocr_error *err)
{
    if (!output_mend_hyphens(flow) || !rank_headings(flow) ||
        (writer->options.headers && !put_file_name(writer->stream, flow)))
        return ocr_no_memory(err);
    lists l = {0};
    for (size_t i = 0; i < flow->count; i++) {
        if (flow->items[i].block.kind != OCR_BLOCK_LIST_ITEM)
            l.depth = 0;
        if (flow->written++ && l.depth == 0)
            fputc('\n', writer->stream);
        put_item(writer->stream, &flow->items[i], &l);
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

const output_format output_markdown = {
    .info = {.name = "markdown", .suffix = ".md"}, .page = write_page, .end = end};
