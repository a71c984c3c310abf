/* The machine-readable zone of passports and identity cards. Its font has a nearly equal O and 0,
 * but ICAO Doc 9303 says for most places whether they hold a letter or a digit. */
#ifndef OCR_RECOGNIZE_MRZ_H
#define OCR_RECOGNIZE_MRZ_H

/* If the word is a whole line of such a zone, puts O for 0 and I for 1 where letters belong, and
 * the reverse. */
void recognize_mend_mrz(char *word);

#endif
