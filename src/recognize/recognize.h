/* Reads strips of an image. */
#ifndef OCR_RECOGNIZE_RECOGNIZE_H
#define OCR_RECOGNIZE_RECOGNIZE_H

#include "base/strip.h"
#include "model/network.h"
#include "page/page.h"
#include "recognize/spelling.h"

/* How one page is read. */
typedef struct {
    const model_recognizer *model;
    model_recognizer_networks *networks;
    const char *allow;               /* UTF-8: the characters to read; NULL for all */
    const bool *classes;             /* those that the network may answer with; NULL for all */
    bool best;                       /* the large network reads every line */
    bool sparse;                     /* the image has little text, so it can afford one more look */
    bool mirrored;                   /* each strip is read from its end to its start */
    bool colourless;                 /* as for a crop */
    int (*cancelled)(void *context); /* may be NULL; asked before each group of lines */
    void *cancel_context;
    spelling_evidence evidence; /* from all lines so far; zeros at first */
} recognizer;

/* The class of a character that a step may add where the ink shows it, or 0. The bounds of those
 * steps suit the strips and places of the built-in models alone. */
static inline size_t recognize_class_to_add(const recognizer *r, uint32_t character)
{
    size_t class =
        r->model->language.bytes && !r->mirrored ? recognize_class_of(r->model, character) : 0;
    return r->classes && !r->classes[class] ? 0 : class;
}

/* Fills lines[i] for strip i; it has no words if nothing was read. The page's other lines bear
 * on a word's script and on which network reads first, and the pool on nothing. The caller clears
 * the lines, also after a failure. */
ocr_status recognize_lines(recognizer *r, const ocr_image *image, const ocr_strip *strips,
                           size_t count, ocr_pool *pool, ocr_line *lines, ocr_error *err);

#endif
