/* A figure is art, which is a picture or the bars of a chart, with the rules that touch it and the
 * labels in and around it. */
#include "layout/region.h"
#include "layout/words.h"

/* In text heights: the bars of one chart start and are as thick as each other to within this. */
static const float BAR_SLACK = 0.4f;
/* In text heights: how near a rule, other art and a label must be to join a figure. */
static const float MAX_RULE_GAP = 0.6f, MAX_ART_GAP = 1.5f, MAX_LABEL_GAP = 1.6f;
/* Of a figure's area. Under more text, art is a background or the stains of a scan. */
static const float MAX_TEXT_SHARE = 0.13f;
/* Of the page. Larger art is a photograph of it. */
static const float MAX_PAGE_SHARE = 0.6f;
/* Of the body's size. Labels are smaller, or else they are few words in regular type. */
static const float MAX_LABEL_SIZE = 0.9f, MIN_TITLE_SIZE = 1.6f;
/* In text heights: how far the parts of a row are out of line, and the tallest art among rows. */
static const float MAX_ROW_OFFSET = 0.4f, MAX_STAIN = 14;
/* A sheet with more has no figures, since the work on them grows with the square of this. */
enum { MAX_PIECES = 2500 };
enum { MIN_BARS = 3, MIN_SENTENCE = 7, MAX_LABEL_WORDS = 3, MAX_ROUNDS = 6 };

static bool holds_phrase(const layout_sheet *sheet, ocr_rect shade)
{
    for (const layout_piece *p = sheet->pieces; p < sheet->pieces + sheet->count; p++) {
        if (layout_is_free_in(p, shade) && !layout_is_figure(p->line->words, p->line->word_count))
            return true;
    }
    return false;
}

static ocr_rect transposed(ocr_rect r)
{
    return (ocr_rect){r.top, -r.right, r.bottom, -r.left};
}

/* The box around a shade and those that stand on the same line, if they differ as bars do. */
static ocr_rect find_bars(const layout_regions *r, size_t first, bool level)
{
    const layout_rects *shades = &r->drawing->shades;
    float slack = BAR_SLACK * r->sheet->height;
    ocr_rect all = shades->items[first], own = level ? transposed(all) : all;
    int bars = 1, unlike = 0;
    for (size_t i = 0; i < shades->count; i++) {
        ocr_rect other = level ? transposed(shades->items[i]) : shades->items[i];
        if (i == first || fabsf(other.bottom - own.bottom) > slack ||
            fabsf((other.right - other.left) - (own.right - own.left)) > slack)
            continue;
        bars++;
        unlike += fabsf(other.top - own.top) > slack;
        all = rect_union(all, shades->items[i]);
    }
    bool chart = r->sheet->count <= MAX_PIECES && bars >= MIN_BARS && unlike >= 2 &&
                 !holds_phrase(r->sheet, shades->items[first]);
    return chart ? all : OCR_NO_RECT;
}

static bool is_running_text(const layout_sheet *sheet, const layout_piece *piece)
{
    return layout_starts_caption(piece->line) ||
           (piece->line->word_count >= MIN_SENTENCE &&
            piece->font.size > MAX_LABEL_SIZE * sheet->body.size);
}

/* Whether the rectangle has no more text in it than a figure has. */
static bool is_sparse(const layout_sheet *sheet, ocr_rect rect)
{
    float text = 0;
    int sentences = 0;
    for (const layout_piece *p = sheet->pieces; p < sheet->pieces + sheet->count; p++) {
        ocr_rect own = layout_rect_of(p->box);
        float shared = rect_area(rect_intersection(own, rect));
        text += shared;
        sentences += 4 * shared > rect_area(own) && is_running_text(sheet, p);
    }
    return sentences < 2 && text < MAX_TEXT_SHARE * rect_area(rect) &&
           rect_area(rect) < MAX_PAGE_SHARE * rect_area(sheet->page);
}

void layout_add_art(const layout_sheet *sheet, layout_rects *art, ocr_rect rect)
{
    if (sheet->count > MAX_PIECES || rect_area(rect) == 0 || !is_sparse(sheet, rect))
        return;
    for (ocr_rect *other = art->items; other < art->items + art->count; other++) {
        if (rect_touch(rect_grow(*other, MAX_ART_GAP * sheet->height), rect) &&
            is_sparse(sheet, rect_union(*other, rect))) {
            *other = rect_union(*other, rect);
            return;
        }
    }
    if (art->count < LAYOUT_MAX_REGIONS)
        art->items[art->count++] = rect;
}

void layout_find_art(const layout_regions *r, layout_rects *art)
{
    for (size_t i = 0; i < r->drawing->pictures.count; i++)
        layout_add_art(r->sheet, art, r->drawing->pictures.items[i]);
    for (size_t i = 0; i < 2 * r->drawing->shades.count; i++)
        layout_add_art(r->sheet, art, find_bars(r, i / 2, i % 2));
}

/* Axes, grid lines and the other parts of stacked bars. */
static bool take_rules(const layout_regions *r, ocr_rect *figure)
{
    bool grown = false;
    for (layout_axis axis = LAYOUT_LEVEL; axis <= LAYOUT_UPRIGHT; axis++) {
        layout_rules rules = r->drawing->rules[axis];
        for (size_t i = 0; i < rules.count; i++) {
            ocr_rect rule = layout_rule_rect(rules.items[i], axis);
            if (rect_contains(*figure, rule) ||
                !rect_touch(rect_grow(*figure, MAX_RULE_GAP * r->sheet->height), rule) ||
                !is_sparse(r->sheet, rect_union(*figure, rule)))
                continue;
            *figure = rect_union(*figure, rule);
            grown = true;
        }
    }
    return grown;
}

static bool is_label(const layout_sheet *sheet, const layout_piece *piece)
{
    const ocr_line *line = piece->line;
    if (layout_starts_caption(line) || layout_ends_sentence(line->text))
        return false;
    if (layout_is_figure(line->words, line->word_count))
        return true;
    if (piece->font.size < MAX_LABEL_SIZE * sheet->body.size)
        return line->word_count < MIN_SENTENCE;
    return line->word_count <= MAX_LABEL_WORDS && !layout_is_bolder(piece->font, sheet->body) &&
           MAX_LABEL_SIZE * piece->font.size < sheet->body.size;
}

/* Whether the rectangle would take in text that is neither a label nor in the figure already. */
static bool takes_other_text(const layout_sheet *sheet, ocr_rect figure, ocr_rect grown)
{
    for (const layout_piece *p = sheet->pieces; p < sheet->pieces + sheet->count; p++) {
        if (p->region == 0 && rect_touch(rect_grow(grown, -1), layout_rect_of(p->box)) &&
            !layout_is_free_in(p, figure) && !is_label(sheet, p))
            return true;
    }
    return false;
}

static bool take_labels(const layout_sheet *sheet, ocr_rect *figure)
{
    bool grown = false;
    for (const layout_piece *p = sheet->pieces; p < sheet->pieces + sheet->count; p++) {
        ocr_rect own = layout_rect_of(p->box), both = rect_union(*figure, own);
        if (p->region != 0 || rect_contains(*figure, own) ||
            !rect_touch(rect_grow(*figure, MAX_LABEL_GAP * sheet->height), own) ||
            !is_label(sheet, p) || takes_other_text(sheet, *figure, both) ||
            !is_sparse(sheet, both))
            continue;
        *figure = both;
        grown = true;
    }
    return grown;
}

/* It is set over a picture, as on a cover or a slide. */
static bool is_title(const layout_sheet *sheet, const layout_piece *piece)
{
    return piece->font.size > MIN_TITLE_SIZE * sheet->body.size &&
           !layout_is_figure(piece->line->words, piece->line->word_count) &&
           piece->line->word_count > 1;
}

/* A signature, a stamp or a stain lies among the rows of a form, and the values under it belong to
 * the labels beside it. */
static bool lies_in_rows(const layout_sheet *sheet, ocr_rect figure)
{
    const layout_piece *end = sheet->pieces + sheet->count;
    size_t inside = 0, labelled = 0;
    for (const layout_piece *p = sheet->pieces; p < end; p++) {
        if (!layout_is_free_in(p, figure))
            continue;
        bool label = false;
        for (int step = -1; step <= 1; step += 2) {
            for (ptrdiff_t i = p - sheet->pieces + step; i >= 0 && i < (ptrdiff_t)sheet->count;
                 i += step) {
                const layout_piece *other = &sheet->pieces[i];
                if (fabsf(other->box.mid - p->box.mid) > MAX_ROW_OFFSET * p->box.height)
                    break;
                label |= other->box.left < figure.left && other->region == 0 &&
                         !layout_is_free_in(other, figure) &&
                         !layout_is_figure(other->line->words, other->line->word_count) &&
                         (other->line->word_count <= MAX_LABEL_WORDS ||
                          layout_last_character(other->line->text) == ':');
            }
        }
        inside++;
        labelled += label;
    }
    return figure.bottom - figure.top < MAX_STAIN * sheet->height && 3 * labelled >= inside;
}

void layout_find_figures(layout_regions *r, const layout_rects *art)
{
    for (size_t i = 0; i < art->count; i++) {
        ocr_rect figure = art->items[i];
        bool in_table = false;
        for (int other = 1; other < r->count; other++)
            in_table |= rect_contains(rect_grow(r->items[other].rect, r->sheet->height), figure);
        if (in_table)
            continue;
        for (int round = 0; round < MAX_ROUNDS && take_rules(r, &figure);)
            round++;
        for (int round = 0; round < MAX_ROUNDS && take_labels(r->sheet, &figure);)
            round++;
        int region =
            lies_in_rows(r->sheet, figure) ? 0 : layout_add_region(r, LAYOUT_FIGURE, figure);
        for (layout_piece *p = r->sheet->pieces; region && p < r->sheet->pieces + r->sheet->count;
             p++) {
            if (p->region == region && (layout_starts_caption(p->line) || is_title(r->sheet, p)))
                p->region = 0;
        }
    }
}
