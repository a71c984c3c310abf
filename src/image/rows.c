/* Plain loops, shaped so that the compiler vectorises them. */
#include "image/rows.h"

#include "base/util.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

/* Baseline x86-64 has no byte shuffle, which taking pixels apart needs. The result is the same. */
#if defined(__x86_64__)
#define WIDE __attribute__((target("avx2")))
#define HAVE_WIDE __builtin_cpu_supports("avx2")
#else
#define WIDE
#define HAVE_WIDE false
#endif

INLINE uint8_t distance(uint8_t a, uint8_t b)
{
    uint8_t high = a > b ? a : b, low = a > b ? b : a;
    return (uint8_t)(high - low);
}

INLINE int colour_to_grey(uint8_t *restrict grey, const uint8_t *restrict row, size_t width,
                          size_t step)
{
    uint8_t tint = 0;
    for (size_t x = 0; x < width; x++) {
        uint8_t red = row[x * step], green = row[x * step + 1], blue = row[x * step + 2];
        uint8_t warm = distance(red, green), cold = distance(blue, green);
        uint8_t most = warm > cold ? warm : cold;
        tint = tint > most ? tint : most;
        grey[x] = ocr_luma(red, green, blue);
    }
    return tint;
}

INLINE int to_grey(uint8_t *restrict grey, const uint8_t *restrict row, size_t width, int channels)
{
    if (channels == 3)
        return colour_to_grey(grey, row, width, 3);
    if (channels == 4)
        return colour_to_grey(grey, row, width, 4);
    if (channels == 1)
        memcpy(grey, row, width);
    else
        for (size_t x = 0; x < width; x++)
            grey[x] = row[2 * x];
    return 0;
}

WIDE static int to_grey_wide(uint8_t *grey, const uint8_t *row, size_t width, int channels)
{
    return to_grey(grey, row, width, channels);
}

int ocr_row_to_grey(uint8_t *grey, const uint8_t *row, size_t width, int channels)
{
    return HAVE_WIDE ? to_grey_wide(grey, row, width, channels)
                     : to_grey(grey, row, width, channels);
}

INLINE void spread(uint8_t *restrict rgb, const uint8_t *restrict row, size_t width, size_t step)
{
    size_t next = step >= 3;
    for (size_t x = 0; x < width; x++) {
        rgb[3 * x] = row[x * step];
        rgb[3 * x + 1] = row[x * step + next];
        rgb[3 * x + 2] = row[x * step + 2 * next];
    }
}

INLINE void to_rgb(uint8_t *rgb, const uint8_t *row, size_t width, int channels)
{
    if (channels == 1)
        spread(rgb, row, width, 1);
    else if (channels == 2)
        spread(rgb, row, width, 2);
    else if (channels == 3)
        memcpy(rgb, row, 3 * width);
    else
        spread(rgb, row, width, 4);
}

WIDE static void to_rgb_wide(uint8_t *rgb, const uint8_t *row, size_t width, int channels)
{
    to_rgb(rgb, row, width, channels);
}

void ocr_row_to_rgb(uint8_t *rgb, const uint8_t *row, size_t width, int channels)
{
    if (HAVE_WIDE)
        to_rgb_wide(rgb, row, width, channels);
    else
        to_rgb(rgb, row, width, channels);
}

bool ocr_row_is_opaque(const uint8_t *row, size_t width, int channels)
{
    size_t size = width * (size_t)channels, words = size / 4;
    uint32_t common = UINT32_MAX;
    for (size_t i = 0; i < words; i++) {
        uint32_t word;
        memcpy(&word, row + 4 * i, 4);
        common &= word;
    }
    uint8_t bytes[4];
    memcpy(bytes, &common, 4);
    return (bytes[channels - 1] & bytes[3] & row[size - 1]) == 255;
}

void ocr_row_to_alpha(uint8_t *alpha, const uint8_t *row, size_t width, int channels)
{
    if (channels == 2)
        for (size_t x = 0; x < width; x++)
            alpha[x] = row[2 * x + 1];
    else
        for (size_t x = 0; x < width; x++)
            alpha[x] = row[4 * x + 3];
}

void ocr_row_unpremultiply(uint8_t *row, size_t width, int channels)
{
    for (uint8_t *pixel = row; pixel < row + (size_t)channels * width; pixel += channels) {
        int alpha = pixel[channels - 1];
        for (int c = 0; c < channels - 1 && alpha != 0 && alpha != 255; c++)
            pixel[c] = (uint8_t)OCR_MIN((pixel[c] * 255 + alpha / 2) / alpha, 255);
    }
}

void ocr_row_from_cmyk(uint8_t *row, size_t width, int channels, bool inverted)
{
    int flip = inverted ? 0 : 255;
    const uint8_t *inks = row;
    for (size_t x = 0; x < width; x++, inks += channels, row += channels - 1) {
        int paper = inks[3] ^ flip;
        for (int c = 0; c < 3; c++)
            row[c] = (uint8_t)(((inks[c] ^ flip) * paper + 127) / 255);
        if (channels == 5)
            row[3] = inks[4];
    }
}

void ocr_row_from_ycbcr(uint8_t *row, size_t width, int channels)
{
    for (uint8_t *pixel = row; pixel < row + (size_t)channels * width; pixel += channels) {
        float luma = (float)pixel[0] + 0.5f;
        float blue = (float)(pixel[1] - 128), red = (float)(pixel[2] - 128);
        const float rgb[] = {luma + 1.402f * red, luma - 0.344136f * blue - 0.714136f * red,
                             luma + 1.772f * blue}; /* Rec. 601 */
        for (int c = 0; c < 3; c++)
            pixel[c] = (uint8_t)OCR_CLAMP(rgb[c], 0, 255);
    }
}

/* The eight pixels that each byte stands for. */
#define BIT(n, bit) ((n) & (bit) ? 255 : 0)
#define BYTE(n)                                                                                    \
    {                                                                                              \
        BIT(n, 128), BIT(n, 64), BIT(n, 32), BIT(n, 16), BIT(n, 8), BIT(n, 4), BIT(n, 2),          \
            BIT(n, 1)                                                                              \
    }
#define BYTES_4(n) BYTE(n), BYTE((n) + 1), BYTE((n) + 2), BYTE((n) + 3)
#define BYTES_16(n) BYTES_4(n), BYTES_4((n) + 4), BYTES_4((n) + 8), BYTES_4((n) + 12)
#define BYTES_64(n) BYTES_16(n), BYTES_16((n) + 16), BYTES_16((n) + 32), BYTES_16((n) + 48)
static const uint8_t unpacked[256][8] = {BYTES_64(0), BYTES_64(64), BYTES_64(128), BYTES_64(192)};

void ocr_row_from_bits(uint8_t *grey, const uint8_t *bits, size_t width, bool one_is_black)
{
    uint8_t flip = one_is_black ? 255 : 0;
    size_t whole = width / 8;
    for (size_t i = 0; i < whole; i++)
        memcpy(grey + 8 * i, unpacked[bits[i] ^ flip], 8);
    if (width % 8)
        memcpy(grey + 8 * whole, unpacked[bits[whole] ^ flip], width % 8);
}
