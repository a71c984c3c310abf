/* Labels that run across the page, as under a chart's axis or over a table's narrow columns. The
 * detector is less sure of them and they have no upright neighbours, so they vouch for each other.
 * Each was read both ways, and most of them show which is right. */
#include "pipeline/filter.h"

#include "base/util.h"
#include "pipeline/lineup.h"

#include <stdlib.h>

/* Chosen on drawn charts. */
static const float MIN_SCORE = 0.5f, MIN_TEXT_PROBABILITY = 0.9f;
enum { MIN_MATES = 2, MAJORITY = 3 /* times as many sure labels as lie the other way */ };

static size_t count_sure(const page_job *job, const lineup *l)
{
    size_t count = 0;
    for (size_t i = 0; i < l->count; i++)
        count += pipeline_is_sure(&job->lines[l->boxes[i].strip]);
    return count;
}

static bool is_label(const page_job *job, const lineup *l, const lineup_box *box)
{
    const ocr_line *line = &job->lines[box->strip];
    return job->strips.items[box->strip].score >= MIN_SCORE && line->word_count > 0 &&
           line->text_probability >= MIN_TEXT_PROBABILITY && !evidence_is_marks(line) &&
           !evidence_has_marker(line) && lineup_column_mates(l, box) >= MIN_MATES;
}

/* Whether a strip stands among labels that all lie the other way. */
static bool is_backwards(const page_job *job, const lineup *labels, size_t index)
{
    lineup_box box = lineup_box_of(labels, &job->strips.items[index]);
    return !pipeline_shows_its_way(&job->lines[index]) &&
           lineup_column_mates(labels, &box) >= MIN_MATES;
}

bool filter_settle_turned_labels(const page_job *job, bool *kept)
{
    ocr_point down = ocr_across(job->direction), ways[2] = {down, {-down.x, -down.y}};
    lineup sides[2] = {0};
    bool done = lineup_build(&sides[0], &job->strips, job->lines, ways[0]) &&
                lineup_build(&sides[1], &job->strips, job->lines, ways[1]);
    size_t sure[2] = {count_sure(job, &sides[0]), count_sure(job, &sides[1])};
    for (int side = 0; done && side < 2; side++) {
        const lineup *l = &sides[side];
        bool outvoted = sure[!side] >= MAJORITY * OCR_MAX(sure[side], 1);
        for (const lineup_box *box = l->boxes; box < l->boxes + l->count; box++) {
            if (!outvoted)
                kept[box->strip] |= is_label(job, l, box);
            else if (is_backwards(job, &sides[!side], box->strip))
                kept[box->strip] = false;
        }
    }
    free(sides[0].boxes);
    free(sides[1].boxes);
    return done;
}
