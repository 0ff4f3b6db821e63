"""The arrays of a version 1 saved run, under today's names."""

from typing import Any

import numpy as np

from ...agents.methods.adaptive import Adaptive
from ...agents.methods.base import SHARED
from ...agents.methods.pqh import PQh
from ...agents.methods.rule import Memories
from ...agents.methods.self_evaluating import SelfEvaluating
from ...agents.now import EXPLORED, SLIPPED, Noted
from ...agents.parts import Declared, Note, Part
from ..measures.adding import BY_METHOD, CLOCK

Arrays = dict[str, np.ndarray]
_DILEMMA_SUMS = (
    *("agents", "cooperation.total", "reward.total"),
    *("modes.moded", "modes.in_nr", "modes.judging", "modes.first", "modes.second"),
    *("outcomes.nash", "outcomes.weak_nash", "outcomes.pareto", "outcomes.cycles"),
    *("reward_sd.deviation", "reward_sd.cycles", "clustering.of_actions"),
    *("clustering.action_cycles", "clustering.of_modes", "clustering.mode_cycles"),
)
_BUILT_IN = (
    *("RD", "NM", "NR", "DR", "AA", "AR", "RR", "adaptive"),
    *("always-C", "always-D", "tit-for-tat", "grim", "win-stay-lose-shift"),
)


def _keyed(part: type[Part], **values: np.ndarray) -> Arrays:
    declared = {name: part.declarations[name] for name in values}
    return {d.key: values[n].astype(getattr(d, "dtype", float)) for n, d in declared.items()}


def _fields(records: Any, *names: str) -> Arrays:
    """Those of these names that the records have; all, if none is given."""
    held = records.dtype.names
    return {name: records[name] for name in names or held if name in held}


def _both(records: Any, first: str, second: str) -> np.ndarray:
    return np.column_stack([records[first], records[second]])


def dilemma(header: dict[str, Any], old: Arrays) -> Arrays:
    notes, traits, played = old["notes"], old["traits"], header["state"]["played"]
    now, then = traits[old["kind"]], traits[notes["kind"]]
    switching = np.isin(played, ["AA", "AR", "RR"])[traits["method"]]
    plain = SelfEvaluating.declared(Note)
    first, second, third, fourth = (notes[f"memory{n}"] for n in (1, 2, 3, 4))
    new = {
        **{k: v for k, v in old.items() if k not in ("notes", "traits", "kind", "q")},
        **_fields(now, "label", "method"),
        **_fields(notes, "reward", "previous_reward", "mode", "cause"),
        **dict.fromkeys(("action", "choice"), notes["action"].astype("u1")),
        "conditions": _conditions(notes, switching[notes["kind"]]),
        **_keyed(SelfEvaluating, q_act=old["q"][:, :2], q_recog=old["q"][:, 2:]),
        **_keyed(SelfEvaluating, chosen_at=notes["temperature"], **_fields(notes, *plain)),
        **_keyed(SelfEvaluating, act_values=_both(notes, "act_c", "act_d")),
        **_keyed(SelfEvaluating, recog_values=_both(notes, "recog_c", "recog_d")),
        **_keyed(SelfEvaluating, **_fields(now, *SHARED)),
        **_noted(notes["cycle"], notes["state"], notes["next_state"], notes["partners"]),
        **_keyed(Noted, noted_label=then["label"], noted_method=then["method"]),
    }
    if "adaptive" in played:
        new |= _keyed(Adaptive, lowest=first, highest=second, ledger=third, has_seen=fourth)
        new |= _keyed(Adaptive, noted_lowest=first, noted_highest=second, noted_ledger=third)
        new |= _keyed(Adaptive, noted_patience=np.full(len(notes), 110.0))
    if any(name not in _BUILT_IN for name in played):
        new |= _keyed(Memories, memory1=first, memory2=second, memory3=third, memory4=fourth)
    rows, kinds = old["agent_rows"], old["agent_rows"]["kind"]
    more = {"label": traits["label"][kinds], "conditions": _conditions(rows, switching[kinds])}
    new["agent_rows"] = _records({**_fields(rows), **more})
    new["rows"] = old["rows"].copy()
    new["rows"][:, 3] = old["rows"][:, 2] - old["rows"][:, 3]  # defectors become cooperators
    sums = [f"sum.{name}" for name in _DILEMMA_SUMS]
    by_method = (
        f"{n}.{name}" for n in range(len(header["state"]["labelled"])) for name in BY_METHOD[:3]
    )
    header["row_names"] = [*CLOCK, *sums, *by_method][: old["rows"].shape[1]]
    return new


def bargaining(header: dict[str, Any], old: Arrays) -> Arrays:
    players, tables, both = old["players"], old["tables"].reshape(-1, 2, 2, 2), np.ones(2, "u4")
    header["state"] = {"labelled": [PQh.name], "played": [PQh.name]}
    header["row_names"] = [*CLOCK, *(f"sum.moves.share_{move}" for move in (11, 12, 21, 22))]
    plain = PQh.declared(Declared)
    rows = old["agent_rows"]
    return {
        **{name: old[name] for name in ("rows", "watched")},
        **_fields(players, "state", "forced", "choice", "action", "reward"),
        "cause": _cause(players),
        "defectors": players["other"],
        **dict.fromkeys(("label", "method"), 0 * both),
        "mode": np.zeros(2, "i1"),
        "partner_counts": np.ones(2, int),
        "partners": np.array([1, 0], "u4"),
        **_keyed(PQh, q=tables[:, 0], p=tables[:, 1], chosen_at=players["temperature"]),
        **_keyed(PQh, **_fields(players, *plain), values=_both(players, "value0", "value1")),
        **_noted(both * np.int64(header["cycle"]), players["seen"], players["state"], both),
        **_keyed(Noted, noted_label=0 * both, noted_method=0 * both),
        "agent_rows": _records({**_fields(rows), "cause": _cause(rows)}),
    }


def _noted(cycle: Any, state: Any, next_state: Any, partners: Any) -> Arrays:
    states = {"noted_state": state, "noted_next_state": next_state}
    return _keyed(Noted, noted_cycle=cycle, noted_partners=partners, **states)


def _conditions(records: np.ndarray, count: np.ndarray) -> np.ndarray:
    return ((4 + records["condition1"] + 2 * records["condition2"]) * count).astype("u1")


def _cause(records: np.ndarray) -> np.ndarray:
    return np.where(records["cause"] == SLIPPED, EXPLORED, records["cause"]).astype("u1")


def _records(columns: Arrays) -> np.ndarray:
    kinds = [(name, values.dtype) for name, values in columns.items()]
    return np.rec.fromarrays(list(columns.values()), kinds)
