#include "image/samples.h"

#include "base/util.h"

#include <math.h>
#include <string.h>

/* Shares of a format's range. 14 bits in 16 reach a quarter; a picture that fills 16 bits and is
 * darker than that gains from the same treatment. Resampling leaves floats a little outside. */
static const float MIN_USED = 0.25f, MAX_OVERSHOOT = 0.25f;

/* Samples are converted so many at a time, in loops that the compiler can vectorise. */
enum { CHUNK = 256 };

static inline uint64_t whole_bytes(const uint8_t *bytes, unsigned size, bool big_endian)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

uint32_t ocr_sample_at(const uint8_t *row, size_t index, const ocr_sample_format *format)
{
    unsigned bits = format->bits, skipped = (unsigned)(index * bits % 8);
    unsigned size = (skipped + bits + 7) / 8;
    uint64_t value = whole_bytes(row + index * bits / 8, size, format->big_endian || bits % 8);
    return (uint32_t)(value >> (8 * size - skipped - bits) & (((uint64_t)1 << bits) - 1));
}

static float from_half(uint32_t half)
{
    int exponent = (int)(half >> 10 & 31), fraction = (int)(half & 1023);
    float size = exponent == 31  ? NAN
                 : exponent == 0 ? ldexpf((float)fraction, -24)
                                 : ldexpf((float)(fraction + 1024), exponent - 25);
    return half >> 15 ? -size : size;
}

static float float_at(const uint8_t *row, size_t index, const ocr_sample_format *format)
{
    unsigned size = format->bits / 8;
    uint64_t stored = whole_bytes(row + index * size, size, format->big_endian);
    float value;
    if (size == sizeof(double)) {
        double wide;
        memcpy(&wide, &stored, sizeof wide);
        value = (float)wide;
    } else if (size == sizeof(float)) {
        memcpy(&value, &(uint32_t){(uint32_t)stored}, sizeof value);
    } else {
        value = from_half((uint32_t)stored);
    }
    /* Measuring programs mark "no data" with NaN or the largest float. */
    return fabsf(value) < 0x1p64f ? value : 0;
}

static void load(float *values, ocr_samples samples, const ocr_sample_format *format)
{
    size_t at = samples.first;
    int64_t sign = format->type == OCR_SAMPLE_SIGNED ? (int64_t)1 << (format->bits - 1) : 0;
    if (format->type == OCR_SAMPLE_FLOAT)
        for (size_t i = 0; i < samples.count; i++, at += samples.step)
            values[i] = float_at(samples.row, at, format);
    else if (format->bits == 16 && !sign)
        for (size_t i = 0; i < samples.count; i++, at += samples.step)
            values[i] = (float)(int)whole_bytes(samples.row + 2 * at, 2, format->big_endian);
    else
        for (size_t i = 0; i < samples.count; i++, at += samples.step)
            values[i] = (float)((ocr_sample_at(samples.row, at, format) ^ sign) - sign);
}

static float full_value(const ocr_sample_format *format)
{
    if (format->full > 0 || format->type == OCR_SAMPLE_FLOAT)
        return format->full > 0 ? format->full : 1;
    return fmaxf(ldexpf(1, (int)format->bits - (format->type == OCR_SAMPLE_SIGNED)) - 1, 1);
}

void ocr_samples_to_bytes(uint8_t *out, size_t step, ocr_samples samples,
                          const ocr_sample_format *format, ocr_levels *levels)
{
    if (format->bits == 8 && format->type == OCR_SAMPLE_UNSIGNED && format->full == 0) {
        for (size_t i = 0; i < samples.count; i++)
            out[i * step] = samples.row[samples.first + i * samples.step];
        return;
    }
    float full = full_value(format), least = 0, greatest = 0;
    float low = levels->fitted ? levels->least * full : 0;
    float gain = 255 / (levels->fitted ? levels->greatest * full - low : full);
    for (size_t left = samples.count; left > 0; left -= samples.count) {
        float values[CHUNK];
        samples.count = OCR_MIN(left, CHUNK);
        load(values, samples, format);
        for (size_t i = 0; i < samples.count; i++, out += step) {
            least = OCR_MIN(least, values[i]);
            greatest = OCR_MAX(greatest, values[i]);
            float value = (values[i] - low) * gain + 0.5f;
            *out = (uint8_t)OCR_CLAMP(value, 0, 255);
        }
        samples.first += samples.count * samples.step;
    }
    if (!levels->fitted && (full > 255 || format->type != OCR_SAMPLE_UNSIGNED)) {
        levels->least = fminf(levels->least, least / full);
        levels->greatest = fmaxf(levels->greatest, greatest / full);
    }
}

bool ocr_levels_fit(ocr_levels *levels)
{
    if (levels->fitted || levels->greatest - levels->least < 0x1p-40f)
        return false;
    levels->fitted = levels->greatest < MIN_USED || levels->greatest > 1 + MAX_OVERSHOOT ||
                     levels->least < -MAX_OVERSHOOT;
    return levels->fitted;
}
