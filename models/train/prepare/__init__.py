"""Turns Debian and PyPI packages into the files of pack.py."""
