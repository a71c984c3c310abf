/* Tesseract's table of twelve columns. A block holds one paragraph, and a "line" is a row. */
#include "output/escape.h"
#include "output/parts.h"
#include "output/writer.h"

enum { PAGE, BLOCK, PARAGRAPH, ROW, WORD, LEVELS };

typedef struct {
    FILE *stream;
    int numbers[LEVELS];
} table;

static void put_header(FILE *stream)
{
    fputs("level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\t"
          "left\ttop\twidth\theight\tconf\ttext\n",
          stream);
}

/* Numbers the next item of a level, and writes its columns up to the confidence. */
static void start_item(table *t, int level, ocr_box box)
{
    int *n = t->numbers;
    n[level]++;
    for (int below = level + 1; below < LEVELS; below++)
        n[below] = 0;
    fprintf(t->stream, "%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t", level + 1, n[PAGE], n[BLOCK],
            n[PARAGRAPH], n[ROW], n[WORD], box.left, box.top, box.right - box.left,
            box.bottom - box.top);
}

static void put_group(table *t, int level, ocr_box box)
{
    start_item(t, level, box);
    fputs("-1\t\n", t->stream);
}

static void put_row(table *t, const ocr_page *page, output_part row)
{
    put_group(t, ROW, output_part_box(page, row));
    for (const ocr_line *line = row.lines; line < row.lines + row.count; line++) {
        for (const ocr_word *word = line->words; word < line->words + line->word_count; word++) {
            start_item(t, WORD, output_box(page, &word->quad));
            fprintf(t->stream, "%.2f\t", 100.0 * word->confidence);
            output_put_plain(t->stream, word->text);
            fputc('\n', t->stream);
        }
    }
}

static ocr_status write_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                             ocr_error *err)
{
    (void)source;
    (void)err;
    if (writer->pages_written == 0)
        put_header(writer->stream);
    table t = {writer->stream, {[PAGE] = writer->page_number - 1}};
    put_group(&t, PAGE, (ocr_box){0, 0, page->image.width, page->image.height});
    output_part blocks = output_whole_page(page), block, row;
    while (output_take_block(&blocks, &block)) {
        ocr_box box = output_part_box(page, block);
        put_group(&t, BLOCK, box);
        put_group(&t, PARAGRAPH, box);
        while (output_take_row(&block, &row))
            put_row(&t, page, row);
    }
    return OCR_OK;
}

const output_format output_tsv = {.info = {.name = "tsv", .suffix = ".tsv"}, .page = write_page};
