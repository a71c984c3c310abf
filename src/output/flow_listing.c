#include "layout/words.h"
#include "output/flow.h"

#include <stdlib.h>
#include <string.h>

enum { MIN_NUMBERED_ROWS = 3 };

static bool starts_row(const ocr_line *lines, size_t i)
{
    return i == 0 || lines[i].row != lines[i - 1].row;
}

/* An editor counts up by one, but for folded lines and numbers that were not read. */
static bool has_line_numbers(const ocr_line *lines, size_t count)
{
    int rows = 0, numbered = 0, in_step = 0, before = -1;
    for (size_t i = 0; i < count; i++) {
        if (!starts_row(lines, i))
            continue;
        int number = layout_integer(lines[i].words->text);
        rows++;
        numbered += number >= 0;
        in_step += before >= 0 && number == before + 1;
        before = number;
    }
    return numbered >= MIN_NUMBERED_ROWS && 3 * numbered >= 2 * rows && 2 * in_step >= numbered;
}

char *output_listing(const ocr_page *page, const ocr_line *lines, size_t count)
{
    ocr_page listing = {.image = page->image,
                        .rotation = page->rotation,
                        .skew = page->skew,
                        .front = page->front,
                        .lines = calloc(count + 1, sizeof *lines)};
    bool numbered = has_line_numbers(lines, count);
    for (size_t i = 0; listing.lines && i < count; i++) {
        ocr_line line = lines[i];
        if (numbered && starts_row(lines, i) && layout_integer(line.words->text) >= 0) {
            if (--line.word_count == 0)
                continue;
            line.text += strlen(line.words++->text) + 1;
            line.quad.p[0] = line.words->quad.p[0];
            line.quad.p[3] = line.words->quad.p[3];
        }
        listing.lines[listing.line_count++] = line;
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = listing.lines ? open_memstream(&text, &size) : NULL;
    bool done = stream && output_put_grid(stream, &listing, NULL) == OCR_OK;
    done = stream && fclose(stream) == 0 && done;
    free(listing.lines);
    if (done)
        return text;
    free(text);
    return NULL;
}
