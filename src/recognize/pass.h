/* Crops through one of a recogniser's networks, to frames and glyphs. */
#ifndef OCR_RECOGNIZE_PASS_H
#define OCR_RECOGNIZE_PASS_H

#include "recognize/recognize.h"

/* Lines go through the network in groups, which share the weights of each recurrent step. */
enum { GROUP_LINES = 16 };

typedef struct {
    const recognizer *r;
    const ocr_image *image;
    model_network *network;
    int min_width; /* narrower crops are left unread */
} recognize_pass;

/* Of at most GROUP_LINES readings, reads those that have no frames yet. For `whole` lines it also
 * chooses the blur and finds the ink. Clear them also after a failure. */
ocr_status recognize_pass_read(const recognize_pass *p, recognize_reading *readings, size_t count,
                               bool whole, ocr_error *err);

#endif
