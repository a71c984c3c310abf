#include "detect/fit.h"

#include "base/util.h"

#include <stdlib.h>

/* In line heights: how far along the line its middle and its height are smoothed. */
static const float DROP_REACH = 1.6f, HEIGHT_REACH = 8;
static const float MIN_KNOT_REACH =
    0.6f; /* in steps between knots, so that no bin is passed over */
static const float DROP_STIFFNESS = 0.05f, HEIGHT_STIFFNESS = 0.02f; /* in reaches squared */
/* In line heights: a shorter blob is too round to show an axis, and a longer one overrules the
 * network's. Between them, the two must agree within this cosine. */
static const float MIN_AXIS_LENGTH = 1.6f, SURE_AXIS_LENGTH = 4, MIN_AXIS_COSINE = 0.8f;
/* About one letter, in line heights; and in pixels, so that no bin is empty. */
static const float BIN_LENGTH = 0.7f, MIN_BIN_LENGTH = 1.5f;

/* The samples of one short piece of the line. */
typedef struct {
    float weight, along, drop, log_height; /* weighted means */
    float top, bottom;
} bin;

/* The samples' centre, and their own axis where they are long enough to have one. */
static ocr_point find_axis(const detect_sample *samples, size_t count, float height,
                           ocr_point *axis)
{
    double n = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (size_t i = 0; i < count; i++) {
        ocr_point p = ocr_minus(samples[i].place, samples->place);
        double w = samples[i].weight;
        n += w, x += w * p.x, y += w * p.y;
        xx += w * p.x * p.x, xy += w * p.x * p.y, yy += w * p.y * p.y;
    }
    x /= n, y /= n;
    double wide = xx / n - x * x - (yy / n - y * y), skewed = 2 * (xy / n - x * y);
    double length = sqrt(12 * hypot(wide, skewed)), angle = atan2(skewed, wide) / 2;
    ocr_point own = {(float)cos(angle), (float)sin(angle)};
    /* A column of lone letters is long too, but across their own axis. */
    if (length > MIN_AXIS_LENGTH * height &&
        (length > SURE_AXIS_LENGTH * height || fabsf(ocr_dot(own, *axis)) > MIN_AXIS_COSINE))
        *axis = own;
    return (ocr_point){samples->place.x + (float)x, samples->place.y + (float)y};
}

/* Local linear regression. `stiffness` holds the slope near 0 where there is little to go by. */
static float smooth(const bin *bins, size_t count, bool of_height, float along, float reach,
                    float stiffness)
{
    float n = 1e-9f, x = 0, y = 0, xx = 0, xy = 0;
    for (const bin *b = bins; b < bins + count; b++) {
        float d = (b->along - along) / reach, value = of_height ? b->log_height : b->drop;
        float w = b->weight * (fabsf(d) < 4 ? expf(-d * d / 2) : 1e-6f / (d * d));
        n += w, x += w * d, y += w * value, xx += w * d * d, xy += w * d * value;
    }
    x /= n, y /= n;
    return y - x * (xy / n - x * y) / (fabsf(xx / n - x * x) + stiffness);
}

static void fill_bins(bin *bins, size_t bin_count, const ocr_strip *strip,
                      const detect_sample *samples, size_t count)
{
    for (size_t i = 0; i < bin_count; i++)
        bins[i] = (bin){.top = INFINITY, .bottom = -INFINITY};
    float per_length = (float)bin_count / strip->length;
    for (const detect_sample *s = samples; s < samples + count; s++) {
        ocr_point p = ocr_minus(s->place, strip->origin);
        float along = ocr_dot(p, strip->direction), drop = ocr_dot(p, ocr_across(strip->direction));
        bin *b = &bins[OCR_MIN((size_t)OCR_MAX(along * per_length, 0), bin_count - 1)];
        b->weight += s->weight;
        b->along += s->weight * along;
        b->drop += s->weight * drop;
        b->log_height += s->weight * s->log_height;
        b->top = OCR_MIN(b->top, drop);
        b->bottom = OCR_MAX(b->bottom, drop);
    }
    for (bin *b = bins; b < bins + bin_count; b++) {
        float share = b->weight > 0 ? 1 / b->weight : 0;
        b->along *= share, b->drop *= share, b->log_height *= share;
    }
}

bool detect_fit(ocr_strip *out, const detect_sample *samples, size_t count, ocr_point axis,
                float height, float *thickest)
{
    ocr_point centre = find_axis(samples, count, height, &axis);
    float low = 0, high = 0;
    for (size_t i = 0; i < count; i++) {
        float along = ocr_dot(ocr_minus(samples[i].place, centre), axis);
        low = OCR_MIN(low, along);
        high = OCR_MAX(high, along);
    }
    *out = (ocr_strip){
        .origin = ocr_step(centre, axis, low - 0.5f), .direction = axis, .length = high - low + 1};
    size_t bin_count = (size_t)(out->length / OCR_MAX(BIN_LENGTH * height, MIN_BIN_LENGTH)) + 1;
    bin *bins = malloc(bin_count * sizeof *bins);
    if (!bins)
        return false;
    fill_bins(bins, bin_count, out, samples, count);
    *thickest = 0;
    for (size_t i = 0; i < bin_count; i++)
        *thickest = OCR_MAX(*thickest, bins[i].bottom - bins[i].top + 1);
    float step = out->length / (OCR_KNOTS - 1);
    for (int i = 0; i < OCR_KNOTS; i++) {
        float along = (float)i * step, reach = OCR_MAX(DROP_REACH * height, MIN_KNOT_REACH * step);
        out->drop[i] = smooth(bins, bin_count, false, along, reach, DROP_STIFFNESS);
        reach = OCR_MAX(HEIGHT_REACH * height, 2 * step);
        float own = expf(smooth(bins, bin_count, true, along, reach, HEIGHT_STIFFNESS));
        out->height[i] = OCR_CLAMP(own, height / 2, height * 2);
    }
    free(bins);
    return true;
}
