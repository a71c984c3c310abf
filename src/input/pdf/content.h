/* What a page draws, and where: its text as runs without their characters, and all other marks. */
#ifndef OCR_INPUT_PDF_CONTENT_H
#define OCR_INPUT_PDF_CONTENT_H

#include "input/pdf/faces.h"

/* A colour is its luminance from 0 to 1, or this. */
#define PDF_UNKNOWN_COLOUR (-1.0f)

/* The glyphs of one text-showing operator. */
typedef struct {
    ocr_point origin, along; /* the start of the baseline, and its direction as a unit vector */
    float from, to;          /* what the glyphs cover of that line */
    float tracking;          /* the room between all its letters, where they are set wide */
    ocr_font font;
    int face;       /* counts the page's fonts from 0 */
    uint32_t codes; /* a bit for the code of each glyph, modulo 32, but for spaces */
    bool has_words; /* for the caller, who knows the characters */
    bool unmapped, vertical;
    bool invisible; /* neither filled nor stroked, or wholly transparent */
    float colour;
    ocr_rect clip;
    size_t marks_before;

    /* How to take it out of the file. */
    pdf_id stream;     /* the page or form whose content has it */
    size_t start, end; /* the operator and its operands, in that content */
    double advance;    /* as a TJ operator would state it */
} pdf_span;

typedef enum {
    PDF_MARK_RULE,    /* a horizontal or vertical line */
    PDF_MARK_BOX,     /* a filled rectangle, perhaps with round corners */
    PDF_MARK_DRAWING, /* any other path */
    PDF_MARK_GLYPHS,  /* paths or tiny images with the size and intricacy of letters */
    PDF_MARK_IMAGE,
    PDF_MARK_UNKNOWN /* paint that may show anything: a tiling pattern, a soft mask */
} pdf_mark_kind;

typedef struct {
    pdf_mark_kind kind;
    ocr_rect box; /* as clipped */
    float colour;
    bool opaque; /* it hides all that lies under its box */
    int weight;  /* of glyphs: how much they look like text; see PDF_TEXT_WEIGHT */
    int image;   /* an image's place in the list of images */
} pdf_mark;

/* Glyph marks that weigh this much together are worth reading. */
enum { PDF_TEXT_WEIGHT = 8 };

typedef struct {
    pdf_id id, mask;   /* 0 for an inline image, and for no mask */
    pdf_matrix matrix; /* from the unit square to the page */
    int width, height; /* those of its mask, where that is finer */
    bool plain;        /* inside its box, the page shows its samples as they are */
} pdf_image;

typedef struct {
    pdf_frame frame;
    PDF_LIST(pdf_span) spans; /* both in the order of painting */
    PDF_LIST(pdf_mark) marks;
    PDF_LIST(pdf_image) images;
    pdf_ligatures ligatures;
    int faces;
    bool has_fields;       /* form fields, whose text a viewer may have to draw */
    bool hides_characters; /* in a glyph without width, or in replacement text */
} pdf_content;

/* Follows the content of a page, of its forms and of its annotations. OCR_ERR_LIMIT and
 * OCR_ERR_UNSUPPORTED mean that only a renderer can tell what the page shows. The frame is set, and
 * the content is to be cleared, also after a failure. */
ocr_status pdf_content_read(pdf_objects *o, pdf_faces *faces, qpdf_oh page, pdf_content *content,
                            ocr_error *err);
void pdf_content_clear(pdf_content *content);

/* The place of the text between two points of a span's baseline, from ascenders to descenders. */
ocr_quad pdf_span_quad(const pdf_span *span, float from, float to);

static inline ocr_rect pdf_span_box(const pdf_span *span)
{
    ocr_quad quad = pdf_span_quad(span, span->from, span->to);
    return rect_around(&quad);
}

typedef enum {
    PDF_VISIBLE,
    PDF_HIDDEN,   /* invisible, or under an image: what OCR leaves behind */
    PDF_OBSCURED, /* under a box, or in the colour of its ground */
    PDF_CLIPPED
} pdf_visibility;

/* Whether a viewer shows the part of a span that lies in `box`. */
pdf_visibility pdf_span_visibility(const pdf_content *content, const pdf_span *span, ocr_rect box);

#endif
