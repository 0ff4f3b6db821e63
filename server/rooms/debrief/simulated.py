"""What learners alone make of a class's game: 100 simulated classes for each method."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from ....agents.common.errors import InputError
from ....agents.parts import Memory
from ....experiments.trials import TrialJob, run_job
from ....model import DilemmaSettings
from ....model.interface import code_of, outline_for
from ....model.settings import RoomySettings
from ... import words
from ..game import learners
from ..game.seating import as_in_its_paper
from ..game.table import training_for

CLASSES = 100
USUAL = ("NM", "NR", "AR", "tit-for-tat")  # beside the room's own, where they can play
BAND = (5, 50, 95)


def bands(setup: dict[str, Any]) -> list[dict[str, Any]]:
    """Return percentiles for each method and round, over classes as new to the game as people."""
    given = DilemmaSettings.of(setup["settings"]).replace(memory=1, temperature=1.0)
    able = {}
    for method in dict.fromkeys([*setup["methods"], *USUAL]):
        with suppress(InputError):
            settings = as_in_its_paper(given.replace(method=method))
            outline_for(settings, 0)  # This raises if the method cannot play the game.
            able[method] = settings, code_of(settings.method)
    room = tuple(dict.fromkeys(played for _, played in able.values()))
    ends = np.arange(1, setup["rounds"] + 1)
    found = []
    for method, (settings, _) in able.items():
        columns = _trials(RoomySettings.of_settings(settings, room), ends)
        described = {"method": words.of_part(method), "does": learners.what_it_does(method)}
        found.append(described | _percentiles(columns, given.game.stage.declared(Memory)))
    return found


def _percentiles(
    columns: dict[str, np.ndarray], states: Iterable[str]
) -> dict[str, list[list[float]]]:
    if {"played_C", "played_D"} <= columns.keys():  # as for the class, punishing is cooperating
        columns = {"cooperation": 1 - columns["played_D"]} | columns
    return {
        name: np.percentile(columns[name], BAND, axis=0).round(3).tolist()
        for name in ("cooperation", "reward", *states)
        if name in columns
    }


def pairs(setup: dict[str, Any]) -> dict[str, list[list[float]]]:
    """Return what 100 pairs of PQh earn in a game of two roles, when new and when trained."""
    game = DilemmaSettings.of(setup["settings"]).game
    settings = as_in_its_paper(DilemmaSettings(game=game, method="PQh", size=2))
    found, rounds = {}, setup["rounds"]
    trained = training_for(settings) // 5  # less than a room's, since there are 100 pairs
    for name, ends in (("new", [rounds]), ("trained", [trained, trained + rounds])):
        columns = _trials(settings, np.array(ends))
        earned = [columns[f"{role}_reward"][:, -1] for role in ("row", "column")]
        found[name] = np.column_stack(earned).round(3).tolist()
    return found


def _trials(settings: DilemmaSettings, ends: np.ndarray) -> dict[str, np.ndarray]:
    """Play the simulated classes, and return each column as an array by trial and row."""
    outcome = run_job(TrialJob(settings, range(CLASSES), [*range(CLASSES)], ends, 1, ends))
    if outcome.errors:
        raise InputError(next(iter(outcome.errors.values())))
    (batch,) = outcome.batches
    return {name: batch.series[..., place] for place, name in enumerate(batch.columns)}
