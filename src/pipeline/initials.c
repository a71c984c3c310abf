/* A drop capital is too large for its paragraph's scale and too near to its lines: the detector
 * cuts it in pieces, or takes a piece into the first line. The indent that it makes gives it away.
 */
#include "pipeline/lineup.h"

#include "base/utf8.h"
#include "base/util.h"
#include "detect/marks.h"
#include "image/resize.h"

#include <stdlib.h>
#include <utf8proc.h>

enum { MAX_ROWS = 6 };
/* In the lines' heights. */
static const float MIN_LINE = 5;
static const float MIN_LEADING = 0.8f, MAX_LEADING = 1.9f;
static const float MIN_INDENT = 0.6f, MAX_INDENT = 7; /* of an "I" over two rows, a "W" over six */
static const float SLACK = 0.5f, CLEARANCE = 0.1f;
static const float CROP_LEAD = 0.3f;       /* by which a crop begins before its strip */
static const float ASCENT = 1 / 1.4f;      /* as the networks were trained */
static const float MIN_FILL = 0.75f;       /* of the rows' height, which the letter must take up */
static const float MIN_PROBABILITY = 0.7f; /* an icon or an ornament reads worse */

/* The first lines of a paragraph, which stand beside a hollow, and the full line under them. */
typedef struct {
    const lineup_box *rows[MAX_ROWS + 1];
    int count; /* beside the hollow */
} opening;

static bool is_prose(const lineup_box *box)
{
    return box->sure && box->right - box->left > MIN_LINE * box->height;
}

static const lineup_box *line_below(const lineup *l, const lineup_box *box)
{
    for (const lineup_box *next = box + 1; next < l->boxes + l->count; next++) {
        float leading = (next->middle - box->middle) / box->height;
        if (leading > MAX_LEADING)
            break;
        if (leading > MIN_LEADING && is_prose(next) && lineup_overlap(box, next) > 0 &&
            fabsf(next->left - box->left) < MAX_INDENT * box->height)
            return next;
    }
    return NULL;
}

/* The first line may begin anywhere in the hollow, with a piece of the capital. */
static bool find_opening(opening *o, const lineup *l, const lineup_box *first)
{
    float height = first->height;
    o->rows[0] = first;
    for (o->count = 1; o->count <= MAX_ROWS; o->count++) {
        const lineup_box *next = o->rows[o->count] = line_below(l, o->rows[o->count - 1]);
        float outdent = next ? (o->rows[1]->left - next->left) / height : 0;
        if (!next || outdent < -SLACK)
            return false;
        if (outdent > MIN_INDENT)
            return first->left > next->left - SLACK * height &&
                   first->left < o->rows[1]->left + SLACK * height;
    }
    return false;
}

/* Sets the box around the one piece of ink that fills the hollow; empty without any. */
static bool find_letter(lineup_box *ink, const page_job *job, const lineup *l, const opening *o)
{
    float height = o->rows[1]->height, baseline = OCR_BASELINE - 0.5f;
    float bottom = o->rows[o->count - 1]->middle + baseline * height;
    float ascent = bottom - (o->rows[0]->middle + (baseline - ASCENT) * height);
    lineup_box hollow = {.left = o->rows[o->count]->left - SLACK * height,
                         .right = o->rows[1]->left + SLACK * height,
                         .middle = bottom - baseline * ascent / ASCENT,
                         .height = ascent / ASCENT};
    ocr_strip strip = lineup_strip_of(l, &hollow);
    detect_marks marks;
    if (!detect_marks_find(&marks, job->image, &strip, 0, strip.length))
        return false;
    *ink = (lineup_box){0};
    for (const detect_mark *m = marks.items; m < marks.items + marks.count; m++)
        if (m->bottom - m->top > MIN_FILL * ASCENT && detect_mark_is_in_line(m) && m->left > 0 &&
            m->right < strip.length && m->right - m->left > ink->right - ink->left)
            *ink = (lineup_box){.left = hollow.left + m->left,
                                .right = hollow.left + m->right,
                                .middle = hollow.middle + (m->top + m->bottom) / 2 * hollow.height,
                                .height = (m->bottom - m->top) * hollow.height};
    free(marks.items);
    return true;
}

/* Reads a strip with nothing around it but the pixels under `shown`. */
static ocr_status read_alone(const page_job *job, ocr_strip strip, const ocr_strip *shown,
                             ocr_line *line, ocr_error *err)
{
    ocr_quad quad = ocr_strip_quad(shown, 0, shown->length);
    ocr_box box = {job->image->width, job->image->height, 0, 0};
    for (const ocr_point *p = quad.p; p < quad.p + 4; p++) {
        int x = (int)OCR_CLAMP(p->x, 0, (float)job->image->width - 1);
        int y = (int)OCR_CLAMP(p->y, 0, (float)job->image->height - 1);
        box = (ocr_box){OCR_MIN(box.left, x), OCR_MIN(box.top, y), OCR_MAX(box.right, x + 1),
                        OCR_MAX(box.bottom, y + 1)};
    }
    ocr_image part;
    if (!ocr_resize(&part, job->image, box, (ocr_point){1, 1}, NULL))
        return ocr_no_memory(err);
    page_job alone = *job;
    alone.image = &part;
    strip.origin = ocr_minus(strip.origin, (ocr_point){(float)box.left, (float)box.top});
    ocr_status status = pipeline_read_strips(&alone, &strip, 1, line, err);
    free(part.pixels);
    return status;
}

static bool is_capital(const ocr_line *line)
{
    const char *at = line->text;
    return line->word_count == 1 && line->text_probability >= MIN_PROBABILITY &&
           utf8proc_isupper((utf8proc_int32_t)ocr_utf8_next(&at)) && !*at;
}

/* Empties the lines that reach into the letter, and adds to `rest` what lies to its right. */
static bool clear_letter(page_job *job, const lineup *l, const lineup_box *ink, ocr_strips *rest)
{
    for (lineup_range r = lineup_near(l, ink->middle, ink->height / 2); r.first < r.end;
         r.first++) {
        const lineup_box *box = r.first;
        const ocr_strip *strip = &job->strips.items[box->strip];
        float inside = ink->right - box->left;
        if (lineup_overlap(box, ink) < SLACK * fminf(box->height, ink->right - ink->left))
            continue;
        ocr_line_clear(&job->lines[box->strip]);
        if (!is_prose(box) || strip->length < inside + box->height)
            continue;
        ocr_strip part = ocr_strip_part(strip, inside + CROP_LEAD * box->height, strip->length);
        if (!ocr_strips_add(rest, &part))
            return false;
    }
    return true;
}

static ocr_status read_initial(page_job *job, const lineup *l, const opening *o,
                               const lineup_box *ink, ocr_error *err)
{
    float clearance = CLEARANCE * o->rows[1]->height;
    lineup_box shown = {ink->left - clearance,
                        ink->right + clearance,
                        ink->middle,
                        ink->height + 2 * clearance,
                        0,
                        false};
    lineup_box own = *ink;
    own.height = ink->height / ASCENT;
    own.middle += ink->height / 2 - (OCR_BASELINE - 0.5f) * own.height;
    ocr_strip strip = lineup_strip_of(l, &own), around = lineup_strip_of(l, &shown);
    strip.source = OCR_STRIP_INITIAL;
    ocr_line line = {0};
    ocr_strips rest = {0};
    ocr_status status = read_alone(job, strip, &around, &line, err);
    if (status == OCR_OK && is_capital(&line)) {
        line.quad = line.words->quad = ocr_strip_quad(&strip, 0, strip.length);
        bool done = clear_letter(job, l, ink, &rest) && pipeline_add_line(job, &strip, &line);
        status = done ? pipeline_read_more(job, &rest, err) : ocr_no_memory(err);
    }
    ocr_line_clear(&line);
    ocr_strips_clear(&rest);
    return status;
}

ocr_status pipeline_read_initials(page_job *job, ocr_error *err)
{
    lineup l;
    if (!lineup_build(&l, &job->strips, job->lines, job->direction))
        return ocr_no_memory(err);
    ocr_status status = OCR_OK;
    lineup_box last = {0};
    for (const lineup_box *box = l.boxes; status == OCR_OK && box < l.boxes + l.count; box++) {
        opening o;
        lineup_box ink;
        if (!is_prose(box) || !find_opening(&o, &l, box))
            continue;
        if (!find_letter(&ink, job, &l, &o)) {
            status = ocr_no_memory(err);
        } else if (ink.height > 0 && (lineup_overlap(&ink, &last) <= 0 ||
                                      ink.middle > last.middle + last.height / 2)) {
            status = read_initial(job, &l, &o, &ink, err);
            last = ink;
        }
    }
    free(l.boxes);
    return status;
}
