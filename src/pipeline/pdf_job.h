/* What the steps of reading a PDF's page share. All places are in the page's 300 dpi pixels. */
#ifndef OCR_PIPELINE_PDF_JOB_H
#define OCR_PIPELINE_PDF_JOB_H

#include "input/pdf/pdf.h"
#include "pipeline/reader.h"

/* What stands before a word. A raised one is joined to a number, as its exponent. */
typedef enum { PDF_NEW_LINE, PDF_SPACE, PDF_UNDERSCORE, PDF_JOINED, PDF_RAISED } pdf_joint;

/* A word of the PDF's own text, with the run of glyphs that shows it. */
typedef struct {
    const char *text; /* glyphs from left to right */
    size_t span;
    float from, to; /* along the span's baseline */
    ocr_rect box;
    pdf_visibility visibility;
    enum { PDF_TRUSTED, PDF_SUSPECT, PDF_DROPPED } standing;
    bool misreadable; /* the reader saw its glyphs, so whatever it read there is this word */
    bool mismapped;   /* its own characters are wrong, whatever those of its font are */
    pdf_joint joint;
} pdf_own_word;

typedef struct {
    ocr_reader *reader;
    const read_options *options;
    pdf_document *pdf;
    poppler_job poppler;
    ocr_page *page;
    ocr_rect area; /* the page, or the region that was asked for */

    pdf_content content;
    pdf_words words;
    PDF_LIST(pdf_own_word) own;

    /* Where only a rendering shows what the page says. Images are not listed here. */
    PDF_LIST(ocr_rect) regions;
    bool needs_fonts;     /* some of them hold text */
    bool content_unknown; /* it could not be followed, and the whole page is one region */
} pdf_job;

/* Reads page->number, through all stages. It leaves the page its size, but no pixels. */
ocr_status pipeline_read_pdf(ocr_reader *reader, pdf_document *pdf, const read_options *options,
                             ocr_page *page);

poppler_job pipeline_poppler_job(const pdf_document *pdf, const read_options *options);

/* The steps, in their order. Those that return a bool are false without memory. */

/* Makes `own` from the words and the spans. */
bool pdf_place_words(pdf_job *job);
/* Marks the words whose characters may not be what their glyphs show, and adds their regions. */
bool pdf_find_suspects(pdf_job *job);
/* Reads the images and regions into the page. */
ocr_status pdf_read_pixels(pdf_job *job);
/* Keeps either the PDF's word or ours, wherever there are both. */
bool pdf_settle_words(pdf_job *job);
/* Adds the trusted words to the page as lines. */
ocr_status pdf_add_own_lines(pdf_job *job);
/* Adds rules, shades and, unless the page is a scan, pictures and bullets. */
bool pdf_add_graphics(pdf_job *job, bool scan);

/* Drops shadows and filled blanks, and marks in `on_top` each span that lies across another. */
bool pdf_settle_overlaps(pdf_job *job, bool *on_top);

/* Makes a line on the baseline of `base`. It is left empty where no character remains. */
ocr_status pdf_spell_line(const pdf_job *job, const pdf_own_word *words, size_t count,
                          const pdf_span *base, ocr_line *line, ocr_error *err);

/* Paints them over, in an image of `place` with `scale` pixels to one of the page. */
void pdf_hide_trusted_words(const pdf_job *job, ocr_image *image, ocr_rect place, float scale);

/* Keeps only the words of the page's lines that pass. A line with a hole becomes two. */
bool pdf_filter_words(ocr_page *page, bool (*passes)(const pdf_job *job, const ocr_word *word),
                      const pdf_job *job);

static inline const pdf_span *pdf_span_of(const pdf_job *job, const pdf_own_word *word)
{
    return &job->content.spans.items[word->span];
}

/* Where a place on a span's baseline falls along another's. */
static inline float pdf_project(const pdf_span *span, float at, const pdf_span *onto)
{
    return ocr_dot(ocr_minus(ocr_step(span->origin, span->along, at), onto->origin), onto->along);
}

static inline bool pdf_is_diagonal(const pdf_span *span)
{
    const float max_slope = 0.005f; /* poppler breaks words that climb faster than about this */
    return fminf(fabsf(span->along.x), fabsf(span->along.y)) > max_slope;
}

#endif
