/* One script for each word, and allowed characters, on made-up readings. No network runs. */
#include "base/utf8.h"
#include "base/util.h"
#include "check.h"
#include "model/folder.h"
#include "recognize/allow.h"
#include "recognize/hex.h"
#include "recognize/minus.h"
#include "recognize/mrz.h"
#include "recognize/spelling.h"
#include "recognize/stems.h"

#include <stdlib.h>
#include <string.h>
#include <uchar.h>

enum { MAX_CLASSES = 256, MAX_GLYPHS = 80 };

static const char32_t ALPHABET[] =
    U" 0123456789.,:$-/'abcdefghijklmnopqrstuvwxyzABCDEHIKMOPSTVXäéíïốờőđºășşțğıÐĐNUþč"
    U"ЗбвгдзийклмнптыяΠΩΔαεικλνςτάέί";
static const char32_t TWINS[] = U"aаeеoоpрcсyуxхiіïїAАBВMМOОCСPРTТHНΠПoοKΚTΤAΑ";

static char texts[MAX_CLASSES][5], *classes[MAX_CLASSES];
static model_recognizer model = {.height = 64, .margin = 1, .stretch = 1, .alphabet = classes};

static void describe_model(void)
{
    for (model.classes = 0; model.classes < OCR_COUNT(ALPHABET); model.classes++) {
        classes[model.classes] = texts[model.classes];
        if (model.classes)
            ocr_utf8_put(ALPHABET[model.classes - 1], texts[model.classes]);
    }
    for (const char32_t *pair = TWINS; *pair; pair += 2)
        model.twins[model.twin_count++] = (model_twin){pair[0], pair[1]};
}

static uint32_t class_of(uint32_t c)
{
    for (size_t i = 0; i < model.twin_count; i++)
        c = model.twins[i].twin == c ? model.twins[i].shared : c;
    for (uint32_t class = 1; class < model.classes; class ++)
        if (ALPHABET[class - 1] == c)
            return class;
    abort();
}

/* "a|b" is a glyph read as a at 0.7, whose rival is b. */
static recognize_reading reading_of(const char *text, recognize_glyph glyphs[MAX_GLYPHS])
{
    static uint8_t ink[MAX_GLYPHS];
    static ocr_strip strip;
    strip = ocr_strip_straight((ocr_point){50, 50}, (ocr_point){1, 0}, MAX_GLYPHS, 10);
    size_t count = 0;
    for (; *text; count++) {
        glyphs[count] = (recognize_glyph){.class = class_of(ocr_utf8_next(&text)),
                                          .place = (float)count,
                                          .probability = 1,
                                          .gap = 1};
        if (*text == '|') {
            text++;
            glyphs[count].probability = 0.7f;
            glyphs[count].rivals[0] = (recognize_rival){class_of(ocr_utf8_next(&text)), 0.25f};
        }
    }
    return (recognize_reading){
        {&strip, 0, 1, 1, MAX_GLYPHS, MAX_GLYPHS, .blur = 0}, glyphs, count, .ink = ink};
}

/* Reads `text` on a page that also has ten lines of `around`. */
static void expect(const char *text, const char *around, const char *allowed, const char *expected)
{
    recognize_glyph glyphs[MAX_GLYPHS];
    spelling_evidence page = {0};
    recognize_reading reading = reading_of(around, glyphs);
    for (int i = 0; i < 10; i++)
        spelling_gather(&model, &reading, &page);
    reading = reading_of(text, glyphs);
    spelling_gather(&model, &reading, &page);
    CHECK(spelling_apply(&model, &reading, &page), "no memory");
    if (allowed)
        recognize_keep_allowed(&model, allowed, &reading);
    else
        recognize_settle_stems(&model, &reading, &page);
    ocr_line line;
    CHECK(recognize_words(&model, &reading, &line, NULL) == OCR_OK, "no memory");
    const char *found = line.text ? line.text : "";
    CHECK(strcmp(found, expected) == 0, "%s gave \"%s\", not \"%s\"", text, found, expected);
    ocr_line_clear(&line);
}

static const char ENGLISH[] = "the quick brown fox", RUSSIAN[] = "мы идем домой",
                  GREEK[] = "είναι καλά";

static void words_keep_one_script(void)
{
    static const char *const as_printed[][2] = {
        {"Москва, Россия", ""},    {"Москва", ENGLISH},
        {"a copy of it", RUSSIAN}, {"мы ставим linux с gnome на диск", RUSSIAN},
        {"она о нем", ENGLISH},    {"сор", RUSSIAN},
        {"cop", ENGLISH},          {"XX век", RUSSIAN},
        {"лист A4", RUSSIAN},      {"код /etc/a", RUSSIAN},
        {"вызов epic", RUSSIAN},   {"ο καλά", GREEK},
        {"66 kΩ", ENGLISH},        {"kΩ", ""},
        {"the α-helix", ENGLISH},  {"ΔT is small", ENGLISH},
        {"trời tối", ""},          {"linuxный", RUSSIAN},
        {"мы и її дом", RUSSIAN},
    };
    for (size_t i = 0; i < OCR_COUNT(as_printed); i++)
        expect(as_printed[i][0], as_printed[i][1], NULL, as_printed[i][0]);
}

static void stray_letters_are_respelt(void)
{
    expect("wiп|ndow", ENGLISH, NULL, "window");
    expect("the кing", ENGLISH, NULL, "the king");
    expect("a bố|oat", ENGLISH, NULL, "a boat");
    expect("it is α|a", ENGLISH, NULL, "it is a");
    expect("книгu", RUSSIAN, NULL, "книги");
    expect("tő|ối", "trời đời tối", NULL, "tối");
    expect("tő|ối", ENGLISH, NULL, "tői");
}

static void other_words_are_left_out(void)
{
    const char *figures = "0123456789.";
    expect("Order 54212 costs 41.76 dollars.", "", figures, "54212 41.76");
    expect("1O5 l2", "", figures, "105 12");
    expect("S|512", "", figures, "512");
    expect("Total:$1,200.50", "", figures, "1200.50");
    expect("12x34", "", figures, "12 34");
    expect("café", "", "acef", "cafe");
    expect("cop", ENGLISH, "сор", "сор");
    CHECK(recognize_reads_any(&model, "Р") && !recognize_reads_any(&model, "中 "), "any");
}

static void a_common_word_settles_its_stems(void)
{
    model.language = model_builtin_file("language.bin");
    expect("l|I've said l|I'l|Il go", ENGLISH, NULL, "I've said I'll go");
    expect("to l|Iowa, VIl|Il|I", ENGLISH, NULL, "to Iowa, VIII");
    expect("a I|laptop, getAPl|I", ENGLISH, NULL, "a laptop, getAPI");
    /* The network is sure, or the word is as good as any. */
    expect("test 1 -lt 2, ln -s", ENGLISH, NULL, "test 1 -lt 2, ln -s");
    expect("I|ll|I a l|Ia l|I'eau", ENGLISH, NULL, "Il a la l'eau");
    expect("I|lI|l va. II|l y a", "un café", NULL, "Il va. Il y a");
    expect("Acte Il|I, tome II|l va", "un café", NULL, "Acte II, tome II va");
    expect("Part Il|I is", ENGLISH, NULL, "Part II is");
    expect("Part Il is", ENGLISH, NULL, "Part Il is");
    model.language = (model_file){0};
}

static void expect_mended(void (*mend)(char *), const char *read, const char *expected)
{
    char word[48];
    snprintf(word, sizeof word, "%s", read);
    mend(word);
    CHECK(strcmp(word, expected) == 0, "%s", word);
}

static void a_passport_has_letters_and_digits_in_their_places(void)
{
    static const char *const cases[][2] = {
        {"K4922218O5UT076211O3F6436254<<<<<<<<<<<<<<51",
         "K4922218O5UTO7621103F6436254<<<<<<<<<<<<<<51"},
        {"P<UTOMARL0W<<ED1TH<<<<<<<<<<<<<<<<<<<<<<<<<<",
         "P<UTOMARLOW<<EDITH<<<<<<<<<<<<<<<<<<<<<<<<<<"},
        {"I<UTOD1<<<<<<<0<<<<<<<<<<<<<<<", "I<UTOD1<<<<<<<0<<<<<<<<<<<<<<<"},
        {"A1<B0", "A1<B0"}};
    for (size_t i = 0; i < OCR_COUNT(cases); i++)
        expect_mended(recognize_mend_mrz, cases[i][0], cases[i][1]);
}

static void hexadecimal_numbers_have_no_other_letters(void)
{
    static const char *const cases[][2] = {
        {"\"89ba57fa078762303028laf544\",", "\"89ba57fa0787623030281af544\","},
        {"sha256:7O3e79e30281af5445c2", "sha256:703e79e30281af5445c2"},
        {"f(0xlA,0xFO)", "f(0x1A,0xF0)"},
        {"OxOA,Oxff,ox1e", "0x0A,0xff,0x1e"},
        {"Oxbed,Oxford,boxAB", "Oxbed,Oxford,boxAB"},
        {"0xFFl", "0xFFl"},
        {"0xlarge", "0xlarge"},
        {"fable20240131093000", "fable20240131093000"},
        {"3l28af", "3l28af"},
        {"le4805f,b5fele8", "1e4805f,b5fe1e8"},
        {"0000le90:", "00001e90:"},
        {"004O1a2c", "00401a2c"},
        {"0000250l,00called,2024le90", "0000250l,00called,2024le90"},
        {"00CO1234", "00CO1234"},
        {"cable12,12label", "cable12,12label"},
        {"z89ba57fa078762303028laf544", "z89ba57fa078762303028laf544"}};
    for (size_t i = 0; i < OCR_COUNT(cases); i++)
        expect_mended(recognize_mend_hex, cases[i][0], cases[i][1]);
}

static void a_dash_before_an_amount_is_a_minus(void)
{
    static const char *const cases[][2] = {{"—313.58", "-313.58"},
                                           {"—1,200", "-1,200"},
                                           {"—1859.", "—1859."},
                                           {"—1859", "—1859"},
                                           {"—", "—"},
                                           {"—3.5km", "—3.5km"},
                                           {"(—-no—file)", "(--no-file)"},
                                           {"--by–name", "--by-name"},
                                           {"——but", "——but"}};
    for (size_t i = 0; i < OCR_COUNT(cases); i++)
        expect_mended(recognize_mend_minus, cases[i][0], cases[i][1]);
}

static void a_ring_is_a_degree_unless_the_language_has_such_ordinals(void)
{
    expect("turn it by 45º", "to the left", NULL, "turn it by 45°");
    expect("nº 7, 45º", "un café", NULL, "nº 7, 45°");
    expect("el 2º piso", "un buen día", NULL, "el 2º piso");
}

static void a_letter_like_a_figure_is_one_only_on_a_latin_page(void)
{
    expect("За 2020", "15", NULL, "За 2020");
    expect("За 2020", "был дан", NULL, "За 2020");
    expect("За 2020", "to the left", NULL, "3a 2020");
    expect("За 2020", "6d 6e", NULL, "3a 2020");
}

static void a_doubted_hook_under_an_s_follows_the_language(void)
{
    expect("ş|și el", "o viață bună", NULL, "și el");
    expect("ș|şey", "dağ kapısı", NULL, "şey");
    expect("şehir", "o viață bună", NULL, "şehir");
    expect("ş|șey", "to the left", NULL, "şey");
}

static void a_barred_capital_d_follows_the_language(void)
{
    expect("số 15/NÐ-CP", "trời đời tối", NULL, "số 15/NĐ-CP");
    expect("MEÐU", "čak sada", NULL, "MEĐU");
    expect("VIĐ", "þetta er", NULL, "VIÐ");
    expect("Ðoko", "þetta er", NULL, "Đoko");
    expect("VIÐ MEĐU", ENGLISH, NULL, "VIÐ MEĐU");
}

int main(void)
{
    describe_model();
    words_keep_one_script();
    stray_letters_are_respelt();
    other_words_are_left_out();
    a_common_word_settles_its_stems();
    a_passport_has_letters_and_digits_in_their_places();
    hexadecimal_numbers_have_no_other_letters();
    a_dash_before_an_amount_is_a_minus();
    a_ring_is_a_degree_unless_the_language_has_such_ordinals();
    a_letter_like_a_figure_is_one_only_on_a_latin_page();
    a_doubted_hook_under_an_s_follows_the_language();
    a_barred_capital_d_follows_the_language();
    return check_report("spelling");
}
