#include "recognize/retry.h"

#include "base/util.h"
#include "recognize/ink.h"

#include <stdlib.h>
#include <string.h>

enum { MIN_SPAN = 5 }; /* glyphs; fewer give the network too little to judge their size by */
/* A span ends at a space this likely, since the spaces in it are open to the vote. */
static const float SURE_SPACE = 0.97f;
static const float USUAL_PITCH = 0.32f; /* of characters, over the crop's height */
static const float EVENING = 0.5f;      /* a power; with more, spoilt pages read worse */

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

/* Between two spaces in a row, a word of one character may have been passed over. */
static bool is_sure_space(const model_recognizer *recognizer, const recognize_reading *reading,
                          size_t at)
{
    const recognize_glyph *glyph = &reading->glyphs[at];
    bool doubled = (at > 0 && glyph[-1].class == glyph->class) ||
                   (at + 1 < reading->count && glyph[1].class == glyph->class);
    return recognize_is_space(recognizer, glyph->class) && glyph->probability >= SURE_SPACE &&
           (!doubled || glyph->gap >= SURE_SPACE);
}

bool recognize_next_doubt(const model_recognizer *recognizer, const recognize_reading *reading,
                          float threshold, size_t from, recognize_span *span)
{
    const recognize_glyph *glyphs = reading->glyphs;
    size_t count = reading->count, first = from;
    while (first < count &&
           (!is_doubted(threshold, &glyphs[first]) || is_sure_space(recognizer, reading, first)))
        first++;
    if (first >= count)
        return false;
    size_t end = first;
    while (end < count && !is_sure_space(recognizer, reading, end))
        end++;
    while (first > from && !is_sure_space(recognizer, reading, first - 1))
        first--;
    /* A short word takes in the shorter of its neighbours. */
    while (end - first < MIN_SPAN && (first > from || end < count)) {
        size_t before = first - (first > from), after = end + (end < count);
        while (before > from && !is_sure_space(recognizer, reading, before - 1))
            before--;
        while (after < count && !is_sure_space(recognizer, reading, after))
            after++;
        if (after == end || (before < first && first - before < after - end))
            first = before;
        else
            end = after;
    }
    int left = first ? cut_at(recognizer, reading, first - 1, 1) : 0;
    int right = end < count ? cut_at(recognizer, reading, end, 0) : reading->crop.width;
    float width = recognize_frame_width(reading);
    size_t first_frame = first ? (size_t)(glyphs[first - 1].place / width) + 1 : 0;
    size_t end_frame = end < count ? (size_t)(glyphs[end].place / width) : reading->frame_count;
    end_frame = OCR_MIN(end_frame, reading->frame_count);
    *span = (recognize_span){
        first, end, left, OCR_MAX(right, left + 1), OCR_MIN(first_frame, end_frame), end_frame};
    return true;
}

crop_geometry crop_variant_of(const model_recognizer *recognizer, const recognize_reading *reading,
                              const recognize_span *span, crop_variant look)
{
    /* Condensed type is widened and wide type narrowed, toward what the network knows best. */
    float pitch = (float)(span->right - span->left) / ((float)(span->end - span->first) + 0.5f) /
                  (float)recognizer->height;
    float evening = OCR_CLAMP(powf(USUAL_PITCH / pitch, EVENING), 0.7f, 1.6f);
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
        glyph.place = crop_column(&reading->crop, crop_along(&again->crop, glyph.place));
        glyphs[span->first + i] = glyph;
    }
    reading->glyphs = glyphs;
    reading->count = count;
    return true;
}

void recognize_append(const model_recognizer *model, recognize_reading *reading, char c,
                      float along)
{
    const crop_geometry *crop = &reading->crop;
    float place = OCR_CLAMP(crop_column(crop, along), 0, (float)crop->width);
    reading->glyphs[reading->count++] =
        (recognize_glyph){recognize_class_of(model, c), place, .probability = 1, .gap = 1};
}
