#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

/* dlopen has no error codes, only these words. */
static bool lacks_memory(const char *cause)
{
    return strstr(cause, "failed to map") || strstr(cause, "cannot map") ||
           strstr(cause, "annot allocate") || strstr(cause, "ut of memory");
}

ocr_status ocr_library_load(const ocr_library *library, void *table, ocr_error *err)
{
    void *handle = NULL;
    for (size_t i = 0; i < 2 && !handle && library->files[i]; i++) {
        handle = dlopen(library->files[i], RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
        const char *cause = handle ? NULL : dlerror();
        if (cause && lacks_memory(cause))
            return ocr_fail(err, OCR_ERR_MEMORY, "out of memory: %s", cause);
    }
    if (!handle)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "%s needs %s, which cannot be loaded; install the package %s",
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
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "%s needs a newer %s, one that has %s",
                        library->format, library->package, name);
    return OCR_OK;
}
