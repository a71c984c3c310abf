/* Tesseract's parameters, which -c and config files set. */
#include "cli/message.h"
#include "cli/tesseract/request.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(name) offsetof(tesseract_request, name)

static const struct {
    const char *name;
    size_t field;       /* a bool */
    const char *config; /* the standard config file that turns it on */
    const char *help;
} switches[] = {
    {"tessedit_create_txt", FIELD(outputs[TESSERACT_TXT]), "txt", "Write BASE.txt"},
    {"tessedit_create_tsv", FIELD(outputs[TESSERACT_TSV]), "tsv", "Write BASE.tsv"},
    {"tessedit_create_hocr", FIELD(outputs[TESSERACT_HOCR]), "hocr", "Write BASE.hocr"},
    {"tessedit_create_alto", FIELD(outputs[TESSERACT_ALTO]), "alto", "Write BASE.xml"},
    {"tessedit_create_pdf", FIELD(outputs[TESSERACT_PDF]), "pdf", "Write BASE.pdf"},
    {"tessedit_create_boxfile", FIELD(outputs[TESSERACT_BOX]), "makebox", "Write BASE.box"},
    {"textonly_pdf", FIELD(text_only), NULL, "Leave the image out of the PDF"},
    {"preserve_interword_spaces", FIELD(keep_spaces), NULL, "Keep columns aligned in BASE.txt"},
};

static const struct {
    const char *name;
    size_t field; /* an int */
    int initial, lowest, highest;
    const char *help;
} numbers[] = {
    {"tessedit_pageseg_mode", FIELD(mode), TESSERACT_AUTOMATIC, 0, 13, "The same as --psm"},
    {"user_defined_dpi", FIELD(dpi), 0, 0, 100000, "The same as --dpi"},
    {"tessedit_page_number", FIELD(page), -1, -1, INT_MAX - 1, "Read only this page, from 0"},
};

/* The values of tessedit_pageseg_mode, from 0. */
static const char *const modes[] = {"osd_only",        "auto_osd",
                                    "auto_only",       "auto",
                                    "single_column",   "single_block_vert_text",
                                    "single_block",    "single_line",
                                    "single_word",     "circle_word",
                                    "single_char",     "sparse_text",
                                    "sparse_text_osd", "raw_line"};

/* Tesseract's other outputs, by config and by parameter. Its clients would wait for their files. */
static const char *const unwritten[][2] = {
    {"page", "tessedit_create_page_xml"},        {"unlv", "tessedit_write_unlv"},
    {"lstmbox", "tessedit_create_lstmbox"},      {"wordstrbox", "tessedit_create_wordstrbox"},
    {"get.images", "tessedit_write_images"},     {"lstm.train", "tessedit_train_line_recognizer"},
    {"box.train", "tessedit_train_from_boxes"},  {"box.train.stderr", "tessedit_train_from_boxes"},
    {"rebox", "tessedit_make_boxes_from_boxes"}, {"ambigs.train", "tessedit_ambigs_training"}};

static _Noreturn void refuse_output(const char *name)
{
    cli_die(CLI_FAILED, name,
            "this output is not written; the configs are txt, tsv, hocr, alto, pdf and makebox");
}

static int number(const char *name, const char *text, int lowest, int highest)
{
    char *end, cause[128];
    long value = strtol(text, &end, 10);
    if (end != text && !*end && value >= lowest && value <= highest)
        return (int)value;
    snprintf(cause, sizeof cause, "'%.40s' is not a number from %d to %d", text, lowest, highest);
    cli_die(CLI_FAILED, name, cause);
}

static bool truth(const char *name, const char *value)
{
    if (!*value || !strchr("1TtYy0FfNn", *value))
        cli_die(CLI_FAILED, name, "the value must be 1 or 0");
    return strchr("1TtYy", *value) != NULL;
}

void tesseract_set(tesseract_request *request, const char *name, const char *value)
{
    for (size_t i = 0; i < CLI_COUNT(unwritten); i++) {
        if (strcmp(name, unwritten[i][1]) == 0 && truth(name, value))
            refuse_output(name);
    }
    for (size_t i = 0; i < CLI_COUNT(modes); i++) {
        if (strcmp(name, "tessedit_pageseg_mode") == 0 && strcmp(value, modes[i]) == 0) {
            request->mode = (int)i;
            return;
        }
    }
    for (size_t i = 0; i < CLI_COUNT(switches); i++) {
        if (strcmp(name, switches[i].name) == 0)
            *((bool *)request + switches[i].field) = truth(name, value);
    }
    for (size_t i = 0; i < CLI_COUNT(numbers); i++) {
        if (strcmp(name, numbers[i].name) == 0)
            *(int *)((char *)request + numbers[i].field) =
                number(name, value, numbers[i].lowest, numbers[i].highest);
    }
    if (strcmp(name, "tessedit_char_whitelist") == 0) {
        free(request->whitelist);
        request->whitelist = *value ? cli_checked(strdup(value)) : NULL;
    } else if (strcmp(name, "page_separator") == 0) {
        free(request->page_separator);
        request->page_separator = cli_checked(strdup(value));
    } else if (strcmp(name, "tessedit_char_blacklist") == 0 && *value) {
        cli_complain(name, "warning: this has no effect; use tessedit_char_whitelist");
    }
}

/* Each line is a name, white space and a value. */
static void apply_file(tesseract_request *request, FILE *file)
{
    char line[4096];
    while (fgets(line, sizeof line, file)) {
        size_t size = strlen(line);
        while (size > 0 && strchr(" \t\r\n", line[size - 1]))
            line[--size] = '\0';
        char *name = line + strspn(line, " \t\uFEFF"), *end = name + strcspn(name, " \t");
        const char *value = end + strspn(end, " \t");
        *end = '\0';
        tesseract_set(request, name, value);
    }
}

static bool apply_standard_config(tesseract_request *request, const char *name)
{
    static const char *const without_effect[] = {"batch", "batch.nochop", "nobatch", "quiet"};
    for (size_t i = 0; i < CLI_COUNT(switches); i++) {
        if (switches[i].config && strcmp(name, switches[i].config) == 0) {
            tesseract_set(request, switches[i].name, "1");
            return true;
        }
    }
    for (size_t i = 0; i < CLI_COUNT(without_effect); i++) {
        if (strcmp(name, without_effect[i]) == 0)
            return true;
    }
    if (strcmp(name, "digits") != 0)
        return false;
    tesseract_set(request, "tessedit_char_whitelist", "0123456789-.");
    return true;
}

void tesseract_apply_config(tesseract_request *request, const char *name)
{
    if (apply_standard_config(request, name))
        return;
    FILE *file = fopen(name, "re");
    for (size_t i = 0; !file && i < CLI_COUNT(unwritten); i++) {
        if (strcmp(name, unwritten[i][0]) == 0)
            refuse_output(name);
    }
    if (!file && ocr_format_from_name(name, &(ocr_format){0}))
        refuse_output(name);
    if (!file) {
        cli_complain(name, "warning: this config is passed over: %s", strerror(errno));
        return;
    }
    apply_file(request, file);
    fclose(file);
}

void tesseract_print_parameters(void)
{
    puts("Tesseract parameters:\ntessedit_char_whitelist\t\tRead only these characters\n"
         "page_separator\t\f\tWhat stands between the pages of BASE.txt");
    for (size_t i = 0; i < CLI_COUNT(switches); i++)
        printf("%s\t0\t%s\n", switches[i].name, switches[i].help);
    for (size_t i = 0; i < CLI_COUNT(numbers); i++)
        printf("%s\t%d\t%s\n", numbers[i].name, numbers[i].initial, numbers[i].help);
}
