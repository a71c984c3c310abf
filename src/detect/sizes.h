/* Type of very different sizes in one line, as in "Only 3 left" with a large 3. */
#ifndef OCR_DETECT_SIZES_H
#define OCR_DETECT_SIZES_H

#include "base/rect.h"
#include "base/strip.h"
#include "page/image.h"

enum { DETECT_MAX_SIZE_RUNS = 9 };

/* A stretch of a line in one size. */
typedef struct {
    ocr_rect ink, box; /* the second is wider, but clear of its neighbours' ink */
    float height;      /* of its line, roughly */
    bool lone;         /* one small mark, such as a full stop */
} detect_size_run;

typedef struct {
    detect_size_run items[DETECT_MAX_SIZE_RUNS];
    size_t count; /* 0 where the ink has one size */
} detect_size_runs;

/* Looks at the ink along a level strip, and a little past its ends. False without memory. */
bool detect_size_runs_find(detect_size_runs *out, const ocr_image *image, const ocr_strip *strip);

/* A quick test: whether larger letters may stand in or beside a level strip. */
bool detect_has_ink_above(const ocr_image *image, const ocr_strip *strip);

#endif
