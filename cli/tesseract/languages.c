#include "cli/message.h"
#include "cli/tesseract/request.h"

#include <stdlib.h>
#include <string.h>

/* Tesseract's codes, each between spaces, by the model that reads them. */
static const struct {
    const char *script; /* NULL for the built-in models */
    const char *codes;
} languages[] = {
    {NULL,
     " afr bel bos bre bul cat ces cos dan deu ell eng est eus fao fin fra fry gla gle glg hrv"
     " hun ind isl ita lat lav lit ltz mkd mlt msa nld nor oci osd pol por ron rus slk slv spa"
     " sqi srp srp_latn swa swe tur ukr vie script/Cyrillic script/Greek script/Latin"
     " script/Vietnamese Cyrillic Greek Latin Vietnamese "},
    {"Hani", " chi_sim chi_tra jpn script/HanS script/HanT script/Japanese HanS HanT Japanese "},
    {"Hang", " kor script/Hangul Hangul "},
    {"Arab", " ara fas urd script/Arabic Arabic "},
    {"Deva", " hin mar nep san script/Devanagari Devanagari "},
    {"Thai", " tha script/Thai Thai "},
    {"Taml", " tam script/Tamil Tamil "},
    {"Telu", " tel script/Telugu Telugu "},
};

static bool is_present(const char *script)
{
    return !script || ocr_model_is_present(ocr_model_for_script(script));
}

/* Complains if the language cannot be read. */
static bool check_language(const char *code, int length)
{
    char word[64];
    snprintf(word, sizeof word, " %.*s ", length, code);
    size_t i = 0;
    while (i < CLI_COUNT(languages) && !strstr(languages[i].codes, word))
        i++;
    bool known = i < CLI_COUNT(languages);
    if (known && is_present(languages[i].script))
        return true;
    const char *model = known ? ocr_model_for_script(languages[i].script) : NULL;
    if (model)
        cli_complain(NULL, "Failed loading language '%.*s'; run: ocr --fetch-model %s", length,
                     code, model);
    else
        cli_complain(NULL,
                     "Failed loading language '%.*s': it is not in --list-langs. For other "
                     "scripts, see 'ocr --list-models'",
                     length, code);
    return false;
}

void tesseract_check_languages(const char *list)
{
    bool any_present = false, any_missing = false;
    for (const char *code = list; *code; code += *code == '+') {
        size_t length = strcspn(code, "+");
        /* A tilde asks Tesseract not to load that language. */
        if (length > 0 && *code != '~')
            *(check_language(code, (int)CLI_MIN(length, 40)) ? &any_present : &any_missing) = true;
        code += length;
    }
    if (any_missing && !any_present)
        cli_die(CLI_FAILED, NULL, "none of the languages can be read");
}

void tesseract_print_languages(void)
{
    char codes[1024] = "";
    for (size_t i = 0, size = 0; i < CLI_COUNT(languages) && size < sizeof codes; i++)
        if (is_present(languages[i].script))
            size +=
                (size_t)snprintf(codes + size, sizeof codes - size, "%s", languages[i].codes + 1);
    size_t count = 0;
    for (char *space = codes; (space = strchr(space, ' ')); count++)
        *space = '\n';
    printf("List of available languages (%zu):\n%s", count, codes);
}
