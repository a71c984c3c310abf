/* A listing is monospaced text that has a program's punctuation, or that stands out in a page of
 * other type. A typewritten letter or a receipt is neither. */
#include "layout/kinds.h"
#include "layout/pitch.h"

/* Of a block's rows: those with a program's punctuation. */
static const float MIN_CODE_ROWS = 0.3f;
/* In text heights: the white that blank lines leave inside a listing. */
static const float MAX_BLANK = 4.5f;
/* Between the sizes of its blocks. */
static const float MAX_SIZE_RATIO = 1.2f;
/* Words that prove a grid beyond chance. */
enum { SURE_WORDS = 12 };

typedef enum { PROPORTIONAL, UNKNOWN, MONOSPACED } spacing;

static bool find_spacing(const layout_parts *page, const layout_part *part, spacing *found)
{
    layout_sheet block = *page->sheet;
    block.pieces = part->first;
    block.count = part->block->line_count;
    layout_pitch pitch;
    if (!layout_find_pitch(&block, &pitch))
        return false;
    if (part->block->font.monospace || layout_is_typewriter(&pitch, part->block->font.size))
        *found = MONOSPACED;
    else if (part->first->line->source == OCR_SOURCE_OCR && part->words - (int)block.count <= 2)
        *found = UNKNOWN;
    else
        *found = PROPORTIONAL;
    return true;
}

static bool reads_as_code(const layout_part *part)
{
    int rows = 0, counted = -1;
    for (const layout_piece *p = part->first; p <= part->last; p++) {
        if (p->row > counted && layout_looks_like_code(p->line->text)) {
            rows++;
            counted = p->row;
        }
    }
    return rows >= MIN_CODE_ROWS * part->rows;
}

/* A list may name functions. In pixels, its bullet may as well be a dot in an editor's margin. */
static bool may_be_code(const layout_part *part)
{
    return layout_is_paragraph(part) &&
           !(part->first->bulleted && part->first->line->source != OCR_SOURCE_OCR);
}

static bool continues_code(const layout_part *own, spacing type, const layout_part *other)
{
    float white = fmaxf(own->rect.top - other->rect.bottom, other->rect.top - own->rect.bottom);
    float ratio = own->block->font.size / other->block->font.size;
    bool other_kind =
        layout_marker_of(own->first->line->words->text) == LAYOUT_BULLET ||
        (layout_is_bolder(own->block->font, other->block->font) && !reads_as_code(own) &&
         !own->block->font.monospace && !layout_starts_lowercase(own->first->line->text));
    return may_be_code(own) && !other_kind && other->block->kind == OCR_BLOCK_CODE &&
           own->first->zone == other->first->zone && white < MAX_BLANK * other->first->box.height &&
           ratio < MAX_SIZE_RATIO && 1 / ratio < MAX_SIZE_RATIO &&
           (type == MONOSPACED ||
            (type == UNKNOWN && (reads_as_code(own) || own->census.letters == 0 ||
                                 own->rect.left > other->rect.left + other->first->box.height ||
                                 layout_starts_lowercase(own->first->line->text))));
}

bool layout_find_code(const layout_parts *page)
{
    layout_part *parts = page->parts;
    spacing *types = calloc(page->count + 1, sizeof *types);
    bool done = types != NULL;
    int words[MONOSPACED + 1] = {0};
    for (size_t i = 0; done && i < page->count; i++) {
        done = find_spacing(page, &parts[i], &types[i]);
        words[types[i]] += layout_is_paragraph(&parts[i]) ? parts[i].words : 0;
    }
    for (size_t i = 0; done && i < page->count; i++) {
        bool sure = parts[i].block->font.monospace || parts[i].words >= SURE_WORDS;
        bool stands_out = words[PROPORTIONAL] > 2 * words[MONOSPACED] && sure && parts[i].rows > 1;
        if (may_be_code(&parts[i]) && types[i] == MONOSPACED &&
            (stands_out ||
             (reads_as_code(&parts[i]) && (sure || parts[i].rows > 1 || page->count == 1))))
            parts[i].block->kind = OCR_BLOCK_CODE;
    }
    /* On a page of monospaced text, a block is off the grid only because marks were not read. */
    for (size_t i = 0; done && 4 * words[PROPORTIONAL] < words[MONOSPACED] && i < page->count; i++)
        types[i] = parts[i].first->line->source == OCR_SOURCE_OCR ? MONOSPACED : types[i];
    for (size_t i = 1; done && i < page->count; i++) {
        if (continues_code(&parts[i], types[i], &parts[i - 1]))
            parts[i].block->kind = OCR_BLOCK_CODE;
    }
    for (size_t i = page->count; done && i-- > 1;) {
        if (continues_code(&parts[i - 1], types[i - 1], &parts[i]))
            parts[i - 1].block->kind = OCR_BLOCK_CODE;
    }
    free(types);
    return done;
}
