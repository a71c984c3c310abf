/* The operators of the graphics state, colour and marked content. */
#include "input/pdf/machine.h"

enum { MAX_SAVED_STATES = 4096 };

bool pdf_paints_opaquely(const pdf_machine *m)
{
    const pdf_state *s = &m->state;
    return s->fill.alpha >= 1 && !s->blended && !s->masked && !s->in_translucent_group &&
           !s->shaped_clip && !m->optional_depth;
}

static float luminance(const pdf_machine *m)
{
    double value = pdf_value(m, 0);
    int last = m->operand_count - 1;
    if (last == 2 || last == 3)
        value = 0.3 * pdf_value(m, last) + 0.59 * pdf_value(m, last - 1) +
                0.11 * pdf_value(m, last - 2);
    if (last == 3)
        value = 1 - value - pdf_value(m, 0);
    return (float)OCR_CLAMP(value, 0, 1);
}

static void set_colour_space(pdf_machine *m, pdf_paint *paint)
{
    pdf_token name = pdf_operand(m, 0);
    qpdf_oh space = pdf_each(m->o, pdf_resource(m, "/ColorSpace", name), 0);
    pdf_token_name given = pdf_name_of(name);
    const char *family = space ? pdf_name(m->o, space) : given.text;
    paint->device = strncmp(family, "/Device", 7) == 0 ? strcmp(family, "/DeviceN") != 0
                    : strncmp(family, "/Cal", 4) == 0  ? true
                                                       : strcmp(family, "/ICCBased") == 0;
    paint->colour = paint->device ? 0 : PDF_UNKNOWN_COLOUR;
    paint->tiling = false;
}

static void set_colour(pdf_machine *m, pdf_paint *paint, bool device)
{
    qpdf_oh pattern = pdf_resource(m, "/Pattern", pdf_operand(m, 0));
    paint->device |= device;
    paint->colour = paint->device && !pattern ? luminance(m) : PDF_UNKNOWN_COLOUR;
    paint->tiling = pdf_type(m->o, pattern) == ot_stream;
}

static void set_parameters(pdf_machine *m)
{
    pdf_objects *o = m->o;
    pdf_state *s = &m->state;
    qpdf_oh given = pdf_resource(m, "/ExtGState", pdf_operand(m, 0));
    s->fill.alpha = pdf_number(o, pdf_key(o, given, "/ca"), s->fill.alpha);
    s->stroke.alpha = pdf_number(o, pdf_key(o, given, "/CA"), s->stroke.alpha);
    s->line_width = pdf_number(o, pdf_key(o, given, "/LW"), s->line_width);
    qpdf_oh mode = pdf_each(o, pdf_key(o, given, "/BM"), 0), mask = pdf_key(o, given, "/SMask");
    if (mode)
        s->blended = !pdf_is(o, mode, "/Normal") && !pdf_is(o, mode, "/Compatible");
    if (mask)
        s->masked = pdf_type(o, mask) == ot_dictionary;
    qpdf_oh font = pdf_key(o, given, "/Font");
    if (font) {
        pdf_set_font(m, pdf_item(o, font, 0));
        s->font_size = pdf_number(o, pdf_item(o, font, 1), 0);
    }
}

static bool run_colour_operator(pdf_machine *m, int op)
{
    /* Capitals are for strokes. */
    pdf_paint *paint = op & ' ' ? &m->state.fill : &m->state.stroke;
    switch (op) {
    case OP('g', 0, 0):
    case OP('G', 0, 0):
    case OP('r', 'g', 0):
    case OP('R', 'G', 0):
    case OP('k', 0, 0):
    case OP('K', 0, 0):
        set_colour(m, paint, true);
        return true;
    case OP('s', 'c', 0):
    case OP('S', 'C', 0):
    case OP('s', 'c', 'n'):
    case OP('S', 'C', 'N'):
        set_colour(m, paint, false);
        return true;
    case OP('c', 's', 0):
    case OP('C', 'S', 0):
        set_colour_space(m, paint);
        return true;
    default:
        return false;
    }
}

static void note_replacement(pdf_machine *m, pdf_token properties)
{
    if (properties.kind != PDF_GROUP)
        return;
    pdf_lexer entries = {properties.start + 2, properties.end};
    for (pdf_token key; (key = pdf_next_token(&entries)).kind != PDF_END;)
        if (key.kind == PDF_NAME && strcmp(pdf_name_of(key).text, "/ActualText") == 0) {
            m->out->hides_characters = true;
            m->replacement = pdf_ligature_of(pdf_next_token(&entries));
        }
}

bool pdf_run_state_operator(pdf_machine *m, int op)
{
    switch (op) {
    case OP('q', 0, 0):
        if (m->saved.count == MAX_SAVED_STATES)
            pdf_machine_fail(m, OCR_ERR_LIMIT, "the page's content is too intricate");
        pdf_machine_need(m, PDF_PUSH(&m->saved, m->state));
        return true;
    case OP('Q', 0, 0):
        if (m->saved.count > m->scope.saved_before)
            m->state = m->saved.items[--m->saved.count];
        return true;
    case OP('c', 'm', 0):
        m->state.ctm = pdf_concat(pdf_matrix_operand(m), m->state.ctm);
        return true;
    case OP('w', 0, 0):
        m->state.line_width = pdf_value(m, 0);
        return true;
    case OP('g', 's', 0):
        set_parameters(m);
        return true;
    case OP('B', 'M', 'C'):
    case OP('B', 'D', 'C'):
        m->marked_depth++;
        note_replacement(m, pdf_operand(m, 0));
        if (!m->optional_depth && strcmp(pdf_name_of(pdf_operand(m, 1)).text, "/OC") == 0)
            m->optional_depth = m->marked_depth;
        return true;
    case OP('E', 'M', 'C'):
        if (m->optional_depth == m->marked_depth)
            m->optional_depth = 0;
        m->marked_depth -= m->marked_depth > 0;
        return true;
    default:
        return run_colour_operator(m, op);
    }
}
