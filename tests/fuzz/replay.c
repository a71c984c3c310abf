/* Runs a fuzz target once on each file, without libFuzzer. A target fails by aborting. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        struct stat info;
        FILE *file = fopen(argv[i], "rb");
        if (!file || fstat(fileno(file), &info) != 0) {
            perror(argv[i]);
            abort();
        }
        /* No byte to spare, so that a sanitizer sees a read past the end. */
        size_t size = (size_t)info.st_size;
        uint8_t *data = malloc(size ? size : 1);
        if (!data || fread(data, 1, size, file) != size)
            abort();
        fclose(file);
        LLVMFuzzerTestOneInput(data, size);
        free(data);
    }
    printf("%s: %d files replayed\n", argv[0], argc - 1);
    return 0;
}
