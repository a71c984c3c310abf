/* What the process asks of the system, and settles with it, before any work. */
#ifndef OCR_CLI_PROCESS_H
#define OCR_CLI_PROCESS_H

void cli_prepare_process(void);

#endif
