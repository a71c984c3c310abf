#include "pipeline/foreign.h"

#include "base/utf8.h"
#include "base/util.h"

#include <stdlib.h>

/* Logos, signatures and ornaments also read as markers, so a page must show this much: in line
 * heights of marked words, each counted by its line's text probability to the fourth power and by
 * the root of its own confidence. The figures were chosen on drawn street scenes. */
static const float MIN_EVIDENCE = 0.7f;
/* This much more for each word that was read on it, up to a short line's worth. */
static const float EVIDENCE_FOR_EACH_WORD = 0.05f, MAX_EVIDENCE = 5;
static const float SURE_SCORE = 0.7f; /* of print; the words of a lower strip count far less */
/* The network takes about one word in ten for a related script, so a script with a smaller share
 * of the page's marked text counts as the commonest one. */
static const float MIN_SCRIPT_SHARE = 0.2f;
/* Beside marked words, or on a page full of them, a less sure one is more likely one of them. */
static const float MIN_NEIGHBOUR_CONFIDENCE = 0.8f;

/* Below this text probability, a line's markers say less of its script than a neighbour's do. */
static const float MIN_SURE_OF_SCRIPT = 0.85f, MAX_NEIGHBOUR_DISTANCE = 3 /* line heights */;

/* A line of this many marked words speaks for itself. */
enum { MIN_MARKED_WORDS = 3 };

enum { UNMARKED = -1 };

typedef struct {
    float amounts[MODEL_MAX_MARKERS]; /* in line heights */
    float total, evidence;
    size_t other_words;
} tally;

/* The index of the next marker in a text, past which *at moves. */
static int next_marker(const model_recognizer *model, const char **at)
{
    while (**at) {
        uint32_t c = ocr_utf8_next(at);
        for (size_t i = 0; c >= 0x80 && i < model->marker_count; i++)
            if (model->markers[i].character == c)
                return (int)i;
    }
    return UNMARKED;
}

static size_t markers_in(const model_recognizer *model, const ocr_word *word)
{
    size_t count = 0;
    for (const char *at = word->text; next_marker(model, &at) != UNMARKED;)
        count++;
    return count;
}

/* `trust` is a factor on the line's evidence. */
static void count_markers(const model_recognizer *model, const ocr_line *line, float trust,
                          tally *t)
{
    for (size_t i = 0; i < line->word_count; i++) {
        const ocr_point *p = line->words[i].quad.p;
        size_t count = markers_in(model, &line->words[i]);
        t->other_words += count == 0;
        if (count == 0)
            continue;
        float amount = fmaxf(ocr_distance(p[0], p[1]) / ocr_distance(p[0], p[3]), 1) *
                       powf(fmaxf(line->text_probability, 0.01f), 4);
        const char *at = line->words[i].text;
        for (int marker; (marker = next_marker(model, &at)) != UNMARKED;)
            t->amounts[marker] += amount / (float)count;
        t->total += amount;
        t->evidence += trust * amount * sqrtf(line->words[i].confidence);
    }
}

static int commonest(const tally *t)
{
    int best = 0;
    for (int i = 1; i < MODEL_MAX_MARKERS; i++)
        best = t->amounts[i] > t->amounts[best] ? i : best;
    return best;
}

/* The marker whose script a line is in. */
static int script_of(const model_recognizer *model, const ocr_line *line, const tally *page)
{
    tally own = {0};
    count_markers(model, line, 1, &own);
    if (own.other_words == line->word_count) {
        bool foreign_page = page->total > fmaxf(MAX_EVIDENCE, (float)page->other_words / 2),
             unsure = false;
        for (size_t i = 0; i < line->word_count; i++)
            unsure |= line->words[i].confidence < MIN_NEIGHBOUR_CONFIDENCE;
        return foreign_page && unsure ? commonest(page) : UNMARKED;
    }
    int marker = commonest(&own);
    bool long_line = own.amounts[marker] > 2 * MAX_EVIDENCE &&
                     line->word_count - own.other_words >= MIN_MARKED_WORDS;
    return long_line || page->amounts[marker] >= MIN_SCRIPT_SHARE * page->total ? marker
                                                                                : commonest(page);
}

static void follow_neighbours(const ocr_page *page, int *scripts)
{
    for (size_t i = 0; i < page->line_count; i++) {
        const ocr_line *line = &page->lines[i];
        if (scripts[i] == UNMARKED || line->text_probability >= MIN_SURE_OF_SCRIPT)
            continue;
        float nearest = MAX_NEIGHBOUR_DISTANCE * ocr_distance(line->quad.p[0], line->quad.p[3]);
        for (size_t j = 0; j < page->line_count; j++) {
            const ocr_line *other = &page->lines[j];
            float distance = ocr_distance(line->quad.p[0], other->quad.p[0]);
            if (scripts[j] != UNMARKED && other->text_probability >= MIN_SURE_OF_SCRIPT &&
                distance < nearest)
                nearest = distance, scripts[i] = scripts[j];
        }
    }
}

/* Takes each run of marked words out of a line, and reports it. A marker may stand anywhere in its
 * word, so a run at an end of the line reaches to the end of the strip. */
static bool report_unread(const model_recognizer *model, const char *script, const ocr_strip *strip,
                          ocr_line *line, ocr_page *page)
{
    ocr_word *words = line->words;
    ocr_quad whole = ocr_strip_quad(strip, 0, strip->length);
    size_t kept = 0;
    bool done = true;
    for (size_t first = 0, end; first < line->word_count; first = end) {
        for (end = first; end < line->word_count; end++) {
            if (markers_in(model, &words[end]) == 0 &&
                words[end].confidence >= MIN_NEIGHBOUR_CONFIDENCE)
                break;
            free(words[end].text);
        }
        if (end == first)
            words[kept++] = words[end++];
        else
            done &= ocr_page_add_unread(
                page, script,
                ocr_quad_between(first > 0 ? &words[first].quad : &whole,
                                 end < line->word_count ? &words[end - 1].quad : &whole));
    }
    line->word_count = kept;
    if (kept > 0)
        line->quad = ocr_quad_between(&words[0].quad, &words[kept - 1].quad);
    return done && ocr_line_join_words(line);
}

/* Reads again the lines of one script. Those that `r` is sure enough of take the new reading, and
 * their script becomes UNMARKED. */
static ocr_status read_again(page_job *job, recognizer *r, int *scripts, int script,
                             float min_confidence, ocr_error *err)
{
    ocr_page *page = job->page;
    ocr_strip *strips = calloc(page->line_count, sizeof *strips);
    ocr_line *lines = calloc(page->line_count, sizeof *lines);
    ocr_status status = strips && lines ? OCR_OK : ocr_no_memory(err);
    size_t count = 0;
    for (size_t i = 0; status == OCR_OK && i < page->line_count; i++)
        if (scripts[i] == script)
            strips[count++] = job->strips.items[i];
    if (status == OCR_OK)
        status = recognize_lines(r, job->image, strips, count, job->pool, lines, err);
    for (size_t i = 0, next = 0; next < count; i++) {
        if (scripts[i] != script)
            continue;
        ocr_line *line = &lines[next++];
        if (status == OCR_OK && line->confidence >= min_confidence) {
            ocr_line marked = page->lines[i];
            page->lines[i] = *line;
            *line = marked;
            scripts[i] = UNMARKED;
        }
        ocr_line_clear(line);
    }
    free(strips);
    free(lines);
    return status;
}

/* The markers were mistakes, so the lines get the best reading that has none. */
static ocr_status read_unmarked(page_job *job, int *scripts, ocr_error *err)
{
    recognizer r = *job->recognizer;
    bool *classes = calloc(r.model->classes, sizeof *classes);
    if (!classes)
        return ocr_no_memory(err);
    for (size_t c = 0; c < r.model->classes; c++)
        classes[c] = !model_marked_script(r.model, model_character_of(r.model, c));
    r.classes = classes;
    for (size_t i = 0; i < job->page->line_count; i++)
        scripts[i] = scripts[i] == UNMARKED ? UNMARKED : 0;
    float wanted = job->options->min_confidence;
    ocr_status status =
        read_again(job, &r, scripts, 0, wanted < 0 ? r.model->min_confidence : wanted, err);
    for (size_t i = 0; i < job->page->line_count; i++)
        if (scripts[i] != UNMARKED)
            ocr_line_clear(&job->page->lines[i]);
    free(classes);
    return status;
}

static ocr_status read_script(script_readers *readers, page_job *job, int *scripts, int script,
                              ocr_error *err)
{
    const recognizer *own = job->recognizer;
    const char *name = own->model->markers[script].script;
    script_reader *reader;
    ocr_status status =
        script_readers_find(readers, name, own->networks->quick.runtime, &reader, err);
    if (status == OCR_OK && reader) {
        recognizer r = *own;
        r.model = &reader->model->recognizer;
        r.networks = &reader->networks;
        status = read_again(job, &r, scripts, script,
                            fmaxf(job->options->min_confidence, r.model->min_confidence), err);
    }
    for (size_t i = 0; i < job->page->line_count && status == OCR_OK; i++) {
        if (scripts[i] == script && !report_unread(own->model, name, &job->strips.items[i],
                                                   &job->page->lines[i], job->page))
            status = ocr_no_memory(err);
        scripts[i] = scripts[i] == script ? UNMARKED : scripts[i];
    }
    return status;
}

/* Makes marked lines of those that could not be read at all: they are in the page's script too. */
static bool mark_illegible(page_job *job, uint32_t marker)
{
    ocr_page *page = job->page;
    ocr_line *lines =
        reallocarray(page->lines, page->line_count + page->unread_count, sizeof *lines);
    if (!lines)
        return false;
    page->lines = lines;
    for (; page->unread_count > 0; page->unread_count--) {
        ocr_quad quad = page->unread[page->unread_count - 1].quad;
        ocr_point along = ocr_minus(quad.p[1], quad.p[0]);
        float length = fmaxf(hypotf(along.x, along.y), 1);
        ocr_strip strip =
            ocr_strip_straight(ocr_step(quad.p[0], ocr_minus(quad.p[2], quad.p[0]), 0.5f),
                               (ocr_point){along.x / length, along.y / length}, length,
                               ocr_distance(quad.p[0], quad.p[3]));
        ocr_line *line = &lines[page->line_count++];
        *line = (ocr_line){.quad = quad, .words = calloc(1, sizeof *line->words)};
        char *text = line->words ? calloc(5, 1) : NULL;
        if (!text)
            return false;
        ocr_utf8_put(marker, text);
        line->words[line->word_count++] = (ocr_word){.text = text, .quad = quad};
        if (!pipeline_add_line(job, &strip, &(ocr_line){0}))
            return false;
    }
    return true;
}

static float trust_in(const page_job *job, const ocr_strip *strip)
{
    bool scored = strip->source == OCR_STRIP_DETECTOR && !job->options->single_line;
    return scored ? powf(fminf(strip->score / SURE_SCORE, 1), 4) : 1;
}

ocr_status pipeline_read_foreign(script_readers *readers, page_job *job, ocr_error *err)
{
    const model_recognizer *model = job->recognizer->model;
    ocr_page *page = job->page;
    tally all = {0};
    for (size_t i = 0; model->marker_count && i < page->line_count; i++)
        count_markers(model, &page->lines[i], trust_in(job, &job->strips.items[i]), &all);
    if (!(all.total > 0))
        return OCR_OK;
    bool believed =
        all.evidence >=
        fminf(MIN_EVIDENCE + EVIDENCE_FOR_EACH_WORD * (float)all.other_words, MAX_EVIDENCE);
    if (believed && !mark_illegible(job, model->markers[commonest(&all)].character))
        return ocr_no_memory(err);
    int *scripts = calloc(page->line_count, sizeof *scripts);
    if (!scripts)
        return ocr_no_memory(err);
    for (size_t i = 0; i < page->line_count; i++)
        scripts[i] = script_of(model, &page->lines[i], &all);
    ocr_status status = OCR_OK;
    if (!believed) {
        status = read_unmarked(job, scripts, err);
    } else {
        follow_neighbours(page, scripts);
        for (size_t i = 0; i < page->line_count && status == OCR_OK; i++)
            if (scripts[i] != UNMARKED)
                status = read_script(readers, job, scripts, scripts[i], err);
    }
    free(scripts);
    size_t kept = 0;
    for (size_t i = 0; i < page->line_count; i++) {
        if (page->lines[i].word_count > 0)
            page->lines[kept++] = page->lines[i];
        else
            ocr_line_clear(&page->lines[i]);
    }
    page->line_count = kept;
    return status;
}
