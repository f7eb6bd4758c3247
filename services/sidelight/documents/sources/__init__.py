"""Finds and opens a collection's files, and leaves out what is private."""
