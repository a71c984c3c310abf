/* Narrow punctuation leaves so much white in a listing that a space is read beside it. The
 * grid tells: the two words are a whole character closer than a space would leave them. */
#include "layout/pitch.h"
#include "layout/steps.h"
#include "layout/words.h"

#include <string.h>

/* In characters: how much too close their middles are, and the most white between them. */
static const float MIN_SHORTFALL = 0.65f, MAX_WHITE = 0.85f;

/* Of the lines. Receipts and typed forms mix sizes, so only a listing's grid is trusted. */
static const float MIN_CODE_LINES = 0.25f;
static const char NARROW[] = "()[]{}'\"`.,:;!|";

static bool touch(const layout_sheet *sheet, const layout_pitch *pitch, const ocr_word *pair)
{
    layout_box a = layout_measure(&sheet->frame, &pair[0].quad);
    layout_box b = layout_measure(&sheet->frame, &pair[1].quad);
    float columns = (float)(layout_columns(pair[0].text) + layout_columns(pair[1].text)) / 2 + 1;
    float shortfall = columns - (layout_centre(b) - layout_centre(a)) / pitch->width;
    bool narrow =
        strchr(NARROW, pair[0].text[strlen(pair[0].text) - 1]) || strchr(NARROW, *pair[1].text);
    return narrow && shortfall > MIN_SHORTFALL && shortfall < 2 - MIN_SHORTFALL &&
           b.left - a.right < MAX_WHITE * pitch->width;
}

static bool join(ocr_line *line, ocr_word *pair)
{
    char *text = malloc(strlen(pair[0].text) + strlen(pair[1].text) + 1);
    if (!text)
        return false;
    stpcpy(stpcpy(text, pair[0].text), pair[1].text);
    free(pair[0].text);
    pair->text = text;
    pair->confidence = fminf(pair[0].confidence, pair[1].confidence);
    pair->quad.p[1] = pair[1].quad.p[1];
    pair->quad.p[2] = pair[1].quad.p[2];
    size_t second = (size_t)(pair - line->words) + 1;
    ocr_line_remove_words(line, second, second + 1);
    return ocr_line_join_words(line);
}

bool layout_close_spaces(ocr_page *page, const layout_sheet *sheet)
{
    size_t code = 0;
    for (size_t i = 0; i < sheet->count; i++)
        code += layout_looks_like_code(sheet->pieces[i].line->text);
    if ((float)code <= MIN_CODE_LINES * (float)sheet->count)
        return true;
    layout_pitch pitch;
    if (!layout_find_pitch(sheet, &pitch))
        return false;
    for (size_t i = 0; layout_is_typewriter(&pitch, sheet->body.size) && i < sheet->count; i++) {
        const layout_piece *piece = &sheet->pieces[i];
        ocr_line *line = page->lines + (piece->line - page->lines);
        /* Other type on the page, such as a window's title, has its own pitch. */
        float own = layout_width(piece->box) / (float)layout_columns(line->text);
        if (line->source != OCR_SOURCE_OCR || own < MAX_WHITE * pitch.width)
            continue;
        for (size_t j = line->word_count - 1; j-- > 0;) {
            if (touch(sheet, &pitch, line->words + j) && !join(line, line->words + j))
                return false;
        }
    }
    return true;
}
