#include "base/strip.h"

#include "base/util.h"

#include <stdlib.h>

enum { LAST = OCR_KNOTS - 1 };

ocr_strip ocr_strip_straight(ocr_point centre, ocr_point direction, float length, float height)
{
    ocr_strip strip = {.origin = ocr_step(centre, direction, -length / 2),
                       .direction = direction,
                       .length = length,
                       .score = 1};
    for (int i = 0; i < OCR_KNOTS; i++)
        strip.height[i] = height;
    return strip;
}

/* Between the knots, and level past the ends. */
static float between(const float knots[OCR_KNOTS], float place)
{
    place = OCR_CLAMP(place, 0, (float)LAST);
    int first = OCR_MIN((int)place, LAST - 1);
    return knots[first] + (knots[first + 1] - knots[first]) * (place - (float)first);
}

ocr_section ocr_strip_section(const ocr_strip *strip, float along)
{
    float step = strip->length / LAST, place = along / step;
    float near = OCR_CLAMP(place, 0.5f, LAST - 0.5f);
    float slope = (between(strip->drop, near + 0.5f) - between(strip->drop, near - 0.5f)) / step;
    float past = along - OCR_CLAMP(along, 0, strip->length);
    float drop = between(strip->drop, place) + slope * past;
    ocr_point across = ocr_across(strip->direction);
    ocr_point down = ocr_step(across, strip->direction, -slope);
    float size = between(strip->height, place) / sqrtf(1 + slope * slope);
    return (ocr_section){ocr_step(ocr_step(strip->origin, strip->direction, along), across, drop),
                         {down.x * size, down.y * size}};
}

void ocr_strip_sections(const ocr_strip *strip, float from, float step, int count, ocr_section *out)
{
    enum { RUN = 8 };
    ocr_section a = ocr_strip_section(strip, from);
    for (int first = 0; first < count; first += RUN) {
        ocr_section b = ocr_strip_section(strip, from + step * (float)(first + RUN));
        ocr_section change = {ocr_minus(b.middle, a.middle), ocr_minus(b.down, a.down)};
        for (int i = 0; i < OCR_MIN(RUN, count - first); i++)
            *out++ = (ocr_section){ocr_step(a.middle, change.middle, (float)i / RUN),
                                   ocr_step(a.down, change.down, (float)i / RUN)};
        a = b;
    }
}

ocr_quad ocr_strip_quad(const ocr_strip *strip, float from, float to)
{
    ocr_section a = ocr_strip_section(strip, from), b = ocr_strip_section(strip, to);
    return (ocr_quad){{ocr_step(a.middle, a.down, -0.5f), ocr_step(b.middle, b.down, -0.5f),
                       ocr_step(b.middle, b.down, 0.5f), ocr_step(a.middle, a.down, 0.5f)}};
}

ocr_strip ocr_strip_part(const ocr_strip *strip, float from, float to)
{
    ocr_strip part = *strip;
    part.origin = ocr_step(strip->origin, strip->direction, from);
    part.length = to - from;
    part.inked_cells = 0;
    for (int i = 0; i < OCR_KNOTS; i++) {
        float along = from + part.length * (float)i / LAST;
        ocr_point middle = ocr_strip_section(strip, along).middle;
        part.drop[i] = ocr_dot(ocr_minus(middle, part.origin), ocr_across(part.direction));
        part.height[i] = between(strip->height, along * LAST / strip->length);
    }
    return part;
}

float ocr_strip_height(const ocr_strip *strip)
{
    float sum = 0;
    for (int i = 0; i < OCR_KNOTS; i++)
        sum += strip->height[i];
    return sum / OCR_KNOTS;
}

ocr_homography ocr_strip_view(const ocr_strip *strip, float step, int width, int height)
{
    ocr_point right = ocr_step((ocr_point){0, 0}, strip->direction, step);
    ocr_point down = ocr_step(ocr_across(right), right, strip->slant);
    ocr_point left = ocr_step(ocr_strip_centre(strip), right, (float)-width / 2);
    return ocr_affine(right, down, ocr_step(left, down, (float)-height / 2));
}

ocr_strip ocr_strip_mapped(const ocr_strip *strip, const ocr_homography *view)
{
    ocr_point run = ocr_map_step(view, strip->origin, strip->direction);
    ocr_point down = ocr_map_step(view, strip->origin, ocr_across(strip->direction));
    ocr_point stem = ocr_map_step(view, strip->origin, (ocr_point){0, 1});
    float longer = hypotf(run.x, run.y);
    ocr_point direction = {run.x / longer, run.y / longer}, across = ocr_across(direction);
    ocr_strip mapped = *strip;
    ocr_strip_scale(&mapped, ocr_dot(down, across));
    mapped.origin = ocr_map_point(view, strip->origin);
    mapped.direction = direction;
    mapped.length = strip->length * longer;
    mapped.slant = ocr_dot(stem, direction) / ocr_dot(stem, across);
    return mapped;
}

void ocr_strip_reverse(ocr_strip *strip)
{
    const ocr_strip old = *strip;
    strip->origin = ocr_step(old.origin, old.direction, old.length);
    strip->direction = (ocr_point){-old.direction.x, -old.direction.y};
    strip->forward = -old.forward;
    for (int i = 0; i < OCR_KNOTS; i++) {
        strip->drop[i] = -old.drop[LAST - i];
        strip->height[i] = old.height[LAST - i];
    }
}

void ocr_strip_scale(ocr_strip *strip, float factor)
{
    strip->origin = (ocr_point){strip->origin.x * factor, strip->origin.y * factor};
    strip->length *= factor;
    for (int i = 0; i < OCR_KNOTS; i++) {
        strip->drop[i] *= factor;
        strip->height[i] *= factor;
    }
}

bool ocr_strips_add(ocr_strips *strips, const ocr_strip *strip)
{
    if (strips->count == strips->capacity) {
        size_t capacity = 2 * strips->capacity + 16;
        ocr_strip *grown = reallocarray(strips->items, capacity, sizeof *grown);
        if (!grown)
            return false;
        strips->items = grown;
        strips->capacity = capacity;
    }
    strips->items[strips->count++] = *strip;
    return true;
}

void ocr_strips_clear(ocr_strips *strips)
{
    free(strips->items);
    *strips = (ocr_strips){0};
}
