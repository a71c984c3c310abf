/* A file for each input, below the directory of --out-dir. */
#ifndef OCR_CLI_OUT_DIR_H
#define OCR_CLI_OUT_DIR_H

#include "cli/atomic_file.h"
#include "cli/inputs.h"

typedef struct {
    char *path; /* below the directory */
    cli_atomic_file file;
    ocr_output *output;
} cli_out_file;

typedef struct {
    const char *path;
    int root;
    ocr_format format;
    ocr_output_options options;
    cli_inputs *inputs;
    cli_out_file current; /* of the input whose pages are arriving */
    bool any_read;        /* of those */
    bool pages_missing;   /* some of them could not be read */
    bool abandoned;       /* its result cannot be written */
} cli_out_dir;

/* Makes the directory with its parents and opens it, or exits. */
int cli_out_dir_create(const char *path);

/* Returns false after complaining that this input's result cannot be written. Exits on a full disk,
 * where no other could be either. */
bool cli_out_dir_write(cli_out_dir *out, const ocr_page *page);

#endif
