"""What each of the browser's commands means for long jobs and for Undo.

A command that is not listed here stops its page's job, and can be undone.
"""

# These only turn a view, so a long job goes on.
VIEWING = {"look", "select", "colour", "chart", "rows", "download", "part"}
# These move through a run, and discard nothing.
MOVING = {"play", "step", "go", "switch", "life"}
# These are about the tab itself.
STEERING = {"page", "stop", "undo", "redo", "rebuild", "resume"}
# Begun again from where they were cut off, these would end somewhere else.
NOT_RESUMED = {"step", "force"}

_TITLES = {  # as they follow the word "Undo"
    "Reset": ["reset"],
    "the change of settings": [
        "set",
        "network",
        "map",
        "traits",
        "same",
        "copy",
        "entry",
        "entrant",
        "arena",
    ],
    "the change to the run": ["intervene", "force"],
    "the painting": ["paint"],
    "the new measure": ["add_measure"],
    "the change of seat": ["seat"],
    "your moves": ["move"],
    "opening the link": ["link"],
    "opening the file": ["load", "game_file", "lesson_file"],
    "the change of lesson": ["lesson", "case"],
    "opening the match": ["pair"],
    "the change of game": ["pick", "use"],
    "the edit of the game": [
        "edit",
        "players",
        "roles",
        "add_action",
        "remove_action",
        "rename_action",
    ],
    "the new results": ["repeat", "tournament", "table", "check"],
    "the new What if": ["what_if"],
    "playing on": MOVING,
}


def title_of(command: str) -> str:
    return next((title for title, each in _TITLES.items() if command in each), "the last change")
