/* With read_images.c, prints what the vote on each doubted span weighs.
 *
 * Every span gets all its looks. After each it gives a line with its number of looks and of
 * candidates, the two ends of its strip and its height, and then after tabs the text before it, its
 * own and the one after. A line for each candidate follows: its clues, a tab and its text. Linked
 * with --wrap=rescore_add and --wrap=rescore_lead. */
#include "recognize/rescore.h"

#include <stdio.h>

static void print_glyphs(const rescore_ballot *b, size_t first, size_t end)
{
    putchar('\t');
    for (size_t i = first; i < end; i++)
        fputs(b->recognizer->alphabet[b->line->glyphs[i].class], stdout);
}

static void print_candidate(const rescore_ballot *b, const rescore_candidate *c)
{
    vote_clues clues = rescore_clues_of(b, c);
    for (size_t i = 0; i < VOTE_CLUES; i++)
        printf(clues.values[i] == 0 ? "0 " : "%.3f ", clues.values[i]);
    putchar('\t');
    const beam_node *nodes = b->beams[c->look].nodes;
    for (uint32_t length = 1; length <= nodes[c->node].length; length++) {
        const beam_node *n = &nodes[c->node];
        while (n->length > length)
            n = &nodes[n->before];
        fputs(b->recognizer->alphabet[n->class], stdout);
    }
    putchar('\n');
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
bool __real_rescore_add(rescore_ballot *b, const recognize_reading *look, size_t first, size_t end);
bool __wrap_rescore_add(rescore_ballot *b, const recognize_reading *look, size_t first, size_t end);
float __wrap_rescore_lead(const rescore_ballot *b);

bool __wrap_rescore_add(rescore_ballot *b, const recognize_reading *look, size_t first, size_t end)
{
    bool done = __real_rescore_add(b, look, first, end);
    if (!done || b->marked || b->count == 0)
        return done;
    const crop_geometry *crop = &b->line->crop;
    ocr_point from = crop_section(crop, 0).middle,
              to = crop_section(crop, (float)crop->width).middle;
    printf("%zu %zu %g %g %g %g %g", b->look_count, b->count, from.x, from.y, to.x, to.y,
           ocr_strip_height(crop->strip));
    print_glyphs(b, 0, b->span.first);
    print_glyphs(b, b->span.first, b->span.end);
    print_glyphs(b, b->span.end, b->line->count);
    putchar('\n');
    for (size_t i = 0; i < b->count; i++)
        print_candidate(b, &b->candidates[i]);
    return true;
}

float __wrap_rescore_lead(const rescore_ballot *b)
{
    (void)b;
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
