/* A set of files, known by device and inode and so under any of their names. */
#ifndef OCR_CLI_FILE_SET_H
#define OCR_CLI_FILE_SET_H

#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    void *root; /* NULL when empty */
} cli_file_set;

static inline bool cli_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* False if the file was in the set already. */
bool cli_file_set_add(cli_file_set *set, const struct stat *file);
bool cli_file_set_has(const cli_file_set *set, const struct stat *file);
void cli_file_set_clear(cli_file_set *set);

#endif
