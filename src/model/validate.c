/* Holds a description against its networks, so that a mismatch is named before any page is read. */
#include "model/model.h"

#include "model/alphabet.h"

#include <inttypes.h>

/* Pixels. Tiles must have room for their overlap, and fit in memory. */
enum { MIN_FIXED_SIDE = 128, MAX_FIXED_SIDE = 4096 };

static ocr_status check_input(const char *part, const nn_model *network, int channels,
                              nn_tensor *input, ocr_error *err)
{
    if (nn_model_input_count(network) != 1 || nn_model_output_count(network) < 1)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "the %s must have one input and an output", part);
    *input = nn_model_input(network, 0);
    if (input->type != NN_F32 || input->rank != 4 || input->dim[0] > 1)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "the %s must take float32 [1, channels, height, width]", part);
    if (input->dim[1] > 0 && input->dim[1] != channels)
        return ocr_fail(err, OCR_ERR_CORRUPT,
                        "the %s takes %" PRId64 " channels, but is described with %d", part,
                        input->dim[1], channels);
    return OCR_OK;
}

ocr_status model_validate_detector(model_detector *detector, const nn_model *network,
                                   ocr_error *err)
{
    nn_tensor input;
    ocr_status status = check_input("detector", network, detector->pixels.channels, &input, err);
    if (status)
        return status;
    int64_t height = input.dim[2], width = input.dim[3];
    if (height <= 0 && width <= 0)
        return OCR_OK;
    if (height < MIN_FIXED_SIDE || width < MIN_FIXED_SIDE || height > MAX_FIXED_SIDE ||
        width > MAX_FIXED_SIDE)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "the detector's height and width must both be free, or both %d to %d",
                        MIN_FIXED_SIDE, MAX_FIXED_SIDE);
    detector->width = (int)width;
    detector->height = (int)height;
    return OCR_OK;
}

/* PP-OCR adds a space as the last class, whether or not its dictionary has one. Another alphabet
 * that has a space and is one short has lost a character, and would shift all after it. */
static bool may_lack_last_space(const model_recognizer *recognizer)
{
    bool like_ppocr = recognizer->scores == MODEL_SOFTMAX && recognizer->pixels.channels == 3;
    size_t space = model_alphabet_find(recognizer, " ");
    return like_ppocr || space == 0 || space == recognizer->classes - 1;
}

static ocr_status fit_alphabet(model_recognizer *recognizer, const nn_model *network,
                               int64_t classes, ocr_error *err)
{
    ocr_status status = OCR_OK;
    if (recognizer->classes == 0) {
        size_t length = 0;
        const char *lines = nn_model_metadata(network, "character", &length);
        if (lines)
            status = model_alphabet_add_lines(recognizer, lines, length, err);
        if (status == OCR_OK && recognizer->classes == 0)
            return ocr_fail(err, OCR_ERR_CORRUPT,
                            "the recogniser has no alphabet: it needs its inference.yml, or an "
                            "alphabet in model.json");
    }
    if (status == OCR_OK && classes == (int64_t)recognizer->classes + 1 &&
        may_lack_last_space(recognizer))
        status = model_alphabet_add(recognizer, " ", 1, err);
    if (status == OCR_OK && classes > 0 && classes != (int64_t)recognizer->classes)
        return ocr_fail(err, OCR_ERR_CORRUPT,
                        "the alphabet has %zu characters and the blank, but the recogniser has "
                        "%" PRId64 " classes",
                        recognizer->classes - 1, classes);
    return status;
}

ocr_status model_validate_recognizer(model_recognizer *recognizer, const nn_model *network,
                                     ocr_error *err)
{
    nn_tensor input;
    ocr_status status =
        check_input("recogniser", network, recognizer->pixels.channels, &input, err);
    if (status)
        return status;
    if (input.dim[2] > 0 && input.dim[2] != recognizer->height)
        return ocr_fail(err, OCR_ERR_CORRUPT,
                        "the recogniser takes lines %" PRId64 " high, but is described with %d",
                        input.dim[2], recognizer->height);
    if (input.dim[3] > 0)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "the recogniser takes only lines %" PRId64
                        " wide; export it with a free width",
                        input.dim[3]);
    nn_tensor output = nn_model_output(network, 0);
    if (output.rank > 0 && output.rank != 3)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "the recogniser's output has %d axes, not 3",
                        output.rank);
    return fit_alphabet(recognizer, network, output.rank == 3 ? output.dim[2] : -1, err);
}
