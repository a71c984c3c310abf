/* The names that follow from an input's path alone, and so are the same on every host. */
#ifndef OCR_CLI_NAMES_H
#define OCR_CLI_NAMES_H

#include <stdbool.h>
#include <stdint.h>

/* The path below --out-dir, without a suffix: what follows the last "..", less any leading slash
 * and any "." or empty component. The caller frees it. */
char *cli_relative_name(const char *path);

/* Decides an input's shard, so it must never change. */
uint64_t cli_hash_name(const char *name);

/* The name under which a file is written until it is complete. The caller frees it. */
char *cli_temporary_name(const char *final_name);
bool cli_is_temporary_name(const char *name);

#endif
