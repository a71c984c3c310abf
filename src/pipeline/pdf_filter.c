/* Takes words out of the lines that were read from a PDF's pixels. */
#include "pipeline/pdf_job.h"

typedef PDF_LIST(ocr_line) line_list;

/* The words from `first` up to `end` move from the old line into a new one. */
static bool move_run(line_list *lines, ocr_line *old, size_t first, size_t end)
{
    ocr_line line = *old;
    line.text = NULL;
    line.word_count = end - first;
    if (!PDF_RESERVE(lines, 1) || !(line.words = calloc(line.word_count, sizeof *line.words)))
        return false;
    memcpy(line.words, old->words + first, line.word_count * sizeof *line.words);
    for (size_t i = first; i < end; i++)
        old->words[i].text = NULL;
    if (line.word_count < old->word_count) {
        const ocr_quad *left = &line.words[line.right_to_left ? line.word_count - 1 : 0].quad;
        const ocr_quad *right = &line.words[line.right_to_left ? 0 : line.word_count - 1].quad;
        line.quad = (ocr_quad){{left->p[0], right->p[1], right->p[2], left->p[3]}};
    }
    lines->items[lines->count] = line;
    return ocr_line_join_words(&lines->items[lines->count++]);
}

bool pdf_filter_words(ocr_page *page, bool (*passes)(const pdf_job *job, const ocr_word *word),
                      const pdf_job *job)
{
    line_list kept = {0};
    bool fine = true;
    for (size_t n = 0; n < page->line_count; n++) {
        ocr_line *line = &page->lines[n];
        for (size_t first = 0, i = 0; fine && i <= line->word_count; i++) {
            if (i < line->word_count && passes(job, &line->words[i]))
                continue;
            fine = i == first || move_run(&kept, line, first, i);
            first = i + 1;
        }
        ocr_line_clear(line);
    }
    free(page->lines);
    page->lines = kept.items;
    page->line_count = kept.count;
    return fine;
}
