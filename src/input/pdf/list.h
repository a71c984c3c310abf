/* Arrays that grow. */
#ifndef OCR_INPUT_PDF_LIST_H
#define OCR_INPUT_PDF_LIST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define PDF_LIST(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef PDF_LIST(uint8_t) pdf_buffer;

static inline bool pdf_make_room(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    void *grown;
    memcpy(&grown, items, sizeof grown);
    if (grown && needed <= *capacity)
        return true;
    size_t wanted = needed + *capacity + 16;
    grown = reallocarray(grown, wanted, item_size);
    if (!grown)
        return false;
    memcpy(items, &grown, sizeof grown);
    *capacity = wanted;
    return true;
}

/* These are false without memory. */
#define PDF_RESERVE(list, more)                                                                    \
    pdf_make_room(&(list)->items, &(list)->capacity, (list)->count + (more), sizeof *(list)->items)
#define PDF_PUSH(list, item)                                                                       \
    (PDF_RESERVE(list, 1) ? ((list)->items[(list)->count++] = (item), true) : false)

static inline bool pdf_append(pdf_buffer *buffer, const void *bytes, size_t size)
{
    if (!PDF_RESERVE(buffer, size + 1) || !buffer->items)
        return false;
    if (size)
        memcpy(buffer->items + buffer->count, bytes, size);
    buffer->count += size;
    buffer->items[buffer->count] = 0;
    return true;
}

#endif
