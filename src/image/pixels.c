#include "image/pixels.h"

#include "base/util.h"

#include <stdlib.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

void *ocr_allocate_pixels(size_t size)
{
    if (size < HUGE_PAGE / 2)
        return malloc(size);
    size_t whole = (size + HUGE_PAGE / 2) / HUGE_PAGE * HUGE_PAGE;
    void *memory;
    if (posix_memalign(&memory, HUGE_PAGE, OCR_MAX(size, whole)) != 0)
        return NULL;
    madvise(memory, whole, MADV_HUGEPAGE);
    return memory;
}
