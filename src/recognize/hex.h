/* Hashes and addresses. No word's shape tells their 1 from an l, or their 0 from an O. */
#ifndef OCR_RECOGNIZE_HEX_H
#define OCR_RECOGNIZE_HEX_H

/* Puts digits for those letters in each run of an ASCII word that is plainly hexadecimal. */
void recognize_mend_hex(char *word);

#endif
