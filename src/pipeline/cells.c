/* A character alone in its cell has no word around it to say which of its look-alikes it is. The
 * cells nearby do, and for a dash, its length. */
#include "pipeline/lineup.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "base/util.h"
#include "detect/marks.h"

#include <stdlib.h>
#include <string.h>

static const float SURE = 0.98f; /* such a letter stands whatever its neighbours are */
/* In heights. Hyphens are 0.3 long and en dashes 0.5, with a pixel of blur; em dashes 1. */
static const float MIN_EN_DASH = 0.43f, MIN_EM_DASH = 0.78f;
static const float MAX_FLAT = 0.2f, MAX_OFF_MIDDLE = 0.2f, MARGIN = 0.3f;

typedef struct {
    const char *doubted, *meant;
    const char *witnesses; /* what a cell of the same column must begin with */
    bool is_mark;          /* then one of the same row will do, and even a sure reading yields */
} look_alikes;

static const look_alikes LOOK_ALIKES[] = {
    {"OoОоΟο", "0", "0123456789", false},
    {"lI|", "1", "0123456789", false},
    {"XxХхΧ×", "✗", "✗", true},
    {"Vv√", "✓", "✓", true},
};

/* Whether the first character of a text is one of these. */
static bool begins_with(const char *text, const char *characters)
{
    uint32_t c = ocr_utf8_next(&text);
    while (*characters)
        if (ocr_utf8_next(&characters) == c)
            return true;
    return false;
}

static bool set_word(ocr_line *line, size_t index, const char *text)
{
    char *copy = strdup(text);
    if (!copy)
        return false;
    free(line->words[index].text);
    line->words[index].text = copy;
    return ocr_line_join_words(line);
}

/* Whether its neighbours speak for the other character. Lone letters above and below speak against.
 */
static bool is_outvoted(const page_job *job, const lineup *l, const lineup_box *box,
                        const look_alikes *group)
{
    int votes = 0;
    for (lineup_range r = lineup_column_range(l, box); r.first < r.end; r.first++) {
        const char *text = job->lines[r.first->strip].text;
        bool column = lineup_share_column(box, r.first);
        if (!text || !(column || (group->is_mark && lineup_share_row(box, r.first))))
            continue;
        if (begins_with(text, group->witnesses))
            votes++;
        else if (column && !text[1] && ocr_is_ascii_letter(*text))
            votes -= !begins_with(text, group->doubted);
    }
    return votes > 0;
}

static bool measure_dash(const page_job *job, const lineup_box *box, ocr_line *line)
{
    const ocr_strip *strip = &job->strips.items[box->strip];
    detect_marks marks;
    if (!detect_marks_find(&marks, job->image, strip, -MARGIN * box->height,
                           strip->length + MARGIN * box->height))
        return false;
    float length = 0;
    int strokes = 0;
    for (const detect_mark *m = marks.items; m < marks.items + marks.count; m++)
        if (m->bottom - m->top < MAX_FLAT && fabsf(m->top + m->bottom) < 2 * MAX_OFF_MIDDLE) {
            length = (m->right - m->left) / box->height;
            strokes++;
        }
    free(marks.items);
    return strokes != 1 || set_word(line, 0,
                                    length < MIN_EN_DASH   ? "-"
                                    : length < MIN_EM_DASH ? "–"
                                                           : "—");
}

static bool settle(page_job *job, const lineup *l, const lineup_box *box)
{
    ocr_line *line = &job->lines[box->strip];
    ocr_strip_source source = job->strips.items[box->strip].source;
    if (line->word_count != 1 || source == OCR_STRIP_LISTING)
        return true;
    size_t length = ocr_utf8_length(line->text);
    if (source == OCR_STRIP_ROW && length <= 2 && begins_with(line->text, "-–—"))
        return measure_dash(job, box, line);
    for (size_t i = 0; length == 1 && i < OCR_COUNT(LOOK_ALIKES); i++)
        if (begins_with(line->text, LOOK_ALIKES[i].doubted) &&
            (LOOK_ALIKES[i].is_mark || line->confidence < SURE) &&
            is_outvoted(job, l, box, &LOOK_ALIKES[i]))
            return set_word(line, 0, LOOK_ALIKES[i].meant);
    return true;
}

static const char *const CROSSES[] = {"X", "x", "×"};
enum { CROSS_COUNT = OCR_COUNT(CROSSES) };

/* CROSS_COUNT for any other word. */
static size_t cross_of(const ocr_word *word)
{
    size_t i = 0;
    while (i < CROSS_COUNT && strcmp(word->text, CROSSES[i]) != 0)
        i++;
    return i;
}

static size_t count_crosses(const ocr_line *line)
{
    for (size_t i = 0; i < line->word_count; i++)
        if (cross_of(&line->words[i]) == CROSS_COUNT)
            return 0;
    return line->word_count;
}

/* In lines of nothing else, a doubted cross is spelt as most of the page's are. */
static bool settle_crosses(page_job *job)
{
    enum { MAJORITY = 3 }; /* to one */
    ocr_line *const end = job->lines + job->strips.count;
    size_t counts[CROSS_COUNT + 1] = {0}, all = 0, most = 0;
    for (const ocr_line *line = job->lines; line < end; line++)
        for (size_t i = count_crosses(line); i-- > 0; all++) {
            size_t cross = cross_of(&line->words[i]);
            counts[cross]++;
            most = counts[cross] > counts[most] ? cross : most;
        }
    if (counts[most] == all || counts[most] < MAJORITY * (all - counts[most]))
        return true;
    for (ocr_line *line = job->lines; line < end; line++)
        for (size_t i = count_crosses(line); i-- > 0;)
            if (line->words[i].confidence < SURE && !set_word(line, i, CROSSES[most]))
                return false;
    return true;
}

bool pipeline_settle_cells(page_job *job)
{
    /* The other character may not be an allowed one. */
    if (job->options->allow)
        return true;
    lineup l;
    bool done = lineup_build(&l, &job->strips, job->lines, job->direction);
    for (size_t i = 0; done && i < l.count; i++)
        done = settle(job, &l, &l.boxes[i]);
    free(l.boxes);
    return done && settle_crosses(job);
}
