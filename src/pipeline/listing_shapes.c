/* Characters that differ in size or place more than in form. A network that has learnt prose reads
 * them by what words usually hold, which is no guide to code; their cells leave no doubt. */
#include "pipeline/listing.h"

#include "base/ascii.h"

/* In heights; places are below the middle, where the baseline lies at 0.28. */
static const float MAX_FLAT = 0.21f; /* a stroke of two pixels in small type; "~" has 0.25 */
static const float MIN_WAVE = 0.11f, MAX_WAVE = 0.3f; /* a dash so wide is thinner */
static const float MIN_UNDERSCORE = 0.24f, MAX_DASH_OFFSET = 0.15f;
static const float MAX_EQUALS = 0.45f, MAX_FULL_STOP = 0.2f;           /* a comma has 0.3 */
static const float MAX_RAISED_TOP = -0.25f, MAX_RAISED_BOTTOM = 0.04f; /* no letter ends so high */
static const float MAX_FLOATING_BOTTOM = 0.18f; /* of "*" and "^", in fonts that set them low */
static const float MIN_POINT_TOP = 0.03f; /* of a full stop or a comma; no letter begins so low */
static const float MIN_BAR = 0.88f;       /* the height of "|"; that of "l" and "!" is under 0.8 */
static const float MAX_BAR = 1.1f;        /* "│" fills its row, which is higher */
static const float MIN_PLUS = 0.35f, MAX_PLUS = 0.66f; /* and of ":" */
/* In cells. */
static const float MAX_BAR_WIDTH = 0.33f, MAX_COLON_WIDTH = 0.45f;
static const float MIN_UNDERSCORE_WIDTH = 0.75f, MIN_DASH_WIDTH = 0.35f, MIN_EQUALS_WIDTH = 0.6f;
static const float MIN_DOUBLE_QUOTE_WIDTH = 0.45f, MIN_O_WIDTH = 0.72f;
/* Over the x-height. Capitals have at least 1.25, of which hinting may leave 1.17. */
static const float MIN_CAPITAL = 1.13f, MAX_SMALL_LETTER = 1.05f;
static const float MIN_CAPITAL_P = 1.22f; /* in type without descenders, "p" is lifted */
static const float MAX_ROUNDING = 1.6f;   /* in pixels: it adds one to small letters */
static const float MAX_X_HEIGHT = 0.61f;  /* in heights: more is the height of capitals */
static const float MAX_STANDING = 0.33f;  /* tells "P" from "p", even in a row that is cut low */
static const char DIGITS[] = "0123456789";

static bool is_capital(uint32_t c)
{
    return c >= 'A' && c <= 'Z';
}

static bool may_be_tall(uint32_t c)
{
    return c && !ocr_is_among(c, "acegijmnopqrstuvwxyz_.,");
}

static bool is_raised(listing_cell cell)
{
    return cell.top < MAX_RAISED_TOP && cell.bottom < MAX_RAISED_BOTTOM;
}

bool listing_is_double_quote(listing_cell cell)
{
    return is_raised(cell) && (cell.width > MIN_DOUBLE_QUOTE_WIDTH || cell.pieces == 2);
}

uint32_t listing_stroke(listing_cell cell)
{
    if (cell.bottom - cell.top > MAX_FLAT)
        return 0;
    if (cell.top > MIN_UNDERSCORE && cell.width > MIN_UNDERSCORE_WIDTH)
        return '_';
    bool central = fabsf(cell.top + cell.bottom) < 2 * MAX_DASH_OFFSET;
    return central && cell.width > MIN_DASH_WIDTH ? '-' : 0;
}

uint32_t listing_small_mark(listing_cell cell)
{
    if (cell.pieces == 0 || listing_stroke(cell))
        return 0;
    if (is_raised(cell))
        return listing_is_double_quote(cell) ? '"' : '\'';
    return cell.top > MIN_POINT_TOP && cell.width < MIN_UNDERSCORE_WIDTH ? ',' : 0;
}

uint32_t listing_faint_mark(listing_cell cell)
{
    float height = cell.bottom - cell.top;
    if (listing_stroke(cell) == '_')
        return '_';
    if (listing_small_mark(cell) == ',')
        return height < MAX_FULL_STOP ? '.' : 0;
    bool central = fabsf(cell.top + cell.bottom) < 2 * MAX_DASH_OFFSET;
    return central && height > MIN_WAVE && height < MAX_WAVE && cell.pieces < 2 &&
                   cell.width > MIN_UNDERSCORE_WIDTH
               ? '~'
               : 0;
}

bool listing_floats(listing_cell cell)
{
    return cell.bottom <= MAX_FLOATING_BOTTOM;
}

uint32_t listing_plain_mark(uint32_t c, listing_cell cell)
{
    enum { LAMBDA = 0x39B, STAR = 0x2605 };
    if (!listing_floats(cell))
        return c;
    return c == STAR ? '*' : c == LAMBDA || (c == 'A' && is_raised(cell)) ? '^' : c;
}

static bool is_equals(listing_cell cell)
{
    float height = cell.bottom - cell.top;
    return cell.pieces == 2 && cell.width > MIN_EQUALS_WIDTH && height > MAX_FLAT &&
           height < MAX_EQUALS;
}

uint32_t listing_ruler_mark(listing_cell cell)
{
    float height = cell.bottom - cell.top;
    if (fabsf(cell.top + cell.bottom) > 2 * MAX_DASH_OFFSET)
        return 0;
    if (listing_stroke(cell))
        return '-';
    if (is_equals(cell))
        return '=';
    if (height > MIN_BAR)
        return cell.width < MAX_BAR_WIDTH ? '|' : 0;
    if (height < MIN_PLUS || height > MAX_PLUS || cell.hollow)
        return 0;
    if (cell.pieces == 2)
        return cell.width < MAX_COLON_WIDTH ? ':' : 0;
    return cell.width > MIN_EQUALS_WIDTH ? '+' : 0;
}

bool listing_is_dash(listing_cell cell)
{
    uint32_t mark = listing_ruler_mark(cell);
    return mark == '-' || mark == '=';
}

static uint32_t correct_case(const listing *shape, uint32_t c, listing_cell cell)
{
    float size = (cell.bottom - cell.top) / shape->x_height;
    float capital =
        fmaxf(MIN_CAPITAL * shape->x_height, shape->x_height + MAX_ROUNDING / shape->height);
    bool tall = cell.bottom - cell.top > fmaxf(capital, MAX_X_HEIGHT);
    if (ocr_is_among(c, "cosuvwxz") && tall &&
        cell.bottom < MAX_STANDING) /* else it is underlined */
        return c - 'a' + 'A';
    if (c == 'p' && tall && cell.bottom < MAX_STANDING &&
        cell.top < OCR_BASELINE - 0.5f - MIN_CAPITAL_P * shape->x_height)
        return 'P';
    if (c == '0' && cell.hollow && size < MAX_SMALL_LETTER)
        return 'o';
    if (ocr_is_among(c, "COSUVWXZ") && size < MAX_SMALL_LETTER)
        return c - 'A' + 'a';
    return c;
}

uint32_t listing_correct(const listing *shape, uint32_t c, listing_cell cell, uint32_t left,
                         uint32_t right)
{
    enum { LEFT_GUILLEMET = 0xAB, RIGHT_GUILLEMET = 0xBB, BULLET = 0x2022, BOX_BAR = 0x2502 };
    enum { EN_DASH = 0x2013, LEFT_ANGLE = 0x2039, RIGHT_ANGLE = 0x203A };
    bool raised = is_raised(cell);
    float height = cell.bottom - cell.top;
    /* Curly quotation marks do not stand beside straight ones. */
    if ((c == '\'' && cell.pieces > 0 && listing_is_double_quote(cell)) ||
        (listing_is_curly_quote(c) && (left == '"' || right == '"')))
        return '"';
    if (c == BOX_BAR && listing_ruler_mark(cell) == '|' && height < MAX_BAR)
        return '|';
    if (c == ',' && cell.pieces > 0 && height < MAX_FULL_STOP)
        return '.';
    /* A coding font's zero has a dot or a slash in it, and a typewriter's is narrow. */
    if (c == '0' && cell.hollow && cell.pieces > 0 && cell.width > MIN_O_WIDTH &&
        (is_capital(left) || is_capital(right) || right == '_') && !ocr_is_among(left, DIGITS) &&
        !ocr_is_among(right, DIGITS))
        return 'O';
    /* A cell draws these much like the signs that code is made of. */
    c = c == EN_DASH ? '-' : c == LEFT_ANGLE ? '<' : c == RIGHT_ANGLE ? '>' : c;
    if (c == BULLET && listing_faint_mark(cell) == '.')
        return '.';
    c = listing_plain_mark(c, cell);
    if (raised && (ocr_is_ascii_letter(c) || ocr_is_among(c, ".,1") || c == LEFT_GUILLEMET ||
                   c == RIGHT_GUILLEMET))
        return listing_is_double_quote(cell) ? '"' : '\'';
    if (c == '-' && is_equals(cell))
        return '=';
    /* Where letters touch, a tall one's serif may reach into the next cell. */
    bool own_top = cell.pieces > 0 || (cell.peak && !may_be_tall(left) && !may_be_tall(right));
    bool measured = own_top && shape->x_height > 0 && shape->x_height < MAX_X_HEIGHT;
    return measured ? correct_case(shape, c, cell) : c;
}
