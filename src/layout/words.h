/* What the characters of a word or line say about its part in a document. */
#ifndef OCR_LAYOUT_WORDS_H
#define OCR_LAYOUT_WORDS_H

#include "page/page.h"

typedef struct {
    int characters; /* without spaces */
    int letters, capitals, digits;
} layout_census;

layout_census layout_count(const ocr_word *words, size_t count);

/* Fewer letters are as likely an abbreviation. */
static inline bool layout_is_in_capitals(layout_census n)
{
    return n.letters >= 4 && n.capitals == n.letters;
}

/* An amount, a date or the like, or the dash that stands for one. */
bool layout_is_figure(const ocr_word *words, size_t count);
bool layout_is_currency(const char *word);
/* The value of a word of one to six digits, or -1. */
int layout_integer(const char *word);
bool layout_is_roman(const char *word);

bool layout_starts_lowercase(const char *text);
/* The last character that is no closing quote or bracket; 0 if there is none. */
uint32_t layout_last_character(const char *text);
/* It ends in a full stop or the like, perhaps with the mark of a footnote after that. */
bool layout_ends_sentence(const char *text);

typedef enum {
    LAYOUT_UNMARKED,
    LAYOUT_BULLET,
    LAYOUT_DASH,    /* - or *, or the o that stands for a ring, which prose has too */
    LAYOUT_NUMBER,  /* 1. or 1) or (1) or [1] */
    LAYOUT_LETTER,  /* the same with a or iv */
    LAYOUT_CAPITAL, /* the same with A or IV, which may be an initial */
} layout_marker;

/* What kind of list item this word would start. */
layout_marker layout_marker_of(const char *word);
/* 1 for "2" or "2.", 2 for "2.1" or "B.1", and so on; 0 for a word that numbers no section. */
int layout_section_depth(const char *word);

/* "Figure 3", "Table II.", "Source:" and the like. */
bool layout_starts_caption(const ocr_line *line);
/* "References", "Chapter 4" and the like, with nothing else. */
bool layout_names_section(const ocr_line *line);
/* It ends in a row of dots, with or without a page number. */
bool layout_has_leader(const char *text);
/* It has the punctuation of a program or a shell. */
bool layout_looks_like_code(const char *text);

#endif
