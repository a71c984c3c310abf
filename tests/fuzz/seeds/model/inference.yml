Hpi: &a {x: [1, 3]}
PostProcess: {name: CTCLabelDecode, thresh: 0.3, box_thresh: 0.6, unclip_ratio: 1.5, character_dict: [a, '''', 字]}
PreProcess:
  transform_ops:
  - DecodeImage: {img_mode: RGB, again: *a}
  - NormalizeImage: {mean: [1, 2, 3], std: [4, 5, 6]}
  - RecResizeImg: {image_shape: [3, 48, 320]}
