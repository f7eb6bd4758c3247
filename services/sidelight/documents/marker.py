"""The file that marks a folder as an index, which may lie inside the folder it was built from."""

INDEX_MARKER = "sidelight-index"
