"""Fits the vote on doubted words, which src/recognize/vote.c runs."""
