/* A file below a directory that gets its name only when it is complete. */
#ifndef OCR_CLI_ATOMIC_FILE_H
#define OCR_CLI_ATOMIC_FILE_H

#include <stdio.h>

typedef struct {
    FILE *stream; /* NULL when not open */
    int directory;
    char *name, *temporary; /* in that directory */
} cli_atomic_file;

/* The functions that can fail return 0 or an errno value. */

/* Makes the directories on the way. It follows no link, so nothing is written outside `root`. */
int cli_atomic_open(cli_atomic_file *file, int root, const char *relative_path);
/* Gives the file its name, with `suffix` appended, and closes it, also after a failure. */
int cli_atomic_commit(cli_atomic_file *file, const char *suffix);
void cli_atomic_discard(cli_atomic_file *file); /* also when it is not open */

#endif
