/* The detector often starts a strip after the point of ".45", and the recogniser passes over a dot
 * in its margin as it does over a leader's. So the ink before each whole number is searched. */
#include "pipeline/job.h"

#include "base/utf8.h"
#include "base/util.h"
#include "detect/dots.h"
#include "page/script.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* In heights, as measured on tables in fifty fonts. */
static const float MIN_FIGURE = 0.4f; /* old-style figures are as low as an x */
static const float MAX_GAP = 0.36f;   /* to its figure, as in a typewriter's ".1" */
static const float MIN_SPACE = 0.22f; /* from the word before, whose full stop it is not */
static const float MAX_WIDTH = 0.7f;  /* of a figure or a sign */
/* How far before the number ink is sought: first for a point, then for a leader's next dot. */
static const float REACHES[] = {0.55f, 1.8f};
enum { MAX_SIGNS = 2 /* before the figures, as in "(-" */ };

typedef struct {
    const ocr_image *image;
    const ocr_strip *strip;
    float left, right; /* of the word, along the strip */
    float after;       /* where the word before it ends */
    size_t signs;
} number;

/* The ball at the foot of a 3 or 5 may break off, but lies under the rest. */
static bool is_point_of(const detect_mark *dot, const detect_mark *figure, float height)
{
    return figure->bottom - figure->top > MIN_FIGURE && detect_mark_is_in_line(figure) &&
           detect_dot_is_point(dot, figure->contrast, height) && figure->left > dot->right &&
           figure->left - dot->right < MAX_GAP * height;
}

/* NULL unless the first dot stands between the number's signs and its figures. The foot of a
 * bracket may break off too, but lies under the rest. */
static const detect_mark *point_among(const detect_marks *marks, const number *n)
{
    float height = ocr_strip_height(n->strip);
    const detect_mark *dot = marks->items, *end = dot + marks->count;
    size_t passed = 0;
    for (; dot < end && (dot->left < n->after || !detect_dot_is_low(dot, height)); dot++)
        passed += dot->left + dot->right > 2 * n->left;
    if (end - dot < 2 || passed != n->signs || dot[1].left + dot[1].right < 2 * n->left)
        return NULL;
    float space = dot > marks->items ? (dot->left - dot[-1].right) / height : INFINITY;
    return space > (passed > 0 ? 0 : MIN_SPACE) && is_point_of(dot, dot + 1, height) ? dot : NULL;
}

/* Sets where the point begins along the strip; NAN without one. False without memory. */
static bool find_point(const number *n, float *left)
{
    float height = ocr_strip_height(n->strip);
    float to = fminf(n->right, n->left + MAX_WIDTH * height * (float)(n->signs + 1) + height / 2);
    *left = 0;
    for (size_t i = 0; i < OCR_COUNT(REACHES) && !isnan(*left); i++) {
        detect_marks marks;
        if (!detect_dots_find(&marks, n->image, n->strip, n->left - REACHES[i] * height, to))
            return false;
        const detect_mark *dot = point_among(&marks, n);
        *left = dot ? dot->left : NAN;
        free(marks.items);
    }
    return true;
}

static bool insert_point(ocr_word *word, size_t at)
{
    size_t size = strlen(word->text) + 1;
    char *text = realloc(word->text, size + 1);
    if (!text)
        return false;
    memmove(text + at + 1, text + at, size - at);
    text[at] = '.';
    word->text = text;
    return true;
}

/* Where the figures begin in a word that is a whole number; else NULL. */
static const char *figures_of(const char *text)
{
    const char *figures = text + strcspn(text, DIGITS), *rest = figures + strspn(figures, DIGITS);
    bool whole = rest > figures && !strpbrk(rest, DIGITS) && !ocr_script_letters(text);
    return whole && text + strcspn(text, ".,:") > figures ? figures : NULL;
}

static bool restore(const ocr_image *image, const ocr_strip *strip, ocr_line *line, ocr_word *word)
{
    const char *figures = figures_of(word->text);
    const ocr_word *before = word > line->words ? word - 1 : NULL;
    if (!figures || (before && strchr(before->text, '\0')[-1] == '.')) /* that may be the point */
        return true;
    number n = {.image = image,
                .strip = strip,
                .left = ocr_strip_along(strip, word->quad.p[0]),
                .right = ocr_strip_along(strip, word->quad.p[1]),
                .after = before ? ocr_strip_along(strip, before->quad.p[1]) : -INFINITY,
                .signs = ocr_utf8_length(word->text) - ocr_utf8_length(figures)};
    float left = NAN;
    if (n.signs <= MAX_SIGNS && !find_point(&n, &left))
        return false;
    if (isnan(left))
        return true;
    word->quad = ocr_strip_quad(strip, fminf(left, n.left), n.right);
    if (word == line->words)
        line->quad = ocr_quad_between(&word->quad, &line->quad);
    return insert_point(word, (size_t)(figures - word->text)) && ocr_line_join_words(line);
}

bool pipeline_restore_points(page_job *job)
{
    if (job->options->allow && !strchr(job->options->allow, '.'))
        return true;
    bool done = true;
    for (size_t i = 0; i < job->strips.count; i++) {
        ocr_line *line = &job->lines[i];
        for (size_t j = 0; done && j < line->word_count; j++)
            done = restore(job->image, &job->strips.items[i], line, &line->words[j]);
    }
    return done;
}
