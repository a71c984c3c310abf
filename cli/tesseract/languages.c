#include "cli/message.h"
#include "cli/tesseract/request.h"

#include <string.h>

/* Tesseract's codes for the languages whose letters are all in the built-in alphabet. */
static const char *const codes[] = {
    "afr",      "bos", "bre", "cat", "ces",          "cos",   "dan", "deu", "eng", "est",
    "eus",      "fao", "fin", "fra", "fry",          "gla",   "gle", "glg", "hrv", "hun",
    "ind",      "isl", "ita", "lat", "lav",          "lit",   "ltz", "mlt", "msa", "nld",
    "nor",      "oci", "osd", "pol", "por",          "ron",   "slk", "slv", "spa", "sqi",
    "srp_latn", "swa", "swe", "tur", "script/Latin", "Latin",
};

static bool is_known(const char *code, size_t length)
{
    for (size_t i = 0; i < OCR_COUNT(codes); i++) {
        if (strlen(codes[i]) == length && strncmp(codes[i], code, length) == 0)
            return true;
    }
    return false;
}

void tesseract_check_languages(const char *languages)
{
    for (const char *code = languages; *code; code += *code == '+') {
        size_t length = strcspn(code, "+");
        /* A tilde asks Tesseract not to load that language. */
        if (length > 0 && *code != '~' && !is_known(code, length)) {
            char cause[256];
            snprintf(cause, sizeof cause,
                     "Failed loading language '%.*s': it is not in --list-langs. For other "
                     "scripts, see 'ocr --list-models'",
                     (int)OCR_MIN(length, 40), code);
            cli_die(CLI_FAILED, NULL, cause);
        }
        code += length;
    }
}

void tesseract_print_languages(void)
{
    printf("List of available languages (%zu):\n", OCR_COUNT(codes));
    for (size_t i = 0; i < OCR_COUNT(codes); i++)
        puts(codes[i]);
}
