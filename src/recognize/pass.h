/* Crops through one of a recogniser's networks, to glyphs. */
#ifndef OCR_RECOGNIZE_PASS_H
#define OCR_RECOGNIZE_PASS_H

#include "recognize/recognize.h"

/* Lines go through the network in groups, which share the weights of each recurrent step. */
enum { GROUP_LINES = 16 };

/* Its scores last until it is ended. */
typedef struct {
    const recognizer *r;
    const ocr_image *image;
    model_network *network;
    model_lease *lease;
    recognize_scores scores[GROUP_LINES];
} recognize_pass;

/* Reads the crops of at most GROUP_LINES readings. End the pass also after a failure. */
ocr_status recognize_pass_read(recognize_pass *p, recognize_reading *readings, size_t count,
                               bool find_ink, ocr_error *err);

static inline void recognize_pass_end(recognize_pass *p)
{
    model_network_give(p->network, p->lease);
}

#endif
