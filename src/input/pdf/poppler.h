/* Poppler's programs. They get the document as their standard input, so no file name ever stands on
 * a command line. */
#ifndef OCR_INPUT_PDF_POPPLER_H
#define OCR_INPUT_PDF_POPPLER_H

#include "base/process.h"
#include "input/document.h"
#include "input/pdf/objects.h"

/* What every run needs. */
typedef struct {
    int fd;
    uint64_t max_pixels;             /* 0 for the default; it also sets the limit on memory */
    int (*cancelled)(void *context); /* may be NULL */
    void *cancel_context;
} poppler_job;

/* Runs a command that has its arguments and callbacks, and explains any failure. */
ocr_status poppler_run(const poppler_job *job, ocr_command command, ocr_error *err);

/* What a program has said of content that it lost. */
typedef struct {
    bool needs_fonts; /* set by the caller: text that cannot be drawn counts */
    bool lacks_data;  /* the tables of CJK encodings */
    int bad_rows;
    char damage[200];
} poppler_listener;

/* Takes a command's messages. `context` starts with a listener. */
void poppler_hear(void *context, const char *line);
ocr_status poppler_verdict(const poppler_listener *listener, ocr_error *err);

/* The pages' sizes and turns. The caller frees *frames, also after a failure. */
ocr_status poppler_frames(const poppler_job *job, pdf_frame **frames, int *count, ocr_error *err);

typedef struct {
    int page;
    const pdf_frame *frame;
    double scale; /* pixels of the result to one of the page */
    ocr_box box;  /* in pixels of the result */
    bool grey;
    bool needs_fonts; /* text that cannot be drawn is a failure */
} poppler_view;

/* Fails where the renderer tells of lost content. The caller frees the pixels. */
ocr_status poppler_render(const poppler_job *job, const poppler_view *view, ocr_image *image,
                          ocr_error *err);

#endif
