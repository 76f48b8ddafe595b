"""One module a command. Each exposes `command`, and its docstring is that command's help."""
