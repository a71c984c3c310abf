/* Joins the pieces of one printed line: those parted by a wide space, and a bullet to its text. */
#include "layout/phrase.h"

#include "base/sets.h"
#include "base/utf8.h"
#include "layout/words.h"

#include <stdlib.h>

/* In text heights, from middle to middle: where the next row lies. */
static const float MIN_LEADING = 0.7f, MAX_LEADING = 2.2f;
/* In text heights: less is always a space, and more is never one, even in justified prose. */
static const float SURE_SPACE = 0.3f, MAX_SPACE = 3.5f;
/* The pieces of one line differ by less: in text heights up and down, and in the ratio of sizes. */
static const float MAX_OFFSET = 0.35f, MAX_SIZE_RATIO = 1.5f;
/* In text heights: the text of a list's item, and text too long to be a table's cell. */
static const float MIN_ITEM_WIDTH = 4, MAX_CELL_WIDTH = 5;
enum { MAX_MARKER_CHARACTERS = 5 };

typedef enum { NOTHING, GAP, COVERED } next_row;

/* What the row above (-1) or below (1) has at the space between two pieces. */
static next_row look_past(const layout_index *index, layout_box a, layout_box b, float direction)
{
    float near = a.mid + direction * MIN_LEADING * a.height,
          far = a.mid + direction * MAX_LEADING * a.height;
    layout_search search = layout_find(index, a.left, b.right, fminf(near, far), fmaxf(near, far));
    next_row found = NOTHING;
    for (const layout_entry *other; (other = layout_next(&search));) {
        if (other->box.left < a.right && other->box.right > b.left)
            return COVERED;
        found = GAP;
    }
    return found;
}

static bool is_wide_space(const layout_index *index, layout_box a, layout_box b)
{
    if (b.left - a.right < SURE_SPACE * a.height)
        return true;
    next_row above = look_past(index, a, b, -1), below = look_past(index, a, b, 1);
    return above != GAP && below != GAP && (above == COVERED || below == COVERED);
}

/* A short label just before long text, and not the last cell of a table beside that text. */
static bool is_marker(const layout_index *index, const layout_piece *piece, layout_box text)
{
    layout_box box = piece->box;
    if (ocr_utf8_length(piece->line->text) > MAX_MARKER_CHARACTERS ||
        layout_width(text) < MIN_ITEM_WIDTH * text.height)
        return false;
    const layout_entry *before = layout_beside(index, box, LAYOUT_LEFT);
    return !before || (layout_width(before->box) > MAX_CELL_WIDTH * before->box.height &&
                       box.left - before->box.right > text.left - box.right);
}

static void join_pieces(const layout_sheet *sheet, const layout_index *index, size_t *sets)
{
    for (size_t i = 0; i < sheet->count; i++)
        sets[i] = i;
    for (size_t i = 0; i < sheet->count; i++) {
        layout_box box = sheet->pieces[i].box;
        const layout_entry *next = layout_beside(index, box, LAYOUT_RIGHT);
        if (!next || !sheet->pieces[i].line || !sheet->pieces[next->id].line ||
            next->box.left - box.right > MAX_SPACE * next->box.height)
            continue;
        bool level = fabsf(box.mid - next->box.mid) < MAX_OFFSET * next->box.height &&
                     layout_size_ratio(box, next->box) < MAX_SIZE_RATIO;
        if ((level && is_wide_space(index, box, next->box)) ||
            is_marker(index, &sheet->pieces[i], next->box))
            ocr_sets_join(sets, i, next->id);
    }
}

size_t layout_make_phrases(const layout_sheet *sheet, layout_phrase *phrases, size_t *phrase_of)
{
    layout_index index;
    if (!layout_index_build(&index, sheet->pieces, sheet->count, sizeof *sheet->pieces))
        return 0;
    join_pieces(sheet, &index, phrase_of);
    free(index.entries);

    size_t count = ocr_sets_number(phrase_of, sheet->count), started = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        const layout_piece *piece = &sheet->pieces[i];
        layout_phrase *phrase = &phrases[phrase_of[i]];
        if (phrase_of[i] == started) {
            *phrase = (layout_phrase){.box = piece->box, .solid = !piece->line};
            started++;
        }
        if (!piece->line)
            continue;
        phrase->caption |= layout_starts_caption(piece->line);
        if (piece->box.left <= phrase->box.left) {
            phrase->first_word = piece->first_word;
            phrase->bulleted = layout_has_bullet(piece);
        }
        phrase->box = layout_join(phrase->box, piece->box);
        phrase->words += piece->line->word_count;
        phrase->letters += ocr_utf8_length(piece->line->text);
        for (const char *c = piece->line->text; *c; c++)
            phrase->digits += *c >= '0' && *c <= '9';
    }
    return count;
}
