/* The parsers of a model folder's text files: model.json, inference.yml and alphabets. */
#include "model/alphabet.h"
#include "model/description.h"
#include "model/published.h"

#include <stdlib.h>

static void check_recognizer(const model_recognizer *recognizer)
{
    bool blank_first = recognizer->classes == 0 || recognizer->alphabet[0][0] == '\0';
    if (!blank_first || recognizer->height < 8 || recognizer->height > 256)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const model_file text = {data, size};
    ocr_error err;

    /* File names resolve in the built-in folder, so the disk is never touched. */
    ocr_model *model = calloc(1, sizeof *model);
    if (model && model_describe(model, &(model_folder){0}, text, &err) == OCR_OK)
        check_recognizer(&model->recognizer);
    model_close(model);

    model_ppocr_config config;
    if (model_ppocr_parse(&config, text, "inference.yml", &err) == OCR_OK)
        check_recognizer(&config.recognizer);
    model_alphabet_clear(&config.recognizer);

    model_recognizer lines = model_default_recognizer();
    if (model_alphabet_add_lines(&lines, text.bytes, size, &err) == OCR_OK)
        check_recognizer(&lines);
    model_alphabet_clear(&lines);
    return 0;
}
