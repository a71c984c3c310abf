/* Two strips of one row may overlap by too little for NMS, yet both read the words where they meet.
 */
#include "pipeline/filter.h"

#include "pipeline/lineup.h"

#include <stdlib.h>

static const float MIN_COVERED = 0.6f;   /* of a word; the rest allows for the error of its edges */
static const float MAX_GAP = 0.3f;       /* in heights: a crop shows so much beyond its strip */
static const float MAX_HEIGHT_RATIO = 2; /* beyond that of two strips of one line */

static float left_of(const lineup *l, const ocr_word *word)
{
    return ocr_dot(word->quad.p[0], l->direction);
}

static float right_of(const lineup *l, const ocr_word *word)
{
    return ocr_dot(word->quad.p[1], l->direction);
}

static float width_of(const lineup *l, const ocr_word *word)
{
    return right_of(l, word) - left_of(l, word);
}

static bool drop_word(ocr_line *line, size_t at)
{
    ocr_line_remove_words(line, at, at + 1);
    line->quad = ocr_quad_between(&line->words->quad, &line->words[line->word_count - 1].quad);
    return ocr_line_join_words(line);
}

/* Where both end words are repeated, the narrower goes: it may be cut off. */
static bool part(const lineup *l, ocr_line *left, ocr_line *right)
{
    bool done = true;
    for (bool going = !left->right_to_left && !right->right_to_left; going && done;) {
        ocr_word *last = &left->words[left->word_count - 1], *first = right->words;
        float shared = right_of(l, last) - left_of(l, first);
        bool last_goes = left->word_count > 1 && shared > MIN_COVERED * width_of(l, last);
        bool first_goes = right->word_count > 1 && shared > MIN_COVERED * width_of(l, first);
        if (last_goes && (!first_goes || width_of(l, last) < width_of(l, first)))
            done = drop_word(left, left->word_count - 1);
        else if ((going = first_goes))
            done = drop_word(right, 0);
    }
    return done;
}

static bool meet(const lineup_box *left, const lineup_box *right)
{
    float low = fminf(left->height, right->height), high = fmaxf(left->height, right->height);
    return right->left > left->left && right->right > left->right &&
           right->left < left->right + MAX_GAP * low && high < MAX_HEIGHT_RATIO * low;
}

bool filter_drop_repeats(page_job *job)
{
    lineup l;
    bool done = lineup_build(&l, &job->strips, job->lines, job->direction);
    for (const lineup_box *box = l.boxes; done && box < l.boxes + l.count; box++)
        for (lineup_range r = lineup_row_range(&l, box); done && r.first < r.end; r.first++)
            if (meet(box, r.first))
                done = part(&l, &job->lines[box->strip], &job->lines[r.first->strip]);
    free(l.boxes);
    return done;
}
