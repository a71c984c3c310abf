/* The command line. */
#ifndef OCR_CLI_OPTIONS_H
#define OCR_CLI_OPTIONS_H

#include "internal.h"

typedef enum { CLI_READ, CLI_HELP, CLI_VERSION, CLI_LIST_MODELS, CLI_FETCH_MODEL } cli_action;

typedef struct {
    cli_action action;
    const char *fetch_model;

    char **names;
    int name_count;
    const char *files_from;
    bool null_separated;
    unsigned shard, shards; /* `shard` counts from 0 */
    const char *pages;

    ocr_reader_options reader; /* its model is still as the user wrote it */
    read_options read;
    int threads;

    ocr_format format;
    const char *output, *out_dir;
    bool force, skip_existing;
    enum { CLI_HEADERS_IF_MANY, CLI_HEADERS_ALWAYS, CLI_HEADERS_NEVER } headers;
    bool timings, quiet;
} cli_options;

/* Exits after bad usage. */
cli_options cli_parse_options(int argc, char **argv);

void cli_print_help(FILE *stream);

#endif
