/* Cuts the page at its longest gutter into what lies above, left, right and below, and then each of
 * those in the same way. What has no gutter left is a zone. */
#include "base/util.h"
#include "layout/gutter.h"
#include "layout/steps.h"

#include <stdlib.h>
#include <string.h>

/* Together these bound the work for each phrase. */
enum { MAX_PLACES = 16, MAX_DEPTH = 48 };

/* In text heights: the shortest rule that parts columns, and the narrowest column. */
static const float MIN_COLUMN_RULE = 6, MIN_COLUMN = 2;
/* In text heights: how far from prose a gutter is sought, and how ragged its margin may be. */
static const float GUTTER_OFFSET = 0.5f, MAX_RAG = 3;

/* A masthead is at most this many text heights tall, and its rule spans this share of the zone. */
static const float MAX_MASTHEAD = 8, MIN_MASTHEAD_RULE = 0.85f;

typedef struct {
    const layout_drawing *drawing;
    float leading;
    float *values;          /* scratch, three for each phrase */
    layout_phrase **sorted; /* scratch */
    int zones;              /* finished so far */
    int labels;             /* counts down: numbers for zones that may yet be cut */
} cutter;

typedef struct {
    float x;
    float votes;
} place;

static float centrality(layout_box all, float x)
{
    return layout_centrality((x - all.left) / layout_width(all));
}

/* Keeps the places with the most votes, in falling order. */
static void nominate(place *places, place candidate)
{
    for (int i = 0; i < MAX_PLACES; i++) {
        if (candidate.votes > places[i].votes) {
            place displaced = places[i];
            places[i] = candidate;
            candidate = displaced;
        }
    }
}

/* A gutter has prose or a region on one side at least, so it is sought just outside those. */
static void find_places(cutter *c, layout_zone zone, layout_box all, place *places)
{
    size_t count = 0;
    for (size_t i = 0; i < zone.count; i++) {
        const layout_phrase *p = zone.phrases[i];
        float margin = GUTTER_OFFSET * p->box.height;
        bool inner = p->box.left > all.left + MIN_COLUMN * p->box.height;
        /* The first line of a caption is all that may show where it is, so it has two votes. */
        if (inner && p->caption)
            c->values[count++] = p->box.left - margin;
        if (inner && (p->prose || p->solid || p->caption))
            c->values[count++] = p->box.left - margin;
        if (p->wrapped && p->beside[LAYOUT_RIGHT] && !p->beside[LAYOUT_RIGHT]->prose &&
            p->box.right > p->stack.right - MAX_RAG * p->box.height)
            c->values[count++] = fmaxf(p->stack.right, p->box.right) + margin;
    }
    ocr_quantile(c->values, count, 0);
    for (size_t from = 0, to = 0; from < count; from = to) {
        while (to < count && c->values[to] <= c->values[from] + all.height)
            to++;
        float x = c->values[(from + to) / 2];
        if (to - from >= 2)
            nominate(places, (place){x, (float)(to - from) * centrality(all, x)});
    }
}

/* What stands above a rule across all columns heads them, although the gutter runs on through it.
 */
static void start_below_masthead(const cutter *c, layout_zone zone, layout_box all,
                                 layout_gutter *gutter)
{
    float top = zone.phrases[gutter->from]->box.mid;
    float limit =
        fminf(top + MAX_MASTHEAD * all.height, (top + zone.phrases[gutter->to - 1]->box.mid) / 2);
    layout_rules rules = layout_rules_between(c->drawing, LAYOUT_LEVEL, top, limit);
    for (const layout_rule *rule = rules.items; rule < rules.items + rules.count; rule++) {
        /* Each column may have its own piece of the rule. */
        layout_rules pieces =
            layout_rules_between(c->drawing, LAYOUT_LEVEL, rule->at, rule->at + all.height / 4);
        bool across = layout_rules_cover(pieces, all.left, all.right) > MIN_MASTHEAD_RULE;
        while (across && zone.phrases[gutter->from]->box.mid < rule->at)
            gutter->from++;
    }
}

static layout_gutter find_gutter(cutter *c, layout_zone zone)
{
    layout_box all = zone.phrases[0]->box;
    for (size_t i = 1; i < zone.count; i++)
        all = layout_join(all, zone.phrases[i]->box);
    place places[MAX_PLACES] = {0};
    find_places(c, zone, all, places);

    layout_gutter best = {0};
    for (int i = 0; i < MAX_PLACES && places[i].votes > 0; i++) {
        layout_gutter gutter = layout_gutter_at(zone, places[i].x, c->leading);
        gutter.score *= centrality(all, gutter.x);
        if (gutter.score > best.score)
            best = gutter;
    }
    layout_rules rules = layout_rules_between(c->drawing, LAYOUT_UPRIGHT, all.left, all.right);
    for (size_t i = 0, tried = 0; i < rules.count && tried < MAX_PLACES; i++) {
        layout_rule rule = rules.items[i];
        if (!rule.stroked || rule.to - rule.from < MIN_COLUMN_RULE * all.height)
            continue;
        layout_gutter gutter = layout_gutter_along(zone, rule.at, rule.from, rule.to);
        tried += gutter.to > 0;
        if (gutter.score > best.score)
            best = gutter;
    }
    if (best.score > 0)
        start_below_masthead(c, zone, all, &best);
    return best;
}

enum { LEFT_PART, RIGHT_PART, INSET_PART, PARTS };

/* Reorders the phrases beside a gutter into its parts, each still from top to bottom. */
static void partition(cutter *c, layout_zone beside, float x, layout_zone parts[PARTS])
{
    size_t count = 0;
    for (int part = 0; part < PARTS; part++) {
        size_t first = count;
        for (size_t i = 0; i < beside.count; i++) {
            layout_phrase *p = beside.phrases[i];
            if (part == (layout_floats_at(p, x) ? INSET_PART : (int)layout_side_of(p, x)))
                c->sorted[count++] = p;
        }
        parts[part] = (layout_zone){beside.phrases + first, count - first};
    }
    memcpy((void *)beside.phrases, (void *)c->sorted, count * sizeof *c->sorted);
}

static void label(layout_zone zone, int number)
{
    for (size_t i = 0; i < zone.count; i++)
        zone.phrases[i]->zone = number;
}

static void cut(cutter *c, layout_zone zone, int depth)
{
    if (zone.count == 0)
        return;
    label(zone, --c->labels);
    layout_gutter gutter = depth < MAX_DEPTH ? find_gutter(c, zone) : (layout_gutter){0};
    if (gutter.score == 0) {
        label(zone, c->zones++);
        return;
    }
    cut(c, (layout_zone){zone.phrases, gutter.from}, depth + 1);
    for (size_t at = gutter.from; at < gutter.to;) {
        layout_zone beside = {zone.phrases + at, gutter.to - at}, parts[PARTS] = {0};
        if (gutter.in_bands)
            beside.count = layout_first_band(beside, c->leading);
        if (layout_are_level(beside.phrases[0], beside.phrases[beside.count - 1]))
            parts[0] = beside;
        else
            partition(c, beside, gutter.x, parts);
        for (int part = 0; part < PARTS; part++)
            cut(c, parts[part], depth + 1);
        at += beside.count;
    }
    cut(c, (layout_zone){zone.phrases + gutter.to, zone.count - gutter.to}, depth + 1);
}

static float usual_leading(const layout_phrase *phrases, size_t count, float *values)
{
    size_t pairs = 0;
    for (const layout_phrase *p = phrases; p < phrases + count; p++) {
        if (p->prose && p->below)
            values[pairs++] = (p->below->box.mid - p->box.mid) / p->box.height;
    }
    return ocr_quantile(values, pairs, 0.5f);
}

static int top_down(const void *left, const void *right)
{
    const layout_phrase *a = *(layout_phrase *const *)left, *b = *(layout_phrase *const *)right;
    return a->box.mid != b->box.mid ? OCR_ORDER(a->box.mid, b->box.mid) : OCR_ORDER(a, b);
}

bool layout_find_zones(layout_sheet *sheet, const layout_drawing *drawing)
{
    size_t room = sheet->count;
    layout_phrase *phrases = calloc(room, sizeof *phrases);
    size_t *phrase_of = calloc(room, sizeof *phrase_of);
    layout_phrase **order = (layout_phrase **)calloc(2 * room, sizeof *order);
    float *values = calloc(3 * room, sizeof *values);
    bool done = phrases && phrase_of && order && values;
    size_t count = done ? layout_make_phrases(sheet, phrases, phrase_of) : 0;
    done = count > 0 && layout_find_prose(phrases, count);
    if (done) {
        for (size_t i = 0; i < count; i++)
            order[i] = &phrases[i];
        qsort((void *)order, count, sizeof *order, top_down);
        cutter c = {drawing, usual_leading(phrases, count, values), values, order + room, 0, 0};
        cut(&c, (layout_zone){order, count}, 0);
        for (size_t i = 0; i < sheet->count; i++)
            sheet->pieces[i].zone = phrases[phrase_of[i]].zone;
    }
    free(phrases);
    free(phrase_of);
    free((void *)order);
    free(values);
    return done;
}
