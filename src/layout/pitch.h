/* The width of a character on a sheet, for setting its text in a grid. */
#ifndef OCR_LAYOUT_PITCH_H
#define OCR_LAYOUT_PITCH_H

#include "layout/piece.h"

typedef struct {
    float width;
    float space;    /* the usual white between two words */
    bool monospace; /* words sit on a grid already, so every space can be counted */
} layout_pitch;

bool layout_find_pitch(const layout_sheet *sheet, layout_pitch *pitch);

/* Whether the grid is that of a monospaced face of this size, and not one that fits by chance. */
bool layout_is_typewriter(const layout_pitch *pitch, float size);

/* The columns that text takes in a terminal: two for an East Asian character, none for a mark. */
int layout_columns(const char *text);

#endif
