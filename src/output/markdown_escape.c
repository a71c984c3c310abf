/* Escapes only what CommonMark or GitHub's extensions would take for syntax, since people and
 * language models read Markdown as it stands. */
#include "output/escape.h"

#include <stdbool.h>
#include <string.h>

#define DIGITS "0123456789"
#define ALPHANUMERIC DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool is_inline_syntax(const char *start, const char *at)
{
    switch (*at) {
    case '\\':
    case '`':
    case '*':
    case '~':
    case '|':
        return true;
    case '_':
        return at == start || !is_one_of(at[-1], ALPHANUMERIC) || !is_one_of(at[1], ALPHANUMERIC);
    case '<':
        return at[1] != ' ';
    case '&':
        return at[1 + strspn(at + 1, ALPHANUMERIC "#")] == ';';
    case '[': /* a footnote, or a task */
        return at[1] == '^' || (at == start && is_one_of(at[1], " xX") && at[2] == ']');
    case ']': /* without a definition, only these can make a link */
        return is_one_of(at[1], "(:");
    case '#': /* it would close a heading */
        return at > start && at[-1] == ' ' && !at[strspn(at, "#")];
    default:
        return false;
    }
}

/* The character of a line that would start a block, or NULL. */
static const char *block_syntax(const char *line)
{
    size_t digits = strspn(line, DIGITS);
    if (digits > 0)
        return is_one_of(line[digits], ".)") && strchr(" \n", line[digits + 1]) ? line + digits
                                                                                : NULL;
    if (is_one_of(*line, "-+"))
        return is_one_of(line[1], ALPHANUMERIC) ? NULL : line;
    if (*line == '#')
        return strchr(" \n", line[strspn(line, "#")]) ? line : NULL;
    return is_one_of(*line, ">=:") ? line : NULL;
}

/* Backslashes would show in an address that GitHub turns into a link, so it must not be one. */
static bool would_spoil_link(const char *start, const char *at)
{
    if (strncmp(at, "://", 3) != 0 &&
        !(*at == '.' && at - start >= 3 && strncmp(at - 3, "www", 3) == 0))
        return false;
    for (; !strchr(" \n", *at); at++) {
        if (is_inline_syntax(start, at))
            return true;
    }
    return false;
}

void output_put_markdown(FILE *stream, const char *text, bool starts_block, int indent)
{
    const char *opener = starts_block ? block_syntax(text) : NULL;
    for (const char *at = text; *at; at++) {
        if (*at == '\n') {
            fprintf(stream, "  \n%*s", indent, "");
            opener = block_syntax(at + 1);
            continue;
        }
        if (at == opener || is_inline_syntax(text, at) || would_spoil_link(text, at))
            fputc('\\', stream);
        fputc(*at, stream);
    }
}
