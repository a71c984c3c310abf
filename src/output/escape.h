/* Keeps recognised text and file names from acting as the syntax of a format. In all of these,
 * bytes that are not UTF-8 and control characters become U+FFFD. */
#ifndef OCR_OUTPUT_ESCAPE_H
#define OCR_OUTPUT_ESCAPE_H

#include <stdbool.h>
#include <stdio.h>

/* For a line of text or a TSV field. */
void output_put_plain(FILE *stream, const char *text);
/* The same from malloc, or NULL. */
char *output_plain(const char *text);
/* For HTML content, where quotes may stay. */
void output_put_html(FILE *stream, const char *text);
/* For XML content and attribute values. */
void output_put_xml(FILE *stream, const char *text);
/* For a double-quoted hOCR property inside an XML attribute. */
void output_put_hocr_string(FILE *stream, const char *text);

/* For plain text, in which a newline becomes a hard break and `indent` spaces. */
void output_put_markdown(FILE *stream, const char *text, bool starts_block, int indent);

#endif
