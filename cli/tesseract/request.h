/* What a Tesseract command line asks for. */
#ifndef OCR_CLI_TESSERACT_REQUEST_H
#define OCR_CLI_TESSERACT_REQUEST_H

#include "cli/util.h"

typedef enum {
    TESSERACT_TXT,
    TESSERACT_TSV,
    TESSERACT_HOCR,
    TESSERACT_ALTO,
    TESSERACT_PDF,
    TESSERACT_BOX,
    TESSERACT_OSD,
    TESSERACT_OUTPUTS
} tesseract_output;

/* The values of --psm that we act on. */
enum {
    TESSERACT_ORIENTATION_ONLY = 0,
    TESSERACT_LAYOUT_ONLY = 2,
    TESSERACT_AUTOMATIC = 3,
    TESSERACT_BLOCK = 6,
    TESSERACT_LINE = 7,
    TESSERACT_WORD = 8,
    TESSERACT_CHARACTER = 10,
    TESSERACT_RAW_LINE = 13,
};

typedef struct {
    enum {
        TESSERACT_READ,
        TESSERACT_HELP,
        TESSERACT_VERSION,
        TESSERACT_LANGUAGES,
        TESSERACT_PARAMETERS
    } action;
    char *image, *base;
    bool outputs[TESSERACT_OUTPUTS];
    bool text_only, keep_spaces;
    int mode;
    int dpi;                          /* 0 for the image's own */
    int page;                         /* from 0; -1 for all */
    char *whitelist, *page_separator; /* from malloc; NULL for the default */
} tesseract_request;

/* Exits with status 1, as Tesseract does, after bad usage. */
tesseract_request tesseract_parse(int argc, char **argv);

/* These exit on a value that makes no sense, or an output that we do not write. An unknown
 * parameter is passed over, since most tune parts of Tesseract that have no counterpart here. */
void tesseract_set(tesseract_request *request, const char *name, const char *value);
void tesseract_apply_config(tesseract_request *request, const char *name);
void tesseract_print_parameters(void);

/* The list is as in "eng+deu". Warns of those that cannot be read, and exits if none can. */
void tesseract_check_languages(const char *list);
void tesseract_print_languages(void);

#endif
