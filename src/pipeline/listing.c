/* Cuts each row of a listing by its grid, in place of the detector's strips. */
#include "pipeline/listing.h"

#include "base/utf8.h"
#include "base/util.h"

#include <stdlib.h>

/* Radians. Screens and rendered pages are exactly level; paper that is not also bends. Short lines
 * may seem to slope more: by MAX_DRIFT heights over their length. */
static const float MAX_SKEW = 0.006f, MAX_SHORT_SKEW = 0.04f, MAX_DRIFT = 0.2f;
enum {
    MARGIN_CELLS = 10,   /* beside the lines that were read, where more of them may lie */
    MARGIN_ROWS = 3,     /* likewise, above and below */
    MAX_KEY_CELLS = 24,  /* to the left of those lines, where a strip may still belong to them */
    MAX_SPACES = 2,      /* a wider gap parts two strips, as the detector would */
    MIN_LONG_DASHES = 8, /* fewer are read like any word */
    SHOWN_DASHES = 3,
};
static const float MIN_AGREEMENT = 0.4f; /* of a run's marks: see detect_grid_agreement */
/* Of the listing's contrast. Comments have half; indent guides and dots for spaces have less. */
static const float MIN_CONTRAST = 0.25f;
static const float MAX_JOINED_CELLS = 4.5f; /* longer ink in one piece is a rule or a frame */
/* In heights. */
static const float MIN_SPECK = 0.09f; /* a full stop is larger */
static const float MAX_FLAT = 0.25f, MIN_CARET = 0.9f, MAX_CARET_WIDTH = 0.25f;
static const float MAX_OFF_ROW = 0.25f;     /* sure text that is off by more is not of this row */
static const float MAX_STRAY_HEIGHT = 2.2f; /* a higher strip is no misreading of one row */

/* Cells of one row that are read as one strip. */
typedef struct {
    lineup_box box; /* around the cells, not the ink */
    const listing_cell *cells;
    int count;
    ocr_strip strip; /* around the ink, once it is to be read */
} run;

typedef struct {
    page_job *job;
    const lineup *text;
    bool *tried; /* for each of its boxes */
    listing shape;
    int first_cell, columns;
    detect_marks marks; /* of the row at hand */
    ocr_strips unread;
    run *runs; /* one for each of those */
} cutter;

static float edge_of(const cutter *c, int column)
{
    return c->shape.grid.origin + c->shape.grid.pitch * (float)(c->first_cell + column);
}

/* In small type, a run of "=" is two long strokes. */
static bool is_equals(const detect_mark *mark)
{
    return listing_ruler_mark((listing_cell){mark->top, mark->bottom, 1, mark->pieces, false}) ==
           '=';
}

static bool is_rule(const cutter *c, const detect_mark *mark)
{
    return !is_equals(mark) && mark->right - mark->left > MAX_JOINED_CELLS * c->shape.grid.pitch;
}

static bool is_character(const cutter *c, const detect_mark *mark)
{
    float width = (mark->right - mark->left) / c->shape.height, height = mark->bottom - mark->top;
    if (mark->contrast < MIN_CONTRAST * c->shape.contrast || fmaxf(width, height) < MIN_SPECK ||
        (height < MAX_FLAT && is_rule(c, mark)))
        return false;
    /* A caret or an indent guide stands between two cells. */
    return height < MIN_CARET || width > MAX_CARET_WIDTH ||
           detect_grid_agreement(c->shape.grid, mark, 1) > 0;
}

static listing_cell joined(listing_cell a, listing_cell b)
{
    return (listing_cell){fminf(a.top, b.top), fmaxf(a.bottom, b.bottom), a.width + b.width,
                          a.pieces && b.pieces ? a.pieces + b.pieces : 0, a.hollow && b.hollow};
}

/* Keeps the marks that are characters, and enters them in a row's cells. */
static void fill_cells(cutter *c, listing_cell *cells)
{
    size_t count = 0;
    for (const detect_mark *m = c->marks.items; m < c->marks.items + c->marks.count; m++) {
        if (!is_character(c, m))
            continue;
        int span, first = detect_grid_cells(c->shape.grid, m, &span) - c->first_cell;
        float width = (m->right - m->left) / c->shape.grid.pitch / (float)span;
        listing_cell ink = {m->top, m->bottom, width, span == 1 || is_equals(m) ? m->pieces : 0,
                            m->hollow};
        for (int i = OCR_MAX(first, 0); i < OCR_MIN(first + span, c->columns); i++)
            cells[i] = cells[i].width > 0 ? joined(cells[i], ink) : ink;
        c->marks.items[count++] = *m;
    }
    c->marks.count = count;
}

static lineup_range strips_in_row(const cutter *c, float middle)
{
    return lineup_near(c->text, middle, c->shape.leading / 2);
}

static bool is_under(const lineup_box *old, const lineup_box *ink)
{
    return lineup_overlap(old, ink) > 0 && old->height < MAX_STRAY_HEIGHT * ink->height;
}

/* Whether one of the detector's strips reaches over the blank cells between two others. */
static bool is_bridged(const cutter *c, float middle, int first, int end)
{
    for (lineup_range r = strips_in_row(c, middle); r.first < r.end; r.first++)
        if (r.first->sure && r.first->left < edge_of(c, first) && r.first->right > edge_of(c, end))
            return true;
    return false;
}

/* Whether a run is a part of the listing, and holds all that was surely read there. Sets the box
 * around its ink. */
static bool is_listed(const cutter *c, const run *r, lineup_box *ink)
{
    const detect_mark *first = c->marks.items, *end = first + c->marks.count;
    while (first < end && first->left + first->right < 2 * r->box.left)
        first++;
    while (end > first && end[-1].left + end[-1].right > 2 * r->box.right)
        end--;
    if (first == end ||
        detect_grid_agreement(c->shape.grid, first, (size_t)(end - first)) < MIN_AGREEMENT)
        return false;
    *ink = (lineup_box){.left = first->left,
                        .right = end[-1].right,
                        .middle = r->box.middle,
                        .height = r->box.height};
    bool read = false;
    for (lineup_range near = strips_in_row(c, ink->middle); near.first < near.end; near.first++) {
        const lineup_box *old = near.first;
        if (!old->sure || lineup_overlap(old, ink) <= 0)
            continue;
        bool lone = old->right - old->left < 2 * old->height;
        if (!is_under(old, ink) ||
            fmaxf(r->box.left - old->left, old->right - r->box.right) > c->shape.grid.pitch ||
            (!lone && fabsf(old->middle - ink->middle) > MAX_OFF_ROW * ink->height))
            return false;
        read = true;
    }
    for (const detect_mark *mark = first; !read && mark < end; mark++)
        if (is_rule(c, mark) || !detect_mark_is_in_line(mark))
            return false;
    return true;
}

static bool respell(const cutter *c, const run *r, ocr_line *line)
{
    ocr_strip strip = lineup_strip_of(c->text, &r->box);
    /* What the cells spell may not be allowed. */
    return c->job->options->allow || listing_respell(&c->shape, line, &strip, r->cells, r->count);
}

/* Whether a strip of another height has surely read a character from each cell with ink. */
static bool has_read_all(const cutter *c, const run *r, const ocr_line *line)
{
    size_t inked = 0, read = 0;
    for (int i = 0; i < r->count; i++)
        inked += r->cells[i].width > 0;
    for (size_t i = 0; i < line->word_count; i++)
        read += ocr_utf8_length(line->words[i].text);
    return pipeline_is_sure(line) && read >= inked && read <= (size_t)r->count &&
           !c->job->options->allow;
}

/* The network takes many dashes for a rule, and may pass over the "#" before them too. So a run
 * ends with them, and is read without those that this counts. */
static int spare_dashes(const cutter *c, const listing_cell *cells, int count)
{
    int tail = 0;
    while (tail < count && listing_is_dash(cells[count - 1 - tail]))
        tail++;
    return tail < MIN_LONG_DASHES || c->job->options->allow ? 0 : tail - SHOWN_DASHES;
}

/* Empties the lines under a run, and has it read, unless one of their strips is as good. */
static bool take_run(cutter *c, const run *r, const lineup_box *ink)
{
    ocr_strip strip = lineup_strip_of(c->text, ink);
    strip.score = 0;
    strip.source = OCR_STRIP_LISTING;
    const lineup_box *same = NULL;
    for (lineup_range near = strips_in_row(c, ink->middle); near.first < near.end; near.first++) {
        const lineup_box *old = near.first;
        if (!is_under(old, ink))
            continue;
        c->tried[old - c->text->boxes] = true;
        strip.score = fmaxf(strip.score, c->job->strips.items[old->strip].score);
        ocr_line *line = &c->job->lines[old->strip];
        if (!same && line->word_count && (lineup_are_alike(old, ink) || has_read_all(c, r, line)))
            same = old;
        else
            ocr_line_clear(line);
    }
    if (same) {
        c->job->strips.items[same->strip] = strip;
        return respell(c, r, &c->job->lines[same->strip]);
    }
    run *grown = reallocarray(c->runs, c->unread.count + 1, sizeof *grown);
    if (!grown)
        return false;
    c->runs = grown;
    grown[c->unread.count] = *r;
    grown[c->unread.count].strip = strip;
    strip.length -= (float)spare_dashes(c, r->cells, r->count) * c->shape.grid.pitch;
    return ocr_strips_add(&c->unread, &strip);
}

/* A bar that stands alone, with no other in its row, may be what is left of a form's rule. */
static bool is_stray_bar(const cutter *c, const run *r, const listing_cell *row)
{
    if (r->count > 1 || listing_ruler_mark(*r->cells) != '|')
        return false;
    int bars = 0;
    for (int i = 0; i < c->columns; i++)
        bars += listing_ruler_mark(row[i]) == '|';
    return bars == 1;
}

static bool cut_row(cutter *c, float middle, listing_cell *cells)
{
    lineup_box row = {.left = edge_of(c, 0),
                      .right = edge_of(c, c->columns),
                      .middle = middle,
                      .height = c->shape.height};
    if (!listing_marks(&c->marks, c->job->image, c->text, &row))
        return false;
    fill_cells(c, cells);
    bool done = true;
    for (int first = 0, end; done && first < c->columns; first = end) {
        end = first + 1;
        if (cells[first].width == 0)
            continue;
        for (int next = end; next < c->columns; next++) {
            if (cells[next].width == 0)
                continue;
            bool parts = next - end > MAX_SPACES ||
                         (next > end && spare_dashes(c, cells + first, end - first));
            if (parts && !is_bridged(c, middle, end, next))
                break;
            end = next + 1;
        }
        run r = {.box = row, .cells = cells + first, .count = end - first};
        r.box.left = edge_of(c, first);
        r.box.right = edge_of(c, end);
        lineup_box ink;
        done = is_stray_bar(c, &r, cells) || !is_listed(c, &r, &ink) || take_run(c, &r, &ink);
    }
    free(c->marks.items);
    return done;
}

/* A row of marks alone, such as a comment's dashes, may be longer than any that was read. */
static float right_edge(const cutter *c)
{
    enum { USUAL_COLUMNS = 80 };
    ocr_point size = {(float)c->job->image->width, (float)c->job->image->height};
    float image_end = fmaxf(ocr_dot(size, c->text->direction), 0);
    float usual = fminf(c->shape.left + USUAL_COLUMNS * c->shape.grid.pitch,
                        image_end - (MARGIN_CELLS - 2) * c->shape.grid.pitch);
    return fmaxf(c->shape.right, usual);
}

/* Short texts, such as the keys before a column of comments, are too short to join the listing by
 * their own ink. */
static float left_edge(const cutter *c)
{
    const listing *shape = &c->shape;
    float half = shape->leading * (float)shape->rows / 2, left = shape->left;
    for (lineup_range r = lineup_near(c->text, shape->top - shape->leading / 2 + half, half);
         r.first < r.end; r.first++)
        if (r.first->left > shape->left - MAX_KEY_CELLS * shape->grid.pitch)
            left = fminf(left, r.first->left + (MARGIN_CELLS - 1) * shape->grid.pitch);
    return left;
}

static ocr_status read_listing(cutter *c, ocr_error *err)
{
    const listing *shape = &c->shape;
    detect_grid grid = shape->grid;
    float left = left_edge(c);
    c->first_cell = (int)floorf((left - grid.origin) / grid.pitch) - MARGIN_CELLS;
    c->columns = (int)((right_edge(c) - left) / grid.pitch) + 2 * MARGIN_CELLS;
    int rows = shape->rows + 2 * MARGIN_ROWS;
    listing_cell *cells = calloc((size_t)rows * (size_t)c->columns, sizeof *cells);
    bool done = cells != NULL;
    for (int i = 0; done && i < rows; i++)
        done = cut_row(c, shape->top + shape->leading * (float)(i - MARGIN_ROWS),
                       cells + (size_t)i * (size_t)c->columns);
    size_t first = c->job->strips.count;
    ocr_status status = done ? pipeline_read_more(c->job, &c->unread, err) : ocr_no_memory(err);
    for (size_t i = 0; status == OCR_OK && i < c->unread.count; i++) {
        c->job->strips.items[first + i] = c->runs[i].strip;
        if (!respell(c, &c->runs[i], &c->job->lines[first + i]))
            status = ocr_no_memory(err);
    }
    free(cells);
    free(c->runs);
    ocr_strips_clear(&c->unread);
    return status;
}

ocr_status pipeline_read_listings(page_job *job, ocr_error *err)
{
    float longest = 1;
    for (size_t i = 0; i < job->strips.count; i++)
        longest = fmaxf(longest, ocr_strip_aspect(&job->strips.items[i]));
    if (fabsf(job->page->skew) > OCR_CLAMP(MAX_DRIFT / longest, MAX_SKEW, MAX_SHORT_SKEW))
        return OCR_OK;
    /* The slope that short lines give is less exact than a screen is level. */
    ocr_point level = {roundf(job->direction.x), roundf(job->direction.y)};
    lineup text;
    bool *tried = NULL;
    if (lineup_build(&text, &job->strips, job->lines, level))
        tried = calloc(text.count + 1, sizeof *tried);
    ocr_status status = tried ? OCR_OK : ocr_no_memory(err);
    for (size_t i = 0; tried && status == OCR_OK && i < text.count; i++) {
        cutter c = {.job = job, .text = &text, .tried = tried};
        bool found = false;
        if (!tried[i] && !listing_find(&c.shape, &found, job, &text, i, tried))
            status = ocr_no_memory(err);
        else if (found)
            status = read_listing(&c, err);
    }
    free(tried);
    free(text.boxes);
    return status;
}
