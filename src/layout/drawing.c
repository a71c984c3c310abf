#include "layout/drawing.h"

#include "base/sets.h"

/* Graphics of one kind beyond this are left out: such a page is a drawing, and the work on them
 * grows with the square of their number. */
enum { MAX_GRAPHICS = 3000 };
/* In text heights. Rules this close are a double rule, or a rule and the edge of a shade. */
static const float MAX_RULE_OFFSET = 0.35f;
/* In text heights: the breaks in a worn rule. The gaps between the rules of columns are wider. */
static const float MAX_RULE_BREAK = 0.5f;
/* In text heights. A shade so little narrower than one around it is that one's lining. */
static const float MAX_LINING = 1.5f;
/* In text heights: a shade behind one line, without the padding of a cell. */
static const float MAX_SHADED_LINE = 1.55f;
/* In text heights: the shade of a word in a sentence, and the most white beside it. */
static const float MAX_SHADED_WORD = 1.9f, MAX_SPACE = 0.7f;
enum { MIN_SENTENCE = 3 }; /* words */
/* In a line's heights, from its middle: an edge that is closer runs through its small letters. */
static const float MIN_CLEARANCE = 0.25f;

static int by_place(const void *left, const void *right)
{
    const layout_rule *a = left, *b = right;
    if (a->at != b->at)
        return OCR_ORDER(a->at, b->at);
    return a->from != b->from ? OCR_ORDER(a->from, b->from) : OCR_ORDER(a->to, b->to);
}

static bool merge_rules(layout_rules *rules, float height)
{
    layout_rule *r = rules->items;
    size_t *sets = calloc(rules->count + 1, sizeof *sets), count = 0;
    if (!sets)
        return false;
    qsort(r, rules->count, sizeof *r, by_place);
    for (size_t i = 0; i < rules->count; i++) {
        sets[i] = i;
        for (size_t j = i; j-- > 0 && r[i].at - r[j].at <= MAX_RULE_OFFSET * height;) {
            if (fmaxf(r[i].from, r[j].from) - fminf(r[i].to, r[j].to) <= MAX_RULE_BREAK * height)
                ocr_sets_join(sets, i, j);
        }
    }
    ocr_sets_number(sets, rules->count);
    for (size_t i = 0; i < rules->count; i++) {
        layout_rule own = r[i], *all = &r[sets[i]];
        if (sets[i] == count) {
            r[count++] = own;
            continue;
        }
        float share = (own.to - own.from) / fmaxf(own.to - own.from + all->to - all->from, 1);
        *all = (layout_rule){all->at + share * (own.at - all->at), fminf(all->from, own.from),
                             fmaxf(all->to, own.to), all->stroked || own.stroked};
    }
    free(sets);
    qsort(r, rules->count = count, sizeof *r, by_place);
    return true;
}

static void add_rule(layout_rules *rules, layout_rule rule)
{
    if (rules->count < MAX_GRAPHICS)
        rules->items[rules->count++] = rule;
}

static void add_rect(layout_rects *rects, ocr_rect rect)
{
    if (rects->count < MAX_GRAPHICS)
        rects->items[rects->count++] = rect;
}

static void add_graphic(layout_drawing *d, ocr_graphic_kind kind, ocr_rect r)
{
    if (kind == OCR_GRAPHIC_SHADE)
        add_rect(&d->shades, r);
    else if (kind == OCR_GRAPHIC_PICTURE)
        add_rect(&d->pictures, r);
    else if (kind == OCR_GRAPHIC_BULLET)
        add_rect(&d->bullets, r);
    else if (r.right - r.left >= r.bottom - r.top)
        add_rule(&d->rules[LAYOUT_LEVEL],
                 (layout_rule){(r.top + r.bottom) / 2, r.left, r.right, true});
    else
        add_rule(&d->rules[LAYOUT_UPRIGHT],
                 (layout_rule){(r.left + r.right) / 2, r.top, r.bottom, true});
}

/* Word processors fill a cell, and then each line in it again. */
static bool is_lining(const layout_rects *shades, size_t i, float height)
{
    ocr_rect own = shades->items[i];
    for (const ocr_rect *other = shades->items; other < shades->items + shades->count; other++) {
        if (rect_contains(rect_grow(*other, 1), own) && rect_area(*other) > rect_area(own) &&
            (other->right - other->left) - (own.right - own.left) < MAX_LINING * height)
            return true;
    }
    return false;
}

/* Word processors also shade a paragraph line by line, which draws no edges between the lines. */
static bool abuts_line(const layout_rects *shades, ocr_rect own, float y, float height)
{
    float slack = MAX_RULE_OFFSET * height;
    for (const ocr_rect *r = shades->items; r < shades->items + shades->count; r++) {
        if (fmaxf(r->bottom - r->top, own.bottom - own.top) < MAX_SHADED_LINE * height &&
            fabsf(r->left - own.left) + fabsf(r->right - own.right) < slack &&
            fabsf((y == own.top ? r->bottom : r->top) - y) < slack / 2)
            return true;
    }
    return false;
}

/* A highlighter's stroke may end halfway up a line, as no cell does. */
static bool cuts_text(const layout_sheet *sheet, ocr_rect shade)
{
    for (const layout_piece *p = sheet->pieces; p < sheet->pieces + sheet->count; p++) {
        float distance = fminf(fabsf(p->box.mid - shade.top), fabsf(p->box.mid - shade.bottom));
        if (distance < MIN_CLEARANCE * p->box.height && p->box.left > shade.left &&
            p->box.right < shade.right)
            return true;
    }
    return false;
}

static bool is_shaded(const layout_rects *shades, ocr_point p, float max_height)
{
    for (const ocr_rect *r = shades->items; r < shades->items + shades->count; r++)
        if (rect_holds(*r, p) && rect_height(*r) < max_height)
            return true;
    return false;
}

/* Code in a sentence may have a shade of its own. The words beside it have none, as cells would. */
static bool is_in_sentence(const layout_sheet *sheet, const layout_rects *shades, ocr_rect own)
{
    float space = MAX_SPACE * sheet->height, max_height = MAX_SHADED_WORD * sheet->height;
    if (rect_height(own) > max_height)
        return false;
    for (const layout_piece *p = sheet->pieces; p < sheet->pieces + sheet->count; p++) {
        if (p->box.mid < own.top || p->box.mid > own.bottom || p->line->word_count < MIN_SENTENCE)
            continue;
        const float beside[] = {own.left - space, own.right + space};
        for (size_t i = 0; i < OCR_COUNT(beside); i++)
            if (beside[i] > p->box.left && beside[i] < p->box.right &&
                !is_shaded(shades, (ocr_point){beside[i], p->box.mid}, max_height))
                return true;
    }
    return false;
}

bool layout_take_drawing(const ocr_page *page, const layout_sheet *sheet, layout_drawing *d)
{
    size_t room = OCR_MIN(2 * page->graphic_count + 1, MAX_GRAPHICS);
    *d = (layout_drawing){.rules = {{.items = calloc(room, sizeof(layout_rule))},
                                    {.items = calloc(room, sizeof(layout_rule))}},
                          .shades.items = calloc(room, sizeof(ocr_rect)),
                          .pictures.items = calloc(room, sizeof(ocr_rect)),
                          .bullets.items = calloc(room, sizeof(ocr_rect))};
    layout_rules *level = &d->rules[LAYOUT_LEVEL], *upright = &d->rules[LAYOUT_UPRIGHT];
    if (!level->items || !upright->items || !d->shades.items || !d->pictures.items ||
        !d->bullets.items)
        return false;
    for (size_t i = 0; i < page->graphic_count; i++)
        add_graphic(d, page->graphics[i].kind, layout_rect_in(sheet, &page->graphics[i].quad));
    for (size_t i = 0; i < d->shades.count; i++) {
        ocr_rect r = d->shades.items[i];
        if (is_lining(&d->shades, i, sheet->height) || cuts_text(sheet, r) ||
            is_in_sentence(sheet, &d->shades, r))
            continue;
        if (!abuts_line(&d->shades, r, r.top, sheet->height))
            add_rule(level, (layout_rule){r.top, r.left, r.right, false});
        if (!abuts_line(&d->shades, r, r.bottom, sheet->height))
            add_rule(level, (layout_rule){r.bottom, r.left, r.right, false});
        add_rule(upright, (layout_rule){r.left, r.top, r.bottom, false});
        add_rule(upright, (layout_rule){r.right, r.top, r.bottom, false});
    }
    return merge_rules(level, sheet->height) && merge_rules(upright, sheet->height);
}

void layout_drawing_free(layout_drawing *drawing)
{
    free(drawing->rules[LAYOUT_LEVEL].items);
    free(drawing->rules[LAYOUT_UPRIGHT].items);
    free(drawing->shades.items);
    free(drawing->pictures.items);
    free(drawing->bullets.items);
}

layout_rules layout_rules_between(const layout_drawing *drawing, layout_axis axis, float low,
                                  float high)
{
    layout_rules all = drawing->rules[axis];
    size_t from = 0, count = 0;
    for (size_t to = all.count; from < to;) {
        size_t middle = from + (to - from) / 2;
        if (all.items[middle].at < low)
            from = middle + 1;
        else
            to = middle;
    }
    while (from + count < all.count && all.items[from + count].at <= high)
        count++;
    return (layout_rules){count ? all.items + from : NULL, count};
}

float layout_rules_cover(layout_rules rules, float from, float to)
{
    float covered = 0;
    for (size_t i = 0; i < rules.count; i++)
        covered += fmaxf(fminf(rules.items[i].to, to) - fmaxf(rules.items[i].from, from), 0);
    return fminf(covered / fmaxf(to - from, 1), 1);
}

bool layout_rules_stroked(layout_rules rules, float from, float to)
{
    for (size_t i = 0; i < rules.count; i++) {
        if (rules.items[i].stroked && rules.items[i].from < to && rules.items[i].to > from)
            return true;
    }
    return false;
}
