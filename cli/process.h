/* What the process asks of the system, and settles with it, before any work. */
#ifndef OCR_CLI_PROCESS_H
#define OCR_CLI_PROCESS_H

void cli_prepare_process(void);

/* The cores that the affinity mask and a container's CPU quota leave to this process. */
int cli_usable_cores(void);

#endif
