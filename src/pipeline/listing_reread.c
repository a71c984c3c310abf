/* The cells show where a reading has left ink out, and those parts are read again. */
#include "pipeline/listing.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "base/util.h"
#include "page/script.h"

#include <stdlib.h>
#include <string.h>

/* A longer row of one mark is cut short for the network, to its first and last few. */
enum { MAX_WHOLE = 7, SHOWN = 3 };
static const float MIN_PIECE_PROBABILITY = 0.8f;
static const float CUT_BACK = 0.4f; /* in cells, or the crop's margin would show half of the next */

typedef struct {
    const page_job *job;
    const listing *shape;
    const ocr_strip *strip;
    const listing_cell *cells;
    int count;
    float pitch;
} row;

/* How many more cells have ink than the line has characters. */
static ptrdiff_t shortfall(const row *r, const ocr_line *line)
{
    ptrdiff_t missing = listing_count_inked(r->cells, r->count);
    for (size_t i = 0; i < line->word_count; i++)
        missing -= (ptrdiff_t)ocr_utf8_length(line->words[i].text);
    return missing;
}

static ocr_status read_cells(const row *r, int first, int end, ocr_line *line, ocr_error *err)
{
    float from = (float)first + (first > 0 && r->cells[first - 1].width > 0 ? CUT_BACK : 0);
    float to = (float)end - (end < r->count && r->cells[end].width > 0 ? CUT_BACK : 0);
    ocr_strip part = ocr_strip_part(r->strip, r->pitch * from, r->pitch * to);
    part.inked_cells = listing_count_inked(r->cells + first, end - first);
    return pipeline_read_strips(r->job, &part, 1, line, err);
}

/* Moves a part's words into a line, before its word `at`. False without memory. */
static bool insert_words(ocr_line *line, size_t at, ocr_line *part)
{
    if (part->word_count == 0)
        return true;
    ocr_word *words = reallocarray(line->words, line->word_count + part->word_count, sizeof *words);
    if (!words)
        return false;
    memmove(words + at + part->word_count, words + at, (line->word_count - at) * sizeof *words);
    memcpy(words + at, part->words, part->word_count * sizeof *words);
    line->words = words;
    line->word_count += part->word_count;
    line->confidence = fminf(line->confidence, part->confidence);
    line->text_probability = fminf(line->text_probability, part->text_probability);
    part->word_count = 0;
    return ocr_line_join_words(line);
}

static ocr_status append_cells(const row *r, int first, int end, ocr_line *line, ocr_error *err)
{
    ocr_line part = {0};
    ocr_status status = read_cells(r, first, end, &part, err);
    if (status == OCR_OK && !insert_words(line, line->word_count, &part))
        status = ocr_no_memory(err);
    ocr_line_clear(&part);
    return status;
}

/* Reads the row without the most of each long repeat; nothing if it has none. */
static ocr_status read_around_repeats(const row *r, ocr_line *line, ocr_error *err)
{
    ocr_status status = OCR_OK;
    int from = 0;
    for (int first = 0, end; first < r->count && status == OCR_OK; first = end) {
        for (end = first + 1; end < r->count && listing_are_alike(r->cells[first], r->cells[end]);)
            end++;
        if (end - first > MAX_WHOLE) {
            status = append_cells(r, from, first + SHOWN, line, err);
            from = end < r->count ? end - SHOWN : end;
        }
    }
    return status || from == 0 || from == r->count ? status
                                                   : append_cells(r, from, r->count, line, err);
}

/* Letters of one size pass for a repeat too. */
static bool has_long_repeat(const char *text)
{
    size_t length = 1;
    for (const char *at = text; at && *at && length <= MAX_WHOLE; at++)
        length = at[1] == at[0] ? length + 1 : 1;
    return length > MAX_WHOLE;
}

static row part_of(const row *r, int first, int end, ocr_strip *strip)
{
    *strip = ocr_strip_part(r->strip, r->pitch * (float)first, r->pitch * (float)end);
    return (row){r->job, r->shape, strip, r->cells + first, end - first, r->pitch};
}

static bool is_good(const row *r, const ocr_line *line)
{
    return shortfall(r, line) == 0 && line->text_probability >= MIN_PIECE_PROBABILITY;
}

/* The cell nearest the middle that no ink runs on into, as that of a double-width letter does; or
 * 0. */
static int middle_of(const row *r)
{
    int best = 0;
    for (int i = 1; i < r->count; i++)
        if ((r->cells[i - 1].pieces || r->cells[i].pieces) &&
            abs(2 * i - r->count) < abs(2 * best - r->count))
            best = i;
    return best;
}

/* Reads some cells of one word, and each half again if that gives too few or many characters. The
 * network may lose count in a long word, or take it for an ornament. */
static ocr_status read_in_pieces(const row *r, int first, int end, ocr_line *line, bool *whole,
                                 ocr_error *err)
{
    ocr_strip strip;
    const row piece = part_of(r, first, end, &strip);
    ocr_line part = {.confidence = 1, .text_probability = 1};
    bool inner =
        (first > 0 && r->cells[first - 1].width > 0) || (end < r->count && r->cells[end].width > 0);
    ocr_status status = OCR_OK;
    if (inner && !listing_spell_plain(&part, &strip, piece.cells, piece.count))
        status = ocr_no_memory(err);
    else if (part.word_count == 0)
        status = read_cells(r, first, end, &part, err);
    if (status == OCR_OK && !listing_respell(r->shape, &part, &strip, piece.cells, piece.count))
        status = ocr_no_memory(err);
    bool good = status == OCR_OK && is_good(&piece, &part);
    if (good && !insert_words(line, line->word_count, &part))
        status = ocr_no_memory(err);
    ocr_line_clear(&part);
    int middle = first + middle_of(&piece);
    *whole = good || middle > first;
    if (status || good || !*whole)
        return status;
    status = read_in_pieces(r, first, middle, line, whole, err);
    return status || !*whole ? status : read_in_pieces(r, middle, end, line, whole, err);
}

static ocr_status read_word_by_word(const row *r, int first, int end, ocr_line *line, bool *whole,
                                    ocr_error *err)
{
    ocr_status status = OCR_OK;
    *whole = true;
    for (int next; *whole && first < end && status == OCR_OK; first = next + 1) {
        for (next = first; next < end && r->cells[next].width > 0;)
            next++;
        if (next > first)
            status = read_in_pieces(r, first, next, line, whole, err);
    }
    return status;
}

static float cell_at(const row *r, ocr_point place)
{
    return ocr_strip_along(r->strip, place) / r->pitch;
}

/* The next blank cell that none of a line's words covers. *word moves past those before it. */
static int next_gap(const row *r, const ocr_line *line, int cell, size_t *word)
{
    for (; cell < r->count; cell++) {
        float middle = (float)cell + 0.5f;
        while (*word < line->word_count && cell_at(r, line->words[*word].quad.p[1]) < middle)
            ++*word;
        if (r->cells[cell].width == 0 &&
            (*word == line->word_count || cell_at(r, line->words[*word].quad.p[0]) > middle))
            return cell;
    }
    *word = line->word_count;
    return r->count;
}

/* listing_respell() has taken the rows of such marks that are crisp enough to be typed. */
static bool is_broken_rule(const ocr_line *line)
{
    return strlen(line->text) > 1 && !line->text[strspn(line->text, "-._ ")];
}

/* A speck also leaves a cell over, and then a new reading spoils the word to fill it. */
static bool keeps_letters(const ocr_line *again, const ocr_line *own)
{
    const char *at = again->text;
    for (size_t i = 0; pipeline_is_sure(own) && i < own->word_count; i++)
        for (const char *c = own->words[i].text; *c; c++)
            if (ocr_is_ascii_letter((uint8_t)*c)) {
                if (!(at = strpbrk(at, (char[]){*c, (char)(*c ^ 0x20), 0})))
                    return false;
                at++;
            }
    return true;
}

/* A word in other type may fit the grid by chance, with a wide letter in two cells. */
static bool may_have_wide_letter(const row *r, const ocr_line *own)
{
    if (own->word_count != 1 || !pipeline_is_sure(own) ||
        ocr_script_letters(own->words->text) < ocr_utf8_length(own->words->text))
        return false;
    for (int i = 0; i < r->count; i++)
        if (r->cells[i].width > 0 && r->cells[i].pieces == 0)
            return true;
    return false;
}

/* Reads again each stretch between two spaces that has more cells than characters. */
static ocr_status read_short_words(const row *r, ocr_line *line, ocr_error *err)
{
    ocr_status status = OCR_OK;
    size_t to = 0;
    for (int first = 0, end; first < r->count && status == OCR_OK; first = end + 1) {
        size_t from = to;
        end = next_gap(r, line, first, &to);
        ocr_strip strip;
        const row stretch = part_of(r, first, end, &strip);
        const ocr_line own = {.words = to > from ? line->words + from : NULL,
                              .word_count = to - from};
        if (shortfall(&stretch, &own) <= 0 || may_have_wide_letter(&stretch, &own))
            continue;
        ocr_line again = {.confidence = 1, .text_probability = 1};
        bool whole;
        status = read_word_by_word(r, first, end, &again, &whole, err);
        if (status == OCR_OK && whole && again.text && !is_broken_rule(&again) &&
            keeps_letters(&again, &own)) {
            ocr_line_remove_words(line, from, to);
            to = from + again.word_count;
            if (line->word_count == 0)
                line->confidence = line->text_probability = 1;
            if (!insert_words(line, from, &again))
                status = ocr_no_memory(err);
        }
        ocr_line_clear(&again);
    }
    return status;
}

ocr_status listing_settle_line(const page_job *job, const listing *shape, const ocr_strip *strip,
                               const listing_cell *cells, int count, ocr_line *line, ocr_error *err)
{
    const row r = {job, shape, strip, cells, count, strip->length / (float)count};
    ocr_line again = {.confidence = 1, .text_probability = 1};
    ocr_status status = OCR_OK;
    bool full = shortfall(&r, line) == 0;
    if (!full || !pipeline_is_sure(line))
        status = read_around_repeats(&r, &again, err);
    if (status == OCR_OK && again.word_count &&
        !listing_respell(shape, &again, strip, cells, count))
        status = ocr_no_memory(err);
    if (status == OCR_OK && shortfall(&r, &again) == 0 && has_long_repeat(again.text) &&
        (!full || again.confidence > line->confidence)) {
        ocr_line_clear(line);
        *line = again;
        return OCR_OK;
    }
    ocr_line_clear(&again);
    if (status == OCR_OK && !listing_respell(shape, line, strip, cells, count))
        status = ocr_no_memory(err);
    if (status || line->right_to_left || shortfall(&r, line) <= 0)
        return status;
    status = read_short_words(&r, line, err);
    return status || listing_respell(shape, line, strip, cells, count) ? status
                                                                       : ocr_no_memory(err);
}
