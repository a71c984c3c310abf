/* Paths and images, sorted into the kinds of mark that reading and layout care about. */
#include "input/pdf/machine.h"

enum { MAX_MARKS = 500000, MAX_SEGMENTS = 4000000 };

/* In pixels. */
static const float MAX_RULE_WIDTH = 3.2f * PDF_POINT;  /* thicker bars are boxes */
static const float MAX_SLOPE = 0.25f * PDF_POINT;      /* between the ends of a level line */
static const float MIN_GLYPH = 1.5f * PDF_POINT;       /* the x-height of the smallest print */
static const float MAX_GLYPH = 300 * PDF_POINT;        /* a poster's headline */
static const float MAX_STROKED_GLYPH = 30 * PDF_POINT; /* the lettering of a technical drawing */
static const float MAX_GLYPH_IMAGE = 14 * PDF_POINT;   /* an image that holds one letter at most */
/* An outlined L has 6 segments. Bullets and arrowheads have fewer, and most letters 10 or more. */
enum { MIN_GLYPH_SEGMENTS = 6, SURE_GLYPH_SEGMENTS = 12 };
/* Of its perimeter, the straight share of a box with round corners. */
static const float MIN_STRAIGHT_SHARE = 0.6f;
/* Chrome draws a corner as several curves. Such a box needs more, to be told from a letter, and
 * more height than the frame of a word in a sentence, whose sides would pass for a table's rules.
 */
static const float MIN_PLAIN_SHARE = 0.8f, MIN_PANEL = 22 * PDF_POINT;

void pdf_add_mark(pdf_machine *m, pdf_mark mark)
{
    mark.box = rect_intersection(mark.box, m->state.clip);
    if (m->out->marks.count == MAX_MARKS)
        pdf_machine_fail(m, OCR_ERR_LIMIT, "the page's content is too intricate");
    else if (rect_area(mark.box) > 0)
        pdf_machine_need(m, PDF_PUSH(&m->out->marks, mark));
}

void pdf_add_image(pdf_machine *m, qpdf_oh image, int width, int height)
{
    pdf_objects *o = m->o;
    const pdf_state *s = &m->state;
    pdf_mark mark = {.box = pdf_apply_box(s->ctm, (double[]){0, 0, 1, 1}),
                     .colour = PDF_UNKNOWN_COLOUR};
    float least = OCR_MIN(rect_width(mark.box), rect_height(mark.box));
    float most = OCR_MAX(rect_width(mark.box), rect_height(mark.box));
    /* Old TeX drivers draw a rule as an image of one pixel. */
    if (width <= 1 && height <= 1 && width >= 0 && height >= 0) {
        mark.kind = least <= MAX_RULE_WIDTH ? PDF_MARK_RULE : PDF_MARK_BOX;
    } else if (most <= MAX_GLYPH_IMAGE) {
        mark.kind = PDF_MARK_GLYPHS;
        mark.weight = 1;
    } else {
        bool stencil = pdf_is_true(o, pdf_key(o, image, "/ImageMask"));
        qpdf_oh mask = pdf_key(o, image, "/SMask");
        mask = mask ? mask : pdf_key(o, image, "/Mask");
        width = OCR_MAX(width, pdf_integer(o, pdf_key(o, mask, "/Width"), 0));
        height = OCR_MAX(height, pdf_integer(o, pdf_key(o, mask, "/Height"), 0));
        bool whole = image && pdf_paints_opaquely(m) && pdf_is_upright(s->ctm) && !mask &&
                     !pdf_key(o, image, "/SMaskInData") && !pdf_key(o, image, "/OC");
        mark.kind = PDF_MARK_IMAGE;
        mark.opaque = whole && !stencil;
        mark.image = (int)m->out->images.count;
        bool black_on_paper = s->fill.colour == 0 && m->out->marks.count == 0;
        pdf_image found = {pdf_id_of(o, image),
                           pdf_id_of(o, mask),
                           s->ctm,
                           width,
                           height,
                           whole && (!stencil || black_on_paper)};
        pdf_machine_need(m, PDF_PUSH(&m->out->images, found));
    }
    pdf_add_mark(m, mark);
}

typedef struct {
    const pdf_segment *points;
    size_t count;
    ocr_rect box;
    int segments, bent; /* those with a length, and those of them that follow no axis */
    float straight;     /* the length of the others */
} subpath;

static bool follows_axis(ocr_point from, const pdf_segment *segment)
{
    ocr_point step = ocr_minus(segment->to, from);
    return segment->kind == PDF_LINE && OCR_MIN(fabsf(step.x), fabsf(step.y)) <= MAX_SLOPE;
}

static subpath take_subpath(const pdf_machine *m, size_t *next)
{
    const pdf_segment *points = m->path.items + *next;
    subpath s = {.points = points, .count = 1, .box = rect_extend(OCR_NO_RECT, points->to)};
    for (; *next + s.count < m->path.count && points[s.count].kind != PDF_MOVE; s.count++) {
        ocr_point from = points[s.count - 1].to, to = points[s.count].to;
        float length = fabsf(to.x - from.x) + fabsf(to.y - from.y);
        s.box = rect_extend(s.box, to);
        s.segments += length > 0;
        if (follows_axis(from, &points[s.count]))
            s.straight += length;
        else
            s.bent += length > 0;
    }
    *next += s.count;
    return s;
}

/* A fill closes its path, so three sides will do. */
static bool is_rectangle(const subpath *s)
{
    return s->bent == 0 && s->segments >= 3 && s->segments <= 4;
}

/* Whether it always turns the same way. */
static bool is_convex(const subpath *s)
{
    const float min_sine = 0.05f; /* less is rounding */
    bool left = false, right = false;
    ocr_point before = {0, 0};
    for (size_t i = 1; i <= s->count + 1; i++) {
        ocr_point step = ocr_minus(s->points[i % s->count].to, s->points[(i - 1) % s->count].to);
        float length = hypotf(step.x, step.y);
        if (length == 0)
            continue;
        step = (ocr_point){step.x / length, step.y / length};
        float turn = ocr_dot(ocr_across(before), step);
        left |= turn < -min_sine;
        right |= turn > min_sine;
        before = step;
    }
    return !(left && right);
}

static bool is_rounded_box(const subpath *s)
{
    float perimeter = 2 * (rect_width(s->box) + rect_height(s->box));
    if (s->bent == 4)
        return s->segments <= 9 && s->straight >= MIN_STRAIGHT_SHARE * perimeter;
    return s->bent > 0 && s->segments - s->bent <= 5 &&
           s->straight >= MIN_PLAIN_SHARE * perimeter && is_convex(s) &&
           OCR_MIN(rect_width(s->box), rect_height(s->box)) >= MIN_PANEL;
}

/* One intricate shape is worth reading, or two simple ones. A convex one alone is a bullet, but
 * an O is made of two. */
static int glyph_weight(const pdf_machine *m, const subpath *s)
{
    float size = OCR_MIN(rect_width(s->box), rect_height(s->box));
    if (s->segments < MIN_GLYPH_SEGMENTS || is_rounded_box(s) || size > MAX_GLYPH ||
        OCR_MAX(rect_width(s->box), rect_height(s->box)) < MIN_GLYPH)
        return 0;
    if (is_convex(s))
        return s->count == m->path.count ? 0 : PDF_TEXT_WEIGHT / 4;
    return s->segments >= SURE_GLYPH_SEGMENTS ? PDF_TEXT_WEIGHT : PDF_TEXT_WEIGHT / 2;
}

static void fill_subpath(pdf_machine *m, const subpath *s)
{
    const pdf_state *state = &m->state;
    pdf_mark mark = {.box = s->box, .colour = state->fill.colour, .weight = glyph_weight(m, s)};
    bool thin = OCR_MIN(rect_width(s->box), rect_height(s->box)) <= MAX_RULE_WIDTH;
    if (mark.weight) {
        mark.kind = PDF_MARK_GLYPHS;
    } else if (thin && s->bent <= 2 && s->straight > 0) { /* browsers mitre their borders */
        mark.kind = PDF_MARK_RULE;
    } else if (state->fill.tiling || state->masked) {
        mark.kind = PDF_MARK_UNKNOWN;
    } else if (is_rectangle(s) || is_rounded_box(s)) {
        mark.kind = PDF_MARK_BOX;
        /* Another subpath may cut a hole in it. */
        mark.opaque = s->count == m->path.count && is_rectangle(s) && pdf_paints_opaquely(m) &&
                      mark.colour != PDF_UNKNOWN_COLOUR;
    } else {
        mark.kind = PDF_MARK_DRAWING;
    }
    pdf_add_mark(m, mark);
}

static void stroke_subpath(pdf_machine *m, const subpath *s)
{
    const pdf_state *state = &m->state;
    pdf_matrix ctm = state->ctm;
    double width = state->line_width * sqrt(fabs(ctm.a * ctm.d - ctm.b * ctm.c));
    float half = (float)OCR_CLAMP(width, 1, 1e6) / 2;
    pdf_mark mark = {.box = rect_grow(s->box, half), .colour = state->stroke.colour};
    float size = OCR_MAX(rect_width(s->box), rect_height(s->box));
    if (s->bent > 0 && !is_rounded_box(s)) {
        bool letter = size >= MIN_GLYPH && size <= MAX_STROKED_GLYPH && s->segments > 1;
        mark.weight = s->segments >= SURE_GLYPH_SEGMENTS && size <= MAX_GLYPH ? 2 : letter;
        if (s->segments > 2 && is_convex(s))
            mark.weight = 0;
        mark.kind = mark.weight ? PDF_MARK_GLYPHS : PDF_MARK_DRAWING;
        pdf_add_mark(m, mark);
        return;
    }
    mark.kind = 2 * half <= MAX_RULE_WIDTH ? PDF_MARK_RULE : PDF_MARK_BOX;
    for (size_t i = 1; i < s->count; i++) {
        ocr_rect r = rect_extend(rect_extend(OCR_NO_RECT, s->points[i - 1].to), s->points[i].to);
        float x = rect_width(r) > rect_height(r) ? 0 : half, y = half - x;
        mark.box = (ocr_rect){r.left - x, r.top - y, r.right + x, r.bottom + y};
        if (follows_axis(s->points[i - 1].to, &s->points[i]))
            pdf_add_mark(m, mark);
    }
}

static void paint(pdf_machine *m, bool fill, bool stroke)
{
    ocr_rect all = OCR_NO_RECT;
    bool rectangle = false;
    for (size_t next = 0; next < m->path.count;) {
        subpath s = take_subpath(m, &next);
        all = rect_union(all, s.box);
        rectangle = s.count == m->path.count && is_rectangle(&s);
        /* Letters with a gradient or a picture in them are clips. */
        if ((fill && m->state.fill.alpha > 0) || (m->clip_pending && glyph_weight(m, &s)))
            fill_subpath(m, &s);
        if (stroke && m->state.stroke.alpha > 0)
            stroke_subpath(m, &s);
    }
    if (m->clip_pending && m->path.count) {
        m->state.clip = rect_intersection(m->state.clip, all);
        m->state.shaped_clip |= !rectangle;
    }
    m->clip_pending = false;
    m->path.count = 0;
}

static void add_point(pdf_machine *m, int kind, ocr_point to)
{
    if (kind == PDF_MOVE)
        m->subpath_start = to;
    if (m->path.count == MAX_SEGMENTS)
        pdf_machine_fail(m, OCR_ERR_LIMIT, "the page's content is too intricate");
    pdf_machine_need(m, PDF_PUSH(&m->path, ((pdf_segment){to, kind})));
}

static void add_segment(pdf_machine *m, int kind)
{
    add_point(m, kind, pdf_apply(m->state.ctm, pdf_value(m, 1), pdf_value(m, 0)));
}

static void add_rectangle(pdf_machine *m)
{
    double x = pdf_value(m, 3), y = pdf_value(m, 2);
    for (int i = 0; i <= 4; i++)
        add_point(m, i ? PDF_LINE : PDF_MOVE,
                  pdf_apply(m->state.ctm, x + (i == 1 || i == 2 ? pdf_value(m, 1) : 0),
                            y + (i == 2 || i == 3 ? pdf_value(m, 0) : 0)));
}

static void close_subpath(pdf_machine *m)
{
    if (m->path.count)
        add_point(m, PDF_LINE, m->subpath_start);
}

bool pdf_run_path_operator(pdf_machine *m, int op)
{
    switch (op) {
    case OP('m', 0, 0):
        add_segment(m, PDF_MOVE);
        break;
    case OP('l', 0, 0):
        add_segment(m, PDF_LINE);
        break;
    case OP('c', 0, 0):
    case OP('v', 0, 0):
    case OP('y', 0, 0):
        add_segment(m, PDF_CURVE);
        break;
    case OP('r', 'e', 0):
        add_rectangle(m);
        break;
    case OP('h', 0, 0):
        close_subpath(m);
        break;
    case OP('W', 0, 0):
    case OP('W', '*', 0):
        m->clip_pending = true;
        break;
    case OP('s', 0, 0):
    case OP('b', 0, 0):
    case OP('b', '*', 0):
        close_subpath(m);
        /* fall through */
    case OP('S', 0, 0):
    case OP('B', 0, 0):
    case OP('B', '*', 0):
        paint(m, (op | ' ') != 's', true);
        break;
    case OP('f', 0, 0):
    case OP('F', 0, 0):
    case OP('f', '*', 0):
    case OP('n', 0, 0):
        paint(m, op != 'n', false);
        break;
    case OP('s', 'h', 0):
        pdf_add_mark(m, (pdf_mark){.kind = m->state.shaped_clip ? PDF_MARK_DRAWING : PDF_MARK_BOX,
                                   .box = m->state.clip,
                                   .colour = PDF_UNKNOWN_COLOUR});
        break;
    default:
        return false;
    }
    return true;
}
