#ifndef OCR_BASE_VERSION_H
#define OCR_BASE_VERSION_H

#include "ocr.h"

#endif
