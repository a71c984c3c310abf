/* Options may come before, between or after the image and the output base. */
#include "cli/tesseract/request.h"

#include "cli/message.h"

#include <stdlib.h>
#include <string.h>

static bool is(const char *word, const char *option)
{
    return strcmp(word, option) == 0;
}

static void assign(tesseract_request *request, const char *assignment)
{
    const char *equals = strchr(assignment, '=');
    if (!equals)
        cli_die(CLI_FAILED, assignment, "-c takes NAME=VALUE");
    char *name = cli_format("%.*s", (int)(equals - assignment), assignment);
    tesseract_set(request, name, equals + 1);
    free(name);
}

static bool take_action(tesseract_request *request, const char *word)
{
    if (is(word, "-h") || is(word, "--help") || is(word, "--help-extra") ||
        is(word, "--help-psm") || is(word, "--help-oem"))
        request->action = TESSERACT_HELP;
    else if (is(word, "-v") || is(word, "--version"))
        request->action = TESSERACT_VERSION;
    else if (is(word, "--list-langs"))
        request->action = TESSERACT_LANGUAGES;
    else if (is(word, "--print-parameters"))
        request->action = TESSERACT_PARAMETERS;
    else
        return false;
    return true;
}

/* `value` is NULL after the last argument. */
static void take_option(tesseract_request *request, const char *option, const char *value)
{
    static const char *const known[] = {
        "-c",   "-l",         "--psm",        "-psm",           "--dpi",          "--oem",
        "-oem", "--loglevel", "--user-words", "--tessdata-dir", "--user-patterns"};
    size_t i = 0;
    while (i < CLI_COUNT(known) && !is(option, known[i]))
        i++;
    if (i == CLI_COUNT(known))
        cli_die(CLI_FAILED, option, "unknown option; try 'tesseract --help'");
    if (!value)
        cli_die(CLI_FAILED, option, "this option needs a value");
    if (is(option, "-c"))
        assign(request, value);
    else if (is(option, "-l"))
        tesseract_check_languages(value);
    else if (is(option, "--psm") || is(option, "-psm"))
        tesseract_set(request, "tessedit_pageseg_mode", value);
    else if (is(option, "--dpi"))
        tesseract_set(request, "user_defined_dpi", value);
}

static void settle_outputs(tesseract_request *request)
{
    bool *outputs = request->outputs, any = false;
    if (request->mode == TESSERACT_ORIENTATION_ONLY || request->mode == TESSERACT_LAYOUT_ONLY) {
        memset(outputs, 0, sizeof request->outputs);
        outputs[TESSERACT_OSD] = request->mode == TESSERACT_ORIENTATION_ONLY;
        return;
    }
    for (int i = 0; i < TESSERACT_OUTPUTS; i++)
        any |= outputs[i];
    outputs[TESSERACT_TXT] |= !any;
}

tesseract_request tesseract_parse(int argc, char **argv)
{
    tesseract_request request = {.mode = TESSERACT_AUTOMATIC, .page = -1};
    for (int i = 1; i < argc; i++) {
        char *word = argv[i];
        if (take_action(&request, word))
            continue;
        if (word[0] == '-' && word[1])
            take_option(&request, word, argv[++i]);
        else if (!request.image)
            request.image = word;
        else if (!request.base)
            request.base = word;
        else if (strchr(word, '=')) /* pytesseract puts several of these after one -c */
            assign(&request, word);
        else
            tesseract_apply_config(&request, word);
    }
    settle_outputs(&request);
    return request;
}
