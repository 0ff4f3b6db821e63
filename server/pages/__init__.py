"""Each page's state and commands. The .vue file of the same name in views/ draws it."""
