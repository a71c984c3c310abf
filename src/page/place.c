#include "page/place.h"

#include "base/util.h"

ocr_quad ocr_place_quad(const ocr_page *page, const ocr_quad *quad)
{
    ocr_quad whole;
    for (int i = 0; i < 4; i++) {
        whole.p[i].x = roundf(OCR_CLAMP(quad->p[i].x, 0, (float)page->image.width));
        whole.p[i].y = roundf(OCR_CLAMP(quad->p[i].y, 0, (float)page->image.height));
    }
    return whole;
}

ocr_box ocr_box_unite(ocr_box a, ocr_box b)
{
    return (ocr_box){OCR_MIN(a.left, b.left), OCR_MIN(a.top, b.top), OCR_MAX(a.right, b.right),
                     OCR_MAX(a.bottom, b.bottom)};
}

ocr_box ocr_place_box(const ocr_page *page, const ocr_quad *quad)
{
    ocr_quad whole = ocr_place_quad(page, quad);
    ocr_box box = {page->image.width - 1, page->image.height - 1, 0, 0};
    for (int i = 0; i < 4; i++) {
        int x = (int)whole.p[i].x, y = (int)whole.p[i].y;
        box = ocr_box_unite(box, (ocr_box){x, y, x, y});
    }
    box.right = OCR_MAX(box.right, box.left + 1);
    box.bottom = OCR_MAX(box.bottom, box.top + 1);
    return box;
}

ocr_box ocr_place_lines(const ocr_page *page, const ocr_line *lines, size_t count)
{
    ocr_box box = {page->image.width, page->image.height, 0, 0};
    for (const ocr_line *line = lines; line < lines + count; line++) {
        box = ocr_box_unite(box, ocr_place_box(page, &line->quad));
        for (size_t i = 0; i < line->word_count; i++)
            box = ocr_box_unite(box, ocr_place_box(page, &line->words[i].quad));
    }
    return box;
}
