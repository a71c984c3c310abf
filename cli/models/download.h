/* One pinned file over HTTP. The curl program does the transfer, so that proxies and certificates
 * work as they do for the user's other tools and the binary itself holds no network code. */
#ifndef OCR_CLI_MODELS_DOWNLOAD_H
#define OCR_CLI_MODELS_DOWNLOAD_H

#include "base/error.h"
#include "model/catalog.h"

#include <stdbool.h>

/* Leaves the pinned bytes in the open folder under the file's name, or fails and changes nothing.
 * A file that already holds them is not fetched. With a `label`, progress is drawn on stderr. */
ocr_status cli_download(const char *url, int folder, const catalog_file *file, const char *label,
                        ocr_error *err);

#endif
