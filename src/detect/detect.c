#include "detect/detect.h"

#include "base/util.h"
#include "detect/bands.h"
#include "detect/probability.h"
#include "detect/tiles.h"
#include "image/resize.h"

#include <stdlib.h>

static const float REGION_MARGIN = 1.2f; /* the height of a PP-OCR box over its line's */

/* The other detectors' boxes have the margins that the recogniser's crop adds to a strip. */
static ocr_strip strip_in(detect_rect box, model_map map)
{
    if (box.height > 2 * box.length)
        box = (detect_rect){box.centre, ocr_across(box.direction), box.height, box.length};
    float height = box.height / (map == MODEL_REGIONS ? REGION_MARGIN : 1);
    return ocr_strip_straight(box.centre, box.direction,
                              OCR_MAX(box.length - 0.5f * height, 0.5f * box.length), height);
}

static bool add_boxes(const model_detector *detector, const detect_maps *maps, ocr_strips *lines)
{
    detect_plane plane = {maps->probability, maps->width, maps->height, (size_t)maps->width};
    detect_found *found;
    size_t count;
    bool done = detect_probability_lines(detector, &plane, &found, &count);
    for (size_t i = 0; done && i < count; i++) {
        ocr_strip strip = strip_in(found[i].rect, detector->map);
        strip.score = found[i].score;
        done = ocr_strips_add(lines, &strip);
    }
    free(found);
    return done;
}

ocr_status detect_lines(const model_detector *detector, model_network *network,
                        const ocr_image *image, ocr_box box, float scale, ocr_pool *pool,
                        ocr_strips *lines, ocr_error *err)
{
    ocr_image scaled = *image;
    bool whole = box.right - box.left == image->width && box.bottom - box.top == image->height;
    if ((scale != 1 || !whole) && !ocr_resize(&scaled, image, box, (ocr_point){scale, scale}, pool))
        return ocr_no_memory(err);
    detect_maps maps;
    ocr_status status = detect_maps_compute(&maps, detector, network, &scaled, pool, err);
    if (scaled.pixels != image->pixels)
        free(scaled.pixels);
    size_t first = lines->count;
    if (status == OCR_OK && !(maps.shapes ? detect_bands_lines : add_boxes)(detector, &maps, lines))
        status = ocr_no_memory(err);
    for (size_t i = first; i < lines->count; i++) {
        ocr_strip_scale(&lines->items[i], (float)maps.step / scale);
        lines->items[i].origin.x += (float)box.left - DETECT_BORDER / scale;
        lines->items[i].origin.y += (float)box.top - DETECT_BORDER / scale;
    }
    detect_maps_clear(&maps);
    return status;
}
