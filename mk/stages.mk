# Pixel loops that are left to the vectoriser.
$(addprefix $(BUILD)/src/,image/resize.o detect/tiles.o detect/maps.o detect/detail.o detect/marks.o recognize/crop.o \
	recognize/standardize.o recognize/ink.o recognize/ctc.o detect/components.o \
	detect/survey_areas.o detect/ground.o detect/slant.o image/warp.o \
	recognize/beam.o recognize/language.o base/strip.o): FILE_FLAGS += $(if $(SANITIZE),,-O3)
