/* Gives each word one alphabet. Letters that fonts draw alike share a class, such as Latin A,
 * Cyrillic А and Greek Α, and a blurred letter may be read as one of another alphabet. */
#ifndef OCR_RECOGNIZE_SPELLING_H
#define OCR_RECOGNIZE_SPELLING_H

#include "recognize/words.h"

typedef enum {
    SPELLING_LATIN,
    SPELLING_VIETNAMESE,
    SPELLING_CYRILLIC,
    SPELLING_GREEK,
    SPELLING_ALPHABETS
} spelling_alphabet;

/* What a page's sure words say of it. It starts as zeros. */
typedef struct {
    float own[SPELLING_ALPHABETS]; /* letters in the words that only this alphabet spells */
    float plain;                   /* and in those that both Latin alphabets do */
    bool beyond_russian; /* some are Cyrillic with a letter that Russian lacks, such as і or ј */
    bool romance;        /* some have an accent of French or Italian, in which "Il" is a word */
    bool ordinals;       /* or one of Spanish, Portuguese or Italian, which write 1º */
    bool romanian, turkish;   /* or a letter of one of those, whose ș and ş hardly differ */
    bool icelandic, croatian; /* or of those, whose Ð and Đ do not differ at all */
    bool codes;               /* a plain letter follows a figure, as in 6a */
} spelling_evidence;

/* Both do nothing for a model without twins. Gather from all lines of a page first. */
void spelling_gather(const model_recognizer *recognizer, const recognize_reading *reading,
                     spelling_evidence *page);
/* False without memory. */
bool spelling_apply(const model_recognizer *recognizer, recognize_reading *reading,
                    const spelling_evidence *page);

#endif
