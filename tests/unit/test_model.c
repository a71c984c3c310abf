/* Model folders: descriptions, publishers' layouts, and what each refusal says. */
#include "base/util.h"
#include "check.h"
#include "model/model.h"

#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *name, *text; /* without a text, a subfolder */
} entry;

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

/* Opens a folder of these entries. Its name holds the characters that glob treats specially. */
static ocr_model *open_folder(const entry *entries, ocr_error *err)
{
    char folder[] = "/tmp/ocr [model*]\\-XXXXXX", path[PATH_MAX];
    if (!mkdtemp(folder))
        abort();
    for (; entries->name; entries++) {
        snprintf(path, sizeof path, "%s/%s", folder, entries->name);
        FILE *file = entries->text ? fopen(path, "w") : NULL;
        if (!file) {
            mkdir(path, 0777);
            continue;
        }
        fputs(entries->text, file);
        if (strcmp(entries->name, "huge.onnx") == 0 && ftruncate(fileno(file), 513 << 20) != 0)
            abort();
        fclose(file);
    }
    ocr_model *model;
    *err = (ocr_error){0};
    model_open(&model, folder, err);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return model;
}

static ocr_model *open_described(const char *json, ocr_error *err)
{
    return open_folder((entry[]){{"model.json", json},
                                 {"d", "detector"},
                                 {"r", "recogniser"},
                                 {"huge.onnx", ""},
                                 {"keys.txt", "\xEF\xBB\xBF"
                                              "a\r\nch\r\n \r\n\r\n"},
                                 {"latin1.txt", "a\n\xE9\n"},
                                 {0}},
                       err);
}

static bool holds(model_file file, const char *text)
{
    return file.size == strlen(text) && memcmp(file.bytes, text, file.size) == 0;
}

static bool has_alphabet(const ocr_model *model, const char *joined)
{
    char text[512] = "";
    for (size_t i = 0, used = 0; i < model->recognizer.classes; i++)
        used +=
            (size_t)snprintf(text + used, sizeof text - used, "%s|", model->recognizer.alphabet[i]);
    return strcmp(text, joined) == 0;
}

#define WITH_RECOGNIZER(fields)                                                                    \
    "{\"version\":1,\"detector\":{\"file\":\"d\",\"map\":\"words\"},"                              \
    "\"recognizer\":{\"file\":\"r\"" fields "}}"

static void test_every_field(void)
{
    ocr_error err;
    ocr_model *model = open_described(
        "\xEF\xBB\xBF{\"version\":1,\"name\":\"mine\",\"licence\":\"MIT\",\r\n"
        "\"detector\":{\"file\":\"d\",\"map\":\"regions\",\"threshold\":0.25,\"grow\":2,"
        "\"pixels\":{\"channels\":\"bgr\",\"mean\":[1,2,3],\"std\":4}},"
        "\"recognizer\":{\"file\":\"r\",\"careful\":\"d\",\"height\":32,\"margin\":1.5,"
        "\"stretch\":2,\"min_width\":100,\"padding\":-1,\"scores\":\"softmax\",\"axes\":\"TNC\","
        "\"min_confidence\":0.25,\"doubt\":0.75,\"pixels\":{\"standardize\":true},"
        "\"latin\":\"r\",\"latin_classes\":3,\"twins\":{\"é\":\"ёέ\"},\"markers\":{\"Thai\":\"€\"},"
        "\"swift\":\"d\",\"alphabet\":\" é\\u20ac\"}}",
        &err);
    CHECK(model, "%s", err.message);
    if (!model)
        return;
    const model_detector *d = &model->detector;
    const model_recognizer *r = &model->recognizer;
    CHECK(strcmp(model->name, "mine") == 0, "%s", model->name);
    CHECK(holds(d->file, "detector") && holds(r->file, "recogniser"), "files");
    CHECK(holds(r->careful, "detector") && r->doubt == 0.75f, "careful network");
    CHECK(d->map == MODEL_REGIONS && d->threshold == 0.25f && d->grow == 2, "detector");
    CHECK(d->box_threshold == 0.5f, "default");
    CHECK(d->pixels.channels == 3 && d->pixels.bgr && d->pixels.mean[2] == 3, "pixels");
    CHECK(d->pixels.std[1] == 4 && r->pixels.channels == 1 && r->pixels.standardize, "pixels");
    CHECK(r->height == 32 && r->margin == 1.5f && r->stretch == 2, "crop");
    CHECK(r->min_width == 100 && r->padding == -1, "padding");
    CHECK(r->scores == MODEL_SOFTMAX && r->time_major && r->min_confidence == 0.25f, "output");
    CHECK(holds(r->latin, "recogniser") && r->latin_classes == 3, "Latin network");
    CHECK(holds(r->swift, "detector"), "swift network");
    CHECK(r->twin_count == 2 && r->twins[1].shared == U'é' && r->twins[1].twin == U'έ', "twins");
    CHECK(strcmp(model_marked_script(r, model_character_of(r, 3)), "Thai") == 0, "markers");
    CHECK(has_alphabet(model, "| |é|€|"), "alphabet");
    model_close(model);
}

static void test_alphabet_forms(void)
{
    const char *forms[] = {WITH_RECOGNIZER(",\"alphabet\":[\"a\",\"ch\",\" \"]"),
                           WITH_RECOGNIZER(",\"alphabet\":[\"\",\"a\",\"ch\",\" \"]"),
                           WITH_RECOGNIZER(",\"alphabet_file\":\"keys.txt\"")};
    for (size_t i = 0; i < OCR_COUNT(forms); i++) {
        ocr_error err;
        ocr_model *model = open_described(forms[i], &err);
        CHECK(model && has_alphabet(model, "|a|ch| |"), "form %zu: %s", i, err.message);
        model_close(model);
    }
}

static void check_refused(ocr_model *model, const ocr_error *err, const char *cause)
{
    CHECK(!model && strstr(err->message, cause), "wanted '%s', got '%s'", cause, err->message);
    model_close(model);
}

static void test_refused_descriptions(void)
{
    const char *cases[][2] = {
        {WITH_RECOGNIZER(",\"twins\":[]"), "twins must be an object of strings"},
        {WITH_RECOGNIZER(",\"twins\":{\"ab\":\"c\"}"), "twins must give single characters"},
        {WITH_RECOGNIZER(",\"markers\":{\"Chinese\":\"c\"}"), "markers must give"},
        {WITH_RECOGNIZER(",\"latin\":\"r\""), "latin_classes is missing"},
        {WITH_RECOGNIZER(",\"swift\":\"r\""), "latin_classes is missing"},
        {WITH_RECOGNIZER(",\"language\":\"r\""), "language must name a table of n-grams"},
        {"", "model.json is empty"},
        {"{\n\"version\":1,\n}", "line 3 is not valid JSON"},
        {"[]", "must hold an object"},
        {"{}", "version is missing"},
        {"{\"version\":2}", "of version 2; this program reads version 1"},
        {"{\"version\":1}", "recognizer is missing"},
        {"{\"version\":1,\"recognizer\":7}", "recognizer must be an object"},
        {"{\"version\":1,\"detector\":{\"file\":\"d\"}}", "detector.map is missing"},
        {WITH_RECOGNIZER(",\"heigth\":48"), "recognizer.heigth is not a known field"},
        {WITH_RECOGNIZER(",\"file\":\"d\""), "recognizer.file is given twice"},
        {WITH_RECOGNIZER(",\"height\":47.5"), "height must be a whole number from 8 to 256"},
        {WITH_RECOGNIZER(",\"margin\":\"1\""), "margin must be a number"},
        {WITH_RECOGNIZER(",\"scores\":\"soft\""), "one of: logits, log-softmax, softmax"},
        {WITH_RECOGNIZER(",\"pixels\":{\"std\":0}"), "recognizer.pixels.std must be"},
        {WITH_RECOGNIZER(",\"pixels\":{\"mean\":[1,2,3]}"), "or a list of 1"},
        {WITH_RECOGNIZER(",\"careful\":\"../r\""), "inside the folder"},
        {WITH_RECOGNIZER(",\"careful\":\"gone\""), "gone: No such file"},
        {WITH_RECOGNIZER(",\"careful\":\".\""), "not a regular file"},
        {WITH_RECOGNIZER(",\"careful\":\"huge.onnx\""), "the limit is 512 MiB"},
        {WITH_RECOGNIZER(",\"alphabet\":\"\""), "not empty"},
        {WITH_RECOGNIZER(",\"alphabet\":[\"a\",1]"), "only strings"},
        {WITH_RECOGNIZER(",\"alphabet\":\"ab\\n\""), "class 3 of the alphabet is a control"},
        {WITH_RECOGNIZER(",\"alphabet_file\":\"latin1.txt\""), "class 2 of the alphabet"},
    };
    for (size_t i = 0; i < OCR_COUNT(cases); i++) {
        ocr_error err;
        check_refused(open_described(cases[i][0], &err), &err, cases[i][1]);
    }
}

static const char detector_yml[] = "Hpi:\n  shapes: &id001\n    x: [[1, 3]]\n  again: *id001\n"
                                   "PostProcess:\n  box_thresh: 0.25\n  name: DBPostProcess\n"
                                   "  thresh: 0.125\n  unclip_ratio: 1.5\n"
                                   "PreProcess:\n  transform_ops:\n  - DetLabelEncode: null\n"
                                   "  - NormalizeImage:\n      mean:\n      - 1\n      - 2\n"
                                   "      - 3\n      scale: 1./255.\n      std: [4, 5, 6]\n";
static const char recognizer_yml[] =
    "PreProcess:\n  transform_ops:\n  - DecodeImage:\n      img_mode: BGR\n"
    "  - RecResizeImg:\n      image_shape: [3, 32, 320]\n"
    "PostProcess:\n  name: CTCLabelDecode\n  character_dict:\n"
    "  - \xE3\x80\x80\n  - ''''\n  - '0'\n  - ~\n  - n\n  - 字\n  - \"\\U0001F6C5\"\n  - \\\n";

static void test_ppocr(void)
{
    ocr_error err;
    ocr_model *model = open_folder((entry[]){{"a", NULL},
                                             {"a/inference.yml", recognizer_yml},
                                             {"a/inference.onnx", "recogniser"},
                                             {"b", NULL},
                                             {"b/inference.yml", detector_yml},
                                             {"b/inference.onnx", "detector"},
                                             {"classifier", NULL},
                                             {"classifier/inference.yml", "PostProcess: {Topk: 1}"},
                                             {0}},
                                   &err);
    CHECK(model, "%s", err.message);
    if (!model)
        return;
    const model_detector *d = &model->detector;
    CHECK(holds(d->file, "detector") && holds(model->recognizer.file, "recogniser"), "files");
    CHECK(d->threshold == 0.125f && d->box_threshold == 0.25f && d->grow == 1.5f, "thresholds");
    CHECK(d->pixels.bgr && d->pixels.mean[1] == 2 && d->pixels.std[2] == 6, "pixels");
    CHECK(model->recognizer.height == 32 && model->recognizer.pixels.std[0] == 0.5f, "input");
    CHECK(has_alphabet(model, "|\xE3\x80\x80|'|0|~|n|字|\xF0\x9F\x9B\x85|\\|"), "alphabet");
    model_close(model);
}

static void test_ocrs(void)
{
    ocr_error err;
    ocr_model *model = open_folder((entry[]){{"text-detection-ssfbcj81.onnx", "detector"},
                                             {"text-recognition.onnx", "recogniser"},
                                             {"text-recognition.rten", "another format"},
                                             {0}},
                                   &err);
    CHECK(model, "%s", err.message);
    if (!model)
        return;
    char **alphabet = model->recognizer.alphabet;
    CHECK(holds(model->detector.file, "detector") && model->detector.map == MODEL_WORDS, "words");
    CHECK(model->recognizer.classes == 97 && strcmp(alphabet[44], "€") == 0, "classes");
    CHECK(*alphabet[1] == ' ' && *alphabet[2] == '0' && *alphabet[45] == 'A', "order");
    model_close(model);
}

static void test_refused_folders(void)
{
    char deep[4096] = "";
    memset(deep, '[', sizeof deep - 1);
    const struct {
        entry entries[3];
        const char *cause;
    } cases[] = {
        {{{"notes.txt", "x"}}, "no model.json"},
        {{{"text-detection.onnx", "x"}}, "a detector but no recogniser"},
        {{{"text-rec-a.onnx", "x"}, {"text-rec-b.onnx", "x"}}, "text-rec-b.onnx is a second"},
        {{{"text-rec.onnx", "version https://git-lfs.github.com/spec/v1\n"}}, "git lfs pull"},
        {{{"inference.yml", recognizer_yml}}, "inference.onnx: No such file"},
        {{{"inference.yml", "a: b\n c: d\n"}}, "inference.yml: line 2"},
        {{{"inference.yml", "PostProcess:\n  thresh: high"}}, "line 2: thresh must be a number"},
        {{{"inference.yml", deep}}, "nested over 32 deep"},
    };
    for (size_t i = 0; i < OCR_COUNT(cases); i++) {
        ocr_error err;
        check_refused(open_folder(cases[i].entries, &err), &err, cases[i].cause);
    }
}

int main(void)
{
    test_every_field();
    test_alphabet_forms();
    test_refused_descriptions();
    test_ppocr();
    test_ocrs();
    test_refused_folders();
    return check_report("model");
}
