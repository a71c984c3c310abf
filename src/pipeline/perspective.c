/* In perspective, a page's rows meet in one vanishing point and its columns in another. The lines
 * give the first. The stems of the letters give the second roughly, and the margins exactly. */
#include "pipeline/perspective.h"

#include "detect/slant.h"
#include "pipeline/pencil.h"

enum { MIN_LINES = 6, MAX_LINES = 512 };
enum { FIRST_STEMS = 6, MAX_STEMS = 54 }; /* three times more while the page seems oblique */
/* In heights: a line that shows its slope, and the part of it whose stems are measured. */
static const float MIN_ASPECT = 3, PIECE = 7;
static const float MAX_SLOPE = 1; /* against the page's mean direction */
/* The usual errors of a line's slope, a piece's slant and, in heights, a line's end. */
static const float SLOPE_ERROR = 0.02f, SLANT_ERROR = 0.06f, END_ERROR = 0.2f;
static const float MIN_AGREEING = 0.6f; /* with fewer, the text does not lie in one plane */
/* From these on, the layout mistakes sizes and columns; a camera that is 6 degrees off gives such a
 * convergence. Serifs alone lean by 0.03. */
static const float MIN_CONVERGENCE = 0.05f, MIN_SHEAR = 0.07f;
/* Italics lean too. So the margins must line up better than they do at a right angle to the rows,
 * by this share of the lean; in photographs they gain two to ten times that. Rows that fan out
 * leave little doubt. */
static const float GAIN_FOR_LEAN = 0.7f, MIN_FANNED_GAIN = 0.7f;
static const float MARGIN = 0.2f;      /* of the view around the text, in the frame's units */
static const float MAX_SIZE_RATIO = 4; /* of the nearest text to the farthest */
static const float MAX_GROWTH = 3, MAX_GROWN_AREA = 40e6f; /* of the image's pixels, in its view */

typedef struct {
    ocr_point ends[2];
    float height;
    const ocr_line *line;
} row;

/* A page's lines in a frame whose x axis runs with them through their middle, and whose unit is
 * half their diagonal. */
typedef struct {
    row rows[MAX_LINES];
    size_t count, long_count; /* the long ones come first */
    ocr_homography to_image, from_image;
    float unit;   /* in pixels */
    float height; /* of the mean line */
} text;

static ocr_point between(ocr_point a, ocr_point b, float share)
{
    return ocr_step(a, ocr_minus(b, a), share);
}

static row row_of(const ocr_line *line, const ocr_quad *quad)
{
    const ocr_point *p = quad->p;
    return (row){
        {between(p[0], p[3], 0.5f), between(p[1], p[2], 0.5f)}, ocr_distance(p[0], p[3]), line};
}

static float aspect_of(const row *r)
{
    return ocr_distance(r->ends[0], r->ends[1]) / r->height;
}

static void add_rows(text *t, const ocr_page *page, ocr_point along, bool long_ones)
{
    for (size_t i = 0; i < page->line_count; i += page->line_count / MAX_LINES + 1) {
        row r = row_of(&page->lines[i], &page->lines[i].quad);
        ocr_point run = ocr_minus(r.ends[1], r.ends[0]);
        if (fabsf(ocr_dot(run, ocr_across(along))) < MAX_SLOPE * ocr_dot(run, along) &&
            (aspect_of(&r) >= MIN_ASPECT) == long_ones)
            t->rows[t->count++] = r;
    }
}

/* False if the page has too few long lines. */
static bool gather(const ocr_page *page, text *t)
{
    float angle = page->skew - (float)page->rotation * OCR_PI / 180;
    ocr_point along = {cosf(angle), sinf(angle)};
    t->count = 0, t->height = 0;
    add_rows(t, page, along, true);
    if ((t->long_count = t->count) < MIN_LINES)
        return false;
    add_rows(t, page, along, false);
    ocr_rect bounds = OCR_NO_RECT;
    for (const row *r = t->rows; r < t->rows + t->count; r++)
        bounds = rect_extend(rect_extend(bounds, r->ends[0]), r->ends[1]);
    t->unit = hypotf(rect_width(bounds), rect_height(bounds)) / 2;
    along = ocr_step((ocr_point){0, 0}, along, t->unit);
    t->to_image = ocr_affine(along, ocr_across(along), rect_centre(bounds));
    t->from_image = ocr_map_inverse(&t->to_image);
    for (row *r = t->rows; r < t->rows + t->count; r++) {
        for (int end = 0; end < 2; end++)
            r->ends[end] = ocr_map_point(&t->from_image, r->ends[end]);
        r->height /= t->unit;
        t->height += r->height / (float)t->count;
    }
    return true;
}

/* False if the lines do not agree. */
static bool fit_rows(const text *t, pencil *rows)
{
    pencil_ray rays[MAX_LINES];
    for (size_t i = 0; i < t->long_count; i++) {
        const row *r = &t->rows[i];
        ocr_point run = ocr_minus(r->ends[1], r->ends[0]);
        float slope = run.y / run.x, aspect = aspect_of(r);
        rays[i] = (pencil_ray){r->ends[0].y - slope * r->ends[0].x, slope, aspect * aspect};
    }
    return pencil_fit(rays, t->long_count, SLOPE_ERROR, rows) >= MIN_AGREEING;
}

/* The first or the last words of a line. They follow its bend, which its own quad does not. */
static ocr_strip piece_of(const ocr_line *line, bool last)
{
    row piece = {0};
    for (size_t i = 0; i < line->word_count && (i == 0 || aspect_of(&piece) < PIECE); i++) {
        const ocr_quad *outer = &line->words[last ? line->word_count - 1 : 0].quad;
        const ocr_quad *inner = &line->words[last ? line->word_count - 1 - i : i].quad;
        ocr_quad both = last == line->right_to_left ? ocr_quad_between(outer, inner)
                                                    : ocr_quad_between(inner, outer);
        piece = row_of(line, &both);
    }
    ocr_point run = ocr_minus(piece.ends[1], piece.ends[0]);
    float angle = atan2f(run.y, run.x);
    return ocr_strip_straight(between(piece.ends[0], piece.ends[1], 0.5f),
                              (ocr_point){cosf(angle), sinf(angle)}, fmaxf(hypotf(run.x, run.y), 1),
                              fmaxf(piece.height, 1));
}

/* To the starts and ends of lines from all over the page. Sets *agreeing as pencil_fit() would.
 * False without memory. */
static bool fit_stems(const text *t, const ocr_image *image, size_t count, pencil *stems,
                      float *agreeing)
{
    pencil_ray rays[MAX_STEMS];
    for (size_t i = 0; i < count; i++) {
        ocr_strip piece = piece_of(t->rows[(2 * i + 1) * t->long_count / (2 * count)].line, i % 2);
        if (!detect_slant(image, &piece))
            return false;
        ocr_point middle = ocr_strip_centre(&piece), at = ocr_map_point(&t->from_image, middle);
        ocr_point stem =
            ocr_map_step(&t->from_image, middle,
                         ocr_step(ocr_across(piece.direction), piece.direction, piece.slant));
        float tilt = stem.x / fmaxf(stem.y, hypotf(stem.x, stem.y) / 4);
        rays[i] = (pencil_ray){at.x - tilt * at.y, tilt, fminf(ocr_strip_aspect(&piece), PIECE)};
    }
    *agreeing = pencil_fit(rays, count, SLANT_ERROR, stems);
    return true;
}

/* Moves the columns to where the lines' starts, middles and ends best line up, and returns how well
 * they do. */
static float align(const text *t, pencil *columns)
{
    enum { KINDS = 3 };
    ocr_point points[KINDS * MAX_LINES];
    for (size_t kind = 0; kind < KINDS; kind++)
        for (size_t i = 0; i < t->count; i++)
            points[kind * t->count + i] =
                between(t->rows[i].ends[0], t->rows[i].ends[1], (float)kind / (KINDS - 1));
    return pencil_align(&(pencil_marks){points, KINDS, t->count, END_ERROR * t->height},
                        SLANT_ERROR, columns);
}

static bool fans_out(pencil p)
{
    return fabsf(p.convergence) >= MIN_CONVERGENCE;
}

static bool is_oblique(pencil rows, pencil columns)
{
    return fans_out(rows) || fans_out(columns) || fabsf(columns.tilt + rows.tilt) >= MIN_SHEAR;
}

/* What all the page's text covers in another view. Empty if that would distort some too much. */
static ocr_rect bounds_in(const ocr_page *page, const ocr_homography *to_view)
{
    ocr_rect bounds = OCR_NO_RECT;
    double largest = 1, smallest = 1;
    for (size_t i = 0; i < page->line_count + page->unread_count; i++) {
        const ocr_quad *quad =
            i < page->line_count ? &page->lines[i].quad : &page->unread[i - page->line_count].quad;
        for (const ocr_point *p = quad->p; p < quad->p + 4; p++) {
            largest = fmax(largest, ocr_map_depth(to_view, *p));
            smallest = fmin(smallest, ocr_map_depth(to_view, *p));
            bounds = rect_extend(bounds, ocr_map_point(to_view, *p));
        }
    }
    return largest < MAX_SIZE_RATIO * smallest ? bounds : OCR_NO_RECT;
}

static ocr_front plan_view(const text *t, const ocr_page *page, const ocr_image *image, pencil rows,
                           pencil columns)
{
    double wide = 1 / hypot(1, rows.tilt), high = 1 / hypot(1, columns.tilt);
    ocr_homography to_frame = {{{wide, high * columns.tilt, 0},
                                {wide * rows.tilt, high, 0},
                                {wide * rows.convergence, high * columns.convergence, 1}}};
    ocr_homography to_image = ocr_map_chain(to_frame, t->to_image);
    ocr_homography to_flat = ocr_map_inverse(&to_image);
    ocr_rect whole = {0, 0, (float)image->width, (float)image->height};
    ocr_rect bounds = rect_intersection(rect_grow(bounds_in(page, &to_flat), MARGIN),
                                        ocr_map_bounds(&to_flat, whole));
    if (rect_area(bounds) == 0)
        return (ocr_front){0};
    float most = OCR_CLAMP(MAX_GROWN_AREA, rect_area(whole), MAX_GROWTH * rect_area(whole));
    float step = fmaxf(1 / t->unit, sqrtf(rect_area(bounds) / most));
    ocr_homography placed =
        ocr_scaling((ocr_point){step, step}, (ocr_point){bounds.left, bounds.top});
    return (ocr_front){.image = {.width = (int)ceilf(rect_width(bounds) / step),
                                 .height = (int)ceilf(rect_height(bounds) / step)},
                       .to_page = ocr_map_chain(placed, to_image),
                       .scale = step * t->unit};
}

bool pipeline_find_front(const ocr_page *page, const ocr_image *image, ocr_front *front)
{
    *front = (ocr_front){0};
    text t;
    pencil rows, columns;
    float agreeing;
    if (!gather(page, &t) || !fit_rows(&t, &rows))
        return true;
    for (size_t count = FIRST_STEMS; count <= MAX_STEMS; count *= 3) {
        if (!fit_stems(&t, image, OCR_MIN(count, 2 * t.long_count), &columns, &agreeing))
            return false;
        if (!is_oblique(rows, columns))
            return true;
        if (count >= 2 * t.long_count) /* the page has no more */
            break;
    }
    pencil square = {-rows.tilt, 0};
    float leaning = agreeing < MIN_AGREEING ? 0 : align(&t, &columns), plumb = align(&t, &square);
    float lean = fmaxf(fabsf(columns.convergence), fabsf(columns.tilt + rows.tilt));
    bool leans = leaning > plumb * (fans_out(rows) ? MIN_FANNED_GAIN : 1 + GAIN_FOR_LEAN * lean);
    if (leans ? is_oblique(rows, columns) : fans_out(rows))
        *front = plan_view(&t, page, image, rows, leans ? columns : square);
    return true;
}
