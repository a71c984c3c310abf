/* A word processor raises the asterisks of a footnote or of a significance level above the line,
 * where the crop cuts through them. So they are sought in the ink between words, and counted. */
#include "pipeline/job.h"

#include "base/utf8.h"
#include "base/util.h"
#include "detect/dots.h"
#include "detect/ground.h"
#include "image/colour.h"
#include "pipeline/evidence.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In heights, by tables that a browser drew in four fonts. Places are below the line's middle. */
static const float LIFT = 0.25f;          /* of the strip, to have them within reach */
static const float MAX_BOTTOM = -0.13f;   /* a raised letter or figure ends lower */
static const float MIN_TOP = -0.82f;      /* ink from the line above begins higher, */
static const float MIN_BOTTOM = -0.52f;   /* or ends higher */
static const float MIN_RISE = 0.06f;      /* over the tall letters, which quotation marks lack */
static const float MAX_TOP = -0.45f;      /* no letter reaches so high */
static const float MAX_OVERLAP = 0.06f;   /* with a letter; an accent has more */
static const float MAX_SINKING = 0.12f;   /* from one star to the next */
static const float MIN_CLEARANCE = 0.15f; /* to ink above and below */
static const float MIN_SIZE = 0.17f, MAX_SIZE = 0.52f;
static const float MAX_TOUCH = 0.24f; /* to the next star, or to the word that they belong to */
static const float MAX_SPACE = 0.7f;  /* from a footnote's stars to its text */
static const float PITCH = 0.5f;      /* at most, from star to star */
static const float MIN_ASPECT = 0.65f, MAX_ASPECT = 1.5f; /* of one star */
static const float STEP = 1.07f;                          /* of its size, where stars touch */
/* In pixels. The star of a lower line is a blob, and only in crisp print is that no speck. */
static const float MIN_CLEAR_HEIGHT = 28, MIN_BLOB = 2.8f,
                   MIN_CIRCLE = 4.5f /* across, to show its arms */;
static const float MAX_TILTED_ASPECT = 6, MIN_ALIGNMENT = 0.985f; /* a cosine: ten degrees */
static const char STARS[] = "*****";
enum { MAX_STARS = sizeof STARS - 1, MIN_ARMS = 4, MIN_INK = 30 /* grey levels */ };

/* The stretch between two words that are more than stars. Either may be NULL. */
typedef struct {
    const ocr_image *image;
    const ocr_strip *strip;
    int ground;
    ocr_word *before, *after;
    float from, to; /* along the strip; it takes in the stars that those were read with */
} gap;

typedef struct {
    detect_mark ink;
    size_t count;
    bool proven;         /* by one of them at least */
    float before, after; /* the distances to the letters, in heights */
} stars;

static bool is_stars(const char *text)
{
    return !text[strspn(text, "* ")];
}

static bool is_raised_sign(uint32_t c)
{
    static const uint32_t SIGNS[] = U"\"'`‘’“”°ªº™®⁰¹²³⁴⁵⁶⁷⁸⁹";
    for (size_t i = 0; SIGNS[i]; i++)
        if (c == SIGNS[i])
            return true;
    return false;
}

static size_t stars_at_end(const char *text)
{
    size_t length = strlen(text), count = 0;
    while (count < length && text[length - 1 - count] == '*')
        count++;
    return count;
}

static float ink_at(const gap *g, float along, float down)
{
    ocr_section cut = ocr_strip_section(g->strip, along);
    return (float)ocr_ink_at(g->image, ocr_step(cut.middle, cut.down, down), g->ground);
}

static bool has_raised_ink(const gap *g, float from, float to)
{
    float step = fmaxf(ocr_strip_height(g->strip) * MIN_SIZE / 2, 1);
    for (int i = 0; from + step * (float)i < to; i++)
        if (ink_at(g, from + step * (float)i, MAX_TOP) > MIN_INK)
            return true;
    return false;
}

/* Whether a circle around a place crosses ink and ground in turn. */
static bool has_arms(const gap *g, const detect_mark *mark, float along)
{
    enum { PLACES = 30 };
    float radius = 0.35f * (mark->bottom - mark->top), middle = (mark->top + mark->bottom) / 2;
    size_t arms = 0;
    bool was_ink = true;
    for (int i = 0; i <= PLACES; i++) {
        float angle = 2 * (float)M_PI * (float)i / PLACES;
        bool is_ink = 2 * ink_at(g, along + radius * cosf(angle) * ocr_strip_height(g->strip),
                                 middle + radius * sinf(angle)) >
                      mark->contrast;
        arms += is_ink && !was_ink;
        was_ink = is_ink;
    }
    return arms >= MIN_ARMS && 2 * radius * ocr_strip_height(g->strip) >= MIN_CIRCLE &&
           2 * ink_at(g, along, middle) > mark->contrast;
}

/* How many stars a raised mark could be, since they may touch. */
static size_t stars_in(const detect_mark *mark, float height)
{
    float size = mark->bottom - mark->top, width = (mark->right - mark->left) / height;
    float count = fmaxf(rintf(width / size / STEP), 1), aspect = width / count / size;
    bool fits =
        size >= MIN_SIZE && size <= MAX_SIZE && aspect >= MIN_ASPECT && aspect <= MAX_ASPECT;
    return fits ? (size_t)count : 0;
}

/* Such a mark is the quotation mark or index that was read there. */
static bool borders_raised_sign(const gap *g)
{
    const char *before = g->before ? g->before->text : "", *after = g->after ? g->after->text : "";
    uint32_t last = 0, first = *after ? ocr_utf8_next(&after) : 0;
    while (*before)
        last = ocr_utf8_next(&before);
    return is_raised_sign(last) || is_raised_sign(first);
}

/* Not where the line above is so close that it could be the tail of a comma. */
static bool may_be_blob(const gap *g, const detect_marks *marks, const detect_mark *own)
{
    float height = ocr_strip_height(g->strip);
    for (const detect_mark *m = marks->items; m < marks->items + marks->count; m++)
        if (m->top < MIN_TOP && m->bottom > own->top - MIN_CLEARANCE && m->right - m->left < height)
            return false;
    return height < MIN_CLEAR_HEIGHT && (own->bottom - own->top) * height >= MIN_BLOB &&
           detect_is_crisp(g->image, g->strip);
}

/* Gives each star the tips that have broken off its arms, and drops other crumbs. */
static void join_tips(detect_marks *marks, float height)
{
    size_t count = 0;
    for (const detect_mark *m = marks->items; m < marks->items + marks->count; m++) {
        detect_mark *last = count ? &marks->items[count - 1] : NULL;
        bool tip = m->bottom < MAX_BOTTOM && m->bottom - m->top < MIN_SIZE &&
                   m->right - m->left < MIN_SIZE * height;
        if (tip && last && last->bottom < MAX_BOTTOM && m->right <= last->right &&
            m->top <= last->bottom && m->bottom >= last->top)
            detect_mark_join(last, m);
        else if (!tip)
            marks->items[count++] = *m;
    }
    marks->count = count;
}

/* The strip often bends up towards the stars, so that the later ones seem to sink. */
static bool goes_on(const detect_mark *star, const detect_mark *next)
{
    return fmaxf(fabsf(next->top - star->top), fabsf(next->bottom - star->bottom)) < MAX_SINKING;
}

/* As the letters of a turned label are. */
static bool is_stacked(const detect_marks *marks, const detect_mark *own)
{
    for (const detect_mark *m = marks->items; m < marks->items + marks->count; m++)
        if (m != own && 2 * m->left < own->left + own->right &&
            2 * m->right > own->left + own->right &&
            fmaxf(m->top - own->bottom, own->top - m->bottom) < MIN_CLEARANCE)
            return true;
    return false;
}

/* Those that end another word, such as the number in the cell before, are not this gap's. */
static bool belongs(const gap *g, const stars *s)
{
    float height = ocr_strip_height(g->strip);
    if (!s->proven || s->count > MAX_STARS || fminf(s->before, s->after) < -MAX_OVERLAP)
        return false;
    if (s->before < MAX_TOUCH)
        return g->before && s->ink.left < g->from + height;
    /* With no room after it, it is the tip of a V or T that has broken off. */
    return g->after && s->after > 0 && s->after < MAX_SPACE &&
           s->ink.right > g->to - 2 * MAX_SPACE * height;
}

/* The gap's row of stars. Its count is 0 without one. */
static stars stars_among(const gap *g, const detect_marks *marks)
{
    float height = ocr_strip_height(g->strip), tallest = 0, left = -INFINITY;
    const detect_mark *end = marks->items + marks->count, *star = NULL;
    for (const detect_mark *m = marks->items; m < end; m++)
        if (m->bottom > 0 && detect_mark_is_in_line(m))
            tallest = fminf(tallest, m->top);
    stars s = {.after = INFINITY};
    for (const detect_mark *m = marks->items; m < end; m++) {
        if (m->bottom < MIN_BOTTOM || m->top > OCR_BASELINE - 0.5f)
            continue;
        bool raised = m->bottom < MAX_BOTTOM && m->top < fminf(tallest - MIN_RISE, MAX_TOP) &&
                      m->top > MIN_TOP && m->right > g->from && m->left < g->to;
        raised |= s.count > 0 && goes_on(star, m);
        size_t count = raised && !is_stacked(marks, m) ? stars_in(m, height) : 0;
        if (s.count > 0 && (count == 0 || m->left > s.ink.right + MAX_TOUCH * height)) {
            s.after = (m->left - s.ink.right) / height;
            if (belongs(g, &s))
                return s;
            s = (stars){.after = INFINITY};
        }
        if (count > 0 && s.count == 0)
            s.ink = *m, s.before = (m->left - left) / height;
        else if (count > 0)
            detect_mark_join(&s.ink, m);
        if (count > 0 && !s.proven)
            s.proven = has_arms(g, m, m->left + (m->right - m->left) / (float)count / 2) ||
                       may_be_blob(g, marks, m);
        s.count += count;
        star = m;
        left = fmaxf(left, m->right);
    }
    return belongs(g, &s) ? s : (stars){0};
}

/* False without memory. */
static bool find_stars(const gap *g, stars *out)
{
    float height = ocr_strip_height(g->strip);
    bool at_end = g->before && has_raised_ink(g, g->from, fminf(g->to, g->from + height));
    if (!at_end &&
        !(g->after && has_raised_ink(g, fmaxf(g->from, g->to - 2 * MAX_SPACE * height), g->to)))
        return true;
    ocr_strip lifted = *g->strip;
    lifted.origin = ocr_step(lifted.origin, ocr_across(lifted.direction), -LIFT * height);
    detect_marks marks;
    if (!detect_marks_find_finely(&marks, g->image, &lifted, g->from - height, g->to + height,
                                  DETECT_DOT_SAMPLES))
        return false;
    for (size_t i = 0; i < marks.count; i++)
        marks.items[i].top -= LIFT, marks.items[i].bottom -= LIFT;
    join_tips(&marks, height);
    *out = stars_among(g, &marks);
    free(marks.items);
    return true;
}

/* Replaces the stars at one end of a word. False without memory. */
static bool set_stars(ocr_word *word, bool at_end, size_t count)
{
    const char *own = word->text + (at_end ? 0 : strspn(word->text, "*"));
    size_t length = strlen(own) - (at_end ? stars_at_end(own) : 0);
    char *text;
    if (asprintf(&text, "%.*s%.*s%.*s", at_end ? 0 : (int)count, STARS, (int)length, own,
                 at_end ? (int)count : 0, STARS) < 0)
        return false;
    free(word->text);
    word->text = text;
    return true;
}

static bool mend_line(ocr_line *line)
{
    line->quad = ocr_quad_between(&line->words->quad, &line->words[line->word_count - 1].quad);
    return ocr_line_join_words(line);
}

/* The stars take the place of those that were read in the gap. False without memory. */
static bool insert(const gap *g, ocr_line *line, const stars *s)
{
    bool ends = g->before && s->before < MAX_TOUCH,
         begins = !ends && g->after && s->after < MAX_TOUCH;
    if ((g->before && !set_stars(g->before, true, ends ? s->count : 0)) ||
        (g->after && !set_stars(g->after, false, begins ? s->count : 0)))
        return false;
    ocr_quad quad = ocr_strip_quad(g->strip, s->ink.left, s->ink.right);
    if (ends)
        g->before->quad = ocr_quad_between(&g->before->quad, &quad);
    if (begins)
        g->after->quad = ocr_quad_between(&quad, &g->after->quad);
    size_t first = g->before ? (size_t)(g->before - line->words) + 1 : 0;
    ocr_line_remove_words(line, first,
                          g->after ? (size_t)(g->after - line->words) : line->word_count);
    if (!ends && !begins) {
        ocr_word *words = reallocarray(line->words, line->word_count + 1, sizeof *words);
        char *text = words ? strndup(STARS, s->count) : NULL;
        line->words = words ? words : line->words;
        if (!text)
            return false;
        memmove(words + first + 1, words + first, (line->word_count++ - first) * sizeof *words);
        words[first] = (ocr_word){text, line->confidence, .quad = quad};
    }
    return mend_line(line);
}

/* The detector may have given the stars a strip of their own. */
static void clear_lines_on(page_job *job, const gap *g, const stars *s)
{
    float height = ocr_strip_height(g->strip);
    ocr_section cut = ocr_strip_section(g->strip, (s->ink.left + s->ink.right) / 2);
    ocr_point middle = ocr_step(cut.middle, cut.down, (s->ink.top + s->ink.bottom) / 2);
    float width = s->ink.right - s->ink.left;
    for (size_t i = 0; i < job->strips.count; i++) {
        const ocr_strip *other = &job->strips.items[i];
        if (job->lines[i].word_count > 0 && evidence_is_marks(&job->lines[i]) &&
            other->length < width + height &&
            ocr_distance(ocr_strip_centre(other), middle) < fmaxf(width, height) / 2)
            ocr_line_clear(&job->lines[i]);
    }
}

/* Thin stars break up, and their ink cannot be counted. But a word of them may show a part of
 * those that were read on a strip of their own, and then takes them all. False without memory. */
static bool absorb(page_job *job, const gap *g, ocr_line *line, ocr_word *word)
{
    float middle =
        (ocr_strip_along(g->strip, word->quad.p[0]) + ocr_strip_along(g->strip, word->quad.p[1])) /
        2;
    for (size_t i = 0; i < job->strips.count; i++) {
        ocr_line *other = &job->lines[i];
        size_t count = other->word_count == 1 && is_stars(other->text) ? strlen(other->text) : 0;
        if (count < strlen(word->text) || count > MAX_STARS)
            continue;
        float from = ocr_strip_along(g->strip, other->quad.p[0]),
              to = ocr_strip_along(g->strip, other->quad.p[1]);
        float distance = ocr_distance(ocr_strip_centre(&job->strips.items[i]),
                                      ocr_strip_section(g->strip, (from + to) / 2).middle);
        if (middle < from || middle > to || 2 * distance > ocr_strip_height(g->strip))
            continue;
        word->quad = ocr_strip_quad(g->strip, from, to);
        ocr_line_clear(other);
        return set_stars(word, true, count) && mend_line(line);
    }
    return true;
}

/* Between the words before `first` and from `end` on. */
static bool restore(page_job *job, gap g, ocr_line *line, size_t first, size_t end)
{
    float pitch = PITCH * ocr_strip_height(g.strip), row = MAX_STARS * pitch;
    g.before = first > 0 ? &line->words[first - 1] : NULL;
    g.after = end < line->word_count ? &line->words[end] : NULL;
    if (g.before)
        g.from = ocr_strip_along(g.strip, g.before->quad.p[1]) -
                 pitch * ((float)stars_at_end(g.before->text) + 0.3f);
    if (g.after)
        g.to = ocr_strip_along(g.strip, g.after->quad.p[0]) +
               pitch * ((float)strspn(g.after->text, "*") + 0.3f);
    g.from = g.before ? g.from : g.to - row - MAX_SPACE * ocr_strip_height(g.strip);
    g.to = g.after ? g.to : g.from + 2 * row;
    stars s = {0};
    if (!borders_raised_sign(&g) && !find_stars(&g, &s))
        return false;
    if (s.count == 0 && first + 1 == end)
        return absorb(job, &g, line, &line->words[first]);
    /* Stars that touch are counted no better than they were read. */
    size_t read = g.before ? stars_at_end(g.before->text) : 0;
    if (s.count == 0 || (s.count < read && (size_t)s.ink.pieces < s.count))
        return true;
    clear_lines_on(job, &g, &s);
    return insert(&g, line, &s);
}

/* Stars tilt a short strip, and then seem to stand on its line. */
static ocr_strip levelled(const page_job *job, const ocr_strip *strip)
{
    if (ocr_strip_aspect(strip) > MAX_TILTED_ASPECT ||
        ocr_dot(strip->direction, job->direction) < MIN_ALIGNMENT)
        return *strip;
    ocr_point start = ocr_strip_section(strip, strip->length / 4).middle;
    return ocr_strip_straight(ocr_step(start, job->direction, strip->length / 4), job->direction,
                              strip->length, ocr_strip_height(strip));
}

bool pipeline_restore_stars(page_job *job)
{
    if (job->options->allow && !strchr(job->options->allow, '*'))
        return true;
    bool done = true;
    for (size_t i = 0; i < job->strips.count; i++) {
        ocr_line *line = &job->lines[i];
        const ocr_strip *strip = &job->strips.items[i];
        if (line->word_count == 0 || line->right_to_left || strip->source == OCR_STRIP_LISTING ||
            evidence_is_marks(line) || evidence_has_marker(line))
            continue;
        ocr_strip level = levelled(job, strip);
        gap g = {job->image, &level, .ground = ocr_ground_along(job->image, strip)};
        /* From the right, since the words there move. */
        for (size_t end = line->word_count, first = end + 1; done && first > 0; end = first - 1) {
            for (first = end; first > 0 && is_stars(line->words[first - 1].text);)
                first--;
            done = restore(job, g, line, first, end);
        }
    }
    return done;
}
