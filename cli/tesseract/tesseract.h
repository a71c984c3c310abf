/* The program as it behaves when it is started under the name "tesseract". */
#ifndef OCR_CLI_TESSERACT_H
#define OCR_CLI_TESSERACT_H

#include <stdbool.h>

bool cli_is_tesseract(const char *program_path);
int cli_tesseract_main(int argc, char **argv); /* returns the exit status */

#endif
