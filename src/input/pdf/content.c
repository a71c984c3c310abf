/* Runs content streams: a page's, those of its forms, and the appearances of its annotations. */
#include "input/pdf/machine.h"
#include "input/pdf/streams.h"

/* Past these, a page is left to the renderer, which has limits on its time and memory. */
enum { MAX_FORM_DEPTH = 32, MAX_BYTES_RUN = 256 << 20, LOOKUP_COST_BYTES = 512 };
enum { MAX_CACHED_FACES = 256 };
/* Bits of an annotation's /F. */
enum { ANNOTATION_HIDDEN = 2, ANNOTATION_NO_VIEW = 32 };

static void run_stream(pdf_machine *m, qpdf_oh owner, qpdf_oh resources);

qpdf_oh pdf_resource(pdf_machine *m, const char *category, pdf_token name)
{
    if (name.kind != PDF_NAME)
        return 0;
    m->bytes_run += LOOKUP_COST_BYTES; /* qpdf keeps each handle until the page ends */
    if (m->bytes_run > MAX_BYTES_RUN)
        pdf_machine_fail(m, OCR_ERR_LIMIT, "the page's content is too intricate");
    return pdf_key(m->o, pdf_key(m->o, m->scope.resources, category), pdf_name_of(name).text);
}

static void run_form(pdf_machine *m, qpdf_oh form)
{
    pdf_objects *o = m->o;
    pdf_state before = m->state, *state = &m->state;
    state->ctm = pdf_concat(pdf_matrix_of(o, pdf_key(o, form, "/Matrix")), state->ctm);
    state->in_translucent_group |=
        state->fill.alpha < 1 || state->blended || state->masked || pdf_key(o, form, "/OC");
    double box[4];
    if (pdf_numbers(o, pdf_key(o, form, "/BBox"), box, 4)) {
        state->clip = rect_intersection(state->clip, pdf_apply_box(state->ctm, box));
        state->shaped_clip |= !pdf_is_upright(state->ctm);
    }
    qpdf_oh resources = pdf_key(o, form, "/Resources");
    run_stream(m, form, resources ? resources : m->scope.resources);
    m->state = before;
}

static void draw_object(pdf_machine *m, pdf_token name)
{
    pdf_objects *o = m->o;
    qpdf_oh object = pdf_resource(m, "/XObject", name), type = pdf_key(o, object, "/Subtype");
    if (pdf_type(o, object) != ot_stream)
        pdf_machine_fail(m, OCR_ERR_UNSUPPORTED, "an image or form of the page is missing");
    else if (pdf_is(o, type, "/Image"))
        pdf_add_image(m, object, pdf_integer(o, pdf_key(o, object, "/Width"), 0),
                      pdf_integer(o, pdf_key(o, object, "/Height"), 0));
    else if (pdf_is(o, type, "/Form"))
        run_form(m, object);
    else if (!pdf_is(o, type, "/PS"))
        pdf_machine_fail(m, OCR_ERR_UNSUPPORTED, "the page draws an object of an unknown kind");
}

static void run_operator(pdf_machine *m, pdf_token token, pdf_lexer *lexer)
{
    int op = 0, width, height;
    for (int i = 0; i < token.end - token.start && token.end - token.start <= 3; i++)
        op |= token.start[i] << 8 * i;
    if (pdf_run_text_operator(m, op, token) || pdf_run_path_operator(m, op) ||
        pdf_run_state_operator(m, op))
        return;
    if (op == OP('D', 'o', 0)) {
        draw_object(m, pdf_operand(m, 0));
    } else if (op == OP('B', 'I', 0)) {
        if (!pdf_skip_inline_image(lexer, &width, &height))
            pdf_machine_fail(m, OCR_ERR_UNSUPPORTED, "an inline image has no end");
        pdf_add_image(m, 0, width, height);
    } else if (*token.start < ' ' || *token.start > '~') {
        pdf_machine_fail(m, OCR_ERR_UNSUPPORTED, "the page's content holds binary data");
    }
}

static void run_tokens(pdf_machine *m, pdf_lexer lexer)
{
    m->operand_count = 0;
    for (pdf_token token; !m->error.code && (token = pdf_next_token(&lexer)).kind != PDF_END;) {
        if (token.kind == PDF_OPERATOR) {
            run_operator(m, token, &lexer);
            m->operand_count = 0;
            continue;
        }
        if (m->operand_count == PDF_MAX_OPERANDS)
            memmove(m->operands, m->operands + 1, (size_t)--m->operand_count * sizeof token);
        m->operands[m->operand_count++] = token;
    }
}

static void run_stream(pdf_machine *m, qpdf_oh owner, qpdf_oh resources)
{
    if (m->depth == MAX_FORM_DEPTH || m->bytes_run > MAX_BYTES_RUN)
        pdf_machine_fail(m, OCR_ERR_LIMIT, "the page's content is too intricate");
    pdf_buffer bytes = {0};
    if (!m->error.code && pdf_stream_content(m->o, owner, &bytes, &m->error) == OCR_OK &&
        bytes.count) {
        pdf_scope outer = m->scope;
        m->scope = (pdf_scope){pdf_id_of(m->o, owner), resources, bytes.items, m->saved.count,
                               m->fonts.count};
        m->bytes_run += bytes.count;
        m->depth++;
        run_tokens(m, (pdf_lexer){bytes.items, bytes.items + bytes.count});
        m->depth--;
        m->saved.count = m->scope.saved_before;
        m->fonts.count = m->scope.first_font;
        m->scope = outer;
    }
    free(bytes.items);
}

/* An appearance is a form that is stretched to fill its annotation's rectangle. */
static void run_annotation(pdf_machine *m, qpdf_oh annotation)
{
    pdf_objects *o = m->o;
    qpdf_oh type = pdf_key(o, annotation, "/Subtype");
    if (pdf_is(o, type, "/Link") || (pdf_integer(o, pdf_key(o, annotation, "/F"), 0) &
                                     (ANNOTATION_HIDDEN | ANNOTATION_NO_VIEW)))
        return;
    m->out->has_fields |= pdf_is(o, type, "/Widget") || pdf_is(o, type, "/FreeText");
    qpdf_oh form = pdf_key(o, pdf_key(o, annotation, "/AP"), "/N");
    if (pdf_type(o, form) == ot_dictionary) {
        char *state = strdup(pdf_name(o, pdf_key(o, annotation, "/AS")));
        pdf_machine_need(m, state);
        form = state ? pdf_key(o, form, state) : 0;
        free(state);
    }
    double box[4], place[4];
    if (pdf_type(o, form) != ot_stream || !pdf_numbers(o, pdf_key(o, form, "/BBox"), box, 4) ||
        !pdf_numbers(o, pdf_key(o, annotation, "/Rect"), place, 4))
        return;
    ocr_rect from = pdf_apply_box(pdf_matrix_of(o, pdf_key(o, form, "/Matrix")), box);
    ocr_rect to = pdf_apply_box(PDF_IDENTITY, place);
    if (rect_area(from) == 0)
        return;
    double x = rect_width(to) / rect_width(from), y = rect_height(to) / rect_height(from);
    m->state.ctm =
        pdf_concat((pdf_matrix){x, 0, 0, y, to.left - x * from.left, to.top - y * from.top},
                   m->out->frame.to_page);
    m->state.in_translucent_group =
        pdf_is(o, type, "/Highlight") || pdf_number(o, pdf_key(o, annotation, "/CA"), 1) < 1;
    run_form(m, form);
}

ocr_status pdf_content_read(pdf_objects *o, pdf_faces *faces, qpdf_oh page, pdf_content *content,
                            ocr_error *err)
{
    if (faces->count > MAX_CACHED_FACES)
        pdf_faces_clear(faces);
    *content = (pdf_content){.frame = pdf_frame_of(o, page)};
    const pdf_state start = {
        .ctm = content->frame.to_page,
        .clip = {0, 0, (float)content->frame.width, (float)content->frame.height},
        .fill = {.device = true, .alpha = 1},
        .stroke = {.device = true, .alpha = 1},
        .line_width = 1,
        .scaling = 1};
    pdf_machine m = {.o = o, .faces = faces, .out = content, .state = start};
    m.text_matrix = m.line_matrix = PDF_IDENTITY;
    run_stream(&m, page, pdf_inherited(o, page, "/Resources"));

    qpdf_oh annotations = pdf_key(o, page, "/Annots");
    m.scope.resources = pdf_key(o, pdf_key(o, QPDF0(o, get_root), "/AcroForm"), "/DR");
    for (int i = 0, count = pdf_count(o, annotations); i < count && !m.error.code; i++) {
        m.state = start;
        run_annotation(&m, pdf_item(o, annotations, i));
    }
    content->faces = (int)m.page_faces.count;
    free(m.saved.items);
    free(m.fonts.items);
    free(m.page_faces.items);
    free(m.string.items);
    free(m.path.items);
    return m.error.code ? ocr_fail(err, m.error.code, "%s", m.error.message) : OCR_OK;
}

void pdf_content_clear(pdf_content *content)
{
    free(content->spans.items);
    free(content->marks.items);
    free(content->images.items);
    free(content->ligatures.items);
    *content = (pdf_content){.frame = content->frame};
}
