# make train [MINUTES=60] [TRAIN_ARGS='--nets recognizer']
# Goes on from models/weights/, on CUDA if there is one, and leaves a model folder in $(RUN)/model.
# make adopt: takes that run's weights for the built-in models.
MINUTES ?= 60
RUN ?= models/train/runs/latest
REQUIREMENTS += models/train/requirements.txt
TRAINER = PYTHONPATH=models/train $(PYTHON)

.PHONY: train adopt
train: venv
	$(TRAINER) -m prepare
	$(TRAINER) -m train --minutes $(MINUTES) --out $(RUN) $(TRAIN_ARGS)
	$(TRAINER) -m export --weights $(RUN) $(RUN)/model

adopt: venv
	cp $(RUN)/*.npz models/weights/
	$(TRAINER) -m export models/builtin
