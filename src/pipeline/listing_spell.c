/* A network that reads a line as a whole cannot count. It puts a space beside a narrow bracket, and
 * gives one underscore for two. A listing's cells say how many characters there are, and where. */
#include "pipeline/listing.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

/* In heights. */
static const float MAX_SMALL = 0.5f; /* quotation marks, "^", "=" and "*"; letters have more */
enum { MIN_DASHES = 3 };             /* of a ruler, as in Markdown's "---" */
/* Of a ruler's characters, which their shapes alone name. A reading with less does not object. */
static const float RULER_CONFIDENCE = 0.95f;

typedef struct {
    const listing *shape;
    const ocr_strip *strip;
    const listing_cell *cells;
    float pitch;
    /* Of the words at hand: their characters, and the cells with ink that those must fill. */
    uint32_t *read, *spelt;
    int *inked;
    size_t read_count, inked_count;
    size_t repeated; /* of the line's cells, those in rows of one mark */
    ocr_word *words; /* the line's new ones */
    size_t word_count;
} speller;

static bool is_stroke(uint32_t c)
{
    return c == '_' || c == '-' || c == 0x2013 || c == 0x2014 || c == 0x2212;
}

/* Takes the strokes from the cells and the other characters from the reading. */
static bool spell_by_strokes(speller *s)
{
    size_t next = 0;
    for (size_t i = 0; i <= s->inked_count; i++) {
        while (next < s->read_count && is_stroke(s->read[next]))
            next++;
        if (i == s->inked_count)
            break;
        s->spelt[i] = listing_stroke(s->cells[s->inked[i]]);
        if (!s->spelt[i] && next == s->read_count)
            return false;
        s->spelt[i] = s->spelt[i] ? s->spelt[i] : s->read[next++];
    }
    return next == s->read_count;
}

static bool spell_by_repeats(speller *s)
{
    int count = s->inked[s->inked_count - 1] - s->inked[0] + 1;
    uint32_t mark = listing_repeated_mark(s->cells + s->inked[0], count, s->read, s->read_count);
    for (int i = 0; mark && i < count; i++, s->repeated++)
        s->spelt[i] = mark;
    return mark;
}

/* Finds a run of one mark that is longer or shorter in the cells by just the difference. */
static bool spell_by_run(speller *s)
{
    for (size_t first = 0, end; first < OCR_MIN(s->read_count, s->inked_count); first = end) {
        uint32_t c = s->read[first];
        for (end = first; end < s->read_count && s->read[end] == c;)
            end++;
        size_t cells = first;
        listing_cell shape = s->cells[s->inked[first]];
        while (cells < s->inked_count && listing_are_level(shape, s->cells[s->inked[cells]]))
            cells++;
        bool mark = c < 0x80 && strchr("\"'`^~=*+#./<>", (int)c);
        if (!mark || (shape.bottom - shape.top > MAX_SMALL && end - first < 3) ||
            s->inked_count - cells != s->read_count - end)
            continue;
        for (size_t i = 0; i < s->inked_count; i++)
            s->spelt[i] = i < first ? s->read[i] : i < cells ? c : s->read[i - cells + end];
        return true;
    }
    return false;
}

/* Three quotation marks that end the words may be read as any few characters. */
static bool spell_by_quotes(speller *s)
{
    enum { TRIPLE = 3 };
    size_t others = s->inked_count - TRIPLE;
    if (s->inked_count < TRIPLE || s->read_count <= others || s->read_count > s->inked_count + 1)
        return false;
    for (size_t i = others; i < s->inked_count; i++)
        if (!listing_is_double_quote(s->cells[s->inked[i]]))
            return false;
    for (size_t i = 0; i < s->inked_count; i++)
        s->spelt[i] = i < others ? s->read[i] : '"';
    return s->read[others] == '"' || listing_is_curly_quote(s->read[others]);
}

/* Points and quotation marks that the network passed over. */
static bool spell_by_marks(speller *s)
{
    size_t next = 0;
    for (size_t i = 0; i < s->inked_count; i++) {
        uint32_t mark = listing_small_mark(s->cells[s->inked[i]]);
        uint32_t c = next < s->read_count ? s->read[next] : 0;
        bool was_read = c >= 0x80 || (c && strchr(mark == ',' ? ".,_" : "\"'`^*~", (int)c));
        bool lacking = mark && !was_read && s->inked_count - i > s->read_count - next;
        if (!lacking && !c)
            return false;
        s->spelt[i] = lacking ? mark : s->read[next++];
    }
    return next == s->read_count;
}

static bool is_wide(uint32_t c)
{
    return ocr_is_ascii_letter(c) || ocr_is_among(c, "&%@#$\\{}");
}

/* One character too many, where only one is doubled: a wide one was read twice. */
static bool spell_by_doubles(speller *s)
{
    size_t count = 0;
    for (size_t i = 0; s->read_count == s->inked_count + 1 && i < s->read_count; i++)
        if (i == 0 || s->read[i] != s->read[i - 1] || !is_wide(s->read[i]))
            s->spelt[count++] = s->read[i];
    return count == s->inked_count;
}

/* What was read has a cell for each character, though some show no ink: a faint point, say. */
static bool has_faint_cells(const speller *s)
{
    size_t cells = (size_t)(s->inked[s->inked_count - 1] - s->inked[0]) + 1;
    return s->read_count > s->inked_count && s->read_count == cells;
}

static bool spell(speller *s)
{
    if (spell_by_repeats(s))
        return true;
    if (s->read_count == 0 || has_faint_cells(s))
        return false;
    if (s->read_count != s->inked_count)
        return spell_by_strokes(s) || spell_by_run(s) || spell_by_quotes(s) || spell_by_marks(s) ||
               spell_by_doubles(s);
    memcpy(s->spelt, s->read, s->read_count * sizeof *s->spelt);
    return true;
}

/* The network does not overlook a space between two letters, so the grid must be off there. */
static bool parts_a_word(const speller *s)
{
    for (size_t i = 1; i < s->inked_count; i++)
        if (s->inked[i] > s->inked[i - 1] + 1 && ocr_is_ascii_letter(s->spelt[i - 1]) &&
            ocr_is_ascii_letter(s->spelt[i]))
            return true;
    return false;
}

/* Marks that are added to a reading may push one of its own points onto a letter that it lost. */
static bool hides_a_letter(const speller *s)
{
    for (size_t i = 0; s->read_count < s->inked_count && i < s->inked_count; i++) {
        listing_cell cell = s->cells[s->inked[i]];
        if (s->spelt[i] == '.' && cell.pieces > 0 && cell.bottom - cell.top > MAX_SMALL)
            return true;
    }
    return false;
}

static bool add_spelt_words(speller *s, float confidence)
{
    for (size_t first = 0, end; first < s->inked_count; first = end) {
        for (end = first + 1; end < s->inked_count && s->inked[end] == s->inked[end - 1] + 1;)
            end++;
        char *text = calloc(4 * (end - first) + 1, 1);
        if (!text)
            return false;
        for (size_t i = first, size = 0; i < end; i++) {
            uint32_t left = i > first ? s->spelt[i - 1] : 0,
                     right = i + 1 < end ? s->spelt[i + 1] : 0;
            uint32_t c = listing_correct(s->shape, s->spelt[i], s->cells[s->inked[i]], left, right);
            size += ocr_utf8_put(c, text + size);
        }
        s->words[s->word_count++] =
            (ocr_word){.text = text,
                       .confidence = confidence,
                       .quad = ocr_strip_quad(s->strip, s->pitch * (float)s->inked[first],
                                              s->pitch * (float)(s->inked[end - 1] + 1)),
                       .font.monospace = true};
    }
    return true;
}

static void take_cells(speller *s, int first, int end)
{
    s->inked_count = 0;
    for (int i = first; i < end; i++)
        if (s->cells[i].width > 0)
            s->inked[s->inked_count++] = i;
}

/* Replaces the words that were read from some cells, or else takes them over as they are. */
static bool respell_words(speller *s, ocr_word *words, size_t count, int first_cell, int end_cell)
{
    float confidence = count ? 1 : RULER_CONFIDENCE;
    s->read_count = 0;
    for (size_t i = 0; i < count; i++) {
        confidence = fminf(confidence, words[i].confidence);
        for (const char *at = words[i].text; *at;)
            s->read[s->read_count++] = ocr_utf8_next(&at);
    }
    take_cells(s, first_cell, end_cell);
    if (s->inked_count > 0 && spell(s) && !parts_a_word(s) && !hides_a_letter(s))
        return add_spelt_words(s, confidence);
    for (size_t i = 0; i < count; i++) {
        s->words[s->word_count] = words[i];
        s->words[s->word_count++].font.monospace = true;
        words[i].text = NULL;
    }
    return true;
}

/* The blank cell in the gap after a word, or -1. */
static int space_after(const speller *s, const ocr_word *word, int count)
{
    ocr_point end = word[0].quad.p[1], start = word[1].quad.p[0];
    ocr_point middle = {(end.x + start.x) / 2, (end.y + start.y) / 2};
    float cell = ocr_strip_along(s->strip, middle) / s->pitch;
    return cell >= 0 && cell < (float)count && s->cells[(int)cell].width == 0 ? (int)cell : -1;
}

static bool respell_line(speller *s, ocr_line *line, int count)
{
    if (line->word_count == 0)
        return respell_words(s, NULL, 0, 0, count);
    size_t first = 0;
    int first_cell = 0;
    for (size_t end = 1; end < line->word_count; end++) {
        int space = space_after(s, &line->words[end - 1], count);
        if (space < first_cell)
            continue;
        if (!respell_words(s, line->words + first, end - first, first_cell, space))
            return false;
        first = end;
        first_cell = space;
    }
    return respell_words(s, line->words + first, line->word_count - first, first_cell, count);
}

/* Spells all cells by shape, with 0 for those of no ruler, and counts their "-" and "=". On a
 * screen those lie on the same rows of pixels. A scanned receipt's do not, and are left out as its
 * rules. */
static size_t spell_dashes(speller *s, int count)
{
    const listing_cell *last = NULL;
    size_t dashes = 0, steps = 0;
    take_cells(s, 0, count);
    for (size_t i = 0; i < s->inked_count; i++) {
        const listing_cell *cell = &s->cells[s->inked[i]];
        s->spelt[i] = listing_ruler_mark(*cell);
        if (!listing_is_dash(*cell))
            continue;
        steps += last == cell - 1 && (last->top != cell->top || last->bottom != cell->bottom);
        last = cell;
        dashes++;
    }
    return steps == 0 ? dashes : 0;
}

/* A line such as "+----+---+", or a table's bars alone. The network has learnt to pass over rules,
 * so it gives a few of their characters or none. */
static bool is_ruler(const speller *s, const ocr_line *line, size_t dashes)
{
    size_t bars = 0;
    for (size_t i = 0; i < s->inked_count; i++) {
        if (!s->spelt[i])
            return false;
        bars += s->spelt[i] == '|';
    }
    const char *text = line->text ? line->text : "";
    /* As flat as dashes, in some fonts. */
    bool waves = *text ? !text[strspn(text, "~ ")] : listing_faint_mark(*s->cells) == '~';
    bool objects = waves || (line->confidence >= RULER_CONFIDENCE && text[strspn(text, "-=+|: ")]);
    return !objects &&
           (bars == s->inked_count || (dashes >= MIN_DASHES && 2 * dashes >= s->inked_count));
}

/* Doubt about marks that the cells have spelt is no doubt about the line. */
static void trust_cells(ocr_line *line, float share)
{
    line->confidence += share * fmaxf(RULER_CONFIDENCE - line->confidence, 0);
    line->text_probability += share * fmaxf(RULER_CONFIDENCE - line->text_probability, 0);
}

bool listing_respell(const listing *shape, ocr_line *line, const ocr_strip *strip,
                     const listing_cell *cells, int count)
{
    if (line->right_to_left)
        return true;
    size_t room = (size_t)count + (line->text ? strlen(line->text) : 0) + 1;
    speller s = {.shape = shape,
                 .strip = strip,
                 .cells = cells,
                 .pitch = strip->length / (float)count,
                 .read = calloc(room, sizeof *s.read),
                 .spelt = calloc(room, sizeof *s.spelt),
                 .inked = calloc(room, sizeof *s.inked),
                 .words = calloc(room, sizeof *s.words)};
    bool done = s.read && s.spelt && s.inked && s.words;
    size_t dashes = done ? spell_dashes(&s, count) : 0;
    if (done && is_ruler(&s, line, dashes)) {
        trust_cells(line, 1);
        done = add_spelt_words(&s, RULER_CONFIDENCE);
    } else if (done) {
        float inked = (float)s.inked_count;
        done = respell_line(&s, line, count);
        trust_cells(line, (float)OCR_MAX(dashes < MIN_DASHES ? 0 : dashes, s.repeated) / inked);
    }
    for (size_t i = 0; i < line->word_count; i++)
        free(line->words[i].text);
    free(line->words);
    line->words = s.words;
    line->word_count = s.word_count;
    free(s.read);
    free(s.spelt);
    free(s.inked);
    if (!done || line->word_count == 0)
        return done;
    const ocr_quad *left = &line->words[0].quad, *right = &line->words[line->word_count - 1].quad;
    line->quad = ocr_quad_between(left, right);
    return ocr_line_join_words(line);
}

static char plain_mark_of(listing_cell cell)
{
    if (listing_faint_mark(cell) == '.')
        return '.';
    return listing_ruler_mark(cell) == '|' ? '|' : (char)listing_stroke(cell);
}

bool listing_spell_plain(ocr_line *line, const ocr_strip *strip, const listing_cell *cells,
                         int count)
{
    for (int i = 0; i < count; i++)
        if (!plain_mark_of(cells[i]))
            return true;
    char *text = calloc((size_t)count + 1, 1);
    if (!text || !(line->words = malloc(sizeof *line->words))) {
        free(text);
        return false;
    }
    for (int i = 0; i < count; i++)
        text[i] = plain_mark_of(cells[i]);
    line->words[line->word_count++] = (ocr_word){.text = text,
                                                 .confidence = RULER_CONFIDENCE,
                                                 .quad = ocr_strip_quad(strip, 0, strip->length)};
    return ocr_line_join_words(line);
}
