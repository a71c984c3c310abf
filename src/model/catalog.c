/* The known models, each file pinned by revision, size and SHA-256. */
#include "model/catalog.h"

#include "base/util.h"

static const catalog_repository ocrs = {
    "robertknight/ocrs",
    "df0edd170279ab971b53e094c627255a87e1a503",
    ".",
    {{"text-detection-ssfbcj81.onnx", 2518158,
      "c15df092060abe9417929b04eaf552b98946e15144036b3c83b09a3bf4d5d5a7"},
     {"text-rec-checkpoint-s52qdbqt.onnx", 9713787,
      "3774cdfe8ba082a17c181d5ab0698f3ff2fd0def07cd2b9134faec9b1a191919"}}};

static const catalog_repository v6_tiny_det = {
    "PaddlePaddle/PP-OCRv6_tiny_det_onnx",
    "2ba1506c0380b8f0b03dd142459aac66d4421f6c",
    "det",
    {{"inference.onnx", 1780590,
      "193bab7a04fca699a6c82e6abb5b81bdb28177f0abd4062552b04908dafb19f8"},
     {"inference.yml", 883, "3ac018be6f97499a08faa3bbdeb33640968d9307f6736d152902747a9f259593"}}};

static const catalog_repository v6_tiny_rec = {
    "PaddlePaddle/PP-OCRv6_tiny_rec_onnx",
    "2612ab37152ae0a677521bae4e1e3d4fb4cf7c30",
    "rec",
    {{"inference.onnx", 4462639,
      "9ef676d6ed3c88256a2d92c640c44f25b0c40947e111b14b8be8f594091563e6"},
     {"inference.yml", 55571, "66170210bad538e83fff3c4a3867e547d6bf20b50d64b20347c4b913f3034ea1"}}};

static const catalog_repository v6_small_det = {
    "PaddlePaddle/PP-OCRv6_small_det_onnx",
    "28fe5895c24fd108c19eb3e8479f4ab385fbfc62",
    "det",
    {{"inference.onnx", 9880512,
      "d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e"},
     {"inference.yml", 885, "193f435274bf9f0b5f71a929bbfbcf148282df7e633b34e7c373e8f44741b516"}}};

static const catalog_repository v6_small_rec = {
    "PaddlePaddle/PP-OCRv6_small_rec_onnx",
    "b8f84f0b80c529de40b4fbb3544b84fa7233a513",
    "rec",
    {{"inference.onnx", 21159378,
      "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634"},
     {"inference.yml", 150579,
      "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1"}}};

static const catalog_repository v5_det = {
    "PaddlePaddle/PP-OCRv5_mobile_det_onnx",
    "e6f4fa85f00e168c862bc462aebca69eef9b3d3d",
    "det",
    {{"inference.onnx", 4826518,
      "a431985659dc921974177a95adcfbb90fd9e51989a5e04d70d0b75f597b6e61d"},
     {"inference.yml", 903, "98069072e1b6b37d727fd9d9f11725faa46d6ea0de012f2ed26caea011c37699"}}};

static const catalog_repository v5_rec = {
    "PaddlePaddle/PP-OCRv5_mobile_rec_onnx",
    "ed152b8b495f84de93cda5709d768548a9127622",
    "rec",
    {{"inference.onnx", 16534782,
      "da72dc72ca4dc220df0dfde68c1dedc31c58d3e76a25871122e5056227d50092"},
     {"inference.yml", 148345,
      "5dfeb2777f6d0db8177d8128a8acfcf6e6276dc4ac73ea3bf0dc06d6a5e85d8e"}}};

static const catalog_repository v5_arabic = {
    "PaddlePaddle/arabic_PP-OCRv5_mobile_rec_onnx",
    "14aaedcd75825982689ecf5cd64ab33ee083215a",
    "rec",
    {{"inference.onnx", 7998947,
      "799113ebf267fbe742deb99eb36e8d42c9ddc5291ceacf92add41b4d52a59110"},
     {"inference.yml", 6165, "21368419e6c016c31db55d316d59e11c128e1913e6e6fe10287084710043d3a6"}}};

static const catalog_repository v5_cyrillic = {
    "PaddlePaddle/cyrillic_PP-OCRv5_mobile_rec_onnx",
    "2cef88145434beb8afa9dd82d77d799eb1ad7b29",
    "rec",
    {{"inference.onnx", 8048799,
      "5371ee1ddaa7983cc62d0818d99e982b6804638c85e4f960d59a574094e172e5"},
     {"inference.yml", 6991, "5c76cc91fa98410178a09f498db10050d0ec1634a660053d3005ab7be581f501"}}};

static const catalog_repository v5_devanagari = {
    "PaddlePaddle/devanagari_PP-OCRv5_mobile_rec_onnx",
    "251aec19e36739540d35e2cc943f6aa7503b98e5",
    "rec",
    {{"inference.onnx", 7912311,
      "cb789212ce96c69d3e74728ae4309d179281d68cb3945d0616b67cafab41c986"},
     {"inference.yml", 5027, "9bd172dd26440c8ce94d1cde5d5baea6aefdc7cf3c5c8492e0beedef656d4e54"}}};

static const catalog_repository v5_eslav = {
    "PaddlePaddle/eslav_PP-OCRv5_mobile_rec_onnx",
    "9a32171fc5718746875e1a261818884517975013",
    "rec",
    {{"inference.onnx", 7887627,
      "b3018ef2b09a0250b6e0c8e871c927098363e5fd4df890cc68e8358eb0aaf1bd"},
     {"inference.yml", 4538, "025039bac23eb4a308efcefa4d58eab3af440767815c6ba6938468bf6353ee5a"}}};

static const catalog_repository v5_greek = {
    "PaddlePaddle/el_PP-OCRv5_mobile_rec_onnx",
    "8152b89d2ee0e1d4c92decab75fe75e5e3d836b6",
    "rec",
    {{"inference.onnx", 7808735,
      "2acf17fcaea2bc81b878e311e6263b8885f48bb03796f75f9f30ed3242bbaa6d"},
     {"inference.yml", 3317, "17d85b2fe2d2f24cd4ab07bcbc33e0c126859b956ced36e281dc65e2d0c1f0bf"}}};

static const catalog_repository v5_korean = {
    "PaddlePaddle/korean_PP-OCRv5_mobile_rec_onnx",
    "5c6f574b8e2230adf4287b33e736d71b9fabd28e",
    "rec",
    {{"inference.onnx", 13418787,
      "92f0b7785e64fc9090106a241cf4c1eb97472824558272751b88a2a4476d3a08"},
     {"inference.yml", 96039, "f757fa1c40e99edcf27e9cce879b93eb2a51fa46f5ef39095689b8c37dd75998"}}};

static const catalog_repository v5_latin = {
    "PaddlePaddle/latin_PP-OCRv5_mobile_rec_onnx",
    "89d3a50e2c27e2e7cceeab0e944c25c807d5db4f",
    "rec",
    {{"inference.onnx", 8042023,
      "7888113072263cb471b93f66dd5e2ad70548dc526fa1ace760d0d973dd121498"},
     {"inference.yml", 6817, "0bbe984570f597af3638e50bdf2e8276f3ab26a61966096538b3b0d1849f5c84"}}};

static const catalog_repository v5_tamil = {
    "PaddlePaddle/ta_PP-OCRv5_mobile_rec_onnx",
    "0db89798af0d5218fad9ea7ace0557526e9077f1",
    "rec",
    {{"inference.onnx", 7885691,
      "c6d2b682d2a0ea4cb1fccdba295976f93fd439964d16cdc666cadef531accbee"},
     {"inference.yml", 4579, "88a28f5a1bb30cabe38a0985cb5e6619fa4f0c7c78e57a08274674228c5219a6"}}};

static const catalog_repository v5_telugu = {
    "PaddlePaddle/te_PP-OCRv5_mobile_rec_onnx",
    "f1197c83430241c58c64b0952b3a80366d04eeba",
    "rec",
    {{"inference.onnx", 7898759,
      "8238bfc46d4cffe720ed6706e3842802467343497428693ff2bfb4e6b3caa36b"},
     {"inference.yml", 4795, "acebbe53f1831bf28ddfed75aedf58225d7aa5d09100c1d5a9140a2a53b137ce"}}};

static const catalog_repository v5_thai = {
    "PaddlePaddle/th_PP-OCRv5_mobile_rec_onnx",
    "1d4adbbafb1034a2fd6618498575b81ea7b69f69",
    "rec",
    {{"inference.onnx", 7891015,
      "27618be66018f8598ac0a526a593f9f1cebf794e7eded93428e8fb016e537f5f"},
     {"inference.yml", 4667, "f6ba7fefc38ca1ff398ddafa75d67d16e0b3757c4e6c833adffee98a981766c9"}}};

const catalog_model catalog_models[] = {
    {"ocrs", "Latin (ASCII)", "CC-BY-SA-4.0", {&ocrs}},
    {"ppocr-v6-tiny", "Chinese, Latin", "Apache-2.0", {&v6_tiny_det, &v6_tiny_rec}},
    {"ppocr-v6-small", "Chinese, Japanese, Latin", "Apache-2.0", {&v6_small_det, &v6_small_rec}},
    {"ppocr-v5-mobile", "Chinese, Japanese, Latin", "Apache-2.0", {&v5_det, &v5_rec}},
    {"ppocr-v5-arabic", "Arabic", "Apache-2.0", {&v5_det, &v5_arabic}},
    {"ppocr-v5-cyrillic", "Cyrillic", "Apache-2.0", {&v5_det, &v5_cyrillic}},
    {"ppocr-v5-devanagari", "Devanagari", "Apache-2.0", {&v5_det, &v5_devanagari}},
    {"ppocr-v5-eslav", "Russian, Ukrainian, Belarusian", "Apache-2.0", {&v5_det, &v5_eslav}},
    {"ppocr-v5-greek", "Greek", "Apache-2.0", {&v5_det, &v5_greek}},
    {"ppocr-v5-korean", "Korean", "Apache-2.0", {&v5_det, &v5_korean}},
    {"ppocr-v5-latin", "Latin", "Apache-2.0", {&v5_det, &v5_latin}},
    {"ppocr-v5-tamil", "Tamil", "Apache-2.0", {&v5_det, &v5_tamil}},
    {"ppocr-v5-telugu", "Telugu", "Apache-2.0", {&v5_det, &v5_telugu}},
    {"ppocr-v5-thai", "Thai", "Apache-2.0", {&v5_det, &v5_thai}},
};

const size_t catalog_model_count = OCR_COUNT(catalog_models);
