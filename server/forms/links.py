"""Settings and seed as the part of a link that follows '#'."""

import json
from urllib.parse import parse_qsl, urlencode

from ...agents.common.errors import InputError, look_up
from ...model import Map
from ...model.saves.migrations import as_first_played
from ...model.settings import SETTINGS, Settings
from ..catalogue import text_can_carry

MAX_LENGTH = 30_000
VERSION = "2"  # a link that names none is of version 1
_JSON = ("[", "{", '"')  # how a value in JSON starts


def fragment_of(settings: Settings) -> str:
    """Return the text after '#' in a link that opens these settings."""
    if not text_can_carry(settings):
        raise InputError("A link cannot carry your own code. Share the Python file instead.")
    data = {"v": VERSION, "model": settings.kind, **settings.to_data(changed_only=True)}
    texts = {name: _text_of(value) for name, value in data.items()}
    longest = max(texts, key=lambda name: len(texts[name]))
    is_hopeless = len(texts[longest]) > 10 * MAX_LENGTH  # and would be slow to encode
    fragment = texts[longest] if is_hopeless else urlencode(texts, safe=":,")
    if len(fragment) > MAX_LENGTH:
        if isinstance(getattr(settings, longest), Map):
            raise InputError(
                "A link cannot hold this map's shapes. Save the run, which holds them, and share "
                "the file."
            )
        raise InputError(
            f"These settings are too long for a link, above all the {longest}: {len(fragment):,} "
            f"characters, where {MAX_LENGTH:,} fit. Save the run, and share the file."
        )
    return fragment


def _text_of(value: object) -> str:
    """Return a value as JSON. Text stays as it is, unless it could be taken for JSON."""
    if isinstance(value, str) and not value.startswith(_JSON):
        return value
    return json.dumps(value, separators=(",", ":"))


def settings_in(fragment: str) -> Settings:
    """Return the settings in a link's fragment. Those of an old link play as they first did."""
    try:
        if len(fragment) > MAX_LENGTH:
            raise InputError("It is too long.")
        pairs = parse_qsl(fragment.removeprefix("#"), strict_parsing=True)
        data = {key: json.loads(text) if text.startswith(_JSON) else text for key, text in pairs}
        if (version := data.pop("v", "1")) not in ("1", VERSION):
            raise InputError("It is from a newer Dilemmas: upgrade to open it.")
        settings = SETTINGS[look_up("model", data.pop("model", None), SETTINGS)].of(data)
        return settings if version == VERSION else as_first_played(settings)
    except (ValueError, RecursionError) as error:
        cause = error if isinstance(error, InputError) else "It is damaged or cut short."
        raise InputError(f"This link cannot be opened. {cause}") from None
