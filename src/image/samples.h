/* Samples of any depth and type, to bytes. */
#ifndef OCR_IMAGE_SAMPLES_H
#define OCR_IMAGE_SAMPLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OCR_HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

typedef enum { OCR_SAMPLE_UNSIGNED, OCR_SAMPLE_SIGNED, OCR_SAMPLE_FLOAT } ocr_sample_type;

typedef struct {
    ocr_sample_type type;
    unsigned bits;   /* 1 to 32; 16, 32 or 64 for floats */
    bool big_endian; /* for whole bytes. Other depths are packed, the highest bit first. */
    float full;      /* the value that stands for 255; 0 for the type's own: its largest, or 1.0 */
} ocr_sample_format;

/* Which values become 0 and 255. Cameras and scanners store 10 or 12 bits in 16, and programs store
 * 0 to 255 in 32 bits or floats, with nothing in the file to say so; only the values tell. Zeroed
 * levels follow the format. */
typedef struct {
    bool fitted;
    float least, greatest; /* of the deep samples met so far and 0, as shares of `full` */
} ocr_levels;

/* Every step-th sample of a row, from `first`. */
typedef struct {
    const uint8_t *row;
    size_t first, step, count;
} ocr_samples;

/* Writes a byte for each sample to every step-th place of `out`. */
void ocr_samples_to_bytes(uint8_t *out, size_t step, ocr_samples samples,
                          const ocr_sample_format *format, ocr_levels *levels);

/* If the samples met so far have used little of their format's range, or have left it, the levels
 * are set to their own range. Returns whether that was so, and they must be converted again. */
bool ocr_levels_fit(ocr_levels *levels);

/* A sample of up to 32 bits, as it is stored. */
uint32_t ocr_sample_at(const uint8_t *row, size_t index, const ocr_sample_format *format);

#endif
