"""The Vue components and the style sheets in views/, as text that a widget can carry.

ipyvue runs a component's script as a plain function, in which `import` does not work, and a
notebook has no server of ours to fetch a file from. So each import is replaced here by the code of
the file that it names. Such a file may not import others.
"""

import re
from pathlib import Path

from ...model.files import listed

VIEWS = Path(__file__).parents[1] / "views"
_IMPORT = re.compile(r"^import (?P<names>\{[^}]*\}) from '(?P<path>[^']+)';$", re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def components() -> dict[str, str]:
    """Return each component's source by its tag: NAME.vue, in any folder, is <dl-NAME>."""
    return {f"dl-{view.stem}": _with_imports_inlined(view) for view in listed(VIEWS, "**/*.vue")}


def styles() -> str:
    """Return all the style sheets as one, in the order of their names."""
    return "".join(path.read_text("utf-8") for path in listed(VIEWS, "styles/*.css"))


def _with_imports_inlined(view: Path) -> str:
    def inlined(statement: re.Match[str]) -> str:
        names = statement["names"]
        code = _EXPORT.sub("", (view.parent / statement["path"]).read_text("utf-8"))
        return f"const {names} = (() => {{\n{code}return {names};\n}})();"

    return _IMPORT.sub(inlined, view.read_text("utf-8"))
