/* A listing grows from one line whose ink is monospaced, over the rows that share its grid. */
#include "pipeline/listing.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "base/util.h"
#include "detect/ground.h"
#include "page/script.h"

#include <stdlib.h>
#include <string.h>

enum {
    MIN_SEED_MARKS = 8,
    MIN_SEED_LETTERS = 4, /* digits have one width in any font */
    MIN_SEED_WORDS = 10,  /* but their spaces, as in a hex dump, have not */
    MIN_ROW_MARKS = 3,    /* fewer agree with any grid by chance */
    MIN_MARKS = 14,       /* of a listing: chance reaches MIN_AGREEMENT with about ten */
    MAX_SMALL = 60, /* marks of a listing that must agree better, the more so if it is one line */
    MIN_OUTVOTING = 5, /* lines, of which one may be off its row, as raised marks lift it */
    MIN_WORD = 3,      /* characters, for a word's width to show the pitch */
    SAMPLES = 32,      /* in a height; up to that size, an underscore may be one pixel thick */
};
/* See detect_grid_agreement. Screenshots of code reach 0.9 to 0.98. Chosen words of proportional
 * type reach 0.8, but the lines between them then disagree. */
static const float MIN_AGREEMENT = 0.76f, MIN_SMALL_AGREEMENT = 0.84f;
static const float MIN_LONE_AGREEMENT = 0.9f, MIN_ROW_AGREEMENT = 0.55f;
static const float MAX_DISSENT = 0.25f; /* such lines for each that agrees */
/* In cells: the white at a word's ends, and how far off its width may be, as that of "(x)." is. */
static const float BEARINGS = 0.25f, MAX_WORD_ERROR = 0.8f;
static const float SEED_TOLERANCE = 0.1f; /* of the pitch that the words' widths give */
static const float GROWTH_DRIFT = 0.4f; /* cells over the seed's length, by which its pitch errs */
/* In heights. */
static const float MIN_PITCH = 0.4f, MAX_PITCH = 0.8f; /* fonts have 0.5 to 0.65 */
static const float MAX_ROW_GAP = 6.5f;                 /* three rows that are blank or missed */
static const float MAX_SIDE_GAP = 12;                  /* an indent, or a column of comments */
static const float MIN_LEADING = 0.85f, MAX_LEADING = 2.1f;
static const float MAX_OFF_ROW = 0.16f;    /* the detector's error in a line's middle */
static const float MAX_OFF_CENTRE = 0.62f; /* an underscore's; beyond lies the next row's ink */
static const float MIN_NEXT_ROW = 0.46f;   /* a dot below a letter begins at 0.35 */
static const float MAX_TIP_WIDTH = 0.42f;  /* an underscore fills its cell, which is wider */
static const float MAX_JOINED_WIDTH = 3;   /* of underscores that touch the row below */
static const float MAX_QUOTE_WIDTH = 0.5f, MAX_QUOTE_GAP = 0.19f;
static const float MAX_LETTER_WIDTH = 0.66f;
static const float MAX_HEIGHT_RATIO = 1.3f;
static const float MAX_FINER_LEADING = 0.85f; /* of another: closer ones differ by error alone */
static const float MIN_ON_ROWS = 0.85f;       /* the share of lines that must keep to the leading */

/* Pieces above each other, those of a letter whose thin strokes break, or the two strokes of a
 * quotation mark. */
static bool are_one_character(const detect_mark *a, const detect_mark *b, float height)
{
    float gap = b->left - a->right, width = (b->right - a->left) / height;
    bool raised = a->bottom < 0 && b->bottom < 0;
    return gap < -1 || (gap < 0.5f && width < MAX_LETTER_WIDTH) ||
           (raised && width < MAX_QUOTE_WIDTH && gap < MAX_QUOTE_GAP * height);
}

/* In close type: the dot of an "i", or the tip of an ascender, which would pass for a comma. */
static bool is_of_next_row(const detect_mark *mark, float height)
{
    return mark->right - mark->left < MAX_TIP_WIDTH * height &&
           mark->top > (mark->bottom < DETECT_MARK_REACH ? MIN_NEXT_ROW : OCR_BASELINE - 0.5f);
}

bool listing_marks(detect_marks *out, const ocr_image *image, const lineup *l,
                   const lineup_box *box)
{
    ocr_strip strip = lineup_strip_of(l, box);
    if (!detect_marks_find_finely(out, image, &strip, 0, strip.length, SAMPLES))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < out->count; i++) {
        detect_mark mark = out->items[i];
        bool through = mark.top < 0 && mark.bottom > 0;
        float centre = (mark.top + mark.bottom) / 2;
        /* An underscore may touch the row below, but a rule runs through both neighbours. */
        if (through ? mark.bottom - mark.top >= 2 * DETECT_MARK_REACH
                    : centre < -0.5f || centre > MAX_OFF_CENTRE)
            continue;
        if (is_of_next_row(&mark, box->height))
            continue;
        /* The edge of a highlighted row above or below. */
        if (!through && fmaxf(-mark.top, mark.bottom) >= DETECT_MARK_REACH &&
            mark.right - mark.left > MAX_JOINED_WIDTH * box->height)
            continue;
        mark.left += box->left;
        mark.right += box->left;
        mark.peak += box->left;
        if (count > 0 && are_one_character(&out->items[count - 1], &mark, box->height))
            detect_mark_join(&out->items[count - 1], &mark);
        else
            out->items[count++] = mark;
    }
    out->count = count;
    return true;
}

static float width_of(const ocr_word *word)
{
    return ocr_distance(word->quad.p[0], word->quad.p[1]);
}

/* The pitch that explains the widths of all of a line's words; 0 if none does. */
static float pitch_of_words(const ocr_line *line)
{
    float widths = 0, cells = 0;
    for (size_t i = 0; i < line->word_count; i++) {
        size_t length = ocr_utf8_length(line->words[i].text);
        widths += length >= MIN_WORD ? width_of(&line->words[i]) : 0;
        cells += length >= MIN_WORD ? (float)length - BEARINGS : 0;
    }
    for (size_t i = 0; cells > 0 && i < line->word_count; i++) {
        float length = (float)ocr_utf8_length(line->words[i].text) - BEARINGS;
        if (fabsf(width_of(&line->words[i]) * cells / widths - length) > MAX_WORD_ERROR)
            return 0;
    }
    return cells > 0 ? widths / cells : 0;
}

/* The lines that were found to stand on a grid, and all their marks. */
typedef struct {
    const page_job *job;
    const lineup *text;
    listing shape;
    lineup_box *members;
    size_t count;
    size_t dissenters; /* lines between those that do not */
    detect_marks marks;
} growth;

static bool add_member(growth *g, const lineup_box *box, const detect_marks *marks)
{
    detect_mark *grown = reallocarray(g->marks.items, g->marks.count + marks->count, sizeof *grown);
    if (grown)
        g->marks.items = grown;
    lineup_box *members = reallocarray(g->members, g->count + 1, sizeof *members);
    if (members)
        g->members = members;
    if (!grown || !members)
        return false;
    memcpy(grown + g->marks.count, marks->items, marks->count * sizeof *grown);
    g->marks.count += marks->count;
    members[g->count++] = *box;
    g->shape.left = fminf(g->shape.left, box->left);
    g->shape.right = fmaxf(g->shape.right, box->right);
    return true;
}

static bool marks_around(const growth *g, const lineup_box *box, detect_marks *marks)
{
    lineup_box wider = *box;
    wider.left -= box->height / 4;
    wider.right += box->height / 4;
    if (!listing_marks(marks, g->job->image, g->text, &wider))
        return false;
    /* Underscores run together, and the box may cut them. */
    size_t count = 0;
    for (size_t i = 0; i < marks->count; i++)
        if (marks->items[i].top < OCR_BASELINE - 0.5f)
            marks->items[count++] = marks->items[i];
    marks->count = count;
    return true;
}

/* A line that reaches past the others may correct the pitch. A short word neither joins nor
 * dissents, if its few marks stand on the grid. */
static bool try_member(growth *g, const lineup_box *box, bool *joined, bool *dissents)
{
    detect_marks marks;
    if (!marks_around(g, box, &marks))
        return false;
    listing *shape = &g->shape;
    float extent = shape->right - shape->left;
    float beyond = fmaxf(box->right - shape->right, shape->left - box->left);
    size_t near = 0;
    while (near < marks.count && marks.items[near].left < shape->right + extent / 2)
        near++;
    *dissents = near && detect_grid_agreement(shape->grid, marks.items, near) < MIN_ROW_AGREEMENT;
    *joined = near >= MIN_ROW_MARKS && !*dissents;
    bool done = !*joined || add_member(g, box, &marks);
    if (done && *joined && beyond > extent / 8)
        shape->grid = detect_grid_fit(g->marks.items, g->marks.count, shape->grid.pitch,
                                      GROWTH_DRIFT * shape->grid.pitch / extent);
    free(marks.items);
    return done;
}

/* Figures and rules fit a grid in any font. One letter among marks, as in 'b': '', does not. */
static bool may_be_code(const char *text)
{
    size_t letters = ocr_script_letters(text);
    return letters > 1 ||
           (letters == 1 && ocr_utf8_length(text) > MIN_WORD && !strpbrk(text, "0123456789"));
}

static bool is_of_height(const lineup_box *box, float height)
{
    return fmaxf(box->height / height, height / box->height) <= MAX_HEIGHT_RATIO;
}

/* Goes up (-1) or down (1) from the seed, until the rows end or other text lies across them. */
static bool grow(growth *g, size_t seed, ptrdiff_t step, bool *tried)
{
    const lineup_box *boxes = g->text->boxes;
    float height = boxes[seed].height, last = boxes[seed].middle;
    size_t passed = 0;
    for (size_t i = seed + (size_t)step; i < g->text->count; i += (size_t)step) {
        const lineup_box *box = &boxes[i];
        if (fabsf(box->middle - last) > MAX_ROW_GAP * height)
            break;
        float overlap = fminf(box->right, g->shape.right) - fmaxf(box->left, g->shape.left);
        if (tried[i] || overlap < -MAX_SIDE_GAP * height ||
            !may_be_code(g->job->lines[box->strip].text) || !is_of_height(box, height))
            continue;
        bool dissents;
        if (!try_member(g, box, &tried[i], &dissents))
            return false;
        if (tried[i]) {
            last = box->middle;
            g->dissenters += passed;
            passed = 0;
        } else if (overlap > MAX_SIDE_GAP * height) {
            break;
        } else {
            passed += dissents && box->sure && overlap > MIN_ROW_MARKS * height / 2;
        }
    }
    return true;
}

static int by_middle(const void *left, const void *right)
{
    return OCR_ORDER(((const lineup_box *)left)->middle, ((const lineup_box *)right)->middle);
}

/* The distance between neighbouring rows, from boxes in the order of their middles. */
static float usual_step(const lineup_box *boxes, size_t count, float height)
{
    float least = MAX_LEADING * height, sum = 0, steps = 0;
    for (size_t i = 1; i < count; i++) {
        float step = boxes[i].middle - boxes[i - 1].middle;
        least = step > MIN_LEADING * height ? fminf(least, step) : least;
    }
    for (size_t i = 1; i < count; i++) { /* the least step errs low, so take the mean of its like */
        float step = boxes[i].middle - boxes[i - 1].middle;
        if (lrintf(step / least) == 1)
            sum += step, steps++;
    }
    float usual = steps > 0 ? sum / steps : least;
    /* Blank rows or rulers part all the lines. */
    return usual > MAX_LEADING * height ? usual / 2 : usual;
}

static bool shows_a_row(const growth *g, const lineup_box *box)
{
    for (size_t i = 0; i < g->count; i++)
        if (g->members[i].strip == box->strip)
            return true;
    return box->sure && !may_be_code(g->job->lines[box->strip].text) &&
           box->right > g->shape.left && box->left < g->shape.right &&
           is_of_height(box, g->shape.height);
}

/* Rows of figures are no members, but they may be all that shows the leading, as where a table is
 * printed between two commands. 0 without memory. */
static float leading_of(const growth *g)
{
    const listing *shape = &g->shape;
    float top = g->members->middle, half = (g->members[g->count - 1].middle - top) / 2;
    float beyond = half < shape->height / 2 ? MAX_ROW_GAP : 0.5f; /* one row has none between */
    lineup_range r = lineup_near(g->text, top + half, half + beyond * shape->height);
    lineup_box *rows = calloc((size_t)(r.end - r.first) + 1, sizeof *rows);
    if (!rows)
        return 0;
    size_t count = 0;
    for (const lineup_box *box = r.first; box < r.end; box++) {
        if (!shows_a_row(g, box))
            continue;
        bool new_row = count == 0 || box->middle - rows[count - 1].middle > shape->height / 2;
        if (new_row || box->right - box->left > rows[count - 1].right - rows[count - 1].left)
            rows[new_row ? count++ : count - 1] = *box; /* the longest is placed best */
    }
    float own = usual_step(g->members, g->count, shape->height);
    float all = usual_step(rows, count, shape->height);
    free(rows);
    return all > MIN_LEADING * shape->height && all < MAX_FINER_LEADING * own ? all : own;
}

/* Fits the rows' places by least squares. False if the lines keep to no one leading. */
static bool fit_rows(listing *shape, const lineup_box *members, size_t count, float leading)
{
    double n = (double)count, row = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (size_t i = 1; i < count; i++) {
        double drop = members[i].middle - members[0].middle;
        row += rintf((members[i].middle - members[i - 1].middle) / leading);
        x += row, y += drop, xx += row * row, xy += row * drop;
    }
    shape->leading = row > 0 ? (float)((n * xy - x * y) / (n * xx - x * x)) : leading;
    shape->top = members[0].middle + (float)((y - shape->leading * x) / n);
    shape->rows = (int)row + 1;
    size_t on_rows = 0;
    for (size_t i = 0; i < count; i++)
        on_rows += fabsf(remainderf(members[i].middle - shape->top, shape->leading)) <
                   MAX_OFF_ROW * shape->height;
    return (float)on_rows >= MIN_ON_ROWS * (float)count ||
           (count >= MIN_OUTVOTING && on_rows + 1 == count);
}

/* The height of the lowest sixth of the letters among the marks, since figures may be most of them;
 * 0 without any. */
static float x_height_of(const detect_marks *marks)
{
    enum { STEPS = 100 }; /* in a line's height */
    size_t counts[STEPS] = {0}, total = 0, below = 0;
    for (const detect_mark *m = marks->items; m < marks->items + marks->count; m++) {
        float height = m->bottom - m->top;
        if (height > LISTING_MIN_LETTER && height < 1 &&
            fabsf(m->bottom - (OCR_BASELINE - 0.5f)) < MAX_OFF_ROW) {
            counts[(int)(height * STEPS)]++;
            total++;
        }
    }
    for (int i = 0; i < STEPS; i++)
        if (6 * (below += counts[i]) > total)
            return ((float)i + 0.5f) / STEPS;
    return 0;
}

/* Whether that sixth can be small letters, as it is not in SQL or in a hex dump. */
static bool has_small_letters(const growth *g)
{
    size_t small = 0, all = 0;
    for (const lineup_box *box = g->members; box < g->members + g->count; box++)
        for (const char *c = g->job->lines[box->strip].text; c && *c; c++) {
            all += ocr_is_ascii_alphanumeric((uint8_t)*c);
            small += strchr("acemnorsuvwxz", *c) != NULL;
        }
    return 6 * small >= all;
}

static bool settle(growth *g)
{
    listing *shape = &g->shape;
    if (g->marks.count < MIN_MARKS || (float)g->dissenters > MAX_DISSENT * (float)g->count)
        return false;
    shape->grid = detect_grid_fit(g->marks.items, g->marks.count, shape->grid.pitch,
                                  GROWTH_DRIFT * shape->grid.pitch / (shape->right - shape->left));
    float lengths = 0;
    for (const lineup_box *box = g->members; box < g->members + g->count; box++) {
        lengths += box->right - box->left;
        shape->height += (box->right - box->left) * box->height;
    }
    shape->height /= lengths;
    for (size_t i = 0; i < g->marks.count; i++)
        shape->contrast += g->marks.items[i].contrast / (float)g->marks.count;
    shape->x_height = has_small_letters(g) ? x_height_of(&g->marks) : 0;
    float needed = g->marks.count >= MAX_SMALL ? MIN_AGREEMENT
                   : g->count > 1              ? MIN_SMALL_AGREEMENT
                                               : MIN_LONE_AGREEMENT;
    qsort(g->members, g->count, sizeof *g->members, by_middle);
    return detect_grid_agreement(shape->grid, g->marks.items, g->marks.count) >= needed;
}

static bool place_rows(growth *g, bool *found)
{
    float leading = leading_of(g);
    *found = leading > 0 && fit_rows(&g->shape, g->members, g->count, leading);
    return leading > 0;
}

bool listing_find(listing *out, bool *found, const page_job *job, const lineup *l, size_t seed,
                  bool *tried)
{
    const lineup_box *box = &l->boxes[seed];
    const ocr_line *line = &job->lines[box->strip];
    float pitch = pitch_of_words(line);
    *found = false;
    if (pitch < MIN_PITCH * box->height || pitch > MAX_PITCH * box->height ||
        box->right - box->left < MIN_SEED_MARKS * pitch ||
        (ocr_script_letters(line->text) < MIN_SEED_LETTERS && line->word_count < MIN_SEED_WORDS) ||
        !detect_is_crisp(job->image, &job->strips.items[box->strip]))
        return true;
    growth g = {.job = job, .text = l, .shape = {.left = box->left, .right = box->right}};
    detect_marks marks;
    bool done = marks_around(&g, box, &marks);
    if (done && marks.count >= MIN_SEED_MARKS) {
        g.shape.grid = detect_grid_fit(marks.items, marks.count, pitch, SEED_TOLERANCE);
        if (detect_grid_agreement(g.shape.grid, marks.items, marks.count) >= MIN_AGREEMENT) {
            tried[seed] = true;
            done = add_member(&g, box, &marks) && grow(&g, seed, -1, tried) &&
                   grow(&g, seed, 1, tried);
            done = done && (!settle(&g) || place_rows(&g, found));
        }
    }
    *out = g.shape;
    free(marks.items);
    free(g.marks.items);
    free(g.members);
    return done;
}
