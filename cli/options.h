/* The command line. */
#ifndef OCR_CLI_OPTIONS_H
#define OCR_CLI_OPTIONS_H

#include "cli/util.h"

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

    ocr_options engine;
    ocr_read_options read;

    ocr_format format;
    bool format_given;
    const char *output, *out_dir;
    bool force, skip_existing;
    enum { CLI_HEADERS_IF_MANY, CLI_HEADERS_ALWAYS, CLI_HEADERS_NEVER } headers;
    bool timings, quiet;
} cli_options;

/* Exits after bad usage. */
cli_options cli_parse_options(int argc, char **argv);

void cli_print_help(FILE *stream);

#endif
