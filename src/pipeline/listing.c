/* Cuts each row of a listing by its grid, in place of the detector's strips. */
#include "pipeline/listing.h"

#include "base/utf8.h"
#include "base/util.h"
#include "page/script.h"
#include "pipeline/evidence.h"

#include <stdlib.h>
#include <string.h>

/* Radians. Screens and rendered pages are exactly level; paper that is not also bends. Short lines
 * may seem to slope more: by MAX_DRIFT heights over their length. */
static const float MAX_SKEW = 0.006f, MAX_SHORT_SKEW = 0.04f, MAX_DRIFT = 0.2f;
enum {
    MARGIN_CELLS = 10,   /* beside the lines that were read, where more of them may lie */
    MARGIN_ROWS = 3,     /* likewise, above and below */
    MAX_KEY_CELLS = 24,  /* to the left of those lines, where a strip may still belong to them */
    MAX_SPACES = 2,      /* a wider gap parts two strips, as the detector would */
    MIN_LONG_DASHES = 8, /* fewer are read like any word */
    MIN_TELLING_MARKS = 4,
    REPEATS_FOR_EACH_SLIP = 6,
    STRETCH_MARKS = 16, /* so many agree with a grid by chance one time in a hundred */
};
static const float MIN_AGREEMENT = 0.4f;         /* of a run's marks: see detect_grid_agreement */
static const float MIN_TELLING_AGREEMENT = 0.8f; /* of a row beyond the lines that were found */
static const float MIN_WORDS_AGREEMENT = 0.65f;  /* of words that were read surely */
static const float MIN_KEPT_SCORE = 0.5f; /* a strip half a row off its line reads far worse */
/* In heights. */
static const float MAX_OFF_ROW = 0.25f;     /* sure text that is off by more is not of this row */
static const float MIN_OTHER_ROW = 0.7f;    /* and none of its ink is */
static const float MIN_FIGURES = 0.8f;      /* of their strip; that of stars has a half */
static const float MIN_TELLING_LENGTH = 2;  /* a shorter strip may be off its row */
static const float MIN_HEADING = 1.25f;     /* brackets raise a row's strip by less */
static const float MAX_STRAY_HEIGHT = 2.2f; /* a higher strip is no misreading of one row */

/* Cells of one row that are read as one strip. */
typedef struct {
    lineup_box box, ink; /* around the cells, and around what they hold */
    const listing_cell *cells;
    int count;
    bool decorated; /* its cells then do not show its characters */
    size_t line;    /* of the job, once the run is taken */
} run;

typedef struct {
    page_job *job;
    const lineup *text;
    bool *tried; /* for each of its boxes */
    listing shape;
    int first_cell, columns;
    detect_marks marks; /* of the row at hand */
    ocr_strips unread;
    run *runs; /* that were taken */
    size_t run_count;
    listing_cell **rows; /* the cells of each that was cut */
    size_t row_count;
} cutter;

static float edge_of(const cutter *c, int column)
{
    return c->shape.grid.origin + c->shape.grid.pitch * (float)(c->first_cell + column);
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

/* A row of "^" may be read as one letter over and over, with a slip or two. */
static bool is_wordless(const ocr_line *line)
{
    const char *at = line->text ? line->text : "";
    uint32_t first = *at ? ocr_utf8_next(&at) : 0;
    size_t length = 1, others = 0;
    for (; *at; length++)
        others += ocr_utf8_next(&at) != first;
    return others * REPEATS_FOR_EACH_SLIP <= length || evidence_is_marks(line);
}

static bool has_letters(const cutter *c, const lineup_box *box)
{
    const ocr_line *line = &c->job->lines[box->strip];
    return !is_wordless(line) && !evidence_has_marker(line) && ocr_script_letters(line->text) > 1;
}

/* A row of stars may be read as figures too, but its strip is low. */
static bool has_figures(const cutter *c, const lineup_box *box)
{
    return box->height > MIN_FIGURES * c->shape.height && !is_wordless(&c->job->lines[box->strip]);
}

/* By an earlier listing. One that grew from what that left over knows the rows less well. */
static bool was_cut(const cutter *c, const lineup_box *sure)
{
    return c->job->lines[sure->strip].word_count == 0 ||
           c->job->strips.items[sure->strip].source == OCR_STRIP_LISTING;
}

/* Prose or leader dots beside some code disagree with the grid, however well the line does as a
 * whole. So may marks that touch, but those are not read as letters. */
static bool runs_into_prose(const cutter *c, const lineup_box *old, const detect_mark *marks,
                            const detect_mark *end)
{
    if (!has_letters(c, old))
        return false;
    for (ptrdiff_t left = end - marks; left >= STRETCH_MARKS; left -= STRETCH_MARKS / 2)
        if (detect_grid_agreement(c->shape.grid, marks + left - STRETCH_MARKS, STRETCH_MARKS) <
            MIN_AGREEMENT)
            return true;
    return false;
}

/* A few words of other type, such as a heading just above, may half fit the grid by chance. */
static bool is_other_type(const cutter *c, const lineup_box *old, float agreement)
{
    const ocr_line *line = &c->job->lines[old->strip];
    size_t letters = ocr_script_letters(line->text);
    return pipeline_is_sure(line) &&
           ((letters > 1 && old->height > MIN_HEADING * c->shape.height) ||
            (letters >= MIN_TELLING_MARKS && agreement < MIN_WORDS_AGREEMENT));
}

static bool sticks_out(const cutter *c, const lineup_box *old, const run *r)
{
    return fmaxf(r->box.left - old->left, old->right - r->box.right) > c->shape.grid.pitch;
}

/* Whether a run is a part of the listing, and holds all that was surely read there. Sets the box
 * around its ink. */
static bool is_listed(const cutter *c, run *r)
{
    lineup_box *ink = &r->ink;
    const detect_mark *first = c->marks.items, *end = first + c->marks.count;
    while (first < end && first->left + first->right < 2 * r->box.left)
        first++;
    while (end > first && end[-1].left + end[-1].right > 2 * r->box.right)
        end--;
    float agreement =
        first < end ? detect_grid_agreement(c->shape.grid, first, (size_t)(end - first)) : 0;
    if (agreement < MIN_AGREEMENT)
        return false;
    *ink = (lineup_box){.left = first->left,
                        .right = end[-1].right,
                        .middle = r->box.middle,
                        .height = r->box.height};
    /* The detector centres a strip on such marks, which may then read surely as "nun" or "AAA". */
    bool raised = listing_repeats(r->cells, r->count) && listing_floats(*r->cells);
    bool read = false;
    for (lineup_range near = strips_in_row(c, ink->middle); near.first < near.end; near.first++) {
        const lineup_box *old = near.first;
        if (!old->sure || lineup_overlap(old, ink) <= 0)
            continue;
        /* A character or two, or marks alone, do not show the detector where their row lies. */
        bool vague =
            raised ||
            old->right - old->left < MIN_TELLING_LENGTH * fmaxf(old->height, ink->height) ||
            is_wordless(&c->job->lines[old->strip]);
        if (was_cut(c, old) || !is_under(old, ink) || sticks_out(c, old, r) ||
            (!vague && fabsf(old->middle - ink->middle) > MAX_OFF_ROW * ink->height) ||
            is_other_type(c, old, agreement) || runs_into_prose(c, old, first, end))
            return false;
        read = true;
    }
    r->decorated = read && listing_is_decorated(&c->shape, first, end);
    /* Under words that were read, a few marks may touch a rule or another row. */
    ptrdiff_t strays = 0;
    for (const detect_mark *mark = first; mark < end; mark++)
        strays +=
            !detect_mark_is_in_line(mark) || (!read && listing_is_rule(&c->shape, &c->marks, mark));
    return read ? 2 * strays <= end - first : strays == 0;
}

/* Whether a strip of another height has surely read a character from each cell with ink. */
static bool has_read_all(const cutter *c, const run *r, const ocr_line *line)
{
    size_t inked = (size_t)listing_count_inked(r->cells, r->count), read = 0;
    for (size_t i = 0; i < line->word_count; i++)
        read += ocr_utf8_length(line->words[i].text);
    return pipeline_is_sure(line) && read >= inked && read <= (size_t)r->count &&
           !c->job->options->allow;
}

/* The network takes many dashes for a rule, and may pass over the words beside them too. */
static bool ends_in_dashes(const listing_cell *cells, int count)
{
    int tail = 0;
    while (tail < count && listing_is_dash(cells[count - 1 - tail]))
        tail++;
    return tail >= MIN_LONG_DASHES;
}

/* Has a run read, unless one of the strips under it is as good. */
static bool take_run(cutter *c, const run *r)
{
    const lineup_box *ink = &r->ink;
    ocr_strip strip = lineup_strip_of(c->text, ink);
    strip.score = 0;
    strip.source = OCR_STRIP_LISTING;
    strip.inked_cells = listing_count_inked(r->cells, r->count);
    const lineup_box *same = NULL;
    for (lineup_range near = strips_in_row(c, ink->middle); near.first < near.end; near.first++) {
        const lineup_box *old = near.first;
        if (!is_under(old, ink))
            continue;
        c->tried[old - c->text->boxes] = true;
        strip.score = fmaxf(strip.score, c->job->strips.items[old->strip].score);
        const ocr_line *line = &c->job->lines[old->strip];
        if (!same && line->word_count && !sticks_out(c, old, r) &&
            (lineup_are_alike(old, ink) || has_read_all(c, r, line)))
            same = old;
    }
    run *grown = reallocarray(c->runs, c->run_count + 1, sizeof *grown);
    if (!grown)
        return false;
    c->runs = grown;
    grown[c->run_count] = *r;
    grown[c->run_count++].line = same ? same->strip : c->job->strips.count + c->unread.count;
    if (same)
        c->job->strips.items[same->strip] = strip;
    return same || ocr_strips_add(&c->unread, &strip);
}

/* Whether a run that was taken from the row above has the same bar in this column. */
static bool has_bar_above(const cutter *c, const run *bar)
{
    for (const run *r = c->runs + c->run_count; r > c->runs;) {
        float rows = (bar->box.middle - (--r)->box.middle) / c->shape.leading;
        long cell = lrintf((bar->box.left - r->box.left) / c->shape.grid.pitch);
        if (rows > 1.5f)
            break;
        if (rows > 0.5f && cell >= 0 && cell < r->count &&
            listing_are_alike(r->cells[cell], *bar->cells))
            return true;
    }
    return false;
}

/* A bar that stands alone, with no other in its row or above it, may be what is left of a form's
 * rule. */
static bool is_stray_bar(const cutter *c, const run *r, const listing_cell *row)
{
    if (r->count > 1 || listing_ruler_mark(*r->cells) != '|')
        return false;
    int bars = 0;
    for (int i = 0; i < c->columns; i++)
        bars += listing_ruler_mark(row[i]) == '|';
    return bars == 1 && !has_bar_above(c, r);
}

/* Typeset pages put space between blocks of code, which moves rows off the leading. A row follows
 * its own baseline, if the detector's line is nearer to that: brackets alone would mislead. */
static float own_middle(const cutter *c, float middle)
{
    float moved = middle + c->shape.height * listing_baseline_error(&c->marks);
    for (lineup_range r = strips_in_row(c, middle); r.first < r.end; r.first++)
        if (r.first->right - r.first->left > MIN_TELLING_LENGTH * c->shape.height &&
            (has_letters(c, r.first) || has_figures(c, r.first)) &&
            r.first->left < c->shape.right && r.first->right > c->shape.left &&
            fabsf(r.first->middle - moved) < fabsf(r.first->middle - middle))
            return moved;
    return middle;
}

static listing_cell *add_row(cutter *c)
{
    listing_cell **grown = reallocarray(c->rows, c->row_count + 1, sizeof(listing_cell *));
    if (!grown)
        return NULL;
    c->rows = grown;
    return grown[c->row_count++] = calloc((size_t)c->columns, sizeof(listing_cell));
}

/* *telling says whether the row is the listing's beyond doubt. */
static bool cut_row(cutter *c, int index, bool *telling)
{
    float middle = c->shape.top + c->shape.leading * (float)index;
    listing_cell *cells = add_row(c);
    size_t runs_before = c->run_count;
    lineup_box row = {.left = edge_of(c, 0),
                      .right = edge_of(c, c->columns),
                      .middle = middle,
                      .height = c->shape.height};
    if (!cells || !listing_marks(&c->marks, c->job->image, c->text, &row))
        return false;
    if ((row.middle = own_middle(c, middle)) != middle) {
        free(c->marks.items);
        if (!listing_marks(&c->marks, c->job->image, c->text, &row))
            return false;
    }
    listing_fill_cells(&c->shape, &c->marks, c->first_cell, c->columns, cells);
    bool done = true;
    for (int first = 0, end; done && first < c->columns; first = end) {
        end = first + 1;
        if (cells[first].width == 0)
            continue;
        for (int next = end; next < c->columns; next++) {
            if (cells[next].width == 0)
                continue;
            bool parts = next - end > MAX_SPACES ||
                         (next > end && ends_in_dashes(cells + first, end - first));
            if (parts && !is_bridged(c, row.middle, end, next))
                break;
            end = next + 1;
        }
        run r = {.box = row, .cells = cells + first, .count = end - first};
        r.box.left = edge_of(c, first);
        r.box.right = edge_of(c, end);
        done = is_stray_bar(c, &r, cells) || !is_listed(c, &r) || take_run(c, &r);
    }
    *telling = c->run_count > runs_before && c->marks.count >= MIN_TELLING_MARKS &&
               detect_grid_agreement(c->shape.grid, c->marks.items, c->marks.count) >=
                   MIN_TELLING_AGREEMENT;
    free(c->marks.items);
    return done;
}

/* Rows of figures or marks alone cannot show a grid, but they can carry one on. */
static bool cut_rows(cutter *c)
{
    bool done = true, telling = false;
    for (int i = 0, last = c->shape.rows - 1; done && i <= last + MARGIN_ROWS; i++) {
        done = cut_row(c, i, &telling);
        last = telling ? OCR_MAX(i, last) : last;
    }
    for (int i = -1, first = 0; done && i >= first - MARGIN_ROWS; i--) {
        done = cut_row(c, i, &telling);
        first = telling ? i : first;
    }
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

/* Where a listing has found only every second row, the others lie within half its leading. */
static bool is_another_row(const cutter *c, const lineup_box *old, const lineup_box *ink)
{
    return fabsf(old->middle - ink->middle) > MIN_OTHER_ROW * fmaxf(old->height, ink->height) &&
           pipeline_is_sure(&c->job->lines[old->strip]);
}

/* The network's doubt about spaces is no argument against those that the cells show. */
static bool differ_in_spaces_alone(const char *a, const char *b)
{
    for (; a && b; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a)
            return *a == *b;
    }
    return false;
}

/* Empties the lines that a run replaces, or its own if it has lost their words. */
static void replace_lines(const cutter *c, const run *r)
{
    ocr_line *lines = c->job->lines;
    const lineup_range row = strips_in_row(c, r->ink.middle);
    float score = pipeline_text_score(&lines[r->line], 1);
    for (const lineup_box *old = row.first; old < row.end; old++) {
        const ocr_line *line = &lines[old->strip];
        if (old->sure && is_under(old, &r->ink) && !is_wordless(line) &&
            score < MIN_KEPT_SCORE * pipeline_text_score(line, 1) &&
            !differ_in_spaces_alone(lines[r->line].text, line->text)) {
            ocr_line_clear(&lines[r->line]);
            return;
        }
    }
    for (const lineup_box *old = row.first; old < row.end; old++)
        if (old->strip != r->line && is_under(old, &r->ink) && !is_another_row(c, old, &r->ink))
            ocr_line_clear(&lines[old->strip]);
}

static ocr_status read_listing(cutter *c, ocr_error *err)
{
    const listing *shape = &c->shape;
    detect_grid grid = shape->grid;
    float left = left_edge(c);
    c->first_cell = (int)floorf((left - grid.origin) / grid.pitch) - MARGIN_CELLS;
    c->columns = (int)((right_edge(c) - left) / grid.pitch) + 2 * MARGIN_CELLS;
    ocr_status status =
        cut_rows(c) ? pipeline_read_more(c->job, &c->unread, err) : ocr_no_memory(err);
    for (size_t i = 0; status == OCR_OK && i < c->run_count; i++) {
        const run *r = &c->runs[i];
        ocr_strip strip = lineup_strip_of(c->text, &r->box);
        if (!c->job->options->allow && !r->decorated) /* what the cells spell may not be allowed */
            status = listing_settle_line(c->job, shape, &strip, r->cells, r->count,
                                         &c->job->lines[r->line], err);
        replace_lines(c, r);
    }
    for (size_t i = 0; i < c->row_count; i++)
        free(c->rows[i]);
    free(c->rows);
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
    if (status == OCR_OK && !job->options->allow && !listing_match_twins(job))
        status = ocr_no_memory(err);
    free(tried);
    free(text.boxes);
    return status;
}
