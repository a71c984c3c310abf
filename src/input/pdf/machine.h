/* The state that the parts of the content interpreter share. */
#ifndef OCR_INPUT_PDF_MACHINE_H
#define OCR_INPUT_PDF_MACHINE_H

#include "input/pdf/content.h"
#include "input/pdf/lexer.h"

/* An operator's name as a number, for a switch. */
#define OP(a, b, c) ((a) | (b) << 8 | (c) << 16)

enum { PDF_MAX_OPERANDS = 8 };

typedef struct {
    float colour;
    bool device; /* its colour space has grey, RGB or CMYK values */
    bool tiling; /* it is a tiling pattern */
    double alpha;
} pdf_paint;

/* The graphics state, which q saves. */
typedef struct {
    pdf_matrix ctm;
    ocr_rect clip;
    bool shaped_clip; /* `clip` is only the rectangle around it */
    bool blended, masked, in_translucent_group;
    pdf_paint fill, stroke;
    double line_width;
    const pdf_face *face;
    int face_index, render_mode;
    double font_size, char_spacing, word_spacing, scaling, leading, rise;
} pdf_state;

typedef struct {
    ocr_point to;
    enum { PDF_MOVE, PDF_LINE, PDF_CURVE } kind;
} pdf_segment;

/* The content stream at hand. */
typedef struct {
    pdf_id id;
    qpdf_oh resources;
    const uint8_t *start;
    size_t saved_before; /* states that belong to the streams around it */
    size_t first_font;
} pdf_scope;

typedef struct {
    pdf_token name;
    const pdf_face *face;
    int index;
} pdf_named_font;

typedef struct {
    pdf_objects *o;
    pdf_faces *faces;
    pdf_content *out;
    ocr_error error; /* the first failure, which ends the run */
    size_t bytes_run;
    int depth;

    pdf_scope scope;
    pdf_token operands[PDF_MAX_OPERANDS];
    int operand_count;
    pdf_state state;
    PDF_LIST(pdf_state) saved;
    int marked_depth, optional_depth; /* the second is 0 outside optional content */

    pdf_matrix text_matrix, line_matrix;
    PDF_LIST(pdf_named_font) fonts; /* those that the open scopes have looked up */
    PDF_LIST(const pdf_face *) page_faces;
    pdf_buffer string;
    pdf_ligature replacement; /* of the next glyph, by /ActualText */

    PDF_LIST(pdf_segment) path;
    ocr_point subpath_start;
    bool clip_pending;
} pdf_machine;

/* The first failure counts. */
#define pdf_machine_fail(m, ...)                                                                   \
    ((m)->error.code ? (void)0 : ocr_set_error(&(m)->error, __VA_ARGS__))

static inline void pdf_machine_need(pdf_machine *m, bool memory)
{
    if (!memory)
        pdf_machine_fail(m, OCR_ERR_MEMORY, "out of memory");
}

/* The operand `back` places before the last; of kind PDF_END if there is none. */
static inline pdf_token pdf_operand(const pdf_machine *m, int back)
{
    return back < m->operand_count ? m->operands[m->operand_count - 1 - back] : (pdf_token){0};
}

static inline double pdf_value(const pdf_machine *m, int back)
{
    return pdf_operand(m, back).number;
}

static inline pdf_matrix pdf_matrix_operand(const pdf_machine *m)
{
    return (pdf_matrix){pdf_value(m, 5), pdf_value(m, 4), pdf_value(m, 3),
                        pdf_value(m, 2), pdf_value(m, 1), pdf_value(m, 0)};
}

/* The resource that a name stands for, in a category such as "/Font". */
qpdf_oh pdf_resource(pdf_machine *m, const char *category, pdf_token name);

/* Whether a fill would now hide what lies under it. */
bool pdf_paints_opaquely(const pdf_machine *m);

/* Clips the mark, and keeps it if any is left. */
void pdf_add_mark(pdf_machine *m, pdf_mark mark);
void pdf_add_image(pdf_machine *m, qpdf_oh image, int width, int height);

/* Each is false for an operator that is not of its kind. */
bool pdf_run_text_operator(pdf_machine *m, int op, pdf_token token);
bool pdf_run_path_operator(pdf_machine *m, int op);
bool pdf_run_state_operator(pdf_machine *m, int op);

void pdf_set_font(pdf_machine *m, qpdf_oh font);

#endif
