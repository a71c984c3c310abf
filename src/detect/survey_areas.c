/* Shades, pictures and bullets, in a plan whose text is painted out. A shade is a rectangle of even
 * tone. A picture is a patch of edges that no text, rule or shade explains. */
#include "base/sets.h"
#include "base/util.h"
#include "detect/components.h"
#include "detect/survey_plan.h"
#include "page/place.h"

#include <stdlib.h>

/* Differences in grey, of 255. */
enum {
    MAX_UNEVENNESS = 2, /* between neighbours in a shade */
    MIN_TINT = 5,       /* between a shade and the paper */
    MIN_WHITE_RULE = 6, /* between a hairline and the shades that it parts */
    MIN_EDGE = 24,      /* in a picture; grain and shadows change more slowly */
    MIN_INK = 50        /* between a bullet and its ground */
};
/* In pixels: shades are sampled in steps, and edges are counted in patches. */
enum { STEP = 2, PATCH = 6 };
/* In text heights. Thinner shades are rules, and smaller pictures are icons or marks. */
static const float MIN_SHADE = 0.45f, MIN_PICTURE = 3.5f;
/* The share of its box that a shade fills, though it has round corners or holds a mark. */
static const float MIN_FILL = 0.8f;
/* A larger share of painted-out text means that the paint made the shade. One that is several
 * text heights high may hold a paragraph, which leaves less of it. */
static const float MAX_PAINTED = 0.75f, MIN_BLOCK = 3, MAX_BLOCK_PAINTED = 0.92f;
/* In heights of its line: how far before the text a bullet may be, and how large. */
static const float MAX_BULLET_GAP = 3.5f, MIN_BULLET = 0.12f, MAX_BULLET = 0.6f;
/* In the same unit: the white around it, and how far its middle may be from the line's. */
static const float BULLET_CLEARANCE = 0.5f, MAX_BULLET_OFFSET = 0.22f;

/* A stretch of even tone in one row of samples, and then the sum of all that join it. */
typedef struct {
    ocr_box box;
    uint32_t samples, sum, painted;
} tone;

/* Whether a sample has the tone of the one before it, with no white rule between the two. */
static bool goes_on(const uint8_t *sample, size_t pixel_step)
{
    int before = *(sample - STEP * pixel_step), between = *(sample - pixel_step);
    return abs(*sample - before) <= MAX_UNEVENNESS && between - before < MIN_WHITE_RULE;
}

/* Fills the tones and their sets, and returns how many there are. */
static size_t find_tones(const detect_plan *plan, tone *tones, size_t *sets, size_t *above)
{
    size_t count = 0;
    for (int y = 0; y < plan->height; y += STEP) {
        const uint8_t *row = plan->grey + (size_t)y * plan->width;
        const uint8_t *marks = plan->marks + (size_t)y * plan->width;
        for (int x = 0, width = plan->width; x < width; count++) {
            tone own = {.box = {x, y, x, y + STEP}};
            size_t joined = SIZE_MAX;
            bool was_even = false;
            sets[count] = count;
            do {
                own.painted += (marks[x] & PLAN_PAINTED) != 0;
                own.sum += row[x];
                size_t other = above[x / STEP];
                bool even = y > 0 && goes_on(row + x, (size_t)width);
                /* Two samples wide, or a shade would run out along the rules that have its tone. */
                if (even && was_even && other != joined)
                    ocr_sets_join(sets, count, joined = other);
                was_even = even;
                above[x / STEP] = count;
                x += STEP;
            } while (x < width && goes_on(row + x, 1));
            own.box.right = x;
            own.samples = (uint32_t)(x - own.box.left) / STEP;
            tones[count] = own;
        }
    }
    return count;
}

static bool add_shade(detect_plan *plan, tone t)
{
    float width = t.box.right - t.box.left, height = t.box.bottom - t.box.top;
    if (fminf(width, height) < MIN_SHADE * plan->text_height ||
        fmaxf(width, height) < plan->text_height ||
        t.painted > (height > MIN_BLOCK * plan->text_height ? MAX_BLOCK_PAINTED : MAX_PAINTED) *
                        t.samples ||
        (float)t.samples * STEP * STEP < MIN_FILL * width * height ||
        abs((int)(t.sum / t.samples) - plan->paper) < MIN_TINT)
        return true;
    ocr_box b = t.box;
    const ocr_box sides[] = {{b.left, b.top, b.right, b.top},
                             {b.left, b.bottom, b.right, b.bottom},
                             {b.left, b.top, b.left, b.bottom},
                             {b.right, b.top, b.right, b.bottom}};
    for (size_t i = 0; i < OCR_COUNT(sides); i++)
        detect_plan_mark(plan, detect_plan_clip(plan, sides[i], 2 * STEP + 1), PLAN_EXPLAINED);
    return detect_plan_add(plan, OCR_GRAPHIC_SHADE, b);
}

static bool find_shades(detect_plan *plan)
{
    size_t columns = plan->width / STEP + 1, room = columns * (plan->height / STEP + 1);
    tone *tones = malloc(room * sizeof *tones);
    size_t *sets = malloc(room * sizeof *sets), *above = calloc(columns, sizeof *above);
    bool done = tones && sets && above;
    size_t count = done ? find_tones(plan, tones, sets, above) : 0;
    for (size_t i = 0; i < count; i++) {
        tone *root = &tones[ocr_sets_root(sets, i)], *own = &tones[i];
        if (root != own)
            *root = (tone){ocr_box_unite(root->box, own->box), root->samples + own->samples,
                           root->sum + own->sum, root->painted + own->painted};
    }
    for (size_t i = 0; done && i < count; i++)
        done = sets[i] != i || add_shade(plan, tones[i]);
    free(tones);
    free(sets);
    free(above);
    return done;
}

/* An edge counts in four patches, so that those of a slanted line touch by their sides. */
static void count_edges(const detect_plan *plan, float *patches, size_t columns)
{
    size_t width = plan->width;
    for (size_t y = 0; y + STEP < (size_t)plan->height; y++) {
        const uint8_t *row = plan->grey + y * width, *marks = plan->marks + y * width;
        for (size_t x = y % STEP; x + STEP < width; x += STEP) {
            if (marks[x] & PLAN_EXPLAINED ||
                abs(row[x] - row[x + STEP]) + abs(row[x] - row[x + STEP * width]) < MIN_EDGE)
                continue;
            float *patch = patches + y / PATCH * columns + x / PATCH;
            patch[0]++, patch[1]++, patch[columns]++, patch[columns + 1]++;
        }
    }
}

static bool find_pictures(detect_plan *plan)
{
    const float min_edges = 2.5f; /* in a patch: fewer are a speck */
    int columns = plan->width / PATCH + 2, rows = plan->height / PATCH + 2;
    float *patches = calloc((size_t)columns * rows, sizeof *patches);
    if (!patches)
        return false;
    count_edges(plan, patches, columns);
    detect_components found = {0};
    bool done = detect_components_find(&found, patches, columns, rows, columns, min_edges);
    for (size_t i = 0; done && i < found.count; i++) {
        ocr_box box = {plan->width, plan->height, 0, 0};
        for (size_t j = found.first[i]; j < found.first[i + 1]; j++) {
            detect_run r = found.runs[j];
            box = ocr_box_unite(
                box, (ocr_box){r.left * PATCH, r.y * PATCH, (r.right - 1) * PATCH, r.y * PATCH});
        }
        if (OCR_MIN(box.right - box.left, box.bottom - box.top) >= MIN_PICTURE * plan->text_height)
            done = detect_plan_add(plan, OCR_GRAPHIC_PICTURE, box);
    }
    detect_components_free(&found);
    free(patches);
    return done;
}

bool detect_areas(detect_plan *plan)
{
    return find_shades(plan) && find_pictures(plan);
}

/* -1 outside the plan. */
static int grey_at(const detect_plan *plan, ocr_point p)
{
    bool inside = p.x >= 0 && p.y >= 0 && p.x < plan->width && p.y < plan->height;
    return inside ? plan->grey[(size_t)p.y * plan->width + (size_t)p.x] : -1;
}

/* Walks away from the start of a line to the first ink, which must be a small blob in the clear. */
static bool add_bullet(detect_plan *plan, const ocr_line *line)
{
    const ocr_point *p = line->quad.p;
    ocr_point top = detect_plan_point(plan, p[line->right_to_left ? 1 : 0]);
    ocr_point bottom = detect_plan_point(plan, p[line->right_to_left ? 2 : 3]);
    float height = ocr_distance(top, bottom);
    if (height < 1 || height > 3 * plan->text_height)
        return true;
    ocr_point down = ocr_step((ocr_point){0, 0}, ocr_minus(bottom, top), 1 / height);
    ocr_point middle = ocr_step(top, down, height / 2), back = ocr_across(down);
    int ground = grey_at(plan, middle), reach = (int)(BULLET_CLEARANCE * height);
    int gap = (int)(MAX_BULLET_GAP * height), end = gap;
    ocr_box ink = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN}; /* back and down from the middle */
    ocr_point centre = middle;
    for (int x = 1; x < end && x < 2 * gap; x++) {
        for (int y = -reach; y <= reach; y++) {
            ocr_point at = ocr_step(ocr_step(middle, back, line->right_to_left ? -x : x), down, y);
            int grey = grey_at(plan, at);
            if (grey < 0 || abs(grey - ground) < MIN_INK)
                continue;
            ink = ocr_box_unite(ink, (ocr_box){x, y, x + 1, y + 1});
            centre = at;
            end = x + reach;
        }
        if (ink.right > 0 && ink.bottom - ink.top > MAX_BULLET * height)
            return true;
    }
    if (ink.right < 0)
        return true;
    int width = ink.right - ink.left, depth = ink.bottom - ink.top;
    if (width < MIN_BULLET * height || width > MAX_BULLET * height || 2 * width < depth ||
        abs(ink.top + ink.bottom - 1) > 2 * MAX_BULLET_OFFSET * height)
        return true;
    ocr_box box = {centre.x, centre.y, centre.x + 1, centre.y + 1};
    return detect_plan_add(plan, OCR_GRAPHIC_BULLET, detect_plan_clip(plan, box, width / 2));
}

bool detect_bullets(detect_plan *plan)
{
    bool done = true;
    for (size_t i = 0; done && i < plan->page->line_count; i++)
        done = add_bullet(plan, &plan->page->lines[i]);
    return done;
}
