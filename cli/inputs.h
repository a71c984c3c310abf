/* The inputs, from the arguments, the directories among them and --files-from. */
#ifndef OCR_CLI_INPUTS_H
#define OCR_CLI_INPUTS_H

#include "cli/file_set.h"
#include "cli/list.h"
#include "cli/options.h"
#include "cli/walk.h"

typedef struct {
    ocr_input input;
    bool searched; /* found in a directory, not named */
    bool skipped;  /* not for this run: another shard's, or done already */
    char name[];
} cli_input;

typedef struct {
    const cli_options *options;
    cli_walk_options walk;
    cli_list all;    /* of cli_input */
    size_t cursor;   /* of cli_inputs_next() */
    FILE *pending;   /* the list of names, as long as it may hold more */
    bool many;       /* the arguments may stand for more than one file */
    bool identified; /* `files` holds the inputs' files, not only the list's */
    cli_file_set files;
} cli_inputs;

/* Finds all inputs. Only where names come from a pipe and results go to stdout are they taken as
 * they arrive. */
void cli_inputs_open(cli_inputs *inputs, const cli_options *options);
void cli_inputs_close(cli_inputs *inputs);

/* The next input that is not skipped. False after the last. */
bool cli_inputs_next(cli_inputs *inputs, ocr_input *input);
/* How many cli_inputs_next() will give in all; 0 if that is not known yet. */
size_t cli_inputs_count(const cli_inputs *inputs);

/* Whether a file is one of the inputs of any shard, or their list. */
bool cli_inputs_include(cli_inputs *inputs, const struct stat *file);

/* Makes an input fail, in its turn, without being read. */
void cli_input_refuse(cli_input *item, const char *format, ...) CLI_PRINTF(2, 3);

#endif
