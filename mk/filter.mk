# make fit-filter [FILTER_ARGS='--model folder']
# Fits the filter to the built-in models, or to those of a folder. Run it after `make adopt`.
FILTER_EVIDENCE = $(BUILD)/models/train/text_filter/evidence

$(FILTER_EVIDENCE): $(FILTER_EVIDENCE).o $(INTERNAL_LIB)
	$(LINK) -Wl,--wrap=evidence_gather $^ $(OCR_LIBS) -o $@

.PHONY: fit-filter
fit-filter: $(FILTER_EVIDENCE) train-venv
	$(TRAINER) -m prepare
	$(TRAINER) -m text_filter $< src/pipeline/filter_weights.h $(FILTER_ARGS)
