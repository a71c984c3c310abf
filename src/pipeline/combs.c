/* In a comb field each character has a box. The detector finds most of them one by one, and the
 * whole comb as a line as high as its boxes, which reads badly. So each character gets a strip. */
#include "pipeline/lineup.h"

#include "base/util.h"
#include "detect/marks.h"

#include <stdlib.h>

enum { MIN_CELLS = 4 };
static const float MIN_PROBABILITY = 0.9f;
static const float MAX_WHOLE_PROBABILITY = 0.97f; /* a line that reads better needs no help */
/* In heights. */
static const float MAX_CELL_LENGTH = 1.2f;
static const float MAX_MEAN_PITCH = 2.4f; /* boxes are at most 1.8 wide, and some were missed */
static const float MAX_STEP = 4.5f, OUTER_REACH = 2.2f;
static const float MIN_LETTER = 0.45f;
static const float MIN_WALL = 1; /* letters are lower */
static const float ASCENTS_PER_HEIGHT = 1.4f;

static bool is_cell(const page_job *job, const lineup_box *box)
{
    return box->right - box->left < MAX_CELL_LENGTH * box->height &&
           job->lines[box->strip].text_probability >= MIN_PROBABILITY;
}

/* The box around a run of cells that begins with this one. Returns how many there are. */
static int find_run(lineup_box *run, const page_job *job, const lineup *l, const lineup_box *first)
{
    *run = *first;
    float middles = first->middle, heights = first->height;
    for (int count = 1;; count++) {
        const lineup_box *next = NULL;
        for (lineup_range r = lineup_row_range(l, first); r.first < r.end; r.first++) {
            if (!is_cell(job, r.first) || !lineup_share_row(run, r.first) ||
                lineup_overlap(run, r.first) < -MAX_STEP * run->height)
                continue;
            if (r.first->left < run->left)
                return 0;
            next = !next || r.first->left < next->left ? r.first : next;
        }
        if (!next) {
            run->middle = middles / (float)count;
            run->height = heights / (float)count;
            return count;
        }
        run->right = next->right;
        middles += next->middle;
        heights += next->height;
    }
}

static bool is_wall(const detect_mark *mark)
{
    return mark->bottom - mark->top > MIN_WALL || !detect_mark_is_in_line(mark);
}

/* Whether a cell or a line that reads well lies on some ink. */
static bool is_read(const page_job *job, const lineup *l, const lineup_box *ink)
{
    for (lineup_range r = lineup_row_range(l, ink); r.first < r.end; r.first++)
        if (lineup_overlap(r.first, ink) > 0 &&
            (is_cell(job, r.first) ||
             job->lines[r.first->strip].text_probability >= MAX_WHOLE_PROBABILITY))
            return true;
    return false;
}

/* Adds a strip for each character of a run that has none, and empties the lines across it. */
static bool complete(page_job *job, const lineup *l, const lineup_box *run, ocr_strips *more)
{
    lineup_box around = *run;
    around.left -= OUTER_REACH * run->height;
    around.right += OUTER_REACH * run->height;
    ocr_strip row = lineup_strip_of(l, &around);
    detect_marks marks;
    if (!detect_marks_find(&marks, job->image, &row, 0, row.length))
        return false;
    bool walls = false, done = true;
    for (size_t i = 0; i < marks.count; i++)
        walls |= is_wall(&marks.items[i]);
    for (const detect_mark *m = marks.items; walls && done && m < marks.items + marks.count; m++) {
        float size = (m->bottom - m->top) * run->height;
        lineup_box ink = {.left = around.left + m->left,
                          .right = around.left + m->right,
                          .middle = run->middle + (m->top + m->bottom) / 2 * run->height,
                          .height =
                              fmaxf(ASCENTS_PER_HEIGHT * size, run->height / ASCENTS_PER_HEIGHT)};
        ink.middle += size / 2 - (OCR_BASELINE - 0.5f) * ink.height;
        if (is_wall(m) || size < MIN_LETTER * run->height || m->left <= 0 ||
            m->right >= row.length || is_read(job, l, &ink))
            continue;
        ocr_strip strip = lineup_strip_of(l, &ink);
        strip.score = job->strips.items[run->strip].score;
        strip.source = OCR_STRIP_ROW;
        done = ocr_strips_add(more, &strip);
    }
    free(marks.items);
    for (lineup_range r = lineup_row_range(l, run); walls && r.first < r.end; r.first++) {
        ocr_line *line = &job->lines[r.first->strip];
        bool within = r.first->left > around.left && r.first->right < around.right;
        if (within && !is_cell(job, r.first) && line->text_probability < MAX_WHOLE_PROBABILITY &&
            r.first->right - r.first->left > MAX_MEAN_PITCH * r.first->height)
            ocr_line_clear(line);
    }
    return done;
}

ocr_status pipeline_read_combs(page_job *job, ocr_error *err)
{
    lineup l;
    ocr_strips more = {0};
    bool done = lineup_build(&l, &job->strips, job->lines, job->direction);
    for (size_t i = 0; done && i < l.count; i++) {
        lineup_box run;
        int count = is_cell(job, &l.boxes[i]) ? find_run(&run, job, &l, &l.boxes[i]) : 0;
        if (count >= MIN_CELLS && run.right - run.left < MAX_MEAN_PITCH * run.height * (float)count)
            done = complete(job, &l, &run, &more);
    }
    ocr_status status = done ? pipeline_read_more(job, &more, err) : ocr_no_memory(err);
    free(l.boxes);
    ocr_strips_clear(&more);
    return status;
}
