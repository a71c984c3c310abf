#include "cli/tesseract/reports.h"

#include <string.h>

static bool starts_character(char byte)
{
    return (byte & 0xC0) != 0x80;
}

static int nearest(float from, float to, float share)
{
    return (int)(from + share * (to - from) + 0.5f);
}

/* The box around a stretch of a word, from one share of its length to another. */
static ocr_box stretch_box(const ocr_word_info *word, float from, float to)
{
    const ocr_point *p = word->quad.p;
    ocr_box box = {word->box.right - 1, word->box.bottom - 1, 0, 0};
    for (int corner = 0; corner < 4; corner++) {
        ocr_point start = corner < 2 ? p[0] : p[3], end = corner < 2 ? p[1] : p[2];
        float share = corner % 2 ? to : from;
        int x = nearest(start.x, end.x, share), y = nearest(start.y, end.y, share);
        box = (ocr_box){CLI_MIN(box.left, x), CLI_MIN(box.top, y), CLI_MAX(box.right, x),
                        CLI_MAX(box.bottom, y)};
    }
    box.right = CLI_MAX(box.right, box.left + 1);
    box.bottom = CLI_MAX(box.bottom, box.top + 1);
    return box;
}

/* A word's characters get equal shares of its length. A box file counts y from the bottom. */
static void put_word_boxes(FILE *stream, const ocr_word_info *word, int height, int index)
{
    float length = 0;
    for (const char *byte = word->text; *byte; byte++)
        length += starts_character(*byte);
    const char *text = word->text;
    for (int i = 0, size; *text; i++, text += size) {
        for (size = 1; !starts_character(text[size]);)
            size++;
        ocr_box box = stretch_box(word, (float)i / length, (float)(i + 1) / length);
        fprintf(stream, "%.*s %d %d %d %d %d\n", size, text, box.left, height - box.bottom,
                box.right, height - box.top, index);
    }
}

void tesseract_put_boxes(FILE *stream, const ocr_page *page, int index)
{
    const ocr_page_info *info = ocr_page_describe(page);
    for (size_t line = 0; line < info->line_count; line++) {
        const ocr_word_info *word;
        for (size_t i = 0; (word = ocr_page_word(page, line, i)); i++)
            put_word_boxes(stream, word, info->height, index);
    }
}

/* How far the page has been turned clockwise: the opposite of its `rotation`. */
static int orientation_of(const ocr_page_info *info)
{
    return (360 - info->rotation) % 360;
}

/* Tesseract's name for the script of most lines, read or not. */
static const char *script_of(const ocr_page *page)
{
    static const char *const names[][2] = {
        {"Latn", "Latin"},  {"Cyrl", "Cyrillic"}, {"Grek", "Greek"},  {"Hani", "Han"},
        {"Hang", "Korean"}, {"Arab", "Arabic"},   {"Hebr", "Hebrew"}, {"Deva", "Devanagari"},
        {"Thai", "Thai"},   {"Taml", "Tamil"},    {"Telu", "Telugu"}};
    const ocr_page_info *info = ocr_page_describe(page);
    size_t best = 0, most = 0;
    for (size_t script = 0; script < CLI_COUNT(names); script++) {
        size_t count = 0;
        for (size_t i = 0; i < info->line_count; i++)
            count += strcmp(ocr_page_line(page, i)->script, names[script][0]) == 0;
        for (size_t i = 0; i < info->unread_count; i++)
            count += strcmp(ocr_page_unread(page, i)->script, names[script][0]) == 0;
        best = count > most ? script : best;
        most = CLI_MAX(most, count);
    }
    return names[best][1];
}

void tesseract_put_orientation(FILE *stream, const ocr_page *page, int index)
{
    /* Tesseract's confidences have no upper bound. Its clients turn a page from 12 or 14 up. */
    const double scale = 25;
    const ocr_page_info *info = ocr_page_describe(page);
    double confidence = 0;
    for (size_t i = 0; i < info->line_count; i++)
        confidence += ocr_page_line(page, i)->confidence / (double)info->line_count;
    fprintf(stream,
            "Page number: %d\nOrientation in degrees: %d\nRotate: %d\n"
            "Orientation confidence: %.2f\nScript: %s\nScript confidence: %.2f\n",
            index, orientation_of(info), info->rotation, scale * info->rotation_confidence,
            script_of(page), scale * confidence);
}

void tesseract_put_skew(FILE *stream, const ocr_page *page, int index)
{
    (void)index;
    const ocr_page_info *info = ocr_page_describe(page);
    /* The two constants stand for left to right and top to bottom. */
    fprintf(stream, "Orientation: %d\nWritingDirection: 0\nTextlineOrder: 2\nDeskew angle: %.4f\n",
            orientation_of(info) / 90, info->skew);
}
