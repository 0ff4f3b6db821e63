"""Each page's state and commands. The folder of the same name in views/ draws it."""
