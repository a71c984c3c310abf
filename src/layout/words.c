#include "layout/words.h"

#include "base/utf8.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#define DIGITS "0123456789"

static utf8proc_category_t category_of(uint32_t c)
{
    return utf8proc_category((utf8proc_int32_t)c);
}

static bool is_among(uint32_t c, const char *set)
{
    char bytes[5] = "";
    ocr_utf8_put(c, bytes);
    return c && strstr(set, bytes);
}

/* The character of a word that has only one, or else 0. */
static uint32_t only_character(const char *word)
{
    uint32_t c = *word ? ocr_utf8_next(&word) : 0;
    return *word ? 0 : c;
}

layout_census layout_count(const ocr_word *words, size_t count)
{
    layout_census n = {0};
    for (size_t i = 0; i < count; i++) {
        for (const char *at = words[i].text; *at; n.characters++) {
            utf8proc_category_t category = category_of(ocr_utf8_next(&at));
            n.letters += category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
            n.capitals += category == UTF8PROC_CATEGORY_LU;
            n.digits += category == UTF8PROC_CATEGORY_ND;
        }
    }
    return n;
}

bool layout_is_figure(const ocr_word *words, size_t count)
{
    layout_census n = layout_count(words, count);
    return n.digits > 0 ? n.letters <= n.digits : n.letters == 0 && n.characters <= 2;
}

bool layout_is_currency(const char *word)
{
    return category_of(only_character(word)) == UTF8PROC_CATEGORY_SC;
}

int layout_integer(const char *word)
{
    size_t size = strspn(word, DIGITS);
    return size >= 1 && size <= 6 && !word[size] ? (int)strtol(word, NULL, 10) : -1;
}

bool layout_is_roman(const char *word)
{
    return *word && (!word[strspn(word, "ivx")] || !word[strspn(word, "IVX")]);
}

bool layout_starts_lowercase(const char *text)
{
    return *text && category_of(ocr_utf8_next(&text)) == UTF8PROC_CATEGORY_LL;
}

static bool is_closing(uint32_t c)
{
    utf8proc_category_t category = category_of(c);
    return category == UTF8PROC_CATEGORY_PE || category == UTF8PROC_CATEGORY_PF || c == '"' ||
           c == '\'';
}

uint32_t layout_last_character(const char *text)
{
    uint32_t last = 0;
    while (*text) {
        uint32_t c = ocr_utf8_next(&text);
        last = is_closing(c) ? last : c;
    }
    return last;
}

bool layout_ends_sentence(const char *text)
{
    bool ended = false;
    for (uint32_t before = 0, c; *text; before = c) {
        c = ocr_utf8_next(&text);
        utf8proc_category_t category = category_of(c);
        bool decimal = c == '.' && category_of(before) == UTF8PROC_CATEGORY_ND && *text &&
                       strchr(DIGITS, *text);
        if (!is_closing(c) && category != UTF8PROC_CATEGORY_ND && category != UTF8PROC_CATEGORY_NO)
            ended = !decimal && is_among(c, ".!?:…。！？؟।");
    }
    return ended;
}

layout_marker layout_marker_of(const char *word)
{
    uint32_t c = only_character(word);
    /* Word's bullets reach a PDF as private characters of its symbol fonts. */
    if (is_among(c, "•·∙●○◦▪▫■□◆◇❖►▶▸‣⁃➢➤✓✔") || category_of(c) == UTF8PROC_CATEGORY_CO)
        return LAYOUT_BULLET;
    if (is_among(c, "-–—*o"))
        return LAYOUT_DASH;
    char label[6] = "";
    word += *word == '(' || *word == '[';
    size_t size = strcspn(word, ".)]");
    if (size == 0 || size >= sizeof label || !word[size] || word[size + 1])
        return LAYOUT_UNMARKED;
    memcpy(label, word, size);
    if (layout_integer(label) >= 0)
        return size <= 3 ? LAYOUT_NUMBER : LAYOUT_UNMARKED;
    if (!only_character(label) && !layout_is_roman(label))
        return LAYOUT_UNMARKED;
    layout_census n = layout_count(&(ocr_word){.text = label}, 1);
    return n.capitals ? LAYOUT_CAPITAL : n.letters ? LAYOUT_LETTER : LAYOUT_UNMARKED;
}

int layout_section_depth(const char *word)
{
    int depth = 0;
    if (*word >= 'A' && *word <= 'Z' && word[1] == '.' && word[2]) {
        word += 2;
        depth++;
    }
    for (size_t size; (size = strspn(word, DIGITS)) >= 1 && size <= 2; depth++)
        word += size + (word[size] == '.');
    return *word ? 0 : depth;
}

/* Whether the word, in any case and without a stop or colon after it, is in the list. */
static bool is_listed(const char *word, const char *list)
{
    char key[48] = " ";
    size_t size = 1;
    while (*word && !strchr(".:" DIGITS, *word) && size + 6 < sizeof key)
        size += ocr_utf8_put(utf8proc_tolower((utf8proc_int32_t)ocr_utf8_next(&word)), key + size);
    key[size] = ' ';
    return strstr(list, key) != NULL;
}

bool layout_starts_caption(const ocr_line *line)
{
    static const char labels[] =
        " figure fig table tab chart diagram exhibit graph illustration image listing map photo "
        "picture plate scheme abbildung abb tabelle tableau figura tabla tabela tabella cuadro "
        "gráfico figuur tabel rysunek рис рисунок таблица εικόνα σχήμα πίνακας hình bảng ";
    static const char credits[] = " source sources quelle fuente fonte источник ";
    const char *first = line->words[0].text;
    if (is_listed(first, credits))
        return strchr(first, ':') != NULL;
    if (layout_starts_lowercase(first) || !is_listed(first, labels))
        return false;
    if (strpbrk(first, DIGITS) || line->word_count < 2)
        return strpbrk(first, DIGITS) != NULL;
    const char *number = line->words[1].text;
    size_t numeral = strspn(number, "IVX");
    bool numbered = strpbrk(number, DIGITS) || (numeral && strchr(".:", number[numeral]));
    /* "Table 2 shows" is prose. */
    return numbered && !strpbrk(number, ",)") &&
           (line->word_count == 2 || !layout_starts_lowercase(line->words[2].text));
}

bool layout_names_section(const ocr_line *line)
{
    static const char alone[] =
        " abstract acknowledgements acknowledgments appendix bibliography conclusion conclusions "
        "contents foreword glossary index introduction preface references summary ";
    static const char numbered[] = " appendix chapter part chapitre kapitel capítulo глава ";
    const ocr_word *last = &line->words[line->word_count - 1];
    if (layout_starts_lowercase(line->text) || strpbrk(last->text, "."))
        return false;
    if (line->word_count == 2)
        return is_listed(line->words->text, numbered) &&
               (layout_integer(last->text) >= 0 || layout_is_roman(last->text) || !last->text[1]);
    return line->word_count == 1 ? is_listed(last->text, alone)
                                 : strcasecmp(line->text, "table of contents") == 0;
}

bool layout_has_leader(const char *text)
{
    return strstr(text, "....") || strstr(text, ". . . .") || strstr(text, "……");
}

bool layout_looks_like_code(const char *text)
{
    static const char *const signs[] = {"()", "->", "::", "//", "/*", " --", "\"\"\"", "./"};
    for (size_t i = 0; i < OCR_COUNT(signs); i++) {
        if (strstr(text, signs[i]))
            return true;
    }
    for (const char *at = text; (at = strpbrk(at, "([_")); at++) {
        if (at > text && at[-1] >= 'a' && at[-1] <= 'z' && at[1] != '_')
            return true;
    }
    return strpbrk(text, "{}=<>\\`") || (*text && strchr(";(", text[strlen(text) - 1])) ||
           ((*text == '$' || *text == '#') && text[1] == ' ');
}
