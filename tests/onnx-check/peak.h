#ifndef OCR_TESTS_ONNX_CHECK_PEAK_H
#define OCR_TESTS_ONNX_CHECK_PEAK_H

/* Prints the most multiply-adds a second that one core reaches from registers alone. */
void print_peaks(void);

#endif
