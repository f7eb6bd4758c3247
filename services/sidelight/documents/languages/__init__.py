"""The rules of languages other than English, which are loaded only when needed."""
