/* A line too long for one crop is cut at the spaces between its words. */
#include "detect/detect.h"

#include "detect/marks.h"

#include <stdlib.h>

/* In heights. A crop has room for about 700, and squeezes whatever is longer. */
static const float MAX_LENGTH = 500;
static const float SEARCH = 15; /* to either side of a cut: more than the longest word */

/* The widest stretch without ink near a place. */
static bool find_space(const ocr_image *image, const ocr_strip *strip, float near, float space[2])
{
    float reach = SEARCH * ocr_strip_height(strip);
    detect_marks marks;
    if (!detect_marks_find(&marks, image, strip, near - reach, near + reach))
        return false;
    space[0] = space[1] = near;
    float end = near - reach;
    for (const detect_mark *mark = marks.items; mark < marks.items + marks.count; mark++) {
        if (mark->top > 0 || mark->bottom < 0) /* such as an underline */
            continue;
        if (mark->left - end > space[1] - space[0])
            space[0] = end, space[1] = mark->left;
        end = fmaxf(end, mark->right);
    }
    free(marks.items);
    return true;
}

bool detect_split_long(const ocr_image *image, ocr_strips *lines)
{
    for (size_t i = 0, count = lines->count; i < count; i++) {
        const ocr_strip whole = lines->items[i];
        int parts = (int)(whole.length / ocr_strip_height(&whole) / MAX_LENGTH) + 1;
        float end = whole.length, space[2];
        for (int k = parts - 1; k > 0; k--) {
            if (!find_space(image, &whole, whole.length * (float)k / (float)parts, space))
                return false;
            ocr_strip part = ocr_strip_part(&whole, space[1], end);
            if (!ocr_strips_add(lines, &part))
                return false;
            end = space[0];
        }
        if (parts > 1)
            lines->items[i] = ocr_strip_part(&whole, 0, end);
    }
    return true;
}
