/* Splits lines that the detector drew across a narrow gutter. The sign of one is a wide space
 * before a word that starts where text starts in several rows around it. */
#include "base/util.h"
#include "layout/index.h"
#include "layout/layout.h"
#include "layout/steps.h"

#include <stdlib.h>
#include <string.h>

/* A place where text starts: a line's first word, or a word after a wide space. */
typedef struct {
    layout_box box; /* with no width */
    size_t line, word;
    bool after_phrase; /* more than a bullet or a number comes before it */
} edge;

static size_t find_edges(const ocr_page *page, const layout_sheet *sheet, const layout_piece *piece,
                         float *gaps, edge *edges)
{
    const ocr_line *line = piece->line;
    size_t count = 0, words = line->word_count, line_index = (size_t)(line - page->lines);
    layout_box box = piece->box;
    box.right = box.left;
    edges[count++] = (edge){box, line_index, 0, false};

    float *starts = gaps + words, *sorted = starts + words, end = box.left;
    for (size_t i = 0; i < words; i++) {
        layout_box word = layout_measure(&sheet->frame, &line->words[i].quad);
        starts[i] = word.left;
        sorted[i] = gaps[i] = word.left - end;
        end = word.right;
    }
    float wide = fmaxf(0.6f * box.height, 1.4f * ocr_quantile(sorted + 1, words - 1, 0.3f));
    for (size_t i = 1; i < words; i++) {
        box.left = box.right = starts[i];
        if (gaps[i] >= wide)
            edges[count++] =
                (edge){box, line_index, i, starts[i] - piece->box.left > 4 * box.height};
    }
    return count;
}

static bool is_gutter(const layout_index *index, const edge *e)
{
    float x = e->box.left, y = e->box.mid, height = e->box.height;
    layout_search search =
        layout_find(index, x - 0.3f * height, x + 0.3f * height, y - 7 * height, y + 7 * height);
    int others = 0, near = 0;
    for (const layout_entry *other; (other = layout_next(&search));) {
        float distance = fabsf(other->box.mid - y);
        others += distance > height / 2;
        near += distance > height / 2 && distance < 3.4f * height;
    }
    return e->after_phrase && others >= 3 && near >= 2;
}

/* Gives a line the text, confidence and length of its words. */
static bool fit_to_words(ocr_line *line)
{
    size_t size = 0;
    line->confidence = 0;
    for (size_t i = 0; i < line->word_count; i++) {
        size += strlen(line->words[i].text) + 1;
        line->confidence += line->words[i].confidence / (float)line->word_count;
    }
    char *end = line->text = malloc(size + 1);
    if (!end)
        return false;
    for (size_t i = 0; i < line->word_count; i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), line->words[i].text);

    const ocr_point *first = line->words[0].quad.p,
                    *last = line->words[line->word_count - 1].quad.p;
    if (layout_runs_leftward(line, 1))
        line->quad = (ocr_quad){{last[0], first[1], first[2], last[3]}};
    else
        line->quad = (ocr_quad){{first[0], last[1], last[2], first[3]}};
    return true;
}

/* Moves the words from `word` on into `tail`. Changes nothing on failure. */
static bool split(ocr_line *line, size_t word, ocr_line *tail)
{
    ocr_line head = *line;
    head.text = NULL;
    head.word_count = word;
    *tail = head;
    tail->word_count = line->word_count - word;
    tail->words = malloc(tail->word_count * sizeof *tail->words);
    if (tail->words)
        memcpy(tail->words, line->words + word, tail->word_count * sizeof *tail->words);
    if (!tail->words || !fit_to_words(&head) || !fit_to_words(tail)) {
        free(head.text);
        free(tail->words);
        return false;
    }
    free(line->text);
    *line = head;
    return true;
}

static bool split_at_gutters(ocr_page *page, const edge *edges, size_t count)
{
    layout_index index;
    if (!layout_index_build(&index, edges, count, sizeof *edges))
        return false;
    bool done = true, has_room = false;
    /* Backwards, so that a line's earlier words keep their numbers. */
    for (size_t i = count; done && i-- > 0;) {
        if (edges[i].word == 0 || !is_gutter(&index, &edges[i]))
            continue;
        if (!has_room) {
            ocr_line *lines = reallocarray(page->lines, page->line_count + i + 1, sizeof *lines);
            done = has_room = lines != NULL;
            page->lines = lines ? lines : page->lines;
        }
        done = done &&
               split(&page->lines[edges[i].line], edges[i].word, &page->lines[page->line_count]);
        page->line_count += done;
    }
    free(index.entries);
    return done;
}

bool layout_split_bridges(ocr_page *page)
{
    size_t words = 0, most_words = 0;
    for (size_t i = 0; i < page->line_count; i++) {
        words += page->lines[i].word_count;
        most_words = OCR_MAX(most_words, page->lines[i].word_count);
    }
    layout_sheet sheet = {.pieces = calloc(page->line_count + 1, sizeof *sheet.pieces)};
    edge *edges = calloc(words + 1, sizeof *edges);
    float *scratch = calloc(3 * most_words + 1, sizeof *scratch);
    bool done = sheet.pieces && edges && scratch && layout_take_sheet(page, 0, &sheet);
    size_t count = 0;
    for (size_t i = 0; done && i < sheet.count; i++)
        count += find_edges(page, &sheet, &sheet.pieces[i], scratch, edges + count);
    done = done && split_at_gutters(page, edges, count);
    free(sheet.pieces);
    free(edges);
    free(scratch);
    return done;
}
