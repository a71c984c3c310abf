/* Running heads and feet, and footnotes. */
#include "layout/kinds.h"

#include <string.h>

/* In text heights. A lower image is a clipping, which has no margins. */
static const float MIN_PAGE_HEIGHT = 28;
/* Of the page's height: where running heads and feet lie, and where footnotes start at the highest.
 */
static const float HEAD_MARGIN = 0.11f, FOOT_MARGIN = 0.13f, FOOTNOTE_START = 0.45f;
/* The same for a page number or a head in small type, on a page with wide margins. */
static const float WIDE_MARGIN = 0.19f;
/* In text heights: the white between them and the text. */
static const float MIN_MARGIN_WHITE = 0.9f;
/* Of the body's size: the largest running head, and the largest type that counts as smaller. */
static const float MAX_HEAD_SIZE = 1.12f, MAX_SMALL_SIZE = 0.94f;
/* In text heights: how far above the footnotes their rule is. */
static const float MAX_RULE_GAP = 1.8f;
enum { MAX_MARGIN_ROWS = 2, MAX_MARGIN_WORDS = 24, MAX_LOGO_WORDS = 6 };
/* Of the page's height and of the body's size. */
static const float LETTERHEAD = 0.08f, MAX_LOGO_SIZE = 1.6f;
/* Of the page's height: footnotes end below this. */
static const float FOOTNOTE_END = 0.7f;

static bool is_page_number(const char *word)
{
    return layout_integer(word) >= 0 || layout_is_roman(word);
}

/* A number before a title may be a section's, unless it stands apart. */
static bool has_page_number(const layout_part *part, bool at_foot)
{
    const ocr_line *first = part->first->line, *last = part->last->line;
    const char *end = last->words[last->word_count - 1].text;
    if (part->words == 1 || at_foot || part->has_cells)
        return is_page_number(first->words->text) || is_page_number(end);
    return false;
}

/* The white between a part and the nearest one further into the page, which must have none further
 * out but for other running text. */
static float white_inwards(const layout_parts *page, const layout_part *own, bool at_foot)
{
    float white = INFINITY, height = own->first->box.height;
    for (const layout_part *p = page->parts; p < page->parts + page->count; p++) {
        float inwards = at_foot ? own->rect.top - p->rect.bottom : p->rect.top - own->rect.bottom;
        float outwards = at_foot ? p->rect.top - own->rect.bottom : own->rect.top - p->rect.bottom;
        if (inwards > -height / 2)
            white = fminf(white, inwards);
        else if (p->block->kind != (at_foot ? OCR_BLOCK_FOOTER : OCR_BLOCK_HEADER) &&
                 (outwards > 0 || p->rows > MAX_MARGIN_ROWS))
            return 0;
    }
    return white / height;
}

static bool starts_note(const layout_part *part)
{
    const char *first = part->first->line->words->text;
    static const char *const marks[] = {"*", "†", "‡", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    for (size_t i = 0; i < OCR_COUNT(marks); i++) {
        if (strncmp(first, marks[i], strlen(marks[i])) == 0)
            return true;
    }
    size_t digits = strspn(first, "0123456789");
    return digits >= 1 && digits <= 3 && part->census.letters > 0 &&
           layout_section_depth(first) < 2;
}

/* The words of a logo: at the very top of an upright page, and off the text's margin and middle. */
static bool is_letterhead(const layout_parts *page, const layout_part *part)
{
    ocr_rect sheet = page->sheet->page, own = part->rect;
    float height = sheet.bottom - sheet.top, slack = 2 * page->sheet->height;
    if (!layout_is_paragraph(part) || part->words > MAX_LOGO_WORDS ||
        height < sheet.right - sheet.left || own.bottom - sheet.top > LETTERHEAD * height ||
        fabsf(own.left + own.right - sheet.left - sheet.right) < 2 * slack ||
        part->block->font.size > MAX_LOGO_SIZE * page->body.size)
        return false;
    for (const layout_part *p = part + 1; p < page->parts + page->count; p++) {
        if (p->words > MAX_LOGO_WORDS)
            return fabsf(p->rect.left - own.left) > slack;
    }
    return false;
}

static bool is_running(const layout_parts *page, const layout_part *part, bool at_foot)
{
    ocr_rect sheet = page->sheet->page;
    float depth = at_foot ? sheet.bottom - part->rect.top : part->rect.bottom - sheet.top;
    ocr_font font = part->block->font;
    bool sure = part->rows == 1 &&
                ((has_page_number(part, at_foot) && (part->words == 1 || part->has_cells)) ||
                 (!at_foot && font.size < MAX_SMALL_SIZE * page->body.size));
    if (part->rows == 1 && (part->has_cells || font.size < MAX_SMALL_SIZE * page->body.size) &&
        layout_is_at_edge(page->sheet, part->first, at_foot))
        return true;
    float margin = sure ? WIDE_MARGIN : at_foot ? FOOT_MARGIN : HEAD_MARGIN;
    if (!layout_is_paragraph(part) || part->rows > MAX_MARGIN_ROWS ||
        part->words > MAX_MARGIN_WORDS || depth > margin * (sheet.bottom - sheet.top) ||
        white_inwards(page, part, at_foot) < MIN_MARGIN_WHITE)
        return false;
    if ((layout_ends_sentence(part->last->line->text) && part->words > 3) ||
        layout_has_bullet(part->first))
        return false;
    if (has_page_number(part, at_foot))
        return at_foot || part->words == 1 || font.size < MAX_HEAD_SIZE * page->body.size;
    if (at_foot)
        return font.size < MAX_HEAD_SIZE * page->body.size && !part->first->wraps;
    return font.size < MAX_SMALL_SIZE * page->body.size ||
           (font.size < MAX_HEAD_SIZE * page->body.size && part->rows == 1 &&
            !layout_is_bolder(font, page->body) &&
            !layout_starts_lowercase(part->first->line->text) &&
            !layout_section_depth(part->first->line->words->text));
}

void layout_find_margins(const layout_parts *page)
{
    enum { MAX_TRIED = 12 }; /* parts at each end of the page */
    ocr_rect sheet = page->sheet->page;
    if (page->count < 2 || sheet.bottom - sheet.top < MIN_PAGE_HEIGHT * page->sheet->height)
        return;
    for (size_t i = 0; i < page->count && i < MAX_TRIED; i++) {
        if (is_letterhead(page, &page->parts[i]) || is_running(page, &page->parts[i], false))
            page->parts[i].block->kind = OCR_BLOCK_HEADER;
        if (is_running(page, &page->parts[page->count - 1 - i], true))
            page->parts[page->count - 1 - i].block->kind = OCR_BLOCK_FOOTER;
    }
}

static bool has_rule_above(const layout_parts *page, const layout_part *part)
{
    float height = part->first->box.height;
    layout_rules rules =
        layout_rules_between(page->drawing, LAYOUT_LEVEL, part->rect.top - MAX_RULE_GAP * height,
                             part->rect.top + height / 4);
    return layout_rules_cover(rules, part->rect.left, part->rect.left + 4 * height) > 0.5f;
}

/* Whether the text after `last` lies elsewhere: in the next column, or in the foot of the page. */
static bool ends_column(const layout_parts *page, const layout_part *last)
{
    const layout_part *next = last + 1;
    return next == page->parts + page->count || next->block->kind == OCR_BLOCK_FOOTER ||
           next->rect.top < last->rect.top;
}

/* Footnotes are the small type that ends a column, from a rule or from the first mark. */
void layout_find_footnotes(const layout_parts *page)
{
    ocr_rect sheet = page->sheet->page;
    float highest = sheet.top + FOOTNOTE_START * (sheet.bottom - sheet.top);
    for (size_t end = 1; end < page->count; end++) {
        layout_part *last = &page->parts[end], *first = NULL;
        for (layout_part *p = last; ends_column(page, last) && p > page->parts; p--) {
            if (!layout_is_paragraph(p) || p->rect.top < highest ||
                last->rect.bottom < sheet.top + FOOTNOTE_END * (sheet.bottom - sheet.top) ||
                layout_is_bolder(p->block->font, page->body))
                break;
            float size = p->block->font.size;
            /* Long footnotes may hold most of a page's words, so the prose above counts too. */
            float above = p[-1].words > MAX_MARGIN_WORDS ? p[-1].block->font.size : 0;
            bool small = size < MAX_SMALL_SIZE * fmaxf(page->body.size, above);
            if (size > MAX_HEAD_SIZE * last->block->font.size)
                break;
            if (has_rule_above(page, p) && p[-1].block->kind != OCR_BLOCK_TABLE &&
                (small || starts_note(p))) {
                first = p;
                break;
            }
            first = small && starts_note(p) ? p : first;
        }
        for (layout_part *p = first; p && p <= last; p++)
            p->block->kind = OCR_BLOCK_FOOTNOTE;
    }
}
