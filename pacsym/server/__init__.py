"""`pacsym server`: checks the buffers of an editor, through the Language Server Protocol."""
