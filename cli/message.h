/* Messages on stderr, and exit statuses. */
#ifndef OCR_CLI_MESSAGE_H
#define OCR_CLI_MESSAGE_H

#include "cli/util.h"

enum { CLI_FAILED = 1, CLI_BAD_USAGE = 2 };

/* Prints "ocr: SUBJECT: cause" as one line. The subject may be NULL. */
void cli_complain(const char *subject, const char *format, ...) CLI_PRINTF(2, 3);

/* These complain and exit. */
_Noreturn void cli_die(int status, const char *subject, const char *cause);
_Noreturn void cli_bad_usage(const char *format, ...) CLI_PRINTF(1, 2);

/* Returns its argument, or exits if the allocation that gave it has failed. */
void *cli_checked(void *allocation) __attribute__((returns_nonnull));
/* Like asprintf. */
char *cli_format(const char *format, ...) CLI_PRINTF(1, 2) __attribute__((returns_nonnull));

#endif
