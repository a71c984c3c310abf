/* The library's threads, and the host's while they are inside it, use the C locale, so that numbers
 * are written and parsed with a point whatever the host has chosen. */
#ifndef OCR_BASE_C_LOCALE_H
#define OCR_BASE_C_LOCALE_H

#include <locale.h>

/* Returns the thread's former locale, for ocr_c_locale_leave(). */
static inline locale_t ocr_c_locale_enter(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static inline void ocr_c_locale_leave(locale_t former)
{
    locale_t ours = uselocale(former);
    if (ours != former)
        freelocale(ours);
}

/* Runs a statement that calls the host back, in the host's locale. */
#define OCR_IN_HOST_LOCALE(statement)                                                              \
    do {                                                                                           \
        locale_t ours_ = uselocale(LC_GLOBAL_LOCALE);                                              \
        statement;                                                                                 \
        uselocale(ours_);                                                                          \
    } while (0)

#endif
