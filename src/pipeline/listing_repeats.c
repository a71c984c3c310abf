/* A row of one mark, as in a comment's banner. The network cannot count it, and has learnt to pass
 * over points, underscores and what looks like a row of icons. */
#include "pipeline/listing.h"

static const float SAME_HEIGHT = 0.09f; /* in heights: a pixel of small type */
static const float SAME_WIDTH = 0.15f;  /* in cells, likewise */
/* Of the characters that were read. Marks that alternate have a half each. */
static const float MIN_MAJORITY = 0.6f;
enum { MIN_REPEATS = 3 };
/* Fewer cells may well hold two marks and a letter of their size. */
enum { MIN_OUTVOTED = 5 };

bool listing_are_level(listing_cell a, listing_cell b)
{
    return fabsf(a.top - b.top) < SAME_HEIGHT && fabsf(a.bottom - b.bottom) < SAME_HEIGHT;
}

bool listing_are_alike(listing_cell a, listing_cell b)
{
    return a.width > 0 && listing_are_level(a, b) && fabsf(a.width - b.width) < SAME_WIDTH;
}

bool listing_repeats(const listing_cell *cells, int count)
{
    for (int i = 0; i < count; i++)
        if (!listing_are_alike(cells[i], cells[count / 2]))
            return false;
    return count >= MIN_REPEATS;
}

/* They must lie on the very same rows of pixels, which a scanned form's dots and blanks do not. */
static uint32_t mark_by_shape(const listing_cell *cells, int count)
{
    for (int i = 1; i < count; i++)
        if (cells[i].top != cells->top || cells[i].bottom != cells->bottom)
            return 0;
    return listing_faint_mark(*cells);
}

uint32_t listing_repeated_mark(const listing_cell *cells, int count, const uint32_t *read,
                               size_t read_count)
{
    if (!listing_repeats(cells, count))
        return 0;
    float needed = (float)read_count * (count < MIN_OUTVOTED ? 1 : MIN_MAJORITY);
    for (const char *mark = "#%*+/<>^~"; read_count > 0 && *mark; mark++) {
        size_t votes = 0;
        for (size_t i = 0; i < read_count; i++)
            votes += listing_plain_mark(read[i], *cells) == (uint32_t)*mark;
        if ((float)votes >= needed)
            return (uint32_t)*mark;
    }
    return mark_by_shape(cells, count);
}
