/* A heading in widely spaced capitals, as "R E P O R T". The detector may end it at any gap, and
 * the recogniser takes a ring that stands alone for a zero. */
#include "pipeline/lineup.h"

#include "base/ascii.h"
#include "base/util.h"
#include "detect/marks.h"

#include <stdlib.h>
#include <string.h>

enum { MIN_CAPITALS = 3 };
/* In heights. */
static const float MIN_ADVANCE = 0.85f; /* for each character; plain capitals take 0.7 */
static const float MIN_GAP = 0.4f;      /* plain capitals leave 0.1 */
static const float MAX_OFF_LEVEL = 0.1f, MIN_CAPITAL = 0.55f, REACH = 16;
static const float MAX_GAP_RATIO = 1.6f; /* to the mean gap: an I or an italic leaves more */

/* 0 if there is anything but capitals, zeros and spaces. */
static int count_characters(const char *text)
{
    int count = 0;
    if (text && !text[strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0 ")])
        for (; *text; text++)
            count += *text != ' ';
    return count;
}

static bool is_next_letter(const detect_mark *mark, const detect_mark *last, float gap)
{
    float own = fmaxf(mark->left - last->right, last->left - mark->right);
    return fabsf(mark->top - last->top) < MAX_OFF_LEVEL &&
           fabsf(mark->bottom - last->bottom) < MAX_OFF_LEVEL && own < MAX_GAP_RATIO * gap &&
           own > gap / MAX_GAP_RATIO;
}

/* The strip over all capitals that go on from its own at the same gaps. */
static ocr_strip follow(const ocr_strip *strip, detect_marks *marks)
{
    detect_mark *m = marks->items;
    size_t count = 0, first = 0, end = 0;
    for (size_t i = 0; i < marks->count; i++) {
        if (m[i].bottom - m[i].top < MIN_CAPITAL || !detect_mark_is_in_line(&m[i]))
            continue;
        first += m[i].right < 0;
        end += m[i].left < strip->length;
        m[count++] = m[i];
    }
    float gap = 0;
    for (size_t i = first + 1; i < end; i++)
        gap += (m[i].left - m[i - 1].right) / (float)(end - first - 1);
    if (end <= first || gap < MIN_GAP * ocr_strip_height(strip))
        return *strip;
    float from = 0, to = strip->length;
    while (first > 0 && is_next_letter(&m[first - 1], &m[first], gap))
        from = m[--first].left;
    while (end < count && is_next_letter(&m[end], &m[end - 1], gap))
        to = m[end++].right;
    return ocr_strip_part(strip, from, to);
}

/* The letters may all have strips of their own, as the cells of a table's row do. */
static bool has_more_letters(const page_job *job, const lineup *l, const ocr_strip *whole,
                             const detect_marks *letters)
{
    lineup_box box = lineup_box_of(l, whole);
    for (const detect_mark *m = letters->items; m < letters->items + letters->count; m++) {
        float middle = box.left + (m->left + m->right) / 2;
        bool read = m->bottom - m->top < MIN_CAPITAL;
        for (lineup_range r = lineup_row_range(l, &box); !read && r.first < r.end; r.first++)
            read = r.first->left < middle && middle < r.first->right &&
                   job->lines[r.first->strip].word_count > 0;
        if (!read)
            return true;
    }
    return false;
}

static bool add_whole(const page_job *job, const lineup *l, const lineup_box *box, ocr_strips *more)
{
    ocr_strip strip = lineup_strip_of(l, box);
    float reach = REACH * box->height;
    detect_marks marks;
    if (!detect_marks_find(&marks, job->image, &strip, -reach, strip.length + reach))
        return false;
    ocr_strip whole = follow(&strip, &marks);
    free(marks.items);
    if (whole.length < strip.length + MIN_GAP * box->height)
        return true;
    if (!detect_marks_find(&marks, job->image, &whole, 0, whole.length))
        return false;
    whole.score = job->strips.items[box->strip].score;
    bool done = !has_more_letters(job, l, &whole, &marks) || ocr_strips_add(more, &whole);
    free(marks.items);
    return done;
}

ocr_status pipeline_read_spaced_letters(page_job *job, ocr_error *err)
{
    lineup l;
    ocr_strips more = {0};
    bool done = lineup_build(&l, &job->strips, job->lines, job->direction);
    for (const lineup_box *box = l.boxes; done && box < l.boxes + l.count; box++) {
        const ocr_line *line = &job->lines[box->strip];
        int count = count_characters(line->text);
        if (count > 1 && box->right - box->left > MIN_ADVANCE * box->height * (float)count)
            done = add_whole(job, &l, box, &more);
    }
    ocr_status status = done ? pipeline_read_more(job, &more, err) : ocr_no_memory(err);
    free(l.boxes);
    ocr_strips_clear(&more);
    return status;
}

/* Whether a row holds capitals that stand alone, and else only capitals and zeros. */
static bool is_heading(const page_job *job, const lineup *l, const lineup_box *box)
{
    int lone = 0;
    for (lineup_range r = lineup_row_range(l, box); r.first < r.end; r.first++) {
        const ocr_line *line = &job->lines[r.first->strip];
        if (line->word_count == 0 || (r.first != box && !lineup_share_row(box, r.first)))
            continue;
        if (count_characters(line->text) == 0)
            return false;
        for (const ocr_word *word = line->words; word < line->words + line->word_count; word++)
            lone += !word->text[1] && *word->text != '0';
    }
    return lone >= MIN_CAPITALS;
}

/* Rows of a table have figures above or below them. */
static bool is_among_figures(const page_job *job, const lineup *l, const lineup_box *box)
{
    for (lineup_range r = lineup_column_range(l, box); r.first < r.end; r.first++) {
        const ocr_line *line = &job->lines[r.first->strip];
        for (size_t i = 0; lineup_share_column(box, r.first) && i < line->word_count; i++)
            if (ocr_is_all_digits(line->words[i].text))
                return true;
    }
    return false;
}

bool pipeline_settle_spaced_letters(page_job *job)
{
    if (job->options->allow)
        return true;
    lineup l;
    bool done = lineup_build(&l, &job->strips, job->lines, job->direction);
    for (const lineup_box *box = l.boxes; done && box < l.boxes + l.count; box++) {
        ocr_line *line = &job->lines[box->strip];
        if (line->word_count == 0 || !strchr(line->text, '0') || !is_heading(job, &l, box) ||
            is_among_figures(job, &l, box))
            continue;
        for (ocr_word *word = line->words; word < line->words + line->word_count; word++)
            if (strcmp(word->text, "0") == 0)
                *word->text = 'O';
        done = ocr_line_join_words(line);
    }
    free(l.boxes);
    return done;
}
