/* Splits lines that the detector drew across an upright rule or a narrow gutter. The sign of a
 * gutter is a wide space before a word that starts where text starts in several rows around it. */
#include "base/util.h"
#include "layout/index.h"
#include "layout/steps.h"
#include "layout/words.h"

#include <stdlib.h>
#include <string.h>

/* A wide space: in text heights, and in the line's narrower spaces. */
static const float MIN_WIDE = 0.6f, MIN_WIDE_SPACES = 1.4f, NARROW_QUANTILE = 0.3f;
/* In text heights: more than a bullet or a number, and how far the starts of a column stray. */
static const float MIN_PHRASE = 4, MAX_STRAY = 0.3f;
/* A gutter has so many other starts within so many text heights, near and far. */
static const float NEAR = 3.4f, FAR = 7;
enum { MIN_NEAR = 2, MIN_FAR = 3 };

/* A place where text starts: a line's first word, or a word after a wide space. */
typedef struct {
    layout_box box; /* with no width */
    size_t line, word;
    bool after_phrase; /* more than a bullet or a number comes before it */
    bool ruled;
    bool bullet; /* it needs no wide space, and fewer others */
} edge;

static bool is_ruled(const layout_drawing *drawing, layout_box box, float from, float to)
{
    float slack = MAX_STRAY * box.height;
    layout_rules rules = layout_rules_between(drawing, LAYOUT_UPRIGHT, from - slack, to + slack);
    for (size_t i = 0; from < to && i < rules.count; i++) {
        const layout_rule *rule = &rules.items[i];
        /* The shade of a marked word is no taller than its line. */
        if (rule->from < layout_top(box) + slack && rule->to > layout_bottom(box) - slack &&
            (rule->stroked || rule->to - rule->from > 2 * box.height))
            return true;
    }
    return false;
}

static size_t find_edges(const ocr_page *page, const layout_sheet *sheet,
                         const layout_drawing *drawing, const layout_piece *piece, float *gaps,
                         edge *edges)
{
    const ocr_line *line = piece->line;
    size_t count = 0, words = line->word_count, line_index = (size_t)(line - page->lines);
    layout_box box = piece->box;
    box.right = box.left;
    edges[count++] = (edge){box, line_index, 0, false, false, false};

    float *starts = gaps + words, *sorted = starts + words, end = box.left;
    for (size_t i = 0; i < words; i++) {
        layout_box word = layout_measure(&sheet->frame, &line->words[i].quad);
        starts[i] = word.left;
        sorted[i] = gaps[i] = word.left - end;
        end = word.right;
    }
    float wide = fmaxf(MIN_WIDE * box.height,
                       MIN_WIDE_SPACES * ocr_quantile(sorted + 1, words - 1, NARROW_QUANTILE));
    for (size_t i = 1; i < words; i++) {
        box.left = box.right = starts[i];
        bool ruled = is_ruled(drawing, box, starts[i] - gaps[i], starts[i]);
        bool bullet = layout_marker_of(line->words[i].text) == LAYOUT_BULLET;
        if ((gaps[i] >= wide && !line->words[i].after_leader) || ruled || bullet)
            edges[count++] =
                (edge){box,   line_index, i, starts[i] - piece->box.left > MIN_PHRASE * box.height,
                       ruled, bullet};
    }
    return count;
}

static bool is_gutter(const layout_index *index, const edge *e)
{
    float x = e->box.left, y = e->box.mid, height = e->box.height;
    layout_search search = layout_find(index, x - MAX_STRAY * height, x + MAX_STRAY * height,
                                       y - FAR * height, y + FAR * height);
    int others = 0, near = 0;
    for (const layout_entry *other; (other = layout_next(&search));) {
        float distance = fabsf(other->box.mid - y);
        others += distance > height / 2;
        near += distance > height / 2 && distance < NEAR * height;
    }
    return e->ruled || (e->after_phrase && (e->bullet || others >= MIN_FAR) && near >= MIN_NEAR);
}

/* Gives a line the text and length of its words. Its confidence stays that of the reading which the
 * filter let through. */
static bool fit_to_words(ocr_line *line)
{
    ocr_point along = ocr_minus(line->quad.p[1], line->quad.p[0]);
    const ocr_point *first = line->words->quad.p, *last = first;
    for (size_t i = 1; i < line->word_count; i++) {
        const ocr_point *p = line->words[i].quad.p;
        first = ocr_dot(ocr_minus(p[0], first[0]), along) < 0 ? p : first;
        last = ocr_dot(ocr_minus(p[1], last[1]), along) > 0 ? p : last;
    }
    line->quad = (ocr_quad){{first[0], last[1], last[2], first[3]}};
    return ocr_line_join_words(line);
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

bool layout_split_bridges(ocr_page *page, const layout_sheet *sheet, const layout_drawing *drawing)
{
    size_t words = 0, most_words = 0;
    for (size_t i = 0; i < page->line_count; i++) {
        words += page->lines[i].word_count;
        most_words = OCR_MAX(most_words, page->lines[i].word_count);
    }
    edge *edges = calloc(words + 1, sizeof *edges);
    float *scratch = calloc(3 * most_words + 1, sizeof *scratch);
    bool done = edges && scratch;
    size_t count = 0;
    for (size_t i = 0; done && i < sheet->count; i++)
        count += find_edges(page, sheet, drawing, &sheet->pieces[i], scratch, edges + count);
    done = done && split_at_gutters(page, edges, count);
    free(edges);
    free(scratch);
    return done;
}
