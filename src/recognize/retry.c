#include "recognize/retry.h"

#include "base/util.h"

#include <stdlib.h>
#include <string.h>

/* In glyphs: the least context on either side of a doubt. */
enum { CONTEXT = 4 };
static const float USUAL_PITCH = 0.32f; /* of characters, over the crop's height */

static bool is_doubted(float threshold, const recognize_glyph *glyph)
{
    return glyph->probability < threshold || glyph->gap < threshold;
}

/* The column at which to cut beside the space at glyph `space`, on its left (0) or right (1). */
static int cut_at(const model_recognizer *recognizer, const recognize_reading *reading,
                  size_t space, int side)
{
    const recognize_glyph *glyphs = reading->glyphs;
    float gap[2], margin = 0.25f * (float)recognizer->height * recognizer->stretch;
    recognize_find_gap(reading, glyphs[space ? space - 1 : 0].place,
                       glyphs[OCR_MIN(space + 1, reading->count - 1)].place, gap);
    margin = fminf(margin, 0.7f * (gap[1] - gap[0]));
    return (int)lrintf(side ? gap[1] - margin : gap[0] + margin);
}

bool recognize_next_doubt(const model_recognizer *recognizer, const recognize_reading *reading,
                          float threshold, size_t from, recognize_span *span)
{
    const recognize_glyph *glyphs = reading->glyphs;
    size_t count = reading->count, doubt = from;
    while (doubt < count && !is_doubted(threshold, &glyphs[doubt]))
        doubt++;
    if (doubt >= count)
        return false;
    size_t first = doubt, end = doubt;
    while (first > from &&
           (doubt - first < CONTEXT || !recognize_is_space(recognizer, glyphs[first - 1].class)))
        first--;
    /* Doubts that lie near each other share a span. */
    for (size_t ahead = doubt; ahead < count && ahead <= doubt + 3 * (size_t)CONTEXT; ahead++)
        doubt = is_doubted(threshold, &glyphs[ahead]) ? ahead : doubt;
    while (end < count &&
           (end <= doubt + CONTEXT || !recognize_is_space(recognizer, glyphs[end].class)))
        end++;
    int left = first ? cut_at(recognizer, reading, first - 1, 1) : 0;
    int right = end < count ? cut_at(recognizer, reading, end, 0) : reading->crop.width;
    *span = (recognize_span){first, end, left, OCR_MAX(right, left + 1)};
    return true;
}

crop_geometry crop_variant_of(const model_recognizer *recognizer, const recognize_reading *reading,
                              const recognize_span *span, crop_variant look)
{
    /* Condensed type is widened and wide type narrowed, toward what the network knows best. */
    float pitch = (float)(span->right - span->left) / ((float)(span->end - span->first) + 0.5f) /
                  (float)recognizer->height;
    float evening = OCR_CLAMP(powf(USUAL_PITCH / pitch, 0.7f), 0.7f, 1.6f);
    crop_geometry frame = crop_geometry_part(recognizer, &reading->crop, span->left, span->right,
                                             look.stretch * evening);
    frame.margin *= look.margin;
    return frame;
}

bool recognize_splice(recognize_reading *reading, const recognize_span *span,
                      const recognize_reading *again)
{
    size_t rest = reading->count - span->end, count = span->first + again->count + rest;
    recognize_glyph *glyphs =
        reallocarray(reading->glyphs, OCR_MAX(count, reading->count) + 1, sizeof *glyphs);
    if (!glyphs)
        return false;
    memmove(glyphs + count - rest, glyphs + span->end, rest * sizeof *glyphs);
    for (size_t i = 0; i < again->count; i++) {
        recognize_glyph glyph = again->glyphs[i];
        float along = again->crop.from + again->crop.step * glyph.place;
        glyph.place = (along - reading->crop.from) / reading->crop.step;
        glyphs[span->first + i] = glyph;
    }
    reading->glyphs = glyphs;
    reading->count = count;
    return true;
}
