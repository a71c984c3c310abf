/* A watermark or stamp lies across the text, and must not part its rows or paragraphs. */
#ifndef OCR_LAYOUT_WATERMARK_H
#define OCR_LAYOUT_WATERMARK_H

#include "layout/piece.h"

/* Both are 0 on a page without one. */
typedef struct {
    float angle;  /* of one that slants, from the upright page */
    float height; /* of a level one */
} layout_watermark;

layout_watermark layout_find_watermark(const ocr_page *page, const layout_frame *upright);
/* Whether a line is a part or a repetition of it. */
bool layout_is_watermark(layout_watermark mark, const layout_frame *upright, const ocr_line *line);

#endif
