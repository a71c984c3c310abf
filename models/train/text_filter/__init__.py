"""Fits the decision "is this text?" of src/pipeline/filter.c to synthetic pages."""
