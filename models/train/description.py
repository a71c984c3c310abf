"""What the trainer and the pipeline must agree on. export.py writes it to model.json."""

CROP_HEIGHT = 64
CROP_MARGIN = 1.3  # the crop's height over the line's
CROP_STRETCH = 0.72  # narrower than life: letters lose little, and the work falls in step
def describe(r): return {}
