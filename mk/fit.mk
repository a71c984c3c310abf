# make fit-vote [VOTE_ARGS='--model folder'], make fit-filter [FILTER_ARGS='--model folder']
# Fit the vote on doubted words and the filter of text to the built-in models, or to those of a
# folder. Run them in that order after `make adopt`.
VOTE_BALLOTS = $(BUILD)/models/train/vote/ballots
FILTER_EVIDENCE = $(BUILD)/models/train/text_filter/evidence
FIT_FEED = $(BUILD)/models/train/read_images.o

$(VOTE_BALLOTS): $(VOTE_BALLOTS).o $(FIT_FEED) $(INTERNAL_LIB)
	$(LINK) -Wl,--wrap=rescore_add,--wrap=rescore_lead $^ $(OCR_LIBS) -o $@

$(FILTER_EVIDENCE): $(FILTER_EVIDENCE).o $(FIT_FEED) $(INTERNAL_LIB)
	$(LINK) -Wl,--wrap=evidence_gather $^ $(OCR_LIBS) -o $@

.PHONY: fit-vote fit-filter
fit-vote: $(VOTE_BALLOTS) train-venv
	$(TRAINER) -m prepare
	$(TRAINER) -m vote $< src/recognize/vote_weights.h $(VOTE_ARGS)

fit-filter: $(FILTER_EVIDENCE) train-venv
	$(TRAINER) -m prepare
	$(TRAINER) -m text_filter $< src/pipeline/filter_weights.h $(FILTER_ARGS)
