/* A spreadsheet sets numbers flush right and text flush left, so two cells may be no further apart
 * than two words. They are told by where the same column starts in the other rows. */
#include "layout/table.h"
#include "layout/words.h"

/* In text heights: how far the starts of a column stray in a PDF's own text and in pixels, and the
 * most from one row to the next. */
static const float MAX_OWN_STRAY = 0.02f, MAX_READ_STRAY = 0.2f, MAX_PITCH = 2.5f;
static const float MIN_GAP = 0.6f; /* in text heights: wider than a space */
enum { MIN_STARTS = 3, MIN_OWN_STARTS = 2, MAX_ROWS = 80 /* that are looked at, each way */ };

typedef struct {
    const layout_sheet *sheet;
    float x, stray;
    int starts, sure; /* words that start there, and those of them with a cell's gap before them */
} column_start;

static bool follows_cell(const layout_chunk *chunk)
{
    const layout_chunk *before = chunk - 1;
    return chunk->box.left - before->box.right > MIN_GAP * chunk->box.height &&
           (before->word_count > 1 || !layout_marker_of(before->words->text));
}

/* False if one of the row's words runs across the place. */
static bool take_row(column_start *s, const layout_text_row *row)
{
    for (const layout_chunk *c = row->chunks; c < row->chunks + row->count; c++) {
        bool near = c->box.left < s->x + s->stray && c->box.right > s->x + s->stray;
        for (size_t i = 0; near && i < c->word_count; i++) {
            layout_box word = layout_measure(&s->sheet->frame, &c->words[i].quad);
            if (word.left < s->x - s->stray && word.right > s->x + s->stray)
                return false;
            if (fabsf(word.left - s->x) > s->stray)
                continue;
            s->starts++;
            s->sure += i == 0 && c > row->chunks && follows_cell(c);
        }
    }
    return true;
}

static void take_rows(column_start *s, layout_text_rows rows, size_t from, int step)
{
    const layout_text_row *before = &rows.items[from];
    for (size_t at = from + (size_t)step, taken = 0; at < rows.count && taken < MAX_ROWS;
         at += (size_t)step, taken++) {
        const layout_text_row *row = &rows.items[at];
        if (fabsf(row->box.mid - before->box.mid) > MAX_PITCH * row->box.height ||
            !take_row(s, row))
            return;
        before = row;
    }
}

bool layout_starts_flush_cell(const layout_sheet *sheet, layout_text_rows rows, size_t row,
                              const layout_chunk *chunk, size_t index)
{
    const ocr_word *word = &chunk->words[index];
    if (word->font.monospace || chunk->piece->line->right_to_left)
        return false;
    bool read = chunk->piece->line->source == OCR_SOURCE_OCR;
    bool after_figure = layout_count(word - 1, 1).digits > 0 && layout_is_figure(word - 1, 1);
    if (read && !after_figure)
        return false;
    float height = chunk->box.height, x = layout_measure(&sheet->frame, &word->quad).left;
    column_start s = {sheet, x, .stray = (read ? MAX_READ_STRAY : MAX_OWN_STRAY) * height};
    take_rows(&s, rows, row, -1);
    take_rows(&s, rows, row, 1);
    return after_figure ? s.sure > 0 && s.starts >= (read ? MIN_STARTS : MIN_OWN_STARTS)
                        : s.sure >= MIN_OWN_STARTS;
}
