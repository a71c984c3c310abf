/* The tokens of a content stream, for which qpdf's C interface has no calls. */
#ifndef OCR_INPUT_PDF_LEXER_H
#define OCR_INPUT_PDF_LEXER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *at, *end;
} pdf_lexer;

typedef struct {
    enum { PDF_END, PDF_NUMBER, PDF_NAME, PDF_STRING, PDF_GROUP, PDF_OPERATOR } kind;
    const uint8_t *start, *end; /* a group is a whole array or dictionary */
    double number;
} pdf_token;

pdf_token pdf_next_token(pdf_lexer *lexer);
bool pdf_token_is(pdf_token token, const char *text); /* byte for byte */

/* Steps over the rest of an inline image, from just after its BI. False if it has no end. */
bool pdf_skip_inline_image(pdf_lexer *lexer, int *width, int *height);

/* Writes a string's bytes, which are fewer than the token has, and returns how many. */
size_t pdf_string_bytes(pdf_token string, uint8_t *bytes);

/* A name as qpdf spells it. The specification allows 127 bytes. */
typedef struct {
    char text[256];
} pdf_token_name;

pdf_token_name pdf_name_of(pdf_token name);

#endif
