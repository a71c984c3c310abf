/* Keeps recognised text and file names from acting as the syntax of a format. In all of these,
 * bytes that are not UTF-8 and control characters become U+FFFD. */
#ifndef OCR_OUTPUT_ESCAPE_H
#define OCR_OUTPUT_ESCAPE_H

#include <stdio.h>

/* For a line of text or a TSV field. */
void output_put_plain(FILE *stream, const char *text);
/* For XML content and attribute values. */
void output_put_xml(FILE *stream, const char *text);
/* For a double-quoted hOCR property inside an XML attribute. */
void output_put_hocr_string(FILE *stream, const char *text);

#endif
