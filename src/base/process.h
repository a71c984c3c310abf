/* The one way to run another program. There is no shell, and the program dies with its caller. */
#ifndef OCR_BASE_PROCESS_H
#define OCR_BASE_PROCESS_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *const *argv; /* ends with NULL; argv[0] is looked up in PATH */
    const char *package;     /* what to install where the program is missing */
    int input;               /* the descriptor of its standard input; negative for none */
    /* Limits, each 0 for none. */
    int cpu_seconds, elapsed_seconds;
    uint64_t memory_bytes;
    /* Takes its standard output, piece by piece. A failure stops the program, and is the run's. */
    ocr_status (*output)(void *context, const uint8_t *bytes, size_t size, ocr_error *err);
    /* May be NULL. Takes each line of its standard error, cut to 255 bytes. */
    void (*message)(void *context, const char *line);
    void *context;
    int (*cancelled)(void *cancel_context); /* may be NULL; asked several times a second */
    void *cancel_context;
} ocr_command;

typedef struct {
    /* Where the host ignores SIGCHLD or reaps every child itself, both are lost and read 0. So a
     * caller must also check that the output is whole. */
    int exit_code, signal;
    char first_message[256]; /* the first line of its standard error, or "" */
} ocr_outcome;

/* Runs the program to its end, which may be a failure: see `outcome`. The call itself fails where
 * the program is missing (OCR_ERR_UNSUPPORTED) or cannot start, passes a limit on time
 * (OCR_ERR_LIMIT), is cancelled, or has its output refused. Any thread may call it. */
ocr_status ocr_process_run(const ocr_command *command, ocr_outcome *outcome, ocr_error *err);

#endif
