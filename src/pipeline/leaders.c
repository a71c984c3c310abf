/* Dots that lead from an entry to its number, as on a contents page. The recogniser passes over
 * most of them, but the rest would be stray points, and the layout would take the bare dots for a
 * picture. So the two sides become one line, without them. */
#include "pipeline/filter.h"

#include "base/utf8.h"
#include "detect/marks.h"
#include "pipeline/lineup.h"

#include <stdlib.h>
#include <string.h>

/* In heights. */
static const float MIN_GAP = 1.5f, MAX_OFF_ROW = 0.5f, MIN_HEIGHT = 0.6f;
static const float PROBE = 1.5f;       /* to each side: two dots of the most open leader */
static const float MAX_CLEARANCE = 2;  /* between the dots and the text */
static const float MAX_UNEVEN = 0.15f; /* of the step from dot to dot, and a pixel */
static const float MIN_LEAD = 4; /* to a doubted number: room for enough dots of an open leader */
static const float MIN_LED_PROBABILITY = 0.6f; /* as for any line */

typedef struct {
    bool found;
    bool stop, point; /* a dot before or after it is out of step, and so is text */
} leader;

static bool is_dots(const char *text)
{
    enum { MIDDLE_DOT = 0xB7, BULLET = 0x2022 };
    while (*text) {
        uint32_t c = ocr_utf8_next(&text);
        if (c != '.' && c != ',' && c != MIDDLE_DOT && c != BULLET)
            return false;
    }
    return true;
}

static bool is_number(const char *text)
{
    return strpbrk(text, "0123456789") || !text[strspn(text, ".ivxlc")];
}

static bool find_marks(detect_marks *out, const page_job *job, const ocr_strip *gap, float from,
                       float to)
{
    if (!detect_marks_find(out, job->image, gap, from, to))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < out->count; i++)
        if (out->items[i].top < DETECT_MARK_OUTSKIRTS &&
            out->items[i].bottom > -DETECT_MARK_OUTSKIRTS / 2)
            out->items[count++] = out->items[i];
    out->count = count;
    return true;
}

static float step_after(const detect_mark *mark)
{
    return (mark[1].left + mark[1].right - mark->left - mark->right) / 2;
}

/* A point, and not that of a question mark or the foot of a broken letter. */
static bool stands_alone(const detect_marks *marks, const detect_mark *dot, float height)
{
    for (const detect_mark *m = marks->items; m < marks->items + marks->count; m++)
        if (m != dot && m->left <= dot->right && m->right >= dot->left)
            return false;
    return detect_mark_is_dot(dot, height);
}

/* The even run of dots over the middle of a gap. */
static leader leader_among(const detect_marks *marks, const ocr_strip *gap)
{
    float height = ocr_strip_height(gap);
    const detect_mark *start = marks->items, *end = start + marks->count, *first = start;
    while (first + 1 < end && first[1].left < gap->length / 2)
        first++;
    if (end - first < 2 || !detect_mark_is_dot(first, height) ||
        !detect_mark_is_dot(first + 1, height))
        return (leader){0};
    const detect_mark *last = first + 1;
    for (bool grown = true; grown;) {
        float step = (last->left - first->left) / (float)(last - first);
        float slack = MAX_UNEVEN * step + fmaxf(height / DETECT_MARK_SAMPLES, 1);
        bool before = first > start && detect_mark_is_dot(first - 1, height) &&
                      fabsf(step_after(first - 1) - step) <= slack;
        bool after = last + 1 < end && detect_mark_is_dot(last + 1, height) &&
                     fabsf(step_after(last) - step) <= slack;
        first -= before, last += after, grown = before || after;
    }
    if (last - first + 1 < DETECT_LEADER_DOTS || first->left > MAX_CLEARANCE * height ||
        last->right < gap->length - MAX_CLEARANCE * height)
        return (leader){0};
    return (leader){true, first > start && stands_alone(marks, first - 1, height),
                    last + 1 < end && stands_alone(marks, last + 1, height)};
}

/* Most gaps are blank, which a short stretch shows. */
static bool find_leader(leader *out, const page_job *job, const ocr_strip *gap)
{
    float height = ocr_strip_height(gap), reach = fminf(PROBE * height, gap->length / 2);
    detect_marks marks;
    *out = (leader){0};
    if (!find_marks(&marks, job, gap, gap->length / 2 - reach, gap->length / 2 + reach))
        return false;
    size_t dots = 0;
    for (size_t i = 0; i < marks.count; i++)
        dots += detect_mark_is_dot(&marks.items[i], height);
    free(marks.items);
    if (dots < 2)
        return true;
    if (!find_marks(&marks, job, gap, -height, gap->length + height))
        return false;
    *out = leader_among(&marks, gap);
    free(marks.items);
    return true;
}

static ocr_word *first_text(const ocr_line *line)
{
    for (size_t i = 0; i < line->word_count; i++)
        if (!is_dots(line->words[i].text))
            return &line->words[i];
    return NULL;
}

static ocr_word *last_text(const ocr_line *line)
{
    for (size_t i = line->word_count; i-- > 0;)
        if (!is_dots(line->words[i].text))
            return &line->words[i];
    return NULL;
}

/* Moves the words of `tail` to the end of `head`, without the points that were read from dots. */
static bool join(ocr_line *head, ocr_line *tail, leader dots)
{
    size_t kept = (size_t)(last_text(head) - head->words) + 1;
    ocr_word *number = first_text(tail);
    size_t moved = (size_t)(tail->words + tail->word_count - number);
    ocr_line_remove_words(head, kept, head->word_count);
    ocr_word *words = reallocarray(head->words, kept + moved, sizeof *words);
    if (!words)
        return false;
    char *title = words[kept - 1].text;
    size_t length = strlen(title), points = strspn(number->text, ".");
    while (title[length - 1] == '.')
        length--;
    title[length + (dots.stop && title[length])] = '\0';
    points -= dots.point && points;
    memmove(number->text, number->text + points, strlen(number->text + points) + 1);
    number->after_leader = true;
    memcpy(words + kept, number, moved * sizeof *words);
    head->words = words;
    head->word_count += moved;
    head->quad = ocr_quad_between(&head->quad, &tail->quad);
    head->confidence = fminf(head->confidence, tail->confidence);
    head->text_probability = fminf(head->text_probability, tail->text_probability);
    tail->word_count -= moved;
    ocr_line_clear(tail);
    return ocr_line_join_words(head);
}

static bool may_be_joined(const ocr_line *line)
{
    return first_text(line) && !line->right_to_left && !evidence_has_marker(line);
}

/* A strip of single dots is low, and may read as any mark. */
static bool is_text_beside(const page_job *job, const lineup_box *other, const lineup_box *box)
{
    return first_text(&job->lines[other->strip]) && (other->height > MIN_HEIGHT * box->height ||
                                                     !evidence_is_marks(&job->lines[other->strip]));
}

/* Joins a line to the next text in its row, if a leader lies between. */
static bool follow_leader(page_job *job, const lineup *l, const lineup_box *box)
{
    lineup_range row = lineup_near(l, box->middle, MAX_OFF_ROW * box->height);
    ocr_line *head = &job->lines[box->strip];
    const lineup_box *next = NULL;
    for (const lineup_box *other = row.first; other < row.end; other++)
        if (other->left > box->left && is_text_beside(job, other, box) &&
            (!next || other->left < next->left))
            next = other;
    ocr_line *tail = next ? &job->lines[next->strip] : NULL;
    if (!tail || !may_be_joined(head) || !may_be_joined(tail) || !is_number(first_text(tail)->text))
        return true;
    lineup_box between = {.left = ocr_dot(last_text(head)->quad.p[1], l->direction),
                          .right = ocr_dot(first_text(tail)->quad.p[0], l->direction),
                          .middle = box->middle,
                          .height = box->height};
    if (between.right - between.left < MIN_GAP * box->height)
        return true;
    ocr_strip gap = lineup_strip_of(l, &between);
    leader dots;
    if (!find_leader(&dots, job, &gap))
        return false;
    if (!dots.found)
        return true;
    for (const lineup_box *other = row.first; other < row.end; other++)
        if (other != box && other != next && lineup_overlap(other, &between) > 0 &&
            !is_text_beside(job, other, box))
            ocr_line_clear(&job->lines[other->strip]);
    return join(head, tail, dots);
}

bool filter_keep_led_to(const page_job *job, bool *kept)
{
    lineup l;
    bool done = lineup_build(&l, &job->strips, job->lines, job->direction);
    for (const lineup_box *box = l.boxes; done && box < l.boxes + l.count; box++) {
        const ocr_line *line = &job->lines[box->strip];
        if (kept[box->strip] || !first_text(line) || line->text_probability < MIN_LED_PROBABILITY ||
            line->text[strspn(line->text, ".0123456789")])
            continue;
        lineup_box before = {.left = box->left - MIN_LEAD * box->height,
                             .right = box->left,
                             .middle = box->middle,
                             .height = box->height};
        ocr_strip gap = lineup_strip_of(&l, &before);
        leader dots;
        done = find_leader(&dots, job, &gap);
        kept[box->strip] = dots.found;
    }
    free(l.boxes);
    return done;
}

bool filter_join_at_leaders(page_job *job, bool *kept)
{
    lineup l;
    bool done = lineup_build(&l, &job->strips, job->lines, job->direction);
    for (size_t i = 0; done && i < l.count; i++)
        done = follow_leader(job, &l, &l.boxes[i]);
    /* A dot shows no direction, so the strips of some stand in no row. */
    for (size_t i = 0; i < job->strips.count; i++)
        kept[i] = first_text(&job->lines[i]);
    for (size_t i = 0; i < l.count; i++)
        kept[l.boxes[i].strip] = job->lines[l.boxes[i].strip].word_count > 0;
    free(l.boxes);
    pipeline_keep(job, kept);
    return done;
}
