/* Phrases are what the search for columns works on: pieces, with those of one printed line joined
 * again, and with what their neighbours tell about them. */
#ifndef OCR_LAYOUT_PHRASE_H
#define OCR_LAYOUT_PHRASE_H

#include "layout/index.h"

typedef struct layout_phrase layout_phrase;
struct layout_phrase {
    layout_box box;
    float first_word;
    size_t words, letters, digits; /* letters counts every character */
    layout_phrase *beside[2];      /* by layout_side; these four may be NULL */
    layout_phrase *above, *below;  /* a chain of these is a stack */
    struct {
        float left, right; /* the furthest that two lines in succession reach */
        size_t count;
    } stack;
    bool prose;    /* in a stack of long lines of like length */
    bool wrapped;  /* the same, with the lines broken just where the next word would not fit */
    bool inset;    /* in a caption or quotation that two columns flow around */
    bool solid;    /* it stands in for a region */
    bool caption;  /* it starts one */
    bool bulleted; /* it starts an item of a list */
    int zone;
};

/* Fills at most one phrase for each piece, sets `phrase_of` for each, and returns the number of
 * phrases, or 0 without memory. */
size_t layout_make_phrases(const layout_sheet *sheet, layout_phrase *phrases, size_t *phrase_of);

/* Links the phrases to their neighbours, and finds the prose among them. */
bool layout_find_prose(layout_phrase *phrases, size_t count);

/* Long enough, and of enough words, to be a line of prose. */
bool layout_is_wordy(const layout_phrase *phrase);

/* On one baseline, like the cells of a table row. */
bool layout_are_level(const layout_phrase *a, const layout_phrase *b);

#endif
