/* The cells show where a reading has left ink out, and those parts are read again. */
#include "pipeline/listing.h"

#include "base/utf8.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

/* A longer row of one mark is cut short for the network, to its first and last few. */
enum { MAX_WHOLE = 7, SHOWN = 3 };
enum { MAX_PIECE = 12, MIN_LOST = 4 }; /* in cells; fewer may be specks */
static const float CUT_BACK = 0.4f; /* in cells, or the crop's margin would show half of the next */

typedef struct {
    const page_job *job;
    const ocr_strip *strip;
    const listing_cell *cells;
    int count;
    float pitch;
} row;

/* How many more cells have ink than the line has characters. */
static ptrdiff_t shortfall(const row *r, const ocr_line *line)
{
    ptrdiff_t missing = 0;
    for (int i = 0; i < r->count; i++)
        missing += r->cells[i].width > 0;
    for (size_t i = 0; i < line->word_count; i++)
        missing -= (ptrdiff_t)ocr_utf8_length(line->words[i].text);
    return missing;
}

static ocr_status read_cells(const row *r, int first, int end, ocr_line *line, ocr_error *err)
{
    float from = (float)first + (first > 0 && r->cells[first - 1].width > 0 ? CUT_BACK : 0);
    float to = (float)end - (end < r->count && r->cells[end].width > 0 ? CUT_BACK : 0);
    ocr_strip part = ocr_strip_part(r->strip, r->pitch * from, r->pitch * to);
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

static float cell_at(const row *r, ocr_point place)
{
    return ocr_strip_along(r->strip, place) / r->pitch;
}

/* An operator between two spaces may be passed over like an icon. */
static ocr_status read_skipped(const row *r, ocr_line *line, ocr_error *err)
{
    ocr_status status = OCR_OK;
    size_t next = 0;
    for (int i = 0; i < r->count && status == OCR_OK; i++) {
        float middle = (float)i + 0.5f;
        while (next < line->word_count && cell_at(r, line->words[next].quad.p[1]) < middle)
            next++;
        if (r->cells[i].width == 0 || (i > 0 && r->cells[i - 1].width > 0) ||
            (i + 1 < r->count && r->cells[i + 1].width > 0) ||
            (next < line->word_count && cell_at(r, line->words[next].quad.p[0]) < middle))
            continue;
        ocr_line part = {0};
        status = read_cells(r, i, i + 1, &part, err);
        if (status == OCR_OK && pipeline_is_sure(&part) && strlen(part.text) == 1 &&
            !insert_words(line, next, &part))
            status = ocr_no_memory(err);
        ocr_line_clear(&part);
    }
    return status;
}

/* The network may lose count in a row such as "00 00 00", or take a regular expression for an
 * ornament. It does neither with a word, or a few cells of a long one. */
static ocr_status read_in_pieces(const row *r, const listing *shape, ocr_line *line, ocr_error *err)
{
    ocr_line again = {.confidence = 1, .text_probability = 1};
    ocr_status status = OCR_OK;
    bool whole = true;
    for (int first = 0, end; whole && first < r->count && status == OCR_OK; first = end) {
        int length = 0;
        while (first + length < r->count && r->cells[first + length].width > 0)
            length++;
        end = first + OCR_MAX(length / (length / MAX_PIECE + 1), 1);
        size_t before = again.word_count;
        if (length > 0)
            status = append_cells(r, first, end, &again, err);
        whole = length == 0 || again.word_count > before;
    }
    if (status == OCR_OK && whole && !listing_respell(shape, &again, r->strip, r->cells, r->count))
        status = ocr_no_memory(err);
    if (status == OCR_OK && whole && shortfall(r, &again) == 0 &&
        (pipeline_is_sure(&again) || again.text_probability > line->text_probability)) {
        ocr_line_clear(line);
        *line = again;
        return OCR_OK;
    }
    ocr_line_clear(&again);
    return status;
}

static bool lacks_much(const row *r, const ocr_line *line)
{
    size_t words = 0;
    for (int i = 0; i < r->count; i++)
        words += r->cells[i].width > 0 && (i == 0 || r->cells[i - 1].width == 0);
    return shortfall(r, line) >= (line->word_count < words ? 1 : MIN_LOST);
}

ocr_status listing_settle_line(const page_job *job, const listing *shape, const ocr_strip *strip,
                               const listing_cell *cells, int count, ocr_line *line, ocr_error *err)
{
    const row r = {job, strip, cells, count, strip->length / (float)count};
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
    if (status == OCR_OK && line->word_count && !line->right_to_left && shortfall(&r, line) > 0)
        status = read_skipped(&r, line, err);
    if (status == OCR_OK && !listing_respell(shape, line, strip, cells, count))
        status = ocr_no_memory(err);
    return status || line->right_to_left || !lacks_much(&r, line)
               ? status
               : read_in_pieces(&r, shape, line, err);
}
