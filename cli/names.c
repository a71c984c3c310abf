#include "cli/names.h"

#include "cli/message.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

char *cli_relative_name(const char *path)
{
    char *name = cli_checked(malloc(strlen(path) + 1));
    size_t size = 0;
    while (*path) {
        size_t part = strcspn(path, "/");
        if (part == 2 && path[0] == '.' && path[1] == '.') {
            size = 0;
        } else if (part > 1 || (part == 1 && path[0] != '.')) {
            if (size > 0)
                name[size++] = '/';
            memcpy(name + size, path, part);
            size += part;
        }
        path += part + (path[part] == '/');
    }
    name[size] = '\0';
    return name;
}

/* FNV-1a, whose low bits are weak, and then a multiplication that brings the high ones down. */
uint64_t cli_hash_name(const char *name)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001b3U;
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* The same in every run, so that the next one clears away what a killed one left. */
char *cli_temporary_name(const char *final_name)
{
    return cli_format(".ocr-%016" PRIx64 ".tmp", cli_hash_name(final_name));
}

bool cli_is_temporary_name(const char *name)
{
    return name[0] == '.' && fnmatch(".ocr-*.tmp", name, 0) == 0;
}
