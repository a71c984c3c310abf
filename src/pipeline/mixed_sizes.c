/* The detector takes large and small type in one line for a line that tapers, or passes over one of
 * them. So it sees each size on its own, and the parts stay if together they read better. */
#include "pipeline/job.h"

#include "detect/overlap.h"
#include "detect/sizes.h"
#include "image/resize.h"
#include "page/script.h"

#include <stdlib.h>

static const float MIN_LEVEL = 0.95f;  /* a cosine: such a strip leans by its taper */
static const float MIN_HEIGHT = 14;    /* pixels; a lower strip has no room for two sizes */
static const float MIN_GAIN = 0.2f;    /* half of what a sure character is worth */
static const float MIN_SPANNED = 0.7f; /* of a run's ink, by its strip */
static const float MIN_RATIO = 1.5f;   /* of the parts' heights; less reads well as one line */
/* On a dense page only headings are tried, which are this much higher than its mean line. */
static const float MIN_HEADING = 1.35f;
/* A sure word is in one size. Figures may not be, as in a price with small cents. */
enum { MIN_LETTERS = 5 };

typedef struct {
    ocr_strip strip;
    ocr_box box; /* of its run */
    ocr_line line;
} part;

/* Takes the strip that spans most of a run's ink, and leaves none where none spans enough. */
static ocr_status find_part(const page_job *job, const detect_size_run *run, part *out,
                            ocr_error *err)
{
    *out = (part){.box = ocr_box_in(job->image, run->box)};
    ocr_strips found = {0};
    ocr_status status = pipeline_detect_close(job, out->box, run->height, &found, err);
    float most = MIN_SPANNED * rect_width(run->ink);
    for (ocr_strip *strip = found.items; strip < found.items + found.count; strip++) {
        if (strip->direction.x < 0)
            ocr_strip_reverse(strip);
        if (strip->direction.x > MIN_LEVEL && strip->length > most &&
            rect_holds(run->ink, ocr_strip_centre(strip)))
            out->strip = *strip, most = strip->length;
    }
    ocr_strips_clear(&found);
    return status;
}

static bool differ_in_size(const part *parts, size_t count)
{
    float low = INFINITY, high = 0;
    for (const part *p = parts; p < parts + count; p++) {
        low = fminf(low, ocr_strip_height(&p->strip));
        high = fmaxf(high, ocr_strip_height(&p->strip));
    }
    return high > MIN_RATIO * low;
}

/* From a copy of its box, since a large crop's margin would show a small letter as a full stop. */
static ocr_status read_part(page_job job, part *p, ocr_error *err)
{
    ocr_image alone;
    if (!ocr_resize(&alone, job.image, p->box, (ocr_point){1, 1}, job.pool))
        return ocr_no_memory(err);
    ocr_point corner = {(float)p->box.left, (float)p->box.top};
    ocr_strip strip = p->strip;
    strip.origin = ocr_minus(strip.origin, corner);
    job.image = &alone;
    ocr_status status = pipeline_read_strips(&job, &strip, 1, &p->line, err);
    ocr_line_transform(&p->line, (ocr_point){1, 1}, corner);
    free(alone.pixels);
    return status;
}

/* Whether a strip shows nothing but what the parts do. */
static bool is_replaced(const ocr_strip *strip, const part *parts, size_t count)
{
    float slack = ocr_strip_height(strip) / 2;
    if (strip->origin.x < (float)parts->box.left - slack ||
        strip->origin.x + strip->length > (float)parts[count - 1].box.right + slack)
        return false;
    for (const part *p = parts; p < parts + count; p++)
        if (detect_overlap(strip, &p->strip, DETECT_OF_SMALLER) > PIPELINE_SAME_TEXT)
            return true;
    return false;
}

/* The parts win together over each strip that NMS would hold against them one by one. */
static ocr_status replace_if_better(page_job *job, size_t index, part *parts, size_t count,
                                    ocr_error *err)
{
    ocr_status status = OCR_OK;
    float worth = -MIN_GAIN;
    bool better = true;
    for (part *p = parts; better && p < parts + count; p++) {
        status = read_part(*job, p, err);
        better = status == OCR_OK && pipeline_text_worth(&p->line) > 0;
        worth += pipeline_text_worth(&p->line);
    }
    better &= worth > pipeline_text_worth(&job->lines[index]);
    for (size_t i = 0; better && i < job->strips.count; i++)
        if (pipeline_text_worth(&job->lines[i]) < worth &&
            is_replaced(&job->strips.items[i], parts, count))
            ocr_line_clear(&job->lines[i]);
    for (part *p = parts; p < parts + count; p++) {
        if (better && !pipeline_add_line(job, &p->strip, &p->line))
            status = ocr_no_memory(err);
        ocr_line_clear(&p->line);
    }
    return status;
}

/* Thin letters fall into pieces, which pass for smaller type in the middle of a word. */
static bool cut_a_sure_word(const detect_size_runs *runs, const ocr_line *line)
{
    for (const ocr_word *word = line->words; word < line->words + line->word_count; word++) {
        if (word->confidence < PIPELINE_SURE_WORD || ocr_script_letters(word->text) < MIN_LETTERS)
            continue;
        ocr_rect box = rect_around(&word->quad);
        box = rect_grow(box, -rect_height(box) / 3);
        for (size_t i = 1; i < runs->count; i++)
            if (runs->items[i].box.left > box.left && runs->items[i].box.left < box.right)
                return true;
    }
    return false;
}

static ocr_status read_by_sizes(page_job *job, size_t index, ocr_error *err)
{
    const ocr_strip *strip = &job->strips.items[index];
    if (pipeline_is_sure(&job->lines[index]) && !detect_has_ink_above(job->image, strip))
        return OCR_OK;
    detect_size_runs runs;
    if (!detect_size_runs_find(&runs, job->image, strip))
        return ocr_no_memory(err);
    if (cut_a_sure_word(&runs, &job->lines[index]))
        return OCR_OK;
    part parts[DETECT_MAX_SIZE_RUNS];
    size_t count = 0;
    for (const detect_size_run *run = runs.items; run < runs.items + runs.count; run++) {
        ocr_status status = find_part(job, run, &parts[count], err);
        bool found = parts[count].strip.length > 0;
        if (status || (!found && !run->lone))
            return status;
        count += found;
    }
    return count > 1 && differ_in_size(parts, count)
               ? replace_if_better(job, index, parts, count, err)
               : OCR_OK;
}

ocr_status pipeline_read_mixed_sizes(page_job *job, ocr_error *err)
{
    size_t count = job->strips.count;
    float amount = pipeline_amount_of_text(job), length = 0;
    for (size_t i = 0; i < count; i++)
        length += job->strips.items[i].length;
    float least = amount < PIPELINE_MIN_DENSE ? 0 : MIN_HEADING * length / amount;
    ocr_status status = OCR_OK;
    for (size_t i = 0; status == OCR_OK && i < count; i++) {
        const ocr_strip *strip = &job->strips.items[i];
        if (job->lines[i].word_count > 0 && strip->direction.x > MIN_LEVEL &&
            ocr_strip_height(strip) > fmaxf(least, MIN_HEIGHT))
            status = read_by_sizes(job, i, err);
    }
    return status;
}
