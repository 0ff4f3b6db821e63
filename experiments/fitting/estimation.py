"""`fit`: from a table of choices to each method's evidence, person by person."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ...agents.common.errors import InputError, look_up, unknown
from ...agents.common.spec import Whole, checker
from ...agents.methods.base import SHARED
from ...model import files, limits
from ...model.interface import cores
from ...model.settings import Seed
from ...model.settings.mixes import methods_in
from ..sweeps.runner import Progress
from . import slips
from .candidates import Candidate, all_able
from .choices import Columns, Study, checked_options, read_study
from .guide import Guide, compile_if_worth_it
from .results import Fit
from .search import Evidence, batches, evidence_for
from .tables import Followed, tables_of

CARRY = ("learners", "all", "none")
SETTINGS = ("memory", "observe", "initial_q", *(name for name in SHARED if name != "noise"))
MAX_METHODS, MAX_SAMPLES = 100, 10_000
_samples = checker(Annotated[Whole, Field(ge=0, le=MAX_SAMPLES)], "samples")
_games = checker(dict[Any, Any], "games")


def fit(
    choices: Any,
    methods: Any = None,
    *,
    game: Any = None,
    games: Mapping[Any, Any] | None = None,
    by: str | Sequence[str] | None = None,
    columns: Columns | None = None,
    actions: str | Sequence[Any] | None = None,
    partner_actions: str | Sequence[Any] | None = None,
    missing: str = "refuse",
    repeated: str = "refuse",
    spellings: str = "refuse",
    strangers: bool = False,
    group_size: int | None = None,
    carry: str = "learners",
    samples: int = 500,
    seed: int = 0,
    progress: Progress | None = None,
    **settings: Any,
) -> Fit:
    """Which methods these people follow. docs/comparing.md has the method.

    Args:
        choices: a DataFrame, or a file of CSV, Excel, Stata, oTree or z-Tree
        methods: those to compare; by default, all built-in ones that can play
        game: its payoffs, which learners need
        games: where groups played different games, each group's
        by: a heading, by whose values people are divided into groups
        columns: headings that are not the usual ones, as in {"person": "nr"}
        actions: what the table calls the game's actions, in order: [1, 0] if 1 is C and 0 is D
        partner_actions: the same for the column of partners' actions, if its codes differ
        missing: at a missing round, "refuse", "cut" the match short, or "skip" it
        repeated: at a repeated row, "refuse", or keep the "first" or the "last"
        spellings: at names such as 01 and 1, "refuse", or count them the "same" or "different"
        strangers: whether people were given new partners within a match
        group_size: how many played together in the largest group, where that is in doubt
        carry: who remembers earlier matches: "learners" (methods with tables), "all" or "none"
        samples: of the bootstrap
        seed: of the bootstrap
        progress: is called with (done, total)
        settings: memory, observe, initial_q, or a parameter to hold, such as gamma=0.9
    """
    checked_settings(settings)
    carry, samples = look_up("value of carry", carry, CARRY), _samples(samples)
    seed = checker(Seed, "seed")(seed)
    games = _games(games or {})
    about_table = checked_options(
        by=by,
        columns=columns,
        actions=actions,
        partner_actions=partner_actions,
        missing=missing,
        repeated=repeated,
        spellings=spellings,
        strangers=strangers,
        group_size=group_size,
    )
    is_file = isinstance(choices, str | os.PathLike)
    with files.errors_in(Path(choices).name) if is_file else nullcontext():
        study = read_study(choices, game, games, about_table)
    candidates = _candidates(methods, study)
    _check_used(settings, candidates)
    _check_size(study, len(candidates))
    guides = _guides(candidates, study, settings, carry)
    followed = _follow(guides, study, progress or (lambda *_: None))
    options: dict[str, Any] = {"choices": os.fspath(choices) if is_file else None}
    options |= {"methods": [each.name for each in candidates], "games": study.games_as_data()}
    options |= about_table._asdict() | {"by": about_table.columns.get("by", []), "columns": columns}
    options |= {"carry": carry, "samples": samples, "seed": seed}
    options |= {name: str(value) for name, value in settings.items()}
    return Fit(**tables_of(study, followed, samples, seed), options=options, reading=study.reading)


def checked_settings(settings: dict[str, Any]) -> dict[str, Any]:
    for name in settings:
        if name not in SETTINGS:
            raise unknown("setting of a fit", name, SETTINGS)
    return settings


def _guides(
    candidates: list[Candidate], study: Study, settings: Mapping[str, Any], carry: str
) -> list[list[Guide]]:
    """Return a list of guides for each candidate, with one for each part of the study."""
    room = tuple(dict.fromkeys(each.played for each in candidates if not each.is_agent))
    guides = []
    for each in candidates:
        carries = each.is_learner if carry == "learners" else carry == "all"
        if carries and study.goes_on_after_unseen_actions:
            raise InputError(
                f"{each.name} would carry what it learns into the next match, but a column of "
                "previous actions lacks the partner's last one in each. Use --carry none."
            )
        guides.append(
            [Guide(each, moves, game, settings, carries, room) for game, moves in study.parts]
        )
    compile_if_worth_it([guide for some in guides for guide in some])
    return guides


def _candidates(methods: Any, study: Study) -> list[Candidate]:
    if methods is None:
        partners = max(role_moves.rewards.shape[1] for _, role_moves in study.parts)
        return all_able(study.parts[0][0], study.names, partners, study.has_payoffs)
    listed = methods_in(methods) if isinstance(methods, str) else methods
    found = [*map(Candidate, listed if isinstance(listed, list | tuple) else [listed])]
    if not 1 <= len(found) <= MAX_METHODS:
        raise InputError(f"Compare from 1 to {MAX_METHODS} methods, not {len(found)}.")
    for number, each in enumerate(found):
        if each.name in (other.name for other in found[:number]):
            raise InputError(f"The method {each.name} is listed twice.")
        if each.needs_payoffs and not study.has_payoffs:
            raise InputError(
                f"{each.name} learns from payoffs, so say which game was played, as in "
                "--game '3,0;5,1' for R,S;T,P."
            )
    return found


def _check_used(settings: Mapping[str, Any], candidates: list[Candidate]) -> None:
    for name, value in settings.items():
        if not any(_read_as(name) in each.names for each in candidates):
            raise InputError(f"None of these methods makes use of {name}. Leave it out.")
        if name in SHARED:
            SHARED[name].check(value)


def _read_as(setting: str) -> str:
    """Return the attribute that a method's code reads if this setting matters to it."""
    if "temperature" in setting:
        return "temperature"
    return setting if setting in SHARED else "state"


def _check_size(study: Study, methods: int) -> None:
    people, moves = study.rows["who"].iloc[-1] + 1, len(study.rows)
    size = methods * (people * len(slips.NODES) * 8 * 16 + moves * 32)
    limits.check_memory(float(size), "This fit", "Use fewer methods, or fit one group at a time.")


def _follow(guides: list[list[Guide]], study: Study, progress: Progress) -> list[Followed]:
    """Gather each guide's evidence. They take turns on the cores, a batch of people at a time."""
    flat = [guide for some in guides for guide in some]
    todo = {guide: batches(guide.role_moves.starts) for guide in flat}
    found: dict[Guide, list[Evidence]] = {guide: [] for guide in flat}
    total = sum(map(len, todo.values()))

    def next_batch(guide: Guide) -> Guide:
        found[guide].append(evidence_for(guide, todo[guide].pop(0), study.names))
        return guide

    with ThreadPoolExecutor(cores()) as pool:
        while waiting := [guide for guide in flat if todo[guide]]:
            for _ in pool.map(next_batch, waiting):
                progress(sum(map(len, found.values())), total)
    return [
        Followed(some[0].candidate, some, [_joined(found[guide]) for guide in some])
        for some in guides
    ]


def _joined(parts: list[Evidence]) -> Evidence:
    return Evidence(*map(np.vstack, zip(*parts, strict=True)))
