/* An input as one flow of text, for the formats that know no pages. Paragraphs and tables that go
 * on in the next column or on the next page are joined, so the flow is written only once its input
 * has ended. Functions that return a bool return false without memory. */
#ifndef OCR_OUTPUT_FLOW_H
#define OCR_OUTPUT_FLOW_H

#include "layout/layout.h"
#include "output/writer.h"

/* In an item's text until it is mended: a hyphen that ended a row. */
#define OUTPUT_END_HYPHEN '\1'

typedef struct {
    ocr_block block;        /* with cells of its own, no lines, and its font's size in inches */
    char *text;             /* but for a table. A newline is a break that the author made */
    layout_heading heading; /* of one */
    int page;               /* on which it ends */
    bool opens_page;
} output_item;

typedef struct {
    char *file;
    output_item *items;
    size_t count, room;
    size_t tables;
    ocr_block rows; /* all rows of text as a table, for as long as there is no other */
    int written;    /* the format's own count of what it has written, over all inputs */
    void *state;    /* the format's own */
} output_flow;

/* Writes the flow of one input. */
typedef ocr_status output_flow_writer(ocr_writer *writer, output_flow *flow, ocr_error *err);

/* A format's `page` and `end`. They keep the flow as the writer's state. */
ocr_status output_flow_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                            output_flow_writer *write, ocr_error *err);
ocr_status output_flow_end(ocr_writer *writer, output_flow_writer *write, ocr_error *err);

/* The next of the flow's tables, or its rows of text if it has none. Start with *at = 0. */
const ocr_block *output_flow_table(const output_flow *flow, size_t *at);
/* The rows that a table's first row reaches over. */
int output_header_rows(const ocr_block *table);

/* The parts of output_flow_page(). */
output_item *output_flow_append(output_flow *flow, const ocr_page *page, const ocr_block *block);
bool output_flow_add_table(output_flow *flow, const ocr_page *page, const ocr_block *table);
bool output_flow_add_rows(output_flow *flow, const ocr_page *page);
/* The lines of a listing with their spacing and without their numbers, from malloc. */
char *output_listing(const ocr_page *page, const ocr_line *lines, size_t count);
/* Drops each OUTPUT_END_HYPHEN that broke a word, and makes the others hyphens again. */
bool output_mend_hyphens(output_flow *flow);

#endif
