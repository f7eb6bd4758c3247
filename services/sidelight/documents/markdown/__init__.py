"""Reads Markdown, for drafts and for notes alike."""
