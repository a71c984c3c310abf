/* A minus sign is longer than a hyphen, and may be taken for a dash. */
#ifndef OCR_RECOGNIZE_MINUS_H
#define OCR_RECOGNIZE_MINUS_H

/* Makes a hyphen of the em dash before an amount such as 313.58 or 1,200, which is the whole word,
 * and of each dash in an option such as --no-filename, which manuals set with minus signs. */
void recognize_mend_minus(char *word);

#endif
