/* Tables. Text comes as text rows of chunks; a table gives the chunks their columns, joins text
 * rows into its own rows, and merges slots into spanning cells. Functions here that allocate return
 * false without memory. */
#ifndef OCR_LAYOUT_TABLE_H
#define OCR_LAYOUT_TABLE_H

#include "layout/drawing.h"

/* Words of one line with only ordinary spaces between them. */
typedef struct {
    layout_box box;
    layout_piece *piece;
    const ocr_word *words;
    size_t word_count;
    bool figure;
    bool flush; /* it starts a cell with no gap before it */
    int row, column, last_column;
} layout_chunk;

bool layout_is_prose(const layout_chunk *chunk);

typedef struct {
    layout_box box;
    layout_chunk *chunks; /* from the left; those of the next row follow them */
    size_t count;
    size_t gaps; /* wider than any space of justified prose */
    layout_piece *pieces;
    size_t piece_count;
} layout_text_row;

typedef struct {
    layout_text_row *items;
    size_t count;
} layout_text_rows;

/* For pieces that layout_find_rows() has sorted. The rows must be freed even after a failure. */
bool layout_take_text_rows(const layout_sheet *sheet, layout_piece *pieces, size_t count,
                           layout_text_rows *rows);
void layout_text_rows_free(layout_text_rows *rows);

/* Whether a later word of a chunk in that row starts a cell, though no gap shows it. */
bool layout_starts_flush_cell(const layout_sheet *sheet, layout_text_rows rows, size_t row,
                              const layout_chunk *chunk, size_t index);

/* Draws the run of rows from *from to *to out over those around it that keep its columns, but not
 * before `first`. */
void layout_extend_run(layout_text_rows rows, size_t first, size_t *from, size_t *to);

enum { LAYOUT_MAX_COLUMNS = 128, LAYOUT_MAX_SLOTS = 1 << 20 };

typedef struct {
    /* Given. */
    const layout_sheet *sheet;
    const layout_drawing *drawing;
    layout_text_rows text;
    ocr_rect rect; /* of its rules, if it was found by them, or OCR_NO_RECT */
    /* Found. */
    layout_chunk *chunks;
    size_t chunk_count;
    float height;                          /* of its text */
    int inner_rules;                       /* level ones, between its text rows */
    bool typed;                            /* its rules are characters */
    bool lattice;                          /* rules part both its rows and its columns */
    int columns, rows;                     /* no rows where it is too large */
    float xs[LAYOUT_MAX_COLUMNS + 1], *ys; /* the edges of the columns and rows */
    size_t *owners; /* for each slot, row by row: the top left slot of its cell */
} layout_table;

/* Finds the grid. The table must be freed even after a failure. */
bool layout_table_build(layout_table *table);
/* The same for a region of LAYOUT_TYPED_TABLE. Its pieces keep their order, and the chunks of its
 * text rows are of no further use. */
bool layout_table_build_typed(layout_table *table);
void layout_table_free(layout_table *table);
/* The steps of layout_table_build(). */
bool layout_table_columns(layout_table *table);
bool layout_table_rows(layout_table *table);
bool layout_table_spans(layout_table *table);

/* How much of a column has a level rule at y, or of a row an upright rule at x, from 0 to 1. */
float layout_table_rule_at(const layout_table *table, layout_axis axis, float at, float from,
                           float to);

/* Whether the grid is a table, and not a list, a form, a contents page, a listing or prose. */
bool layout_is_table(const layout_table *table);
/* The share of its slots that lie in a cell with text. */
float layout_table_fill(const layout_table *table);

/* Gives the block its rows, columns and cells. */
bool layout_table_cells(const layout_table *table, const ocr_page *page, ocr_block *block);
/* Puts the table's pieces in reading order and numbers their rows from 0. The chunks are then of no
 * further use. */
void layout_table_order(const layout_table *table);

#endif
