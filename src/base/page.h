/* The plain data that passes between the stages: a bitmap in, a page of lines out. */
#ifndef OCR_BASE_PAGE_H
#define OCR_BASE_PAGE_H

#include "base/error.h"
#include "base/geometry.h"

#include <stddef.h>
#include <stdint.h>

/* Opaque pixels as a viewer shows them, rows without padding. */
typedef struct {
    uint8_t *pixels; /* from malloc */
    int width, height;
    int channels;       /* 1 (grey) or 3 (RGB) */
    float dpi_x, dpi_y; /* 0 when unknown; they differ for a fax */
} ocr_image;

typedef struct {
    char *text; /* UTF-8, NFC, without spaces, never empty */
    float confidence;
    ocr_quad quad;
} ocr_word;

/* One run of text. Its quad reaches from the ascenders to the descenders of its type, whichever
 * letters it holds. Quads may reach a little outside the image: writers clamp them. */
typedef struct {
    char *text; /* the words, with a space between them */
    float confidence;
    ocr_quad quad;
    ocr_word *words; /* at least one */
    size_t word_count;
    int block, row; /* from 0, counted over the page; set by layout */
} ocr_line;

/* The share of a line's height that lies above its baseline. */
#define OCR_BASELINE 0.78f

typedef enum {
    OCR_STAGE_DECODE,
    OCR_STAGE_DETECT,
    OCR_STAGE_RECOGNIZE,
    OCR_STAGE_LAYOUT,
    OCR_STAGE_COUNT
} ocr_stage;

typedef struct {
    int number;      /* from 1 */
    ocr_image image; /* its pixels are NULL once nothing needs them */
    int rotation;    /* the clockwise turn that sets the page upright: 0, 90, 180 or 270 */
    float rotation_confidence; /* 0 to 1; 0 without text */
    float skew;                /* radians that the lines still slope clockwise after that turn */
    ocr_line *lines;           /* in reading order */
    size_t line_count;
    ocr_error error; /* its code is OCR_OK when the page was read */
    double seconds[OCR_STAGE_COUNT];
} ocr_page;

/* These free what the struct owns (all of it from malloc) and leave it empty. */
void ocr_line_clear(ocr_line *line);
void ocr_page_clear(ocr_page *page);

#endif
