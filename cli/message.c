#include "cli/message.h"

#include <limits.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

/* Controls, also the C1 range, and bytes that are no UTF-8 become \xNN. */
static void escape(const char *text, char *line)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), former = uselocale(utf8);
    while (*text) {
        wchar_t c;
        size_t size = mbrtowc(&c, text, strnlen(text, MB_LEN_MAX), &(mbstate_t){0});
        if (size > MB_LEN_MAX || c < ' ' || (c >= 0x7F && c < 0xA0)) {
            line += snprintf(line, 5, "\\x%02x", (unsigned char)*text++);
        } else {
            line = mempcpy(line, text, size);
            text += size;
        }
    }
    *line = '\0';
    uselocale(former);
    if (utf8)
        freelocale(utf8);
}

/* A file's name, or a library's message about its content, must not break the line or drive the
 * terminal. The line is written in one piece, so that those of parallel workers do not mix. */
static void print_line(const char *subject, const char *format, va_list args)
{
    char cause[1024], plain[PATH_MAX + sizeof cause], line[4 * sizeof plain];
    vsnprintf(cause, sizeof cause, format, args);
    snprintf(plain, sizeof plain, "%.4000s%s%s", subject ? subject : "", subject ? ": " : "",
             cause);
    escape(plain, line);
    fprintf(stderr, "ocr: %s\n", line);
}

void cli_complain(const char *subject, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line(subject, format, args);
    va_end(args);
}

/* Other threads may be reading pages, or waiting for the next name, so nothing is torn down. */
void cli_die(int status, const char *subject, const char *cause)
{
    cli_complain(subject, "%s", cause);
    _exit(status);
}

void cli_bad_usage(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line(NULL, format, args);
    va_end(args);
    fputs("Try 'ocr --help' for more information.\n", stderr);
    _exit(CLI_BAD_USAGE);
}

void *cli_checked(void *allocation)
{
    if (!allocation)
        cli_die(CLI_FAILED, NULL, "out of memory");
    return allocation;
}

char *cli_format(const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int size = vasprintf(&text, format, args);
    va_end(args);
    return cli_checked(size < 0 ? NULL : text);
}
