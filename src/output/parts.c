#include "output/parts.h"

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
