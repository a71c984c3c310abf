/* Finds the images below a directory. */
#ifndef OCR_CLI_WALK_H
#define OCR_CLI_WALK_H

#include <sys/stat.h>

typedef struct {
    /* Gets each image with 0, and each directory that cannot be listed with its errno. */
    void (*found)(void *context, const char *path, int problem);
    void *context;
    struct stat out_dir;  /* never entered; all zero for none */
    struct stat out_file; /* never reported; likewise */
} cli_walk_options;

/* In no particular order. Links are followed, and each directory is entered once: by its own name
 * if that lies below the root, and otherwise by the first link to it. */
void cli_walk(const char *root, const cli_walk_options *options);

#endif
