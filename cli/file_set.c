#include "cli/file_set.h"

#include "cli/message.h"

#include <search.h>
#include <stdlib.h>

typedef struct {
    dev_t device;
    ino_t inode;
} identity;

static int compare(const void *left, const void *right)
{
    const identity *a = left, *b = right;
    return a->inode != b->inode ? CLI_ORDER(a->inode, b->inode) : CLI_ORDER(a->device, b->device);
}

bool cli_file_set_has(const cli_file_set *set, const struct stat *file)
{
    return tfind(&(identity){file->st_dev, file->st_ino}, &set->root, compare) != NULL;
}

bool cli_file_set_add(cli_file_set *set, const struct stat *file)
{
    if (cli_file_set_has(set, file))
        return false;
    identity *key = cli_checked(malloc(sizeof *key));
    *key = (identity){file->st_dev, file->st_ino};
    cli_checked(tsearch(key, &set->root, compare));
    return true;
}

void cli_file_set_clear(cli_file_set *set)
{
    tdestroy(set->root, free);
    set->root = NULL;
}
