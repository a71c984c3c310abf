#include "output/parts.h"

#include "base/util.h"

static bool take(output_part *rest, output_part *part, bool whole_block)
{
    if (rest->count == 0)
        return false;
    const ocr_line *lines = rest->lines;
    size_t count = 1;
    while (count < rest->count && lines[count].block == lines->block &&
           (whole_block || lines[count].row == lines->row))
        count++;
    *part = (output_part){lines, count};
    *rest = (output_part){lines + count, rest->count - count};
    return true;
}

bool output_take_block(output_part *rest, output_part *part)
{
    return take(rest, part, true);
}

bool output_take_row(output_part *rest, output_part *part)
{
    return take(rest, part, false);
}

ocr_quad output_quad(const ocr_page *page, const ocr_quad *quad)
{
    ocr_quad whole;
    for (int i = 0; i < 4; i++) {
        whole.p[i].x = roundf(OCR_CLAMP(quad->p[i].x, 0, (float)page->image.width));
        whole.p[i].y = roundf(OCR_CLAMP(quad->p[i].y, 0, (float)page->image.height));
    }
    return whole;
}

static ocr_box unite(ocr_box a, ocr_box b)
{
    return (ocr_box){OCR_MIN(a.left, b.left), OCR_MIN(a.top, b.top), OCR_MAX(a.right, b.right),
                     OCR_MAX(a.bottom, b.bottom)};
}

ocr_box output_box(const ocr_page *page, const ocr_quad *quad)
{
    ocr_quad whole = output_quad(page, quad);
    ocr_box box = {page->image.width - 1, page->image.height - 1, 0, 0};
    for (int i = 0; i < 4; i++) {
        int x = (int)whole.p[i].x, y = (int)whole.p[i].y;
        box = unite(box, (ocr_box){x, y, x, y});
    }
    box.right = OCR_MAX(box.right, box.left + 1);
    box.bottom = OCR_MAX(box.bottom, box.top + 1);
    return box;
}

ocr_box output_part_box(const ocr_page *page, output_part part)
{
    ocr_box box = {page->image.width, page->image.height, 0, 0};
    for (const ocr_line *line = part.lines; line < part.lines + part.count; line++) {
        box = unite(box, output_box(page, &line->quad));
        for (size_t i = 0; i < line->word_count; i++)
            box = unite(box, output_box(page, &line->words[i].quad));
    }
    return box;
}

static float line_length(const ocr_line *line)
{
    return ocr_distance(line->quad.p[0], line->quad.p[1]);
}

void output_baseline(output_part row, ocr_point *from, ocr_point *to)
{
    const ocr_line *longest = row.lines;
    for (size_t i = 1; i < row.count; i++) {
        if (line_length(&row.lines[i]) > line_length(longest))
            longest = &row.lines[i];
    }
    const ocr_point *p = longest->quad.p;
    ocr_point start = ocr_step(p[0], ocr_minus(p[3], p[0]), OCR_BASELINE);
    ocr_point run = ocr_minus(ocr_step(p[1], ocr_minus(p[2], p[1]), OCR_BASELINE), start);
    float scale = 1 / fmaxf(ocr_dot(run, run), 1e-6f), first = 0, last = 1;
    for (size_t i = 0; i < row.count; i++) {
        const ocr_point *q = row.lines[i].quad.p;
        first = fminf(first, scale * ocr_dot(ocr_minus(q[0], start), run));
        last = fmaxf(last, scale * ocr_dot(ocr_minus(q[1], start), run));
    }
    *from = ocr_step(start, run, first);
    *to = ocr_step(start, run, last);
}

int output_quarter_turns(ocr_point direction)
{
    if (fabsf(direction.x) >= fabsf(direction.y))
        return direction.x >= 0 ? 0 : 2;
    return direction.y > 0 ? 1 : 3;
}
