/* Describes each block, and finds the kinds that its first word tells: captions and list items. */
#include "layout/kinds.h"

#include "layout/steps.h"

/* In text heights. */
static const float MIN_CELL_GAP = 3, MIN_INDENT = 0.6f, MAX_ROOM = 4;
enum { MIN_BODY_WORDS = 20, MAX_LIST_DEPTH = 6, MAX_LABEL_WORDS = 2, MAX_TITLE_ROWS = 3 };

static bool describe(layout_part *part, ocr_block *block, layout_piece *pieces)
{
    layout_piece *first = pieces + block->first_line, *last = first + block->line_count - 1;
    *part = (layout_part){.block = block, .first = first, .last = last, .rect = OCR_NO_RECT};
    for (const layout_piece *p = first; p <= last; p++) {
        layout_census n = layout_count(p->line->words, p->line->word_count), *all = &part->census;
        *all = (layout_census){all->characters + n.characters, all->letters + n.letters,
                               all->capitals + n.capitals, all->digits + n.digits};
        part->rect = rect_union(part->rect, layout_rect_of(p->box));
        part->words += (int)p->line->word_count;
        if (p > first && p->row == p[-1].row)
            part->has_cells |= p->box.left - p[-1].box.right > MIN_CELL_GAP * p->box.height;
        else if (++part->rows == 2)
            block->indented = first->box.left - p->box.left > MIN_INDENT * p->box.height;
    }
    block->fills =
        part->rows > 1 && part->rect.right - last->box.right < MAX_ROOM * last->box.height;
    return layout_usual_font(first, block->line_count, &block->font);
}

/* Tables, charts and listings are often in smaller type, and may hold most of a page's words. */
static bool find_body(layout_parts *page)
{
    layout_piece *pieces = calloc(page->sheet->count, sizeof *pieces);
    size_t count = 0, words = 0;
    for (const layout_part *part = page->parts; pieces && part < page->parts + page->count;
         part++) {
        for (const layout_piece *p = part->first; layout_is_paragraph(part) && p <= part->last;
             p++) {
            if (p->font.monospace)
                continue;
            pieces[count++] = *p;
            words += p->line->word_count;
        }
    }
    page->body = page->sheet->body;
    bool done = pieces && (words < MIN_BODY_WORDS || layout_usual_font(pieces, count, &page->body));
    free(pieces);
    return done;
}

/* "Table 2" may have its title as a block of its own. */
static void find_captions(const layout_parts *page)
{
    for (layout_part *part = page->parts; part < page->parts + page->count; part++) {
        const layout_part *before = part > page->parts ? part - 1 : NULL;
        bool title = before && before->block->kind == OCR_BLOCK_CAPTION &&
                     before->words <= MAX_LABEL_WORDS && part->rows <= MAX_TITLE_ROWS &&
                     fabsf(part->rect.top - before->rect.bottom) < 2 * part->first->box.height;
        if (layout_is_paragraph(part) && (title || layout_starts_caption(part->first->line)))
            part->block->kind = OCR_BLOCK_CAPTION;
    }
}

static layout_marker marker_of(const layout_part *part)
{
    if (!layout_is_paragraph(part) && part->block->kind != OCR_BLOCK_LIST_ITEM)
        return LAYOUT_UNMARKED;
    layout_marker marker = layout_marker_of(part->first->line->words->text);
    if (!marker || part->words == 1)
        return part->first->bulleted ? LAYOUT_BULLET : LAYOUT_UNMARKED;
    bool entries = part->has_cells || layout_has_leader(part->first->line->text);
    return entries && marker != LAYOUT_BULLET ? LAYOUT_UNMARKED : marker;
}

/* An initial or a dash starts an item only if another does so near it, or it is set in under one.
 */
static bool is_item(const layout_parts *page, size_t i)
{
    enum { REACH = 3 };
    layout_marker marker = marker_of(&page->parts[i]);
    if (marker != LAYOUT_CAPITAL && marker != LAYOUT_DASH)
        return marker != LAYOUT_UNMARKED;
    const layout_part *own = &page->parts[i];
    if (i > 0 && own[-1].block->kind == OCR_BLOCK_LIST_ITEM &&
        own->rect.left > own[-1].rect.left + MIN_INDENT * own->first->box.height)
        return true;
    for (size_t near = i > REACH ? i - REACH : 0; near < page->count && near <= i + REACH; near++) {
        if (near != i && marker_of(&page->parts[near]) == marker)
            return true;
    }
    return false;
}

/* Where the text of an item starts, since numbers are often flush right and bullets unread. */
static float item_indent(const layout_parts *page, const layout_part *part)
{
    const layout_piece *p = part->first;
    if (!layout_marker_of(p->line->words->text) || part->words == 1)
        return p->box.left;
    return p->line->word_count > 1
               ? layout_measure(&page->sheet->frame, &p->line->words[1].quad).left
               : p[1].box.left;
}

static void find_lists(const layout_parts *page)
{
    struct {
        float indent;
        layout_marker marker;
    } open[MAX_LIST_DEPTH];
    int depth = 0;
    for (size_t i = 0; i < page->count; i++) {
        layout_part *part = &page->parts[i];
        if (!is_item(page, i)) {
            depth = 0;
            continue;
        }
        float indent = item_indent(page, part), step = MIN_INDENT * part->first->box.height;
        layout_marker marker = marker_of(part);
        if (depth > 0 && part->block->new_zone) { /* the list goes on in the next column */
            while (depth > 1 && open[depth - 1].marker != marker)
                depth--;
            float shift = indent - open[depth - 1].indent;
            for (int level = 0; level < depth; level++)
                open[level].indent += shift;
        }
        while (depth > 0 && open[depth - 1].indent > indent - step)
            depth--;
        depth = OCR_MIN(depth + 1, MAX_LIST_DEPTH);
        open[depth - 1].indent = indent;
        open[depth - 1].marker = marker;
        part->block->kind = OCR_BLOCK_LIST_ITEM;
        part->block->level = depth;
    }
}

bool layout_find_kinds(const layout_sheet *sheet, const layout_drawing *drawing,
                       layout_reading *reading)
{
    layout_parts page = {.sheet = sheet,
                         .drawing = drawing,
                         .parts = calloc(reading->block_count + 1, sizeof *page.parts),
                         .count = reading->block_count};
    bool done = page.parts != NULL;
    for (size_t i = 0; done && i < page.count; i++)
        done = describe(&page.parts[i], &reading->blocks[i], reading->pieces);
    done = done && find_body(&page) && layout_find_code(&page);
    if (done) {
        find_captions(&page);
        layout_find_margins(&page);
        layout_find_footnotes(&page);
        done = layout_find_headings(&page);
        find_lists(&page);
    }
    free(page.parts);
    return done;
}
