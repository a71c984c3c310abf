/* What stderr says about the pages: failures, unread or doubtful text, and the writers' warnings.
 */
#ifndef OCR_CLI_REPORT_H
#define OCR_CLI_REPORT_H

#include "cli/util.h"

enum { CLI_MAX_SCRIPTS = 16 };

/* The unread and doubtful text of the input whose pages are arriving. */
typedef struct {
    struct {
        char code[8];
        size_t places;
    } scripts[CLI_MAX_SCRIPTS];
    size_t script_count;
    size_t hard_pages;
    int first_hard; /* its number */
} cli_report;

/* Takes each page in turn. Returns false if it could not be read. */
bool cli_report_page(cli_report *report, const ocr_page *page);

/* For ocr_output_options. */
void cli_report_warning(void *context, const char *file, const char *message);

/* The library's message, with the option that helps, if there is one. The text lies in `err`. */
const char *cli_explain(ocr_error *err);

#endif
