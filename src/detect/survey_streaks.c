/* An upright line that runs through words is a scanner's streak or a line of squared paper. Taken
 * for a rule, it would make a table of prose. */
#include "base/util.h"
#include "detect/survey_plan.h"
#include "page/place.h"

#include <string.h>

/* In text heights: how far a line must run through words, which is three rows' worth, and how far
 * it must show outside of them. */
static const float MIN_THROUGH = 2, MIN_BARE = 2;
static const float MIN_SEEN = 0.5f; /* of its way through words; their strokes hide the rest */
/* Squared paper has this many lines through words, at most so many text heights apart. */
enum { MIN_SQUARED = 4 };
static const float MAX_SQUARE = 4;
enum { MAX_BREAK = 2, REACH = 2 /* pixels */ };

static bool is_streak(const detect_plan *plan, ocr_box box, const uint8_t *ridge)
{
    int through = 0, seen = 0;
    for (int y = box.top; y < box.bottom; y++)
        if (plan->marks[(size_t)y * plan->width + box.left] & PLAN_DEEP_IN_WORD)
            through++, seen += ridge[y];
    return through >= MIN_THROUGH * plan->text_height && seen >= MIN_SEEN * through;
}

void detect_streaks_in_column(detect_plan *plan, int x, const uint8_t *ridge)
{
    const uint8_t *marks = plan->marks + x;
    for (int y = 0; y < plan->height; y++) {
        const uint8_t *next = memchr(ridge + y, 1, (size_t)(plan->height - y));
        if (!next)
            break;
        y = (int)(next - ridge);
        ocr_box box = {x, y, x + 1, y + 1};
        int bare = 0;
        for (; y < plan->height && y <= box.bottom + MAX_BREAK; y++) {
            bool in_word = marks[(size_t)y * plan->width] & PLAN_WORD_CORE;
            bare += ridge[y] && !in_word;
            box.bottom = ridge[y] || in_word ? y + 1 : box.bottom;
        }
        if (bare < MIN_BARE * plan->text_height || !is_streak(plan, box, ridge))
            continue;
        detect_plan_mark(plan, detect_plan_clip(plan, box, REACH), PLAN_STREAK);
        plan->streak_count += plan->streak_count == 0 || x > plan->streaks.right + REACH;
        plan->streaks = plan->streaks.right ? ocr_box_unite(plan->streaks, box) : box;
    }
}

bool detect_is_streak(const detect_plan *plan, ocr_box rule)
{
    ocr_box all = plan->streaks;
    if (plan->streak_count >= MIN_SQUARED &&
        all.right - all.left <= MAX_SQUARE * plan->text_height * (plan->streak_count - 1))
        return rule.top < all.bottom && all.top < rule.bottom;
    int marked = 0, x = (rule.left + rule.right) / 2;
    for (int y = rule.top; y < rule.bottom; y++)
        marked += (plan->marks[(size_t)y * plan->width + x] & PLAN_STREAK) != 0;
    return rule.bottom - rule.top > rule.right - rule.left && 2 * marked > rule.bottom - rule.top;
}
