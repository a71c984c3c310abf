#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

ocr_status ocr_library_load(const ocr_library *library, void *table, ocr_error *err)
{
    void *handle = NULL;
    for (size_t i = 0; i < 2 && !handle && library->files[i]; i++)
        handle = dlopen(library->files[i], RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!handle)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "reading %s needs %s, which cannot be loaded; install the package %s",
                        library->format, library->files[0], library->package);
    char *slot = table;
    const char *name = library->functions;
    for (; *name; name += strlen(name) + 1, slot += sizeof(void *)) {
        void *function = dlsym(handle, name);
        if (!function)
            break;
        memcpy(slot, &function, sizeof function);
    }
    dlclose(handle);
    if (*name)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "reading %s needs a newer %s, one that has %s",
                        library->format, library->package, name);
    return OCR_OK;
}
