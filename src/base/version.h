#ifndef OCR_BASE_VERSION_H
#define OCR_BASE_VERSION_H

#define OCR_VERSION "0.1.0"

#endif
