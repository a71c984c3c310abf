/* A heading is a short block that stands out from the text under it: by its size, its weight, its
 * capitals or its number, or at least by standing alone above prose. */
#include "layout/kinds.h"
#include "layout/layout.h"

#include <string.h>

/* Of the body's size: the smallest heading, one that is larger beyond the error of measuring, and
 * a title. */
static const float MIN_SIZE = 0.88f, LARGER = 1.13f, TITLE = 1.45f;
/* In the same unit: the largest names of authors. */
static const float MAX_BYLINE = 1.3f;
/* The same for one with a section's number, which may be in small capitals. */
static const float MIN_NUMBERED_SIZE = 0.7f;
/* Of the page's height: the size of a title on a page that has no body to compare it with. */
static const float MIN_COVER_TITLE = 1.0f / 50, MAX_COVER_TITLE = 1.0f / 14;
/* In the heading's heights: the most white before the text that it heads. */
static const float MAX_WHITE_BELOW = 4;
static const float MAX_OUTDENT = 4; /* in text heights, from the prose before it */
enum {
    MAX_TITLE_ROWS = 4,
    MAX_TITLE_WORDS = 28,
    MAX_ROWS = 3,
    MAX_WORDS = 18,
    MAX_PLAIN_WORDS = 9,  /* where its type is the body's */
    MAX_CLAUSE_WORDS = 5, /* before a full stop */
    MIN_PROSE_WORDS = 15,
    MAX_LOGO_LETTERS = 5,
    MAX_LABEL_WORDS = 2,
    MIN_ENTRIES = 3, /* that follow each other, and so are a list */
    MIN_NUMBERED_ENTRIES = 2
};

static const layout_part *next_of(const layout_parts *page, const layout_part *part)
{
    return part + 1 < page->parts + page->count && part[1].block->kind != OCR_BLOCK_FOOTER
               ? part + 1
               : NULL;
}

static bool could_be_heading(const layout_part *part)
{
    const ocr_line *first = part->first->line, *last = part->last->line;
    uint32_t end = layout_last_character(last->text);
    bool numbered =
        layout_section_depth(first->words->text) || layout_marker_of(first->words->text);
    /* An entry of a contents page ends in a number that stands apart. */
    bool entry = layout_has_leader(last->text) ||
                 (part->has_cells &&
                  !(numbered && part->last - part->first == part->rows && first->word_count == 1 &&
                    !layout_is_figure(last->words, last->word_count)));
    return (layout_is_paragraph(part) || part->block->kind == OCR_BLOCK_HEADING) && !entry &&
           !layout_has_bullet(part->first) && part->census.letters >= 3 &&
           (2 * part->census.letters > part->census.characters ||
            (layout_section_depth(first->words->text) > 1 &&
             layout_count(part->first->line->words + 1, first->word_count > 1).capitals > 0)) &&
           end != ',' && end != ';' && !strpbrk(first->text, "=@") && !strchr(last->text, '=') &&
           !strstr(first->text, "://") && part->rows <= MAX_TITLE_ROWS &&
           part->words <= MAX_TITLE_WORDS;
}

static bool is_largest(const layout_parts *page, const layout_part *own)
{
    for (const layout_part *p = page->parts; p < page->parts + page->count; p++) {
        if (p->block->font.size > LARGER * own->block->font.size &&
            p->census.letters > MAX_LOGO_LETTERS && could_be_heading(p))
            return false;
    }
    return true;
}

static bool is_title(const layout_parts *page, const layout_part *part)
{
    float size = part->block->font.size,
          share = size / (page->sheet->page.bottom - page->sheet->page.top);
    bool cover = page->count + part->words > 2 && page->count <= MAX_PLAIN_WORDS &&
                 share > MIN_COVER_TITLE && share < MAX_COVER_TITLE &&
                 layout_last_character(part->last->line->text) != '.' && part->words <= MAX_WORDS;
    for (size_t i = 0; cover && i < page->count; i++)
        cover = page->parts[i].words <= MAX_TITLE_WORDS && page->parts[i].rows <= MAX_TITLE_ROWS;
    return (size > TITLE * page->body.size || cover) && is_largest(page, part);
}

/* In the body's own type, and so only just above prose and after a finished sentence. */
static bool is_plain_heading(const layout_parts *page, const layout_part *part,
                             const layout_part *next)
{
    const char *text = part->last->line->text;
    const layout_part *before = part > page->parts && !part->block->new_zone ? part - 1 : NULL;
    int depth = layout_section_depth(part->first->line->words->text);
    bool capitals = layout_is_in_capitals(part->census) && !layout_is_in_capitals(next->census);
    bool marked = depth > 1 || capitals || (part->block->font.italic && !page->body.italic);
    if (part->rows > 1 + marked || part->words > (marked ? MAX_WORDS : MAX_PLAIN_WORDS) ||
        (layout_ends_sentence(text) && layout_last_character(text) != '?' && !capitals) ||
        (!layout_is_paragraph(next) && next->block->kind != OCR_BLOCK_HEADING) || next->has_cells ||
        3 * next->census.letters < 2 * next->census.characters ||
        layout_starts_lowercase(next->first->line->text))
        return false;
    if (marked)
        return next->words >= MIN_PROSE_WORDS || (depth > 1 && next->words > part->words);
    if (next->words < MIN_PROSE_WORDS || next->rows < 2 || strpbrk(text, ":,") ||
        layout_marker_of(part->first->line->words->text) || part->census.digits > 2)
        return false;
    return !before || before->block->kind == OCR_BLOCK_HEADER ||
           before->block->kind == OCR_BLOCK_HEADING ||
           (layout_is_paragraph(before) && layout_last_character(before->last->line->text) != ':' &&
            layout_ends_sentence(before->last->line->text) &&
            part->rect.top - before->rect.bottom > 0.9f * (next->rect.top - part->rect.bottom));
}

/* The date under a title, and the names above that, are often a little larger than the body. */
static bool is_front_matter(const layout_parts *page, const layout_part *part,
                            const layout_part *next)
{
    const ocr_line *last = part->last->line;
    int year = layout_integer(last->words[last->word_count - 1].text);
    if (layout_is_bolder(part->block->font, page->body) ||
        part->block->font.size > MAX_BYLINE * page->body.size)
        return false;
    bool centred = fabsf(part->rect.left + part->rect.right - next->rect.left - next->rect.right) <
                   2 * page->sheet->height;
    return (year >= 1500 && year < 2200 && part->words <= 3) ||
           (centred && layout_is_paragraph(next) && next->words <= MAX_PLAIN_WORDS &&
            part->rect.left != next->rect.left);
}

static bool is_heading(const layout_parts *page, const layout_part *part)
{
    if (!could_be_heading(part))
        return false;
    if (is_title(page, part) || (part->first == part->last &&
                                 layout_names_section(part->first->line) && next_of(page, part)))
        return true;
    ocr_font font = part->block->font, body = page->body;
    const layout_part *next = next_of(page, part);
    const char *start = part->first->line->text;
    bool sentence =
        layout_last_character(part->last->line->text) == '.' && part->words > MAX_CLAUSE_WORDS;
    bool stands_out = font.size > LARGER * body.size && layout_is_bolder(font, body);
    if (!next) /* a browser may end a page with a heading */
        return stands_out && !sentence && part->rows == 1 && part > page->parts &&
               part[-1].words >= MIN_PROSE_WORDS &&
               fabsf(part->rect.left - part[-1].rect.left) < MAX_OUTDENT * page->sheet->height;
    if (part->rows > MAX_ROWS || part->words > MAX_WORDS ||
        font.size < (layout_section_depth(part->first->line->words->text) > 1 ? MIN_NUMBERED_SIZE
                                                                              : MIN_SIZE) *
                        body.size ||
        sentence || (layout_starts_lowercase(start) && !stands_out))
        return false;
    bool near = next->rect.top - part->rect.bottom < MAX_WHITE_BELOW * part->first->box.height;
    if (layout_is_paragraph(next) && !near && !next->has_cells && next->words < MIN_PROSE_WORDS)
        return false;
    if (part->words > MAX_PLAIN_WORDS && layout_starts_lowercase(next->first->line->text) &&
        !layout_marker_of(next->first->line->words->text))
        return false;
    /* Among the labels of a chart, one is often larger than the next. */
    if (layout_is_paragraph(next) &&
        (next->census.letters == 0 ||
         (!stands_out && part->words <= MAX_LABEL_WORDS && next->words <= MAX_LABEL_WORDS &&
          next->block->font.size < font.size && font.size < TITLE * body.size)))
        return false;
    if (is_front_matter(page, part, next))
        return false;
    /* Where small type fills the page, the true body must not pass for headings. */
    if (layout_is_paragraph(next) && next->words > MAX_TITLE_WORDS)
        body.size = fmaxf(body.size, next->block->font.size);
    if (font.size > LARGER * body.size ||
        (layout_is_bolder(font, body) && !layout_is_bolder(font, part->last->font)))
        return true;
    return near && is_plain_heading(page, part, next);
}

static bool are_alike(ocr_font a, ocr_font b)
{
    return a.size < LARGER * b.size && b.size < LARGER * a.size && !layout_is_bolder(a, b) &&
           !layout_is_bolder(b, a);
}

/* Several in a row of one type head nothing. */
static void drop_entries(const layout_parts *page)
{
    for (size_t from = 0, to; from < page->count; from = to) {
        const ocr_block *first = page->parts[from].block;
        int depth = layout_section_depth(page->parts[from].first->line->words->text);
        to = from + 1;
        while (first->kind == OCR_BLOCK_HEADING && to < page->count &&
               page->parts[to].block->kind == OCR_BLOCK_HEADING &&
               layout_section_depth(page->parts[to].first->line->words->text) == depth &&
               are_alike(first->font, page->parts[to].block->font))
            to++;
        bool numbered =
            layout_marker_of(page->parts[from].first->line->words->text) == LAYOUT_NUMBER;
        for (size_t i = from;
             to - from >= (numbered ? MIN_NUMBERED_ENTRIES : MIN_ENTRIES) && i < to; i++)
            page->parts[i].block->kind = OCR_BLOCK_PARAGRAPH;
    }
}

bool layout_find_headings(const layout_parts *page)
{
    layout_heading *headings = calloc(page->count + 1, sizeof *headings);
    size_t count = 0;
    if (!headings)
        return false;
    /* Backwards, since a heading is judged by what follows it. */
    for (size_t i = page->count; i-- > 0;) {
        if (is_heading(page, &page->parts[i]))
            page->parts[i].block->kind = OCR_BLOCK_HEADING;
    }
    drop_entries(page);
    for (const layout_part *part = page->parts; part < page->parts + page->count; part++) {
        if (part->block->kind == OCR_BLOCK_HEADING)
            headings[count++] = layout_describe_heading(part->first->line, part->block->font);
    }
    bool done = layout_rank_headings(headings, count);
    for (size_t i = page->count; done && i-- > 0;) {
        if (page->parts[i].block->kind == OCR_BLOCK_HEADING)
            page->parts[i].block->level = headings[--count].level;
    }
    free(headings);
    return done;
}
