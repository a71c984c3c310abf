/* The rules, shades, pictures and bullets of a page, from the marks that its content paints. */
#include "pipeline/pdf_job.h"

/* In pixels. Tables are often ruled cell by cell, with separate dots for the crossings. */
static const float MAX_RULE_OFFSET = 0.5f * PDF_POINT, MAX_RULE_GAP = 1.5f * PDF_POINT;
static const float MIN_RULE = 7 * PDF_POINT, MIN_SHADE = 6 * PDF_POINT;
/* Paths this near each other belong to one drawing. Smaller drawings are icons and bullets. */
static const float DRAWING_REACH = 10 * PDF_POINT, MIN_PICTURE = 36 * PDF_POINT;
/* Browsers draw a list's discs, rings and squares as paths, a third as large as its type. */
static const float MIN_BULLET = 1.5f * PDF_POINT, MAX_BULLET = 10 * PDF_POINT,
                   MAX_BULLET_ASPECT = 1.5f;
/* Of luminance, and of the page's area. */
static const float WHITE = 0.99f, BACKGROUND_SHARE = 0.8f;
enum { MAX_GRAPHICS = 20000, MAX_DRAWINGS = 512, MAX_BULLETS = 300 /* that are tried */ };

typedef PDF_LIST(ocr_rect) rect_list;
typedef PDF_LIST(ocr_graphic) graphic_list;

static bool add(graphic_list *graphics, ocr_graphic_kind kind, ocr_rect box)
{
    return graphics->count >= MAX_GRAPHICS ||
           PDF_PUSH(graphics, ((ocr_graphic){kind, rect_corners(box)}));
}

static ocr_rect transposed(ocr_rect r)
{
    return (ocr_rect){r.top, r.left, r.bottom, r.right};
}

static int by_middle(const void *a, const void *b)
{
    return OCR_ORDER(rect_centre(*(const ocr_rect *)a).y, rect_centre(*(const ocr_rect *)b).y);
}

static int by_left(const void *a, const void *b)
{
    return OCR_ORDER(((const ocr_rect *)a)->left, ((const ocr_rect *)b)->left);
}

/* Joins level pieces that continue each other. Upright ones come transposed. */
static bool add_joined(graphic_list *graphics, rect_list *pieces, bool upright)
{
    ocr_rect *r = pieces->items;
    if (pieces->count)
        qsort(r, pieces->count, sizeof *r, by_middle);
    for (size_t first = 0, end = 0; first < pieces->count; first = end) {
        while (end < pieces->count &&
               rect_centre(r[end]).y <= rect_centre(r[first]).y + MAX_RULE_OFFSET)
            end++;
        qsort(r + first, end - first, sizeof *r, by_left);
        for (size_t i = first; i < end;) {
            ocr_rect rule = r[i];
            while (++i < end && r[i].left <= rule.right + MAX_RULE_GAP)
                rule = rect_union(rule, r[i]);
            if (rect_width(rule) >= MIN_RULE &&
                !add(graphics, OCR_GRAPHIC_RULE, upright ? transposed(rule) : rule))
                return false;
        }
    }
    return true;
}

static bool add_to_drawings(rect_list *drawings, ocr_rect box)
{
    for (size_t i = 0; i < drawings->count;) {
        if (rect_contains(drawings->items[i], box))
            return true;
        if (!rect_touch(rect_grow(box, DRAWING_REACH), drawings->items[i])) {
            i++;
            continue;
        }
        box = rect_union(box, drawings->items[i]);
        drawings->items[i] = drawings->items[--drawings->count];
        i = 0;
    }
    return drawings->count == MAX_DRAWINGS || PDF_PUSH(drawings, box);
}

static bool is_picture(ocr_rect box)
{
    return OCR_MIN(rect_width(box), rect_height(box)) >= MIN_PICTURE;
}

static bool could_be_bullet(const pdf_mark *mark)
{
    float least = OCR_MIN(rect_width(mark->box), rect_height(mark->box));
    float most = OCR_MAX(rect_width(mark->box), rect_height(mark->box));
    return least >= MIN_BULLET && most <= OCR_MIN(MAX_BULLET, MAX_BULLET_ASPECT * least) &&
           mark->colour <= WHITE;
}

/* Unlike a dot of a border or the crossing of two rules. A background does not count, nor does the
 * outline of the same shape. */
static bool stands_clear(const pdf_job *job, ocr_rect own)
{
    ocr_rect around = rect_grow(own, rect_width(own)),
             outline = rect_grow(own, rect_width(own) / 2);
    for (size_t i = 0; i < job->content.marks.count; i++) {
        ocr_rect box = job->content.marks.items[i].box;
        if (rect_touch(around, box) && !rect_contains(box, around) && !rect_contains(outline, box))
            return false;
    }
    return true;
}

/* The layout decides which of them stand before a line. */
static bool add_bullets(const pdf_job *job, graphic_list *graphics)
{
    bool fine = true;
    for (size_t i = 0, tried = 0; fine && i < job->content.marks.count && tried < MAX_BULLETS;
         i++) {
        const pdf_mark *mark = &job->content.marks.items[i];
        if (!could_be_bullet(mark) || !rect_contains(job->area, mark->box))
            continue;
        tried++;
        fine = !stands_clear(job, mark->box) || add(graphics, OCR_GRAPHIC_BULLET, mark->box);
    }
    return fine;
}

bool pdf_add_graphics(pdf_job *job, bool scan)
{
    ocr_page *page = job->page;
    graphic_list graphics = {page->graphics, page->graphic_count, page->graphic_count};
    rect_list level = {0}, upright = {0}, drawings = {0};
    float background = BACKGROUND_SHARE * (float)page->image.width * (float)page->image.height;
    bool fine = true;
    for (size_t i = 0; fine && i < job->content.marks.count; i++) {
        const pdf_mark *mark = &job->content.marks.items[i];
        ocr_rect box = rect_intersection(mark->box, job->area);
        if (rect_area(box) == 0 || rect_area(box) > background || mark->colour > WHITE)
            continue;
        if (mark->kind == PDF_MARK_RULE && rect_width(box) >= rect_height(box))
            fine = PDF_PUSH(&level, box);
        else if (mark->kind == PDF_MARK_RULE)
            fine = PDF_PUSH(&upright, transposed(box));
        else if (mark->kind == PDF_MARK_BOX || mark->kind == PDF_MARK_UNKNOWN)
            fine = OCR_MIN(rect_width(box), rect_height(box)) < MIN_SHADE ||
                   add(&graphics, OCR_GRAPHIC_SHADE, box);
        else if (!scan)
            fine = add_to_drawings(&drawings, box);
    }
    for (size_t i = 0; fine && i < drawings.count; i++)
        if (is_picture(drawings.items[i]) && rect_area(drawings.items[i]) <= background)
            fine = add(&graphics, OCR_GRAPHIC_PICTURE, drawings.items[i]);
    fine = fine && add_joined(&graphics, &level, false) && add_joined(&graphics, &upright, true) &&
           (scan || add_bullets(job, &graphics));
    page->graphics = graphics.items;
    page->graphic_count = graphics.count;
    free(level.items);
    free(upright.items);
    free(drawings.items);
    return fine;
}
