#include "input/pdf/lexer.h"

#include "base/util.h"

#include <string.h>

enum { REGULAR, SPACE, DELIMITER };

static const uint8_t classes[256] = {
    [0] = SPACE,       ['\t'] = SPACE,    ['\n'] = SPACE,    ['\f'] = SPACE,
    ['\r'] = SPACE,    [' '] = SPACE,     ['('] = DELIMITER, [')'] = DELIMITER,
    ['<'] = DELIMITER, ['>'] = DELIMITER, ['['] = DELIMITER, [']'] = DELIMITER,
    ['{'] = DELIMITER, ['}'] = DELIMITER, ['/'] = DELIMITER, ['%'] = DELIMITER};

static const uint8_t *skip_space(const uint8_t *at, const uint8_t *end)
{
    for (bool comment = false; at < end; at++) {
        comment = *at == '%' || (comment && *at != '\n' && *at != '\r');
        if (!comment && classes[*at] != SPACE)
            break;
    }
    return at;
}

static const uint8_t *skip_string(const uint8_t *at, const uint8_t *end)
{
    if (*at == '<') {
        at = memchr(at, '>', (size_t)(end - at));
        return at ? at + 1 : end;
    }
    for (size_t depth = 0; at < end;) {
        uint8_t c = *at++;
        if (c == '\\' && at < end)
            at++;
        else if (c == '(')
            depth++;
        else if (c == ')' && --depth == 0)
            break;
    }
    return at;
}

static bool is_pair(const uint8_t *at, const uint8_t *end, uint8_t c)
{
    return at[0] == c && at + 1 < end && at[1] == c;
}

static const uint8_t *skip_group(const uint8_t *at, const uint8_t *end)
{
    size_t depth = 0;
    do {
        bool opens = is_pair(at, end, '<'), closes = is_pair(at, end, '>');
        depth += opens || *at == '[';
        depth -= closes || *at == ']';
        if (opens || closes)
            at += 2;
        else if (*at == '(' || *at == '<')
            at = skip_string(at, end);
        else
            at = *at == '%' ? skip_space(at, end) : at + 1;
    } while (depth > 0 && at < end);
    return at;
}

/* Viewers pass over a doubled sign, or one in the middle. */
static const uint8_t *read_number(const uint8_t *at, const uint8_t *end, double *number)
{
    const double far = 1e30; /* keeps products finite */
    double value = 0, scale = 1, sign = *at == '-' ? -1 : 1;
    for (bool fraction = false; at < end; at++) {
        if (*at >= '0' && *at <= '9' && value < far) {
            value = 10 * value + (*at - '0');
            scale *= fraction ? 10 : 1;
        } else if (*at == '.') {
            fraction = true;
        } else if (*at != '-' && *at != '+' && (*at < '0' || *at > '9')) {
            break;
        }
    }
    *number = sign * value / scale;
    return at;
}

pdf_token pdf_next_token(pdf_lexer *lexer)
{
    const uint8_t *end = lexer->end, *at = skip_space(lexer->at, end);
    pdf_token token = {.start = at};
    if (at == end) {
        token.kind = PDF_END;
    } else if ((*at >= '0' && *at <= '9') || *at == '-' || *at == '.' || *at == '+') {
        token.kind = PDF_NUMBER;
        at = read_number(at, end, &token.number);
    } else if (*at == '[' || is_pair(at, end, '<')) {
        token.kind = PDF_GROUP;
        at = skip_group(at, end);
    } else if (*at == '(' || *at == '<') {
        token.kind = PDF_STRING;
        at = skip_string(at, end);
    } else {
        token.kind = *at == '/' ? PDF_NAME : PDF_OPERATOR;
        for (at++; at < end && classes[*at] == REGULAR;)
            at++;
    }
    lexer->at = token.end = at;
    return token;
}

bool pdf_token_is(pdf_token token, const char *text)
{
    return (size_t)(token.end - token.start) == strlen(text) &&
           memcmp(token.start, text, strlen(text)) == 0;
}

/* The image's data may hold "EI" too, but what follows the true one is text. */
static bool ends_image(const uint8_t *at, const uint8_t *end)
{
    enum { LOOK_AHEAD = 10 };
    if (at[0] != 'E' || at[1] != 'I' || (at + 2 < end && classes[at[2]] != SPACE))
        return false;
    for (int i = 2; i < LOOK_AHEAD && at + i < end; i++)
        if (at[i] > '~' || (at[i] < ' ' && (at[i] == 0 || classes[at[i]] != SPACE)))
            return false;
    return true;
}

bool pdf_skip_inline_image(pdf_lexer *lexer, int *width, int *height)
{
    *width = *height = 0;
    pdf_token key = pdf_next_token(lexer);
    for (; key.kind != PDF_END && !pdf_token_is(key, "ID"); key = pdf_next_token(lexer)) {
        double value = pdf_next_token(lexer).number;
        if (pdf_token_is(key, "/W") || pdf_token_is(key, "/Width"))
            *width = (int)OCR_CLAMP(value, 0, 1e9);
        if (pdf_token_is(key, "/H") || pdf_token_is(key, "/Height"))
            *height = (int)OCR_CLAMP(value, 0, 1e9);
    }
    for (; lexer->end - lexer->at >= 2; lexer->at++) {
        if (ends_image(lexer->at, lexer->end)) {
            lexer->at += 2;
            return true;
        }
    }
    return false;
}

static int hex_digit(uint8_t c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    return (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10 : -1;
}

static size_t hex_bytes(pdf_token string, uint8_t *bytes)
{
    size_t digits = 0;
    for (const uint8_t *at = string.start; at < string.end; at++) {
        int digit = hex_digit(*at);
        if (digit < 0)
            continue;
        bytes[digits / 2] = (uint8_t)(digits % 2 ? bytes[digits / 2] | digit : digit << 4);
        digits++;
    }
    return (digits + 1) / 2;
}

size_t pdf_string_bytes(pdf_token string, uint8_t *bytes)
{
    static const char letters[] = "nrtbf", controls[] = "\n\r\t\b\f";
    if (*string.start == '<')
        return hex_bytes(string, bytes);
    size_t count = 0;
    for (const uint8_t *at = string.start + 1, *end = string.end - 1; at < end;) {
        unsigned c = *at++;
        if (c == '\\' && at < end) {
            c = *at++;
            const char *letter = memchr(letters, (int)c, sizeof letters - 1);
            if (c == '\r' || c == '\n') {
                at += c == '\r' && at < end && *at == '\n';
                continue;
            }
            if (letter) {
                c = (uint8_t)controls[letter - letters];
            } else if (c >= '0' && c <= '7') {
                c -= '0';
                for (int i = 1; i < 3 && at < end && *at >= '0' && *at <= '7'; i++)
                    c = 8 * c + *at++ - '0';
            }
        }
        bytes[count++] = (uint8_t)c;
    }
    return count;
}

pdf_token_name pdf_name_of(pdf_token name)
{
    pdf_token_name out;
    size_t count = 0;
    for (const uint8_t *at = name.start; at < name.end && count + 1 < sizeof out.text; at++) {
        bool escape =
            *at == '#' && name.end - at > 2 && hex_digit(at[1]) >= 0 && hex_digit(at[2]) >= 0;
        out.text[count++] = (char)(escape ? 16 * hex_digit(at[1]) + hex_digit(at[2]) : *at);
        at += escape ? 2 : 0;
    }
    out.text[count] = '\0';
    return out;
}
