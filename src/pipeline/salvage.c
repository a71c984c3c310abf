#include "pipeline/salvage.h"

#include "pipeline/evidence.h"

#include <stdlib.h>

/* A less sure line that only one reading has is mostly a piece of a logo or a rule. */
static const float MIN_CONFIDENCE = 0.7f;

static ocr_point centre_of(const ocr_quad *quad)
{
    return rect_centre(rect_around(quad));
}

static bool holds(const ocr_quad *quad, ocr_point p)
{
    for (int i = 0; i < 4; i++) {
        ocr_point side = ocr_minus(quad->p[(i + 1) % 4], quad->p[i]);
        if (ocr_dot(ocr_minus(p, quad->p[i]), ocr_across(side)) < 0)
            return false;
    }
    return true;
}

static bool meet(const ocr_quad *a, const ocr_quad *b)
{
    return holds(a, centre_of(b)) || holds(b, centre_of(a));
}

/* By its words, since they follow a line's bend. */
static bool meets_word(const ocr_line *lines, size_t count, const ocr_quad *quad)
{
    const ocr_rect rect = rect_around(quad);
    for (const ocr_line *line = lines; line < lines + count; line++) {
        float bend = ocr_distance(line->quad.p[0], line->quad.p[1]) / 2; /* at most */
        if (!rect_touch(rect_grow(rect_around(&line->quad), bend), rect))
            continue;
        for (size_t i = 0; i < line->word_count; i++)
            if (meet(&line->words[i].quad, quad))
                return true;
    }
    return false;
}

static bool meets_unread(const ocr_page *page, const ocr_quad *quad)
{
    for (size_t i = 0; i < page->unread_count; i++)
        if (meet(&page->unread[i].quad, quad))
            return true;
    return false;
}

static bool is_lost(const ocr_line *line, const ocr_page *page)
{
    if (evidence_is_marks(line) || pipeline_word_confidence(line) < MIN_CONFIDENCE)
        return false;
    for (const ocr_word *word = line->words; word < line->words + line->word_count; word++)
        if (meets_word(page->lines, page->line_count, &word->quad) ||
            meets_unread(page, &word->quad))
            return false;
    return true;
}

bool pipeline_salvage(ocr_page *first, int height, ocr_page *page)
{
    ocr_line *lines =
        reallocarray(page->lines, page->line_count + first->line_count + 1, sizeof *lines);
    if (!lines)
        return false;
    page->lines = lines;
    for (ocr_line *line = first->lines; line < first->lines + first->line_count; line++)
        if (is_lost(line, page)) {
            lines[page->line_count++] = *line;
            *line = (ocr_line){0};
        }
    for (size_t i = 0; i < first->unread_count; i++) {
        const ocr_unread *unread = &first->unread[i];
        ocr_rect rect = rect_around(&unread->quad);
        bool cut = rect.top <= 1 || rect.bottom >= (float)height - 1;
        if (!meets_unread(page, &unread->quad) &&
            (cut || !meets_word(lines, page->line_count, &unread->quad)) &&
            !ocr_page_add_unread(page, unread->script.code, unread->quad))
            return false;
    }
    return true;
}
