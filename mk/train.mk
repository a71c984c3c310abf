# make train [MINUTES=60] [DATA=folder] [TRAIN_ARGS='--nets recognizer']
# Goes on from models/weights/, on CUDA if there is one, and leaves a model folder in $(RUN)/model.
# make adopt: takes that run's weights for the built-in models.
# make language: counts the built-in language model again.
MINUTES ?= 60
RUN ?= models/train/runs/latest
# glibc would give each large tensor back to the system, and fault it in again at the next step.
TRAINER = MALLOC_MMAP_THRESHOLD_=1000000000 MALLOC_TRIM_THRESHOLD_=2000000000 \
	PYTHONPATH=models/train $(PYTHON)

.PHONY: train adopt language train-venv train-test
# PyTorch takes gigabytes, so only these targets install it.
train-venv: venv
	@cmp -s models/train/requirements.txt $(VENV)/installed-train.txt || { set -ex; \
		$(PYTHON) -m pip install --quiet --no-compile -r models/train/requirements.txt; \
		cp models/train/requirements.txt $(VENV)/installed-train.txt; }

train: train-venv
	$(TRAINER) -m prepare
	$(TRAINER) -m train --minutes $(MINUTES) --out $(RUN) $(if $(DATA),--data '$(DATA)') $(TRAIN_ARGS)
	$(TRAINER) -m export --weights $(RUN) $(RUN)/model

adopt: train-venv
	cp $(RUN)/*.npz models/weights/
	$(TRAINER) -m export models/builtin

language: train-venv
	$(TRAINER) -m prepare
	$(TRAINER) -m language models/builtin/language.bin

train-test: $(BUILD)/ocr $(VOTE_BALLOTS) train-venv
	$(PYTEST) tests/train $(PYTEST_ARGS)
