/* ALTO 4, measured in pixels. A TextLine is a row. */
#include "output/escape.h"
#include "output/parts.h"
#include "output/writer.h"

typedef struct {
    FILE *stream;
    const ocr_page *page;
    int number;
    int blocks, rows, words; /* written so far */
} alto_page;

static void put_head(FILE *stream, const char *file)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<alto xmlns=\"http://www.loc.gov/standards/alto/ns-v4#\"\n"
          "      xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\"\n"
          "      xsi:schemaLocation=\"http://www.loc.gov/standards/alto/ns-v4# "
          "http://www.loc.gov/standards/alto/v4/alto-4-2.xsd\">\n"
          " <Description>\n"
          "  <MeasurementUnit>pixel</MeasurementUnit>\n"
          "  <sourceImageInformation>\n"
          "   <fileName>",
          stream);
    output_put_xml(stream, file);
    fputs("</fileName>\n"
          "  </sourceImageInformation>\n"
          "  <Processing ID=\"ocr\">\n"
          "   <processingSoftware>\n"
          "    <softwareName>ocr</softwareName>\n"
          "    <softwareVersion>" OCR_VERSION "</softwareVersion>\n"
          "   </processingSoftware>\n"
          "  </Processing>\n"
          " </Description>\n"
          " <Tags>\n",
          stream);
    for (ocr_block_kind kind = OCR_BLOCK_PARAGRAPH; kind <= OCR_BLOCK_FIGURE; kind++)
        fprintf(stream, "  <LayoutTag ID=\"%s\" LABEL=\"%s\"/>\n", ocr_block_kind_text(kind),
                ocr_block_kind_text(kind));
    fputs(" </Tags>\n <Layout>\n", stream);
}

/* Leaves the tag open for more attributes. `start` reaches up to the number in the ID. */
static void open_element(const alto_page *a, const char *start, int index, ocr_box box)
{
    fprintf(a->stream, "%s_%d_%d\" HPOS=\"%d\" VPOS=\"%d\" WIDTH=\"%d\" HEIGHT=\"%d\"", start,
            a->number, index, box.left, box.top, box.right - box.left, box.bottom - box.top);
}

static void put_row(alto_page *a, output_part row)
{
    ocr_quad baseline = {0};
    output_baseline(row, &baseline.p[0], &baseline.p[1]);
    baseline = output_quad(a->page, &baseline);
    open_element(a, "     <TextLine ID=\"line", ++a->rows, output_part_box(a->page, row));
    fprintf(a->stream, " BASELINE=\"%d,%d %d,%d\">\n", (int)baseline.p[0].x, (int)baseline.p[0].y,
            (int)baseline.p[1].x, (int)baseline.p[1].y);
    for (const ocr_line *line = row.lines; line < row.lines + row.count; line++) {
        for (const ocr_word *word = line->words; word < line->words + line->word_count; word++) {
            if (word != row.lines->words)
                fputs("      <SP/>\n", a->stream);
            open_element(a, "      <String ID=\"word", ++a->words,
                         output_box(a->page, &word->quad));
            fprintf(a->stream, " WC=\"%.3f\" CONTENT=\"", word->confidence);
            output_put_xml(a->stream, word->text);
            fputs("\"/>\n", a->stream);
        }
    }
    fputs("     </TextLine>\n", a->stream);
}

static ocr_status write_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                             ocr_error *err)
{
    (void)err;
    FILE *stream = writer->stream;
    int width = page->image.width, height = page->image.height;
    alto_page a = {.stream = stream, .page = page, .number = writer->page_number};
    if (writer->pages_written == 0)
        put_head(stream, source->file);
    fprintf(stream,
            "  <Page ID=\"page_%d\" PHYSICAL_IMG_NR=\"%d\" WIDTH=\"%d\" HEIGHT=\"%d\">\n"
            "   <PrintSpace HPOS=\"0\" VPOS=\"0\" WIDTH=\"%d\" HEIGHT=\"%d\">\n",
            a.number, a.number, width, height, width, height);
    output_part blocks = output_whole_page(page), block, row;
    while (output_take_block(&blocks, &block)) {
        open_element(&a, "    <TextBlock ID=\"block", ++a.blocks, output_part_box(page, block));
        fprintf(stream, " TAGREFS=\"%s\">\n",
                ocr_block_kind_text(page->blocks[block.lines->block].kind));
        while (output_take_row(&block, &row))
            put_row(&a, row);
        fputs("    </TextBlock>\n", stream);
    }
    fputs("   </PrintSpace>\n  </Page>\n", stream);
    return OCR_OK;
}

static ocr_status end(ocr_writer *writer, ocr_error *err)
{
    (void)err;
    if (writer->pages_written)
        fputs(" </Layout>\n</alto>\n", writer->stream);
    return OCR_OK;
}

const output_format output_alto = {
    .info = {.name = "alto", .suffix = ".xml"}, .page = write_page, .end = end};
