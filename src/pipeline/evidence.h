/* What speaks for and against a strip being text. The filter weighs it, with weights that
 * models/train/text_filter/ fits. */
#ifndef OCR_PIPELINE_EVIDENCE_H
#define OCR_PIPELINE_EVIDENCE_H

#include "pipeline/job.h"

/* Each is of the order of 1. */
typedef enum {
    EVIDENCE_SCORE,        /* the detector's; 0 for ink that it overlooked */
    EVIDENCE_OVERLOOKED,   /* 1 for such ink */
    EVIDENCE_LISTED,       /* 1 on the grid of a listing */
    EVIDENCE_PROBABILITY,  /* the log-odds of the recogniser's text probability */
    EVIDENCE_CONFIDENCE,   /* that of its words, for which look-alikes differ */
    EVIDENCE_CHARACTERS,   /* the logarithm of how many are sure */
    EVIDENCE_DENSITY,      /* how far their number is off that which would fill the strip */
    EVIDENCE_PUNCTUATION,  /* the share of characters that are neither letters nor digits */
    EVIDENCE_PLAIN_SHAPES, /* the share that are a bar, a ring or a cross, as any clutter is */
    EVIDENCE_TURNED,       /* the sine of its angle with the page's direction */
    EVIDENCE_FORWARD,      /* how sure the detector is of the way that it was read */
    EVIDENCE_TINY,         /* how far it is below a legible size */
    EVIDENCE_SIZE,         /* how far its height is off that of the nearest-sized sure text */
    EVIDENCE_BUSY_GROUND,  /* the ground's variation over the ink's contrast */
    EVIDENCE_CONTRAST,     /* the logarithm of that contrast */
    EVIDENCE_ROW,          /* sure strips in its row, up to two */
    EVIDENCE_COLUMN,       /* and in its column, up to three */
    EVIDENCE_PAGE,         /* the share of the page's strips that are sure */
    EVIDENCE_COUNT
} evidence_kind;

typedef struct {
    float values[EVIDENCE_COUNT];
} evidence;

/* For each of the job's strips; all zero where nothing was read. The caller frees it. NULL without
 * memory. */
evidence *evidence_gather(const page_job *job);

/* Whether a word of the line is in a script that the recogniser only marks. */
bool evidence_has_marker(const ocr_line *line);
/* Whether it holds nothing but punctuation and symbols. */
bool evidence_is_marks(const ocr_line *line);

#endif
