/* A rule is a long ridge: pixels that are darker than those on both sides of them. Runs of ridge
 * in neighbouring rows join, so a rule may slope, bend or have breaks. Upright rules are the level
 * ones of the transposed plan. */
#include "base/sets.h"
#include "base/util.h"
#include "detect/survey_plan.h"
#include "page/place.h"

#include <stdlib.h>
#include <string.h>

enum {
    MIN_CONTRAST = 8, /* of 255: above JPEG's noise, and below a web page's hairline */
    REACH = 3,        /* in pixels: how far from a ridge its ground is sought */
    MAX_THICKNESS = 2 * REACH - 1,
    MAX_BREAK = 2 /* in pixels: where another rule crosses, or between dots */
};
/* In text heights. A rule beside a single row of text is hardly longer than a letter's stem. */
static const float MIN_RUN = 1, MIN_LEVEL_RULE = 2, MIN_UPRIGHT_RULE = 1.15f;
/* In text heights. Stems that line up from row to row never run this far without a break. */
static const float MAX_STEM = 3;
/* In text heights. A shorter rule may as well be a stroke in a picture. */
static const float MIN_SURE_RULE = 8;
/* Shares of a run: less ridge is the paper's grain, and more word is a stroke or an underline. */
static const float MIN_RIDGE = 0.65f, MAX_IN_WORDS = 0.55f;
/* What perspective and curl leave of a slope once the page's skew is gone. */
static const float MAX_SLOPE = 0.05f;

typedef struct {
    ocr_box box;
    int pixels;
} run;

typedef struct {
    detect_plan *plan;
    const uint8_t *grey;
    int width, height;
    bool transposed;
    run *runs;
    size_t count, room;
} tracer;

static void find_ridge(const tracer *t, int y, uint8_t *restrict ridge)
{
    const uint8_t *rows[2 * REACH + 1];
    for (int i = 0; i <= 2 * REACH; i++)
        rows[i] = t->grey + (size_t)OCR_CLAMP(y + i - REACH, 0, t->height - 1) * t->width;
    for (int x = 0, width = t->width; x < width; x++) {
        uint8_t above = 0, below = 0;
        for (int i = 0; i < REACH; i++) {
            above = OCR_MAX(above, rows[i][x]);
            below = OCR_MAX(below, rows[2 * REACH - i][x]);
        }
        ridge[x] = OCR_MIN(above, below) >= rows[REACH][x] + MIN_CONTRAST;
    }
}

/* Where other ink crosses it, a rule is no ridge but stays as dark. */
static bool is_unbroken(const tracer *t, run r, const uint8_t *ridge)
{
    const uint8_t *grey = t->grey + (size_t)r.box.top * t->width;
    for (int x = r.box.left, own = 0; x < r.box.right; x++) {
        own = ridge[x] ? grey[x] : own;
        if (grey[x] > (own + t->plan->paper) / 2)
            return false;
    }
    return true;
}

/* The side of a box around one cell may be short, but it goes on above and below the word. */
static bool is_longer_than_stem(const tracer *t, run r)
{
    const uint8_t *marks = t->plan->marks + r.box.top;
    size_t stride = t->plan->width;
    float length = (r.box.right - r.box.left) / t->plan->text_height;
    return length > MAX_STEM ||
           (length > MIN_UPRIGHT_RULE &&
            !((marks[r.box.left * stride] | marks[(r.box.right - 1) * stride]) & PLAN_WORD_CORE));
}

static bool is_part_of_rule(const tracer *t, run r, const uint8_t *ridge)
{
    float length = r.box.right - r.box.left, height = t->plan->text_height;
    if (length < MIN_RUN * height || r.pixels < MIN_RIDGE * length)
        return false;
    if (t->transposed && is_longer_than_stem(t, r) && is_unbroken(t, r, ridge))
        return true;
    const uint8_t *marks = t->plan->marks;
    size_t stride = t->plan->width, y = r.box.top, in_words = 0;
    for (size_t x = r.box.left; x < (size_t)r.box.right; x++)
        in_words += t->transposed ? (marks[x * stride + y] & PLAN_WORD) != 0
                                  : (marks[y * stride + x] & PLAN_WORD_CORE) != 0;
    return in_words <= MAX_IN_WORDS * length;
}

static bool add_runs(tracer *t, int y, const uint8_t *ridge)
{
    for (const uint8_t *at = ridge; (at = memchr(at, 1, ridge + t->width - at));) {
        int x = (int)(at - ridge);
        run r = {{x, y, x + 1, y + 1}, 0};
        for (; x < t->width && x <= r.box.right + MAX_BREAK; x++) {
            r.pixels += ridge[x];
            r.box.right = ridge[x] ? x + 1 : r.box.right;
        }
        at = ridge + x;
        if (!is_part_of_rule(t, r, ridge))
            continue;
        if (t->count == t->room) {
            run *runs = reallocarray(t->runs, t->room = 2 * t->room + 64, sizeof *runs);
            if (!runs)
                return false;
            t->runs = runs;
        }
        t->runs[t->count++] = r;
    }
    return true;
}

static void join_runs(const tracer *t, size_t *sets)
{
    for (size_t i = 0, above = 0; i < t->count; i++) {
        ocr_box own = t->runs[i].box;
        sets[i] = i;
        while (t->runs[above].box.bottom < own.top ||
               (t->runs[above].box.bottom == own.top &&
                t->runs[above].box.right + MAX_BREAK < own.left))
            above++;
        for (size_t j = above;
             t->runs[j].box.bottom == own.top && t->runs[j].box.left <= own.right + MAX_BREAK; j++)
            ocr_sets_join(sets, i, j);
    }
}

static bool add_rule(const tracer *t, run r)
{
    ocr_box box = r.box;
    int length = box.right - box.left, spread = box.bottom - box.top;
    if (length < (t->transposed ? MIN_UPRIGHT_RULE : MIN_LEVEL_RULE) * t->plan->text_height ||
        r.pixels > MAX_THICKNESS * length || spread > MAX_THICKNESS + MAX_SLOPE * length)
        return true;
    ocr_box all = t->transposed ? (ocr_box){box.top, box.left, box.bottom, box.right} : box;
    if (length >= MIN_SURE_RULE * t->plan->text_height)
        detect_plan_mark(t->plan, detect_plan_clip(t->plan, all, REACH), PLAN_EXPLAINED);
    if (detect_is_streak(t->plan, all))
        return true;
    int thickness = OCR_CLAMP((r.pixels + length / 2) / length, 1, spread);
    box.top += (spread - thickness) / 2;
    box.bottom = box.top + thickness;
    return detect_plan_add(t->plan, OCR_GRAPHIC_RULE,
                           t->transposed ? (ocr_box){box.top, box.left, box.bottom, box.right}
                                         : box);
}

OCR_WIDE static bool trace(tracer t)
{
    uint8_t *ridge = calloc(t.width, 1);
    bool done = ridge != NULL;
    for (int y = 0; done && y < t.height; y++) {
        find_ridge(&t, y, ridge);
        if (t.transposed)
            detect_streaks_in_column(t.plan, y, ridge);
        done = add_runs(&t, y, ridge);
    }
    size_t *sets = done ? calloc(t.count + 1, sizeof *sets) : NULL;
    done = sets != NULL;
    if (done)
        join_runs(&t, sets);
    for (size_t i = 0; done && i < t.count; i++) {
        run *root = &t.runs[ocr_sets_root(sets, i)], *own = &t.runs[i];
        if (root != own)
            *root = (run){ocr_box_unite(root->box, own->box), root->pixels + own->pixels};
    }
    for (size_t i = 0; done && i < t.count; i++)
        done = sets[i] != i || add_rule(&t, t.runs[i]);
    free(ridge);
    free(sets);
    free(t.runs);
    return done;
}

bool detect_rules(detect_plan *plan)
{
    enum { BAND = 16 }; /* rows that are transposed together, for the cache's sake */
    int width = plan->width, height = plan->height;
    uint8_t *turned = calloc(width, height);
    if (!turned)
        return false;
    const uint8_t *grey = plan->grey;
    for (int top = 0; top < height; top += BAND) {
        for (size_t x = 0; x < (size_t)width; x++) {
            for (size_t y = top; y < (size_t)OCR_MIN(top + BAND, height); y++)
                turned[x * height + y] = grey[y * width + x];
        }
    }
    /* The upright ones come first, since they show which paper is squared. */
    bool done = trace((tracer){plan, turned, height, width, .transposed = true}) &&
                trace((tracer){.plan = plan, .grey = grey, .width = width, .height = height});
    free(turned);
    return done;
}
