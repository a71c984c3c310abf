/* Plain text: a line for each row, a blank line between blocks. */
#include "output/escape.h"
#include "output/writer.h"

void output_put_text(FILE *stream, const ocr_page *page)
{
    for (size_t i = 0; i < page->line_count; i++) {
        const ocr_line *line = &page->lines[i];
        output_put_plain(stream, line->text);
        if (i + 1 == page->line_count)
            fputc('\n', stream);
        else if (line[1].block != line->block)
            fputs("\n\n", stream);
        else
            fputc(line[1].row == line->row ? ' ' : '\n', stream);
    }
}

void output_put_separator(const ocr_writer *writer, const ocr_source *source)
{
    if (writer->options.headers && writer->new_input) {
        fputs(writer->pages_written ? "\n==> " : "==> ", writer->stream);
        output_put_plain(writer->stream, source->file);
        fputs(" <==\n", writer->stream);
    } else if (writer->pages_written) {
        fputs("\f\n", writer->stream);
    }
}

static ocr_status write_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                             ocr_error *err)
{
    (void)err;
    output_put_separator(writer, source);
    output_put_text(writer->stream, page);
    return OCR_OK;
}

const output_format output_text = {.info = {.name = "text", .suffix = ".txt"}, .page = write_page};
