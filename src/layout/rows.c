/* Chains pieces into rows. Links join neighbours only, so a row can follow a bend in the paper. */
#include "base/sets.h"
#include "base/util.h"
#include "layout/index.h"
#include "layout/steps.h"

#include <stdlib.h>

typedef struct {
    float cost;
    size_t ends[2]; /* by layout_side */
} row_link;

typedef struct {
    layout_piece piece;
    layout_box row; /* of the whole row */
    size_t row_id;
    bool linked[2]; /* by layout_side */
} member;

static int by_cost(const void *left, const void *right)
{
    const row_link *a = left, *b = right;
    if (a->cost != b->cost)
        return OCR_ORDER(a->cost, b->cost);
    int first = OCR_ORDER(a->ends[0], b->ends[0]);
    return first ? first : OCR_ORDER(a->ends[1], b->ends[1]);
}

static int by_row(const void *left, const void *right)
{
    const member *a = left, *b = right;
    if (a->row_id == b->row_id)
        return OCR_ORDER(layout_centre(a->piece.box), layout_centre(b->piece.box));
    if (a->row.mid != b->row.mid)
        return OCR_ORDER(a->row.mid, b->row.mid);
    return OCR_ORDER(a->row_id, b->row_id);
}

/* Each piece proposes its best neighbour on either side. Returns the number of links. */
static size_t propose(const layout_index *index, const layout_piece *pieces, row_link *links)
{
    size_t count = 0;
    for (size_t i = 0; i < index->count; i++) {
        for (layout_side side = LAYOUT_LEFT; side <= LAYOUT_RIGHT; side++) {
            const layout_entry *other = layout_beside(index, pieces[i].box, side);
            if (!other)
                continue;
            row_link *link = &links[count++];
            link->ends[side] = other->id;
            link->ends[!side] = i;
            link->cost = layout_row_cost(pieces[link->ends[0]].box, pieces[link->ends[1]].box);
        }
    }
    return count;
}

/* The best links win, and a piece keeps one on each side. */
static void accept(row_link *links, size_t count, member *members, size_t *sets)
{
    qsort(links, count, sizeof *links, by_cost);
    for (const row_link *link = links; link < links + count; link++) {
        bool *out = &members[link->ends[LAYOUT_LEFT]].linked[LAYOUT_RIGHT];
        bool *in = &members[link->ends[LAYOUT_RIGHT]].linked[LAYOUT_LEFT];
        if (!*out && !*in) {
            *out = *in = true;
            ocr_sets_join(sets, link->ends[0], link->ends[1]);
        }
    }
}

static void sort_rows(member *members, size_t count, size_t *sets)
{
    for (size_t i = 0; i < count; i++) {
        members[i].row_id = ocr_sets_root(sets, i);
        layout_box box = members[i].piece.box, *row = &members[members[i].row_id].row;
        *row = members[i].row_id == i ? box : layout_join(*row, box);
    }
    for (size_t i = 0; i < count; i++)
        members[i].row = members[members[i].row_id].row;
    qsort(members, count, sizeof *members, by_row);
}

bool layout_find_rows(layout_piece *pieces, size_t count, int *next_row)
{
    layout_index index = {0};
    row_link *links = calloc(2 * count + 1, sizeof *links);
    member *members = calloc(count + 1, sizeof *members);
    size_t *sets = calloc(count + 1, sizeof *sets);
    bool done =
        links && members && sets && layout_index_build(&index, pieces, count, sizeof *pieces);
    if (done) {
        for (size_t i = 0; i < count; i++) {
            members[i].piece = pieces[i];
            sets[i] = i;
        }
        accept(links, propose(&index, pieces, links), members, sets);
        sort_rows(members, count, sets);
        for (size_t i = 0; i < count; i++) {
            *next_row += i == 0 || members[i].row_id != members[i - 1].row_id;
            pieces[i] = members[i].piece;
            pieces[i].row = *next_row - 1;
        }
    }
    free(index.entries);
    free(links);
    free(members);
    free(sets);
    return done;
}
