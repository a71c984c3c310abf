/* What the steps of reading one page share. */
#ifndef OCR_PIPELINE_JOB_H
#define OCR_PIPELINE_JOB_H

#include "pipeline/options.h"
#include "recognize/recognize.h"

typedef struct {
    const read_options *options;
    const model_detector *detector;
    model_network *network; /* the detector's */
    recognizer *recognizer;
    ocr_pool *pool;
    const ocr_image *image; /* with square pixels */
    ocr_strips strips;      /* places that may hold a line; some overlap */
    ocr_line *lines;        /* what was read in each */
    ocr_page *page;
} page_job;

/* Fills job->strips from the scales that suit the text. */
ocr_status pipeline_find(page_job *job, ocr_error *err);

/* Turns the strips the right way up, fills job->lines, and sets the page's rotation and skew. */
ocr_status pipeline_read_upright(page_job *job, ocr_error *err);

/* The page's direction, made exact by the rows that its lines form. */
ocr_point pipeline_align_rows(const ocr_strips *strips, ocr_point direction);

/* Moves to the page the lines that read best where several overlap, and are sure enough. */
ocr_status pipeline_filter(page_job *job, ocr_error *err);

/* How much text a line surely holds: about one for each certain character. */
float pipeline_merit(const ocr_line *line);

#endif
