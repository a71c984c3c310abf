/* Much that falls into a grid is no table. Without a lattice, a grid must be none of those things,
 * and the fewer rules and columns it has, the more its cells must look like data. */
#include "base/utf8.h"
#include "layout/table.h"
#include "layout/words.h"

#include <string.h>

/* In text heights: edges or middles this close line up. */
static const float MAX_MISALIGNMENT = 0.5f;
/* Shares of the slots that have text. Fewer are the scattered labels of a chart, or a blank grid.
 */
static const float MIN_FILL = 0.4f, MIN_BLANK_FILL = 0.05f;

/* Counts of the chunks that keep to one column. */
typedef struct {
    int all, figures, prose, lowercase, colons, leaders;
    int markers;   /* bullets, and the numbers of items and sections */
    int equations; /* their numbers, such as (2.1) */
    int pages;     /* numbers that never fall */
    int aligned;   /* with the chunk above */
    const layout_chunk *first, *last;
    int last_number;
} column;

static bool most(int part, int all)
{
    return all > 0 && 10 * part >= 7 * all;
}

static bool line_up(layout_box a, layout_box b)
{
    float offset = fminf(fminf(fabsf(a.left - b.left), fabsf(a.right - b.right)),
                         fabsf(layout_centre(a) - layout_centre(b)));
    return offset < MAX_MISALIGNMENT * a.height;
}

static void count_chunk(column *c, const layout_chunk *chunk)
{
    const char *first = chunk->words->text, *last = chunk->words[chunk->word_count - 1].text;
    int number = layout_integer(last);
    bool alone = chunk->word_count == 1;
    c->all++;
    c->figures += chunk->figure;
    c->prose += layout_is_prose(chunk);
    c->lowercase += layout_starts_lowercase(first);
    c->colons += layout_last_character(last) == ':' || *first == ':';
    c->leaders += layout_has_leader(chunk->piece->line->text);
    c->markers += alone && (layout_marker_of(first) || layout_section_depth(first) || number >= 0 ||
                            ocr_utf8_length(first) == 1);
    c->equations += alone && *first == '(' && chunk->figure && strlen(first) <= 7;
    c->pages += alone && (number >= c->last_number || layout_is_roman(last));
    c->aligned += c->last && line_up(c->last->box, chunk->box);
    c->last_number = OCR_MAX(number, 0);
    c->first = c->first ? c->first : chunk;
    c->last = chunk;
}

/* Titles with page numbers, and perhaps with their own numbers before them. */
static bool is_contents(const layout_table *t, const column *columns)
{
    const column *last = &columns[t->columns - 1], *titles = last - 1;
    if (t->columns > 4 || last->all < 3 || most(titles->figures, titles->all))
        return false;
    for (const column *c = columns; c < titles; c++) {
        if (c->figures > c->markers + 1 || (t->inner_rules > 0 && c->markers < c->all - 1))
            return false;
    }
    const layout_chunk *head = last->first;
    bool headed = head->row == 0 && !head->figure && !layout_is_roman(head->words->text);
    if (headed && strncmp(head->words->text, "Page", 4) != 0 &&
        strncmp(head->words->text, "PAGE", 4) != 0)
        return false;
    return 10 * last->pages >= 8 * (last->all - headed) || most(titles->leaders, titles->all);
}

/* The same where dots lead to the numbers, and may have been taken for columns. */
static bool is_dotted_contents(const layout_table *t)
{
    size_t dotted = 0, pages = 0;
    int before = 0;
    for (const layout_text_row *row = t->text.items; row < t->text.items + t->text.count; row++) {
        const layout_chunk *last = &row->chunks[row->count - 1];
        int number = layout_integer(last->words[last->word_count - 1].text);
        bool dots = false;
        for (const layout_chunk *c = row->chunks; c <= last; c++)
            dots |= layout_has_leader(c->piece->line->text) || strcmp(c->words->text, ".") == 0;
        dotted += dots;
        pages += number >= before;
        before = number >= 0 ? number : before;
    }
    return 3 * dotted >= t->text.count && most((int)pages, (int)t->text.count);
}

static size_t count_rows_with(const layout_table *t, bool (*test)(const char *text))
{
    size_t rows = 0;
    for (const layout_text_row *row = t->text.items; row < t->text.items + t->text.count; row++) {
        bool found = false;
        for (size_t i = 0; i < row->piece_count; i++)
            found |= test(row->pieces[i].line->text);
        rows += found;
    }
    return rows;
}

static bool is_equation(const char *text)
{
    return strchr(text, '=') != NULL;
}

/* Bullets at several indents make as many columns. */
static bool is_nested_list(const layout_table *t)
{
    int items = 0;
    for (const layout_text_row *row = t->text.items; row < t->text.items + t->text.count; row++) {
        layout_marker marker = layout_marker_of(row->chunks->words->text);
        items += (marker == LAYOUT_BULLET || marker == LAYOUT_DASH) && row->count == 2 &&
                 row->chunks->word_count == 1;
    }
    return most(items, (int)t->text.count);
}

/* Labels that end in a colon, each before its value. */
static bool is_form(const layout_table *t, const column *columns)
{
    int colons = 0;
    for (int i = 0; i < t->columns; i++)
        colons += columns[i].colons;
    return 2 * colons > t->rows && t->columns <= 4 &&
           2 * (columns[0].colons + columns[1].colons) > columns[0].all;
}

static bool is_monospaced(const layout_table *t)
{
    size_t count = 0;
    for (size_t i = 0; i < t->chunk_count; i++)
        count += t->chunks[i].piece->font.monospace;
    return 2 * count > t->chunk_count;
}

/* Code, or displayed formulas with their limits and fractions. Names such as "user_id" in several
 * columns of proportional type are data. */
static bool is_listing(const layout_table *t, int numeric_columns)
{
    return ((t->columns == 2 || is_monospaced(t)) &&
            2 * count_rows_with(t, layout_looks_like_code) >= t->text.count) ||
           (numeric_columns < 2 && 4 * count_rows_with(t, is_equation) >= t->text.count);
}

/* Its first row is in heavier type than its last. */
static bool has_bold_header(const layout_table *t)
{
    const layout_text_row *first = t->text.items, *last = first + t->text.count - 1;
    const layout_chunk *own = &first->chunks[first->count - 1];
    return first->count > 1 &&
           layout_is_bolder(own->piece->font, last->chunks[last->count - 1].piece->font);
}

/* Rows in which two columns have text. */
static int count_records(const layout_table *t)
{
    int records = 0, counted = -1;
    for (const layout_chunk *c = t->chunks + 1; c < t->chunks + t->chunk_count; c++) {
        if (c->row == c[-1].row && c->column > c[-1].last_column && c->row > counted) {
            records++;
            counted = c->row;
        }
    }
    return records;
}

static bool is_open_table(const layout_table *t, const column *columns)
{
    int prose = 0, numeric = 0, pairs = 0, aligned = 0, records = count_records(t);
    for (const column *c = columns; c < columns + t->columns; c++) {
        prose += 2 * c->prose > c->all;
        numeric += c > columns && c->figures >= 2 && 2 * c->figures > c->all;
        pairs += OCR_MAX(c->all - 1, 0);
        aligned += c->aligned;
    }
    bool ruled = t->inner_rules > 0, headed = ruled || has_bold_header(t);
    bool ruled_rows = t->inner_rules >= 2 && 2 * t->inner_rules >= t->rows;
    if (records < 2 || 2 * records < t->rows || layout_table_fill(t) < MIN_FILL ||
        is_contents(t, columns) || is_dotted_contents(t) || (!ruled_rows && prose == t->columns))
        return false;
    if (!ruled && (is_form(t, columns) || is_nested_list(t) || is_listing(t, numeric) ||
                   !most(aligned + 1, pairs)))
        return false;
    if (t->columns == 2 && (columns[0].markers == columns[0].all ||
                            (!headed && most(columns[0].markers, columns[0].all))))
        return numeric > 0 && records > 2 && columns[0].figures == columns[0].all;
    if (columns[0].equations == columns[0].all ||
        columns[t->columns - 1].equations == columns[t->columns - 1].all)
        return ruled_rows;
    if (ruled)
        return records > 2 || t->columns > 2 || numeric > 0;
    if (t->columns == 2)
        return records > 2 && (numeric > 0 || headed);
    return records > 2 || (headed && aligned >= pairs) || (t->columns > 3 && aligned >= pairs);
}

/* A table that waits to be filled in still has its header. A diagram's boxes have none. */
static bool is_lattice_table(const layout_table *t)
{
    int headed = 0;
    bool seen[LAYOUT_MAX_COLUMNS] = {0};
    for (const layout_chunk *c = t->chunks; c < t->chunks + t->chunk_count && c->row <= 1; c++) {
        for (int i = c->column; i <= c->last_column; i++) {
            headed += !seen[i];
            seen[i] = true;
        }
    }
    float fill = layout_table_fill(t);
    return count_records(t) > 0 &&
           (fill >= MIN_FILL || (fill >= MIN_BLANK_FILL && most(headed + 1, t->columns + 1)));
}

bool layout_is_table(const layout_table *t)
{
    if (t->columns < 2 || t->rows < 2)
        return false;
    if (t->lattice)
        return is_lattice_table(t);
    column columns[LAYOUT_MAX_COLUMNS] = {0};
    for (const layout_chunk *c = t->chunks; c < t->chunks + t->chunk_count; c++) {
        const layout_chunk *before = columns[c->column].last;
        if (c->column == c->last_column && (!before || before->piece->row != c->piece->row))
            count_chunk(&columns[c->column], c);
    }
    return is_open_table(t, columns);
}
