#include "detect/survey_plan.h"

#include "base/quantile.h"
#include "base/util.h"
#include "detect/survey.h"
#include "page/place.h"

#include <stdlib.h>
#include <string.h>

/* In pixels. A hairline of light grey still shows when text is this high. */
static const float TEXT_HEIGHT = 12;
static const float USUAL_TEXT_INCHES = 10.0f / 72;
/* These bound the work, and keep a column's sum within 16 bits. */
static const float MAX_PIXELS = 4e6f;
enum { MAX_SHRINK = 128 };
/* In radians. Rules are followed through less skew than this. */
static const float MIN_SKEW = 0.006f;
/* A page whose paper is darker has light ink. */
enum { MIN_PAPER = 100 };
/* Of a word's height: what PLAN_WORD adds at the top and bottom, and PLAN_WORD_CORE leaves out. */
static const float WORD_MARGIN = 0.12f;
/* In text heights: what PLAN_DEEP_IN_WORD leaves out at a word's ends, where a rule may touch it.
 */
static const float WORD_DEPTH = 0.4f;

ocr_point detect_plan_point(const detect_plan *plan, ocr_point in_image)
{
    ocr_point p = ocr_minus(in_image, plan->origin);
    float scale = 1 / ocr_dot(plan->along, plan->along);
    return (ocr_point){scale * ocr_dot(p, plan->along),
                       scale * ocr_dot(p, ocr_across(plan->along))};
}

static ocr_point image_point(const detect_plan *plan, float x, float y)
{
    return ocr_step(ocr_step(plan->origin, plan->along, x), ocr_across(plan->along), y);
}

ocr_box detect_plan_clip(const detect_plan *plan, ocr_box box, int margin)
{
    return (ocr_box){OCR_CLAMP(box.left - margin, 0, plan->width),
                     OCR_CLAMP(box.top - margin, 0, plan->height),
                     OCR_CLAMP(box.right + margin, 0, plan->width),
                     OCR_CLAMP(box.bottom + margin, 0, plan->height)};
}

void detect_plan_mark(detect_plan *plan, ocr_box box, uint8_t mark)
{
    for (int y = box.top; y < box.bottom; y++) {
        uint8_t *row = plan->marks + (size_t)y * plan->width;
        for (int x = box.left; x < box.right; x++)
            row[x] |= mark;
    }
}

bool detect_plan_add(detect_plan *plan, ocr_graphic_kind kind, ocr_box box)
{
    ocr_page *page = plan->page;
    if (page->graphic_count >= plan->graphic_room) {
        size_t room = 2 * page->graphic_count + 16;
        ocr_graphic *graphics = reallocarray(page->graphics, room, sizeof *graphics);
        if (!graphics)
            return false;
        page->graphics = graphics;
        plan->graphic_room = room;
    }
    ocr_quad quad = {{image_point(plan, box.left, box.top), image_point(plan, box.right, box.top),
                      image_point(plan, box.right, box.bottom),
                      image_point(plan, box.left, box.bottom)}};
    page->graphics[page->graphic_count++] = (ocr_graphic){kind, quad};
    return true;
}

/* The box around the quad, without `margin` of its height at the top and at the bottom. */
static ocr_box box_of(const detect_plan *plan, const ocr_quad *quad, float margin)
{
    ocr_point low = {plan->width, plan->height}, high = {0, 0};
    for (int i = 0; i < 4; i++) {
        ocr_point corner = ocr_step(quad->p[i], ocr_minus(quad->p[3 - i], quad->p[i]), margin);
        ocr_point p = detect_plan_point(plan, corner);
        low = (ocr_point){fminf(low.x, p.x), fminf(low.y, p.y)};
        high = (ocr_point){fmaxf(high.x, p.x), fmaxf(high.y, p.y)};
    }
    return detect_plan_clip(plan, (ocr_box){low.x, low.y, ceilf(high.x), ceilf(high.y)}, 0);
}

static inline void mean_groups(uint8_t *restrict out, const uint16_t *restrict sums, size_t count,
                               size_t group, float scale)
{
    for (size_t x = 0; x < count; x++) {
        int sum = 0;
        for (size_t i = 0; i < group; i++)
            sum += sums[x * group + i];
        out[x] = (uint8_t)((float)sum * scale + 0.25f);
    }
}

/* Each pixel becomes the mean of a square of the image's, over all channels. */
OCR_WIDE static bool shrink(detect_plan *plan, const ocr_image *image, int factor)
{
    size_t stride = (size_t)image->width * image->channels, group = factor * image->channels;
    uint16_t *restrict sums = malloc(stride * sizeof *sums);
    uint8_t *out = plan->grey = calloc(plan->width, plan->height);
    float scale = 1 / (float)(group * factor);
    for (int y = 0; sums && out && y < plan->height; y++) {
        memset(sums, 0, stride * sizeof *sums);
        for (int i = 0; i < factor; i++) {
            const uint8_t *restrict row = image->pixels + ((size_t)y * factor + i) * stride;
            for (size_t x = 0; x < stride; x++)
                sums[x] += row[x];
        }
        /* Constant sizes let the compiler vectorise the common cases. */
        switch (group) {
#define CASE(size)                                                                                 \
    case size:                                                                                     \
        mean_groups(out, sums, plan->width, size, scale);                                          \
        break
            CASE(1);
            CASE(2);
            CASE(3);
            CASE(4);
            CASE(6);
            CASE(9);
#undef CASE
        default:
            mean_groups(out, sums, plan->width, group, scale);
        }
        out += plan->width;
    }
    bool done = sums && out;
    free(sums);
    return done;
}

/* Among the text, since a desk or a scanner's lid may cover more of the image than the paper. */
static int commonest_grey(const detect_plan *plan)
{
    enum { STEP = 3 }; /* a sample is enough */
    const ocr_page *page = plan->page;
    ocr_box box = {0, 0, plan->width, plan->height};
    for (size_t i = 0; i < page->line_count; i++) {
        ocr_box own = box_of(plan, &page->lines[i].quad, 0);
        box = i ? ocr_box_unite(box, own) : own;
    }
    size_t counts[256] = {0};
    for (int y = box.top; y < box.bottom; y += STEP)
        for (int x = box.left; x < box.right; x += STEP)
            counts[plan->grey[(size_t)y * plan->width + x]]++;
    int best = 0;
    for (int grey = 1; grey < 256; grey++)
        best = counts[grey] >= counts[best] ? grey : best;
    return best;
}

static void make_ink_dark(detect_plan *plan)
{
    plan->paper = commonest_grey(plan);
    if (plan->paper >= MIN_PAPER)
        return;
    plan->paper = 255 - plan->paper;
    for (size_t i = 0; i < (size_t)plan->width * plan->height; i++)
        plan->grey[i] = 255 - plan->grey[i];
}

/* Bilinear, in fixed point. */
static void sample_row(const detect_plan *plan, ocr_point from, ocr_point step, uint8_t *out,
                       int count)
{
    enum { BITS = 24, ONE = 1 << BITS, WEIGHT_BITS = 8 };
    int64_t x = (int64_t)(from.x * ONE), y = (int64_t)(from.y * ONE);
    const int64_t dx = (int64_t)(step.x * ONE), dy = (int64_t)(step.y * ONE);
    const uint64_t width = plan->width, height = plan->height;
    const uint8_t *grey = plan->grey, paper = plan->paper;
    for (int i = 0; i < count; i++, x += dx, y += dy) {
        uint64_t column = (uint64_t)x >> BITS, row = (uint64_t)y >> BITS;
        if (column >= width - 1 || row >= height - 1) {
            out[i] = paper;
            continue;
        }
        const uint8_t *above = grey + row * width + column, *below = above + width;
        int right = (uint8_t)(x >> (BITS - WEIGHT_BITS)),
            down = (uint8_t)(y >> (BITS - WEIGHT_BITS));
        int top = (above[0] << WEIGHT_BITS) + right * (above[1] - above[0]);
        int bottom = (below[0] << WEIGHT_BITS) + right * (below[1] - below[0]);
        out[i] =
            (uint8_t)((((top + 64) << WEIGHT_BITS) + down * (bottom - top)) >> 2 * WEIGHT_BITS);
    }
}

/* A long strip stays as it is, since its corners would make the plan huge. */
static bool remove_skew(detect_plan *plan, float skew)
{
    ocr_point along = {cosf(skew), sinf(skew)}, down = ocr_across(along);
    float width = plan->width * fabsf(along.x) + plan->height * fabsf(along.y);
    float height = plan->width * fabsf(along.y) + plan->height * fabsf(along.x);
    if (fabsf(skew) < MIN_SKEW || width * height > 2 * MAX_PIXELS)
        return true;
    ocr_point centre = {plan->width / 2.0f, plan->height / 2.0f};
    ocr_point origin = ocr_step(ocr_step(centre, along, -width / 2), down, -height / 2);
    uint8_t *grey = calloc((size_t)width, (size_t)height), *out = grey;
    if (!grey)
        return false;
    for (int y = 0; y < (int)height; y++, out += (size_t)width)
        sample_row(plan, ocr_step(origin, down, y), along, out, (int)width);
    float factor = plan->along.x;
    free(plan->grey);
    plan->grey = grey;
    plan->width = (int)width;
    plan->height = (int)height;
    plan->origin = ocr_step(plan->origin, origin, factor);
    plan->along = (ocr_point){factor * along.x, factor * along.y};
    return true;
}

/* Fills the box with its median grey, which is the ground's since ink covers less than half. */
static void paint_out(detect_plan *plan, ocr_box box)
{
    size_t counts[256] = {0}, half = 0, below = 0;
    if (box.right <= box.left)
        return;
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x += 2, half++)
            counts[plan->grey[(size_t)y * plan->width + x]]++;
    }
    int ground = 0;
    while (ground < 255 && (below += counts[ground]) <= half / 2)
        ground++;
    for (int y = box.top; y < box.bottom; y++)
        memset(plan->grey + (size_t)y * plan->width + box.left, ground, box.right - box.left);
    detect_plan_mark(plan, box, PLAN_PAINTED);
}

static bool survey(detect_plan *plan)
{
    const ocr_page *page = plan->page;
    int depth = (int)ceilf(WORD_DEPTH * plan->text_height);
    plan->marks = calloc(plan->width, plan->height);
    if (!plan->marks)
        return false;
    for (const ocr_line *line = page->lines; line < page->lines + page->line_count; line++) {
        for (size_t i = 0; i < line->word_count; i++) {
            detect_plan_mark(plan, box_of(plan, &line->words[i].quad, -WORD_MARGIN), PLAN_WORD);
            ocr_box core = box_of(plan, &line->words[i].quad, WORD_MARGIN);
            detect_plan_mark(plan, core, PLAN_WORD_CORE);
            core.left += depth, core.right -= depth;
            detect_plan_mark(plan, core, PLAN_DEEP_IN_WORD);
        }
    }
    if (!detect_rules(plan))
        return false;
    for (size_t i = 0; i < page->line_count + page->unread_count; i++) {
        const ocr_quad *quad =
            i < page->line_count ? &page->lines[i].quad : &page->unread[i - page->line_count].quad;
        ocr_box box = box_of(plan, quad, 0);
        paint_out(plan, detect_plan_clip(plan, box, 1));
        detect_plan_mark(plan, detect_plan_clip(plan, box, 3), PLAN_EXPLAINED);
    }
    return detect_bullets(plan) && detect_areas(plan);
}

bool detect_graphics(ocr_page *page)
{
    const ocr_image *image = &page->image;
    /* A picture without text may be the background of a PDF's own. */
    if (page->line_count == 1 || (page->line_count == 0 && image->dpi_y <= 0))
        return true;
    float *heights = malloc((page->line_count + 1) * sizeof *heights);
    if (!heights)
        return false;
    for (size_t i = 0; i < page->line_count; i++)
        heights[i] = ocr_distance(page->lines[i].quad.p[0], page->lines[i].quad.p[3]);
    float height = page->line_count ? ocr_quantile(heights, page->line_count, 0.5f)
                                    : USUAL_TEXT_INCHES * image->dpi_y;
    free(heights);
    float least = ceilf(sqrtf((float)image->width * (float)image->height / MAX_PIXELS));
    int factor = (int)fminf(fmaxf(roundf(height / TEXT_HEIGHT), least), MAX_SHRINK);
    detect_plan plan = {.width = image->width / factor,
                        .height = image->height / factor,
                        .text_height = fmaxf(height / factor, TEXT_HEIGHT / 2),
                        .along = {factor, 0},
                        .page = page};
    if (OCR_MIN(plan.width, plan.height) < TEXT_HEIGHT)
        return true;
    bool done = shrink(&plan, image, factor);
    if (done)
        make_ink_dark(&plan);
    done = done && remove_skew(&plan, page->skew) && survey(&plan);
    free(plan.grey);
    free(plan.marks);
    return done;
}
