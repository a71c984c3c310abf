/* Letters that were found as lines of their own: a drop capital joins its word, and upright letters
 * in a column become one word that reads downwards. */
#include "base/utf8.h"
#include "layout/index.h"
#include "layout/steps.h"
#include "layout/words.h"

#include <string.h>

/* In heights of the text beside it: the least size of a drop capital, its distance from that text,
 * and how far its top is from the first line's. */
static const float MIN_DROP = 1.6f, MAX_DROP_GAP = 1.3f, MAX_TOP_OFFSET = 1.2f;
/* In the same unit: a first line that starts so much further in has a space before it. */
static const float MIN_SPACE = 0.2f;
/* In text heights: how far stacked letters are out of line, and apart from middle to middle. */
static const float MAX_STACK_OFFSET = 0.35f, MIN_STACK_PITCH = 0.6f, MAX_STACK_PITCH = 1.5f;
enum { MIN_STACK = 3, MAX_STACK = 40, MIN_LONE_WORD = 3 };

static bool is_lone_capital(const ocr_line *line)
{
    layout_census n = layout_count(line->words, line->word_count);
    return line->word_count == 1 && n.capitals == 1 && n.letters == 1 && n.digits == 0 &&
           n.characters <= 2; /* with an opening quote */
}

static ocr_line *line_of(ocr_page *page, const layout_piece *piece)
{
    return page->lines + (piece->line - page->lines);
}

/* "A" and "I" may be words. They are if what follows them is a word elsewhere on the page. */
static bool is_word_apart(const ocr_page *page, const char *capital, const ocr_word *next)
{
    if (!strpbrk(capital, "AIO") || strlen(next->text) < MIN_LONE_WORD)
        return false;
    for (const ocr_line *line = page->lines; line < page->lines + page->line_count; line++) {
        for (const ocr_word *word = line->words; word < line->words + line->word_count; word++) {
            if (word != next && strcmp(word->text, next->text) == 0)
                return true;
        }
    }
    return false;
}

/* Replaces the line's first `dropped` words, which are scraps of the capital, with the capital. */
static bool prepend(ocr_line *line, const ocr_line *capital, size_t dropped, bool apart)
{
    ocr_word *words = calloc(line->word_count + 1, sizeof *words), next = line->words[dropped];
    char *text = malloc(strlen(capital->text) + strlen(next.text) + 1);
    if (!words || !text) {
        free(words);
        free(text);
        return false;
    }
    stpcpy(stpcpy(text, capital->text), apart ? "" : next.text);
    size_t gone = dropped + !apart;
    memcpy(words + 1, line->words + gone, (line->word_count - gone) * sizeof *words);
    for (size_t i = 0; i < gone; i++)
        free(line->words[i].text);
    /* The word keeps the height of its line, and reaches back over the capital. */
    ocr_point along = ocr_minus(line->quad.p[1], line->quad.p[0]);
    words[0] = next;
    words[0].text = text;
    words[0].confidence = fminf(next.confidence, capital->confidence);
    for (int i = 0; i < 4; i++) {
        float back = ocr_dot(ocr_minus(capital->quad.p[i], next.quad.p[i]), along);
        if (apart || i == 0 || i == 3)
            words[0].quad.p[i] =
                ocr_step(next.quad.p[i], along, back / fmaxf(ocr_dot(along, along), 1));
    }
    line->quad.p[0] = words[0].quad.p[0];
    line->quad.p[3] = words[0].quad.p[3];
    free(line->words);
    line->words = words;
    line->word_count += 1 - gone;
    return ocr_line_join_words(line);
}

static bool join_drop_capital(ocr_page *page, const layout_sheet *sheet, const layout_index *index,
                              const layout_piece *capital)
{
    layout_box own = capital->box;
    const layout_piece *first = NULL, *second = NULL;
    layout_search search = layout_find(index, own.right, own.right + own.height,
                                       layout_top(own) - own.height / 4, layout_bottom(own));
    for (const layout_entry *entry; (entry = layout_next(&search));) {
        const layout_piece *p = &sheet->pieces[entry->id];
        if (p->line->word_count < 2 || own.height < MIN_DROP * p->box.height ||
            p->box.left < own.left - p->box.height / 2 ||
            p->box.left > own.right + MAX_DROP_GAP * p->box.height ||
            layout_bottom(p->box) < layout_top(own))
            continue;
        if (!first || p->box.mid < first->box.mid)
            second = first, first = p;
        else if (!second || p->box.mid < second->box.mid)
            second = p;
    }
    if (!second || first->line->source != capital->line->source ||
        fabsf(layout_top(first->box) - layout_top(own)) > MAX_TOP_OFFSET * first->box.height)
        return true;
    const ocr_word *word = first->line->words;
    size_t dropped = ocr_utf8_length(word->text) <= 2 &&
                     layout_centre(layout_measure(&sheet->frame, &word->quad)) < own.right;
    layout_census next = layout_count(word += dropped, 1);
    /* A capitalised word starts an entry of its own, as under a letter of an index. */
    if (next.letters == 0 || (next.capitals < next.letters && !layout_starts_lowercase(word->text)))
        return true;
    float indent = layout_measure(&sheet->frame, &word->quad).left - second->box.left;
    bool apart = (strpbrk(capital->line->text, "AIO") && indent > MIN_SPACE * first->box.height) ||
                 is_word_apart(page, capital->line->text, word);
    if (!prepend(line_of(page, first), capital->line, dropped, apart))
        return false;
    ocr_line_clear(line_of(page, capital));
    return true;
}

/* The letter that a line would be in a stack; NULL for none. Alone, an O may read as 0 and an I
 * as 1. */
static const char *stacked_letter(const ocr_line *line)
{
    if (line->word_count == 1 && *line->text && !line->text[1] && strchr("0o1l|", *line->text))
        return strchr("0o", *line->text) ? "O" : "I";
    return is_lone_capital(line) ? line->text : NULL;
}

static const layout_piece *letter_below(const layout_sheet *sheet, const layout_index *index,
                                        const layout_piece *above)
{
    layout_box box = above->box;
    layout_search search =
        layout_find(index, box.left, box.right, box.mid + MIN_STACK_PITCH * box.height,
                    box.mid + MAX_STACK_PITCH * box.height);
    for (const layout_entry *entry; (entry = layout_next(&search));) {
        const layout_piece *p = &sheet->pieces[entry->id];
        if (stacked_letter(p->line) && p->line->source == above->line->source &&
            fabsf(layout_centre(p->box) - layout_centre(box)) < MAX_STACK_OFFSET * box.height)
            return p;
    }
    return NULL;
}

static bool has_partner(const layout_index *index, layout_box box)
{
    for (layout_side side = LAYOUT_LEFT; side <= LAYOUT_RIGHT; side++) {
        const layout_entry *other = layout_beside(index, box, side);
        if (other && fabsf(other->box.mid - box.mid) < box.height / 4)
            return true;
    }
    return false;
}

/* Letters with text level with them are a table's column, and A, B, C are the labels of a list. */
static bool join_stack(ocr_page *page, const layout_sheet *sheet, const layout_index *index,
                       const layout_piece *top)
{
    const layout_piece *stack[MAX_STACK];
    char text[8 * MAX_STACK + 1] = "", *end = text;
    size_t count = 0, partners = 0, alphabetical = 0, capitals = 0;
    ocr_rect rect = OCR_NO_RECT;
    for (const layout_piece *p = top; p && count < MAX_STACK; p = letter_below(sheet, index, p)) {
        alphabetical += count == 0 || (unsigned)(*stacked_letter(p->line) - end[-1]) <= 1;
        end = stpcpy(end, stacked_letter(p->line));
        capitals += is_lone_capital(p->line);
        partners += has_partner(index, p->box);
        rect = rect_union(rect, layout_rect_of(p->box));
        stack[count++] = p;
    }
    if (count < MIN_STACK || 2 * partners > count || alphabetical == count || 2 * capitals <= count)
        return true;
    ocr_line *line = line_of(page, top);
    char *word = strdup(text);
    if (!word)
        return false;
    free(line->words->text);
    line->words->text = word;
    ocr_quad box = layout_quad_of(sheet, rect);
    line->quad = line->words->quad = (ocr_quad){{box.p[1], box.p[2], box.p[3], box.p[0]}};
    for (size_t i = 1; i < count; i++) {
        line->confidence = line->words->confidence =
            fminf(line->confidence, stack[i]->line->confidence);
        ocr_line_clear(line_of(page, stack[i]));
    }
    return ocr_line_join_words(line);
}

bool layout_join_letters(ocr_page *page, const layout_sheet *sheet)
{
    layout_index index;
    bool done = layout_index_build(&index, sheet->pieces, sheet->count, sizeof *sheet->pieces);
    for (const layout_piece *p = sheet->pieces; done && p < sheet->pieces + sheet->count; p++) {
        done = !is_lone_capital(p->line) || join_drop_capital(page, sheet, &index, p);
        done = done && (!stacked_letter(p->line) || join_stack(page, sheet, &index, p));
    }
    free(index.entries);
    size_t kept = 0;
    for (size_t i = 0; i < page->line_count; i++) {
        if (page->lines[i].word_count > 0)
            page->lines[kept++] = page->lines[i];
    }
    page->line_count = kept;
    return done;
}
