/* The detector overlooks small marks that stand alone: dashes, ticks and zeros in a table's cells.
 * So the gaps in the rows of sure text are searched for ink, and what also lines up with a column
 * or stands midway between two words is read at the row's own size. */
#include "pipeline/lineup.h"

#include "base/ascii.h"
#include "base/util.h"
#include "detect/marks.h"

#include <stdlib.h>

/* In heights. */
static const float MAX_LETTER_GAP = 0.5f; /* wider gaps part two cells */
static const float MIN_CELL_GAP = 0.35f;  /* nearer ink is the end of the strip beside it */
static const float WORD_MARGIN = 0.1f;    /* that a strip usually has beyond its ink */
static const float MAX_CELL = 5;          /* the detector does not overlook longer text */
static const float MAX_STACK = 3;         /* the width of a column that passes for a turned line */
static const float AXIS_REACH = 12;       /* beyond its labels that were found */
static const float MAX_DASH = 1.2f;       /* longer flat ink is a rule or a row of leaders */
static const float MAX_FLAT = 0.25f;
static const float MIN_SIZE = 0.18f;    /* a hyphen is as wide; a speck or a full stop is not */
static const float MAX_OFF_CORE = 0.2f; /* some ink must come this near to the middle */
static const float MAX_RULE_WIDTH = 0.12f, MIN_RULE_HEIGHT = 0.85f;
static const float MAX_SPACE = 2.2f, MAX_UNEVEN = 0.5f; /* of the gaps around a lone operator */
static const float MIN_CONTRAST = 45; /* grey levels: fainter ink shows through from the back */
enum { MIN_OWN_COLUMN = 3 };          /* marks that make a column with no sure text in it */
enum { MIN_AXIS_LABELS = 2 };         /* beside a third */
enum {
    MIN_TABLE_ROW = 4
}; /* sure strips in a row, which then may have a cell wherever another has */

typedef struct {
    const page_job *job;
    lineup text;
    float right;        /* where the sure text ends */
    lineup_box *stacks; /* strips across the rows that read badly, and may be columns of cells */
    size_t stack_count;
    ocr_strips cells; /* the ink that was found */
} search;

/* The stretch of a row from one sure strip to the next, or to where the text around it ends. */
typedef struct {
    float from, to;
    float middles[2]; /* at those ends */
    float height;
} gap;

static bool belongs_to_a_cell(const detect_mark *mark, float height)
{
    bool rule = mark->right - mark->left < MAX_RULE_WIDTH * height &&
                mark->bottom - mark->top > MIN_RULE_HEIGHT;
    return detect_mark_is_in_line(mark) && !rule && mark->top < DETECT_MARK_OUTSKIRTS &&
           mark->bottom > -DETECT_MARK_OUTSKIRTS && mark->contrast >= MIN_CONTRAST;
}

static bool could_be_a_cell(const detect_mark *ink, float height)
{
    float width = (ink->right - ink->left) / height, tallness = ink->bottom - ink->top;
    return fmaxf(width, tallness) >= MIN_SIZE && ink->top < MAX_OFF_CORE &&
           ink->bottom > -MAX_OFF_CORE && width < (tallness < MAX_FLAT ? MAX_DASH : MAX_CELL);
}

/* Leaves the marks that belong to a cell, without the dots that lead to one. */
static void keep_cells(detect_marks *marks, float height)
{
    size_t count = 0, dots = 0;
    for (size_t i = 0; i < marks->count; i++) {
        detect_mark mark = marks->items[i];
        if (!belongs_to_a_cell(&mark, height))
            continue;
        dots = detect_mark_is_dot(&mark, height) ? dots + 1 : 0;
        if (dots < DETECT_LEADER_DOTS)
            marks->items[count++] = mark;
        else if (dots == DETECT_LEADER_DOTS)
            count -= dots - 1;
    }
    marks->count = count;
}

static bool search_gap(search *s, const gap *g)
{
    float length = g->to - g->from, margin = MIN_CELL_GAP * g->height;
    if (length < 3 * margin)
        return true;
    ocr_strip row = lineup_strip_of(&s->text, &(lineup_box){.left = g->from,
                                                            .right = g->to,
                                                            .middle = g->middles[0],
                                                            .height = g->height});
    for (int i = 0; i < OCR_KNOTS; i++)
        row.drop[i] = (g->middles[1] - g->middles[0]) * (float)i / (OCR_KNOTS - 1);
    row.score = 0;
    row.source = OCR_STRIP_ROW;
    detect_marks marks;
    if (!detect_marks_find(&marks, s->job->image, &row, 0, length))
        return false;
    keep_cells(&marks, g->height);
    bool done = true;
    for (size_t i = 0; done && i < marks.count;) {
        detect_mark ink = marks.items[i++];
        for (; i < marks.count && marks.items[i].left < ink.right + MAX_LETTER_GAP * g->height; i++)
            detect_mark_join(&ink, &marks.items[i]);
        if (ink.left > margin && ink.right < length - margin && could_be_a_cell(&ink, g->height)) {
            ocr_strip cell = ocr_strip_part(&row, ink.left, ink.right);
            done = ocr_strips_add(&s->cells, &cell);
        }
    }
    free(marks.items);
    return done;
}

/* The detector is seldom sure of a lone figure in a small cell, though it reads well. */
static bool reads_well(const search *s, const lineup_box *box)
{
    return box->sure || pipeline_is_sure(&s->job->lines[box->strip]);
}

static bool is_figures(const search *s, const lineup_box *box)
{
    const char *text = s->job->lines[box->strip].text;
    return text && ocr_is_all_digits(text);
}

/* As the labels of a chart's axis do, of which the detector may see only some. */
static bool stands_among_figures(const search *s, const lineup_box *cell)
{
    int figures = 0;
    for (lineup_range r = lineup_row_range(&s->text, cell); r.first < r.end; r.first++) {
        if (!lineup_share_row(cell, r.first) || !reads_well(s, r.first))
            continue;
        if (!is_figures(s, r.first))
            return false;
        figures++;
    }
    return figures >= MIN_AXIS_LABELS;
}

static bool is_axis_label(const search *s, const lineup_box *box)
{
    return reads_well(s, box) && is_figures(s, box) && stands_among_figures(s, box);
}

/* Searches to the right of a sure strip, and also to the left of the first in its row. */
static bool search_beside(search *s, const lineup_box *box)
{
    const lineup_box *next = NULL, *longest = box;
    bool first = true;
    int in_row = 0;
    for (lineup_range r = lineup_row_range(&s->text, box); r.first < r.end; r.first++) {
        const lineup_box *other = r.first;
        in_row += reads_well(s, other);
        if (!other->sure)
            continue;
        first &= other->left >= box->left;
        if (other->right > box->right && (!next || other->left < next->left))
            next = other;
        if (lineup_share_row(box, other) &&
            other->right - other->left > longest->right - longest->left)
            longest = other;
    }
    float left = box->left, right = in_row >= MIN_TABLE_ROW ? s->right : box->right,
          height = longest->height;
    for (lineup_range r = lineup_column_range(&s->text, box); r.first < r.end; r.first++) {
        left = r.first->sure ? fminf(left, r.first->left) : left;
        right = r.first->sure ? fmaxf(right, r.first->right) : right;
    }
    for (const lineup_box *stack = s->stacks; stack < s->stacks + s->stack_count; stack++)
        if (fabsf(stack->middle - box->middle) < (stack->height + height) / 2 &&
            stack->right - stack->left < MAX_STACK * height) {
            left = fminf(left, stack->left);
            right = fmaxf(right, stack->right);
        }
    float beyond = next ? next->middle : box->middle;
    float reach = (is_axis_label(s, box) ? AXIS_REACH : 2 * MIN_CELL_GAP) * height;
    gap after = {box->right, next ? next->left : right + reach, {box->middle, beyond}, height};
    gap before = {left - reach, box->left, {box->middle, box->middle}, height};
    return search_gap(s, &after) && (!first || search_gap(s, &before));
}

static bool stands_in_a_column(const search *s, const lineup *cells, const lineup_box *cell)
{
    size_t own = 1;
    for (lineup_range r = lineup_column_range(cells, cell); r.first < r.end; r.first++)
        own += lineup_share_column(cell, r.first);
    return own >= MIN_OWN_COLUMN || lineup_column_mates(&s->text, cell) > 0;
}

/* As a dash or an operator does that has wide spaces around it. */
static bool stands_between_words(const search *s, const lineup_box *cell)
{
    float gaps[2] = {INFINITY, INFINITY};
    for (lineup_range r = lineup_row_range(&s->text, cell); r.first < r.end; r.first++)
        if (r.first->sure && lineup_share_row(cell, r.first)) {
            float *nearest = &gaps[r.first->left > cell->left];
            *nearest = fminf(*nearest, -lineup_overlap(cell, r.first) / cell->height);
        }
    return fmaxf(gaps[0], gaps[1]) < MAX_SPACE && fabsf(gaps[0] - gaps[1]) < MAX_UNEVEN;
}

/* Whether ink needs a strip of its own. It takes the score of any that the detector put on it. */
static bool needs_reading(const search *s, const lineup *cells, const lineup_box *cell,
                          float *score)
{
    float height = cell->height;
    for (lineup_range r = lineup_near(&s->text, cell->middle, height / 2); r.first < r.end;
         r.first++) {
        const lineup_box *old = r.first;
        if (lineup_overlap(old, cell) <= 0)
            continue;
        /* One that also takes in the cell's wall may read as nothing. */
        float excess = s->job->lines[old->strip].word_count ? height : 2 * height;
        bool longer = old->right - old->left > cell->right - cell->left + excess;
        if (lineup_are_alike(old, cell) || old->sure || (longer && old->height < 2 * height))
            return false;
        *score = fmaxf(*score, s->job->strips.items[old->strip].score);
    }
    return *score > 0 || stands_in_a_column(s, cells, cell) || stands_between_words(s, cell) ||
           stands_among_figures(s, cell);
}

/* A strip may reach most of the way to a dash beside it, which is then not read with it. */
static void trim_to_words(const search *s, lineup_box *box)
{
    const ocr_line *line = &s->job->lines[box->strip];
    if (!box->sure || line->right_to_left || line->word_count == 0)
        return;
    float margin = WORD_MARGIN * box->height;
    float left = ocr_dot(line->words->quad.p[0], s->text.direction) - margin;
    float right = ocr_dot(line->words[line->word_count - 1].quad.p[1], s->text.direction) + margin;
    box->left = OCR_CLAMP(left, box->left, box->left + box->height);
    box->right = OCR_CLAMP(right, fmaxf(box->right - box->height, box->left), box->right);
}

static bool find_stacks(search *s)
{
    const float max_cosine = 0.2f;
    const page_job *job = s->job;
    s->stacks = calloc(job->strips.count + 1, sizeof *s->stacks);
    for (size_t i = 0; s->stacks && i < job->strips.count; i++) {
        const ocr_strip *strip = &job->strips.items[i];
        if (fabsf(ocr_dot(strip->direction, job->direction)) > max_cosine ||
            pipeline_shows_its_way(&job->lines[i]))
            continue;
        ocr_strip upright = ocr_strip_straight(ocr_strip_centre(strip), job->direction,
                                               ocr_strip_height(strip), strip->length);
        s->stacks[s->stack_count++] = lineup_box_of(&s->text, &upright);
    }
    return s->stacks;
}

ocr_status pipeline_read_rows(page_job *job, ocr_error *err)
{
    search s = {.job = job};
    bool done = lineup_build(&s.text, &job->strips, job->lines, job->direction) && find_stacks(&s);
    s.right = -INFINITY;
    for (size_t i = 0; done && i < s.text.count; i++)
        trim_to_words(&s, &s.text.boxes[i]);
    for (size_t i = 0; done && i < s.text.count; i++)
        s.text.boxes[i].sure |= is_axis_label(&s, &s.text.boxes[i]);
    for (size_t i = 0; done && i < s.text.count; i++)
        s.right =
            reads_well(&s, &s.text.boxes[i]) ? fmaxf(s.right, s.text.boxes[i].right) : s.right;
    for (size_t i = 0; done && i < s.text.count; i++) {
        const lineup_box *box = &s.text.boxes[i];
        if (box->sure && job->strips.items[box->strip].source != OCR_STRIP_LISTING)
            done = search_beside(&s, box);
    }
    lineup cells = {0};
    ocr_strips more = {0};
    done = done && lineup_build(&cells, &s.cells, NULL, job->direction);
    for (size_t i = 0; done && i < cells.count; i++) {
        ocr_strip *strip = &s.cells.items[cells.boxes[i].strip];
        if (needs_reading(&s, &cells, &cells.boxes[i], &strip->score))
            done = ocr_strips_add(&more, strip);
    }
    ocr_status status = done ? pipeline_read_more(job, &more, err) : ocr_no_memory(err);
    free(s.stacks);
    free(s.text.boxes);
    free(cells.boxes);
    ocr_strips_clear(&s.cells);
    ocr_strips_clear(&more);
    return status;
}
