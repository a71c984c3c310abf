/* The text operators, and whether the text that they show can be seen. */
#include "input/pdf/machine.h"

enum { MAX_SPANS = 500000, MAX_FONTS = 4096 };
enum { MODE_FILL, MODE_STROKE, MODE_FILL_AND_STROKE, MODE_INVISIBLE, MODE_CLIP = 7 };
/* In ems, from the ascenders to the descenders of a usual typeface. */
static const float TEXT_HEIGHT = 0.95f;
/* In ems, and the fewest glyphs in which it is told from a space. */
static const float MAX_TRACKING = 0.5f;
enum { MIN_TRACKED_GLYPHS = 4 };
static const double MAX_CANCELLED = 0.005; /* of the character spacing, left by rounding */
/* Of luminance. Text that differs from its ground by less cannot be seen. */
static const float MIN_CONTRAST = 0.02f;
/* Marks times spans. Looking through all marks for each word would take too long beyond it. */
static const double MAX_COMPARISONS = 1e8;

void pdf_set_font(pdf_machine *m, qpdf_oh font)
{
    const pdf_face *face = NULL;
    if (m->faces->count >= MAX_FONTS) {
        pdf_machine_fail(m, OCR_ERR_LIMIT, "the page has too many fonts");
    } else if (pdf_type(m->o, font) == ot_dictionary) {
        face = pdf_faces_get(m->faces, m->o, font, &m->bytes_run);
        pdf_machine_need(m, face);
    }
    size_t index = 0;
    while (index < m->page_faces.count && m->page_faces.items[index] != face)
        index++;
    if (index == m->page_faces.count)
        pdf_machine_need(m, PDF_PUSH(&m->page_faces, face));
    m->state.face = face;
    m->state.face_index = (int)index;
}

static void select_font(pdf_machine *m, pdf_token name)
{
    if (name.kind != PDF_NAME)
        return;
    size_t size = (size_t)(name.end - name.start);
    for (size_t i = m->scope.first_font; i < m->fonts.count; i++) {
        const pdf_named_font *known = &m->fonts.items[i];
        if ((size_t)(known->name.end - known->name.start) == size &&
            memcmp(known->name.start, name.start, size) == 0) {
            m->state.face = known->face;
            m->state.face_index = known->index;
            return;
        }
    }
    pdf_set_font(m, pdf_resource(m, "/Font", name));
    pdf_named_font font = {name, m->state.face, m->state.face_index};
    if (m->fonts.count < MAX_FONTS)
        pdf_machine_need(m, PDF_PUSH(&m->fonts, font));
}

/* Places along the baseline, in text space before horizontal scaling. */
typedef struct {
    double at, low, high;
    uint32_t codes;
    int glyphs;
    int wide;     /* glyphs that stand clear of the one before */
    bool cancels; /* a glyph steps back by just the character spacing, as no kerning would */
} pen;

static void note_ligature(pdf_machine *m, const uint8_t *code, size_t size, double middle)
{
    const pdf_state *s = &m->state;
    const pdf_ligature *found = m->replacement.count
                                    ? &m->replacement
                                    : pdf_ligatures_find(&s->face->ligatures, code, size);
    if (found && m->out->ligatures.count < PDF_MAX_LIGATURES) {
        pdf_ligature placed = *found;
        placed.middle = pdf_apply(pdf_concat(m->text_matrix, s->ctm), middle * s->scaling, s->rise);
        pdf_machine_need(m, PDF_PUSH(&m->out->ligatures, placed));
    }
    m->replacement.count = 0;
}

static void set_string(pdf_machine *m, pdf_token string, pen *p)
{
    const pdf_state *s = &m->state;
    pdf_machine_need(m, PDF_RESERVE(&m->string, (size_t)(string.end - string.start)));
    if (m->error.code)
        return;
    const uint8_t *bytes = m->string.items;
    size_t size = pdf_string_bytes(string, m->string.items), length;
    double em = s->face->vertical ? -s->font_size : s->font_size;
    for (size_t i = 0; i < size; i += length) {
        double end = p->at + em * pdf_face_next(s->face, bytes + i, size - i, &length);
        bool space = length == 1 && bytes[i] == ' ';
        p->wide += !space && p->at - p->high > s->char_spacing / 2;
        note_ligature(m, bytes + i, length, (p->at + end) / 2);
        m->out->hides_characters |= end == p->at;
        p->cancels |= p->glyphs > 0 && fabs(p->at - p->high) < MAX_CANCELLED * s->char_spacing;
        p->low = OCR_MIN(p->low, OCR_MIN(p->at, end));
        p->high = OCR_MAX(p->high, OCR_MAX(p->at, end));
        p->glyphs += !space;
        p->codes |= (uint32_t)!space << bytes[i + length - 1] % 32;
        p->at = end + s->char_spacing + (space ? s->word_spacing : 0);
    }
}

static void set_operand(pdf_machine *m, pdf_token operand, pen *p)
{
    if (operand.kind == PDF_STRING)
        set_string(m, operand, p);
    if (operand.kind != PDF_GROUP)
        return;
    pdf_lexer items = {operand.start + 1, operand.end};
    for (pdf_token item; (item = pdf_next_token(&items)).kind != PDF_END;) {
        if (item.kind == PDF_STRING)
            set_string(m, item, p);
        p->at -= item.number / 1000 * m->state.font_size;
    }
}

static void describe_paint(const pdf_state *s, pdf_span *span)
{
    int mode = s->render_mode % 4;
    bool filled = (mode == MODE_FILL || mode == MODE_FILL_AND_STROKE) && s->fill.alpha > 0;
    bool stroked = (mode == MODE_STROKE || mode == MODE_FILL_AND_STROKE) && s->stroke.alpha > 0;
    span->invisible = !filled && !stroked && s->render_mode != MODE_CLIP;
    span->colour = filled && !stroked && !s->blended ? s->fill.colour : PDF_UNKNOWN_COLOUR;
    /* Word processors embolden a font that has no bold by stroking it. */
    if (filled && stroked)
        span->font.weight = OCR_MAX(span->font.weight, 700);
}

/* False for text with no size. */
static bool place_span(const pdf_machine *m, const pen *p, pdf_span *span)
{
    const pdf_state *s = &m->state;
    pdf_matrix to_page = pdf_concat(m->text_matrix, s->ctm);
    bool vertical = s->face->vertical;
    double x = vertical ? to_page.c : to_page.a * s->scaling;
    double y = vertical ? to_page.d : to_page.b * s->scaling;
    double unit = copysign(hypot(x, y), vertical ? -s->font_size : s->font_size);
    double size = fabs(s->font_size * (to_page.a * to_page.d - to_page.b * to_page.c)) /
                  hypot(to_page.a, to_page.b) * s->face->style.size;
    if (!(size > 0 && size < 1e6 && unit != 0 && fabs(unit) * (p->high - p->low) < 1e8 &&
          fabs(unit * p->low) < 1e8))
        return false;
    span->origin = pdf_apply(to_page, 0, s->rise);
    span->along = (ocr_point){(float)(x / unit), (float)(y / unit)};
    span->from = (float)fmin(unit * p->low, unit * p->high);
    span->to = (float)fmax(unit * p->low, unit * p->high);
    span->font.size = (float)size;
    /* Some writers also use the character spacing for the gaps between words or columns. */
    double tracking = fabs(unit) * s->char_spacing;
    if (p->glyphs >= MIN_TRACKED_GLYPHS && 3 * p->wide > 2 * p->glyphs && !p->cancels &&
        tracking > 0 && tracking < MAX_TRACKING * size)
        span->tracking = (float)tracking;
    return true;
}

static void show(pdf_machine *m, pdf_token token)
{
    const pdf_state *s = &m->state;
    pdf_token operand = pdf_operand(m, 0);
    if (operand.kind == PDF_END ||
        operand.end - operand.start <= 2) /* an empty one needs no font */
        return;
    if (!s->face) {
        pdf_machine_fail(m, OCR_ERR_UNSUPPORTED, "a font of the page is missing");
        return;
    }
    pen p = {.low = INFINITY, .high = -INFINITY};
    set_operand(m, operand, &p);
    pdf_span span = {.font = s->face->style,
                     .face = s->face_index,
                     .codes = p.codes,
                     .unmapped = s->face->unmapped,
                     .vertical = s->face->vertical,
                     .clip = s->clip,
                     .marks_before = m->out->marks.count,
                     .stream = m->scope.id,
                     .start = (size_t)(operand.start - m->scope.start),
                     .end = (size_t)(token.end - m->scope.start),
                     .advance = -1000 * p.at / s->font_size};
    describe_paint(s, &span);
    if (m->out->spans.count == MAX_SPANS)
        pdf_machine_fail(m, OCR_ERR_LIMIT, "the page's content is too intricate");
    if (p.low <= p.high && place_span(m, &p, &span))
        pdf_machine_need(m, PDF_PUSH(&m->out->spans, span));
    pdf_matrix step = PDF_IDENTITY;
    *(span.vertical ? &step.f : &step.e) = span.vertical ? p.at : p.at * s->scaling;
    m->text_matrix = pdf_concat(step, m->text_matrix);
}

static void next_line(pdf_machine *m, double x, double y)
{
    m->text_matrix = m->line_matrix = pdf_concat((pdf_matrix){1, 0, 0, 1, x, y}, m->line_matrix);
}

bool pdf_run_text_operator(pdf_machine *m, int op, pdf_token token)
{
    pdf_state *s = &m->state;
    double last = pdf_value(m, 0);
    switch (op) {
    case OP('B', 'T', 0):
        m->text_matrix = m->line_matrix = PDF_IDENTITY;
        break;
    case OP('T', 'm', 0):
        m->text_matrix = m->line_matrix = pdf_matrix_operand(m);
        break;
    case OP('T', 'D', 0):
        s->leading = -last;
        /* fall through */
    case OP('T', 'd', 0):
        next_line(m, pdf_value(m, 1), last);
        break;
    case OP('T', '*', 0):
        next_line(m, 0, -s->leading);
        break;
    case OP('"', 0, 0):
        s->word_spacing = pdf_value(m, 2);
        s->char_spacing = pdf_value(m, 1);
        /* fall through */
    case OP('\'', 0, 0):
        next_line(m, 0, -s->leading);
        /* fall through */
    case OP('T', 'j', 0):
    case OP('T', 'J', 0):
        show(m, token);
        break;
    case OP('T', 'f', 0):
        select_font(m, pdf_operand(m, 1));
        s->font_size = last;
        break;
    case OP('T', 'c', 0):
        s->char_spacing = last;
        break;
    case OP('T', 'w', 0):
        s->word_spacing = last;
        break;
    case OP('T', 'z', 0):
        s->scaling = last / 100;
        break;
    case OP('T', 'L', 0):
        s->leading = last;
        break;
    case OP('T', 's', 0):
        s->rise = last;
        break;
    case OP('T', 'r', 0):
        s->render_mode = (int)OCR_CLAMP(last, MODE_FILL, MODE_CLIP);
        break;
    default:
        return false;
    }
    return true;
}

ocr_quad pdf_span_quad(const pdf_span *span, float from, float to)
{
    ocr_point down = ocr_across(span->along);
    float height = TEXT_HEIGHT * span->font.size;
    /* Vertical writing has its baseline down the middle. */
    ocr_point top = ocr_step(span->origin, down, -(span->vertical ? 0.5f : OCR_BASELINE) * height);
    ocr_point start = ocr_step(top, span->along, from), end = ocr_step(top, span->along, to);
    return (ocr_quad){{start, end, ocr_step(end, down, height), ocr_step(start, down, height)}};
}

/* Whether the last paint under a point, or else the paper, has the text's own colour. */
static bool matches_ground(const pdf_content *content, const pdf_span *span, ocr_rect box)
{
    if (span->colour == PDF_UNKNOWN_COLOUR)
        return false;
    for (size_t i = span->marks_before; i-- > 0;) {
        const pdf_mark *mark = &content->marks.items[i];
        if (rect_touch(mark->box, box))
            return mark->kind == PDF_MARK_BOX && mark->opaque && rect_contains(mark->box, box) &&
                   fabsf(mark->colour - span->colour) < MIN_CONTRAST;
    }
    return span->colour > 1 - MIN_CONTRAST;
}

pdf_visibility pdf_span_visibility(const pdf_content *content, const pdf_span *span, ocr_rect box)
{
    if (span->invisible)
        return PDF_HIDDEN;
    if (rect_area(span->clip) == 0 || !rect_touch(span->clip, box))
        return PDF_CLIPPED;
    if ((double)content->marks.count * (double)content->spans.count > MAX_COMPARISONS)
        return PDF_VISIBLE;
    ocr_rect core = rect_grow(box, -OCR_MIN(rect_width(box), rect_height(box)) / 4);
    for (size_t i = span->marks_before; i < content->marks.count; i++) {
        const pdf_mark *mark = &content->marks.items[i];
        if (mark->opaque && mark->kind == PDF_MARK_IMAGE && rect_holds(mark->box, rect_centre(box)))
            return PDF_HIDDEN;
        if (mark->opaque && rect_contains(mark->box, core))
            return PDF_OBSCURED;
    }
    return matches_ground(content, span, core) ? PDF_OBSCURED : PDF_VISIBLE;
}
