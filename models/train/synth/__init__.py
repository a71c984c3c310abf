"""Renders training samples: line crops for the recognisers and page tiles for the detector."""
