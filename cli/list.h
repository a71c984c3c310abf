/* A growing array of pointers. */
#ifndef OCR_CLI_LIST_H
#define OCR_CLI_LIST_H

#include "cli/message.h"

#include <stdlib.h>

typedef struct {
    void **items;
    size_t count, room;
} cli_list;

static inline void cli_list_add(cli_list *list, void *item)
{
    if (list->count == list->room) {
        list->room = list->room ? 2 * list->room : 16;
        list->items = cli_checked(realloc(list->items, list->room * sizeof *list->items));
    }
    list->items[list->count++] = item;
}

/* Sorts the items from an index on. */
static inline void cli_list_sort(cli_list *list, size_t from,
                                 int (*compare)(const void *, const void *))
{
    if (list->count > from)
        qsort(list->items + from, list->count - from, sizeof *list->items, compare);
}

#endif
