/* hOCR 1.2 as XHTML, in the nesting that Tesseract's readers expect. An ocr_line is a row. */
#include "layout/layout.h"
#include "output/escape.h"
#include "output/parts.h"
#include "output/writer.h"

static const char head[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<!DOCTYPE html>\n"
    "<html xmlns=\"http://www.w3.org/1999/xhtml\">\n"
    " <head>\n"
    "  <title></title>\n"
    "  <meta http-equiv=\"Content-Type\" content=\"text/html;charset=utf-8\"/>\n"
    "  <meta name=\"ocr-system\" content=\"ocr " OCR_VERSION "\"/>\n"
    "  <meta name=\"ocr-capabilities\"\n"
    "        content=\"ocr_page ocr_carea ocr_par ocr_line ocrx_word ocr_table "
    "ocr_image ocr_caption ocr_header ocr_footer ocrp_dir ocrp_wconf\"/>\n"
    " </head>\n"
    " <body>\n";

typedef struct {
    FILE *stream;
    const ocr_page *page;
    int number;
    int blocks, rows, words; /* written so far */
} hocr_page;

/* Leaves the title open for more properties. `start` reaches up to the number in the id. */
static void open_element(const hocr_page *h, const char *start, int index, ocr_box box)
{
    fprintf(h->stream, "%s_%d_%d' title='bbox %d %d %d %d", start, h->number, index, box.left,
            box.top, box.right, box.bottom);
}

/* The baseline is a slope and an offset from the box's bottom left, and so fits only text that
 * runs to the right. Other text has its angle instead, counted anticlockwise. */
static void put_direction(FILE *stream, output_part row, ocr_box box)
{
    ocr_point from, to;
    output_baseline(row, &from, &to);
    ocr_point run = ocr_minus(to, from);
    int turns = output_quarter_turns(run);
    if (turns != 0) {
        fprintf(stream, "; textangle %d", 360 - 90 * turns);
        return;
    }
    float slope = run.x > 0 ? run.y / run.x : 0;
    float offset = from.y + slope * ((float)box.left - from.x) - (float)box.bottom;
    fprintf(stream, "; baseline %g %ld", (double)lroundf(slope * 1e4f) / 1e4, lroundf(offset));
}

static void put_row(hocr_page *h, output_part row)
{
    ocr_box box = output_part_box(h->page, row);
    const ocr_point *p = row.lines->quad.p;
    open_element(h, "     <span class='ocr_line' id='line", ++h->rows, box);
    put_direction(h->stream, row, box);
    fprintf(h->stream, "; x_size %ld'>\n", lroundf(ocr_distance(p[0], p[3])));
    for (const ocr_line *line = row.lines; line < row.lines + row.count; line++) {
        for (const ocr_word *word = line->words; word < line->words + line->word_count; word++) {
            open_element(h, "      <span class='ocrx_word' id='word", ++h->words,
                         output_box(h->page, &word->quad));
            fprintf(h->stream, "; x_wconf %ld'>", lroundf(100 * word->confidence));
            output_put_xml(h->stream, word->text);
            fputs("</span>\n", h->stream);
        }
    }
    fputs("     </span>\n", h->stream);
}

/* Readers look for text only in a page's own ocr_carea, and match classes whole. So a float is an
 * empty element before its text, as Tesseract's pictures are. */
static void put_float(const hocr_page *h, const ocr_block *block)
{
    static const char *const classes[] = {[OCR_BLOCK_TABLE] = "table",
                                          [OCR_BLOCK_CAPTION] = "caption",
                                          [OCR_BLOCK_HEADER] = "header",
                                          [OCR_BLOCK_FOOTER] = "footer",
                                          [OCR_BLOCK_FIGURE] = "image"};
    if (!classes[block->kind])
        return;
    fprintf(h->stream, "   <div class='ocr_%s' ", classes[block->kind]);
    open_element(h, "id='float", h->blocks + 1, block->box);
    fputs("'></div>\n", h->stream);
}

static void put_block(hocr_page *h, output_part block)
{
    ocr_box box = output_part_box(h->page, block);
    const ocr_block *own = &h->page->blocks[block.lines->block];
    put_float(h, own);
    open_element(h, "   <div class='ocr_carea' id='block", ++h->blocks, box);
    fprintf(h->stream, "; x_kind %s'>\n", ocr_block_kind_text(own->kind));
    open_element(h, "    <p class='ocr_par' id='par", h->blocks, box);
    fputs(layout_runs_leftward(block.lines, block.count) ? "' dir='rtl'>\n" : "'>\n", h->stream);
    output_part row;
    while (output_take_row(&block, &row))
        put_row(h, row);
    fputs("    </p>\n   </div>\n", h->stream);
}

static ocr_status write_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                             ocr_error *err)
{
    (void)err;
    FILE *stream = writer->stream;
    const ocr_image *image = &page->image;
    hocr_page h = {.stream = stream, .page = page, .number = writer->page_number};
    if (writer->pages_written == 0)
        fputs(head, stream);
    fprintf(stream, "  <div class='ocr_page' id='page_%d' title='bbox 0 0 %d %d; ppageno %d",
            h.number, image->width, image->height, h.number - 1);
    if (image->dpi_x > 0 && image->dpi_y > 0)
        fprintf(stream, "; scan_res %.0f %.0f", image->dpi_x, image->dpi_y);
    /* Last, since readers take the first "bbox" that they find, even inside a name. */
    fputs("; image \"", stream);
    output_put_hocr_string(stream, source->file);
    fputs("\"'>\n", stream);
    output_part blocks = output_whole_page(page), block;
    while (output_take_block(&blocks, &block))
        put_block(&h, block);
    fputs("  </div>\n", stream);
    return OCR_OK;
}

static ocr_status end(ocr_writer *writer, ocr_error *err)
{
    (void)err;
    if (writer->pages_written)
        fputs(" </body>\n</html>\n", writer->stream);
    return OCR_OK;
}

const output_format output_hocr = {
    .info = {.name = "hocr", .suffix = ".hocr"}, .page = write_page, .end = end};
