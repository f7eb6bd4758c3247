"""Reads the other formats that hold one document a file: HTML, Word, PDF and plain text."""
