#include "cli/tesseract/reports.h"

/* A word's characters get equal shares of its length. */
static void put_word_boxes(FILE *stream, const ocr_page *page, const ocr_word *word, int index)
{
    const ocr_point *p = word->quad.p;
    ocr_point top = ocr_minus(p[1], p[0]), bottom = ocr_minus(p[2], p[3]);
    float share = 1 / (float)ocr_utf8_length(word->text);
    const char *text = word->text;
    for (int i = 0; *text; i++) {
        const char *character = text;
        ocr_utf8_next(&text);
        float from = share * (float)i, to = from + share;
        ocr_quad quad = {{ocr_step(p[0], top, from), ocr_step(p[0], top, to),
                          ocr_step(p[3], bottom, to), ocr_step(p[3], bottom, from)}};
        ocr_box box = output_box(page, &quad);
        int height = page->image.height; /* a box file counts from the bottom */
        fprintf(stream, "%.*s %d %d %d %d %d\n", (int)(text - character), character, box.left,
                height - box.bottom, box.right, height - box.top, index);
    }
}

void tesseract_put_boxes(FILE *stream, const ocr_page *page, int index)
{
    for (const ocr_line *line = page->lines; line < page->lines + page->line_count; line++) {
        for (size_t i = 0; i < line->word_count; i++)
            put_word_boxes(stream, page, &line->words[i], index);
    }
}

/* How far the page has been turned clockwise: the opposite of its `rotation`. */
static int orientation_of(const ocr_page *page)
{
    return (360 - page->rotation) % 360;
}

void tesseract_put_orientation(FILE *stream, const ocr_page *page, int index)
{
    /* Tesseract's confidences have no upper bound. Its clients turn a page from 12 or 14 up. */
    const double scale = 25;
    double script = 0;
    for (size_t i = 0; i < page->line_count; i++)
        script += page->lines[i].confidence / (double)page->line_count;
    fprintf(stream,
            "Page number: %d\nOrientation in degrees: %d\nRotate: %d\n"
            "Orientation confidence: %.2f\nScript: Latin\nScript confidence: %.2f\n",
            index, orientation_of(page), page->rotation, scale * page->rotation_confidence,
            scale * script);
}

void tesseract_put_skew(FILE *stream, const ocr_page *page, int index)
{
    (void)index;
    /* The two constants stand for left to right and top to bottom. */
    fprintf(stream, "Orientation: %d\nWritingDirection: 0\nTextlineOrder: 2\nDeskew angle: %.4f\n",
            orientation_of(page) / 90, page->skew);
}
