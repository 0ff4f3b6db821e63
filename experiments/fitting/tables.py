"""The tables of a fit, from each method's evidence."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax

from ...agents.rules import MODE_NAMES, NO_MODE
from . import mixture, slips
from .candidates import Candidate
from .choices import Study
from .guide import Guide
from .mixture import Mixtures
from .search import Evidence

RIVAL = 3.0  # a method is told apart from another only if it is this many times as likely
SMALL = 0.05  # a share that nobody asks about
_ENDS = (2.5, 97.5)


class Followed(NamedTuple):
    """A candidate, with its guide and its evidence for each part of the study."""

    candidate: Candidate
    guides: list[Guide]
    found: list[Evidence]

    def by_person(self, field: str) -> np.ndarray:
        """Return one field of the evidence for all parts of the study, in the order of people."""
        people = np.concatenate([guide.role_moves.people for guide in self.guides])
        return np.vstack([getattr(each, field) for each in self.found])[np.argsort(people)]


def tables_of(study: Study, followed: list[Followed], samples: int, seed: int) -> dict[str, Any]:
    """Estimate each group's mixture of methods, and return the tables of a `Fit` by name."""
    by_person = study.rows.groupby("who")
    people = by_person[["by", "person"]].first().rename(columns={"by": "group"})
    people["moves"] = by_person["counts"].sum()
    partners = by_person["partners"].first()
    names = np.array([each.candidate.name for each in followed])
    evidence = np.stack([each.by_person("mean") for each in followed], 1)
    best = np.stack([each.by_person("best") for each in followed], 1)
    # By person and method, at the slip of the person's group:
    logs, best_logs, group_shares = (np.zeros(evidence.shape[:2]) for _ in range(3))
    nodes, shares, groups = np.zeros(len(people), int), [], []
    for group, members in people.groupby("group", sort=False).indices.items():
        found = mixture.estimate(evidence[members])
        logs[members] = mixture.at_slip(evidence[members], found.slip)
        best_logs[members] = np.maximum(mixture.at_slip(best[members], found.slip), logs[members])
        group_shares[members] = found.shares
        nodes[members] = slips.nearest_rough_node(found.slip)
        resampled = None
        if samples and len(members) > 1:
            resampled = mixture.bootstrap(evidence[members], found.slip, samples, seed)
        shares.append(_shares(names, logs[members], found, resampled).assign(group=group))
        size = _size(people["moves"].iloc[members], partners.iloc[members])
        groups.append({"group": group} | size | _slip(found, resampled, max(map(len, study.names))))
    counts = np.array([len(each.guides[0].ranges) for each in followed])
    return {
        "shares": pd.concat(shares, ignore_index=True).set_index("group").reset_index(),
        "groups": pd.DataFrame(groups),
        "people": _people(people, names, logs),
        "likelihoods": _likelihoods(people, names, counts, logs, best_logs, group_shares),
        "parameters": _parameters(people, followed, nodes),
        "moves": _moves(study, followed, nodes),
    }


def _size(moves: pd.Series, partners: pd.Series) -> dict[str, float]:
    return {"people": len(moves), "moves": moves.sum(), "partners": round(partners.mean(), 2)}


def _shares(
    names: np.ndarray, logs: np.ndarray, found: Mixtures, resampled: Mixtures | None
) -> pd.DataFrame:
    """Return one group's shares with their intervals.

    Twins split one share evenly. Either could have all of it or none, and their intervals say so.
    """
    twins = mixture.twins(logs)
    low, high = (
        np.percentile(resampled.shares @ twins, _ENDS, axis=0) if resampled else (np.nan, np.nan)
    )
    low = low * (twins.sum(1) == 1)
    rivals = mixture.stand_ins(logs, found.shares) & (found.shares @ twins >= SMALL)[:, None]
    numbers = {"share": found.shares, "low": np.minimum(low, found.shares)}
    numbers["high"] = np.maximum(high, found.shares)
    table = pd.DataFrame({"method": names, **numbers}).round(4)
    return table.assign(could_be=[", ".join(names[each]) for each in rivals])


def _slip(found: Mixtures, resampled: Mixtures | None, actions: int) -> dict[str, float]:
    levels = np.percentile(resampled.slip, _ENDS) if resampled else (np.nan, np.nan)
    chances = slips.chance_at(np.array([found.slip, *levels]), actions).round(4)
    named = dict(zip(("slip", "slip_low", "slip_high"), chances, strict=True))
    return named | {"log_likelihood": min(0.0, round(float(found.log_likelihood), 3))}


def _people(people: pd.DataFrame, names: np.ndarray, logs: np.ndarray) -> pd.DataFrame:
    order = np.argsort(-logs.round(6), axis=1, kind="stable")
    ranked = np.take_along_axis(logs, order, 1)
    is_close = ranked > ranked[:, :1] - np.log(RIVAL)
    return people.reset_index(drop=True).assign(
        method=names[order[:, 0]],
        probability=softmax(ranked, axis=1)[:, 0].round(4),
        could_be=[
            ", ".join(names[each[close][1:]]) for each, close in zip(order, is_close, strict=True)
        ],
    )


def _likelihoods(
    people: pd.DataFrame,
    names: np.ndarray,
    counts: np.ndarray,
    logs: np.ndarray,
    best_logs: np.ndarray,
    group_shares: np.ndarray,
) -> pd.DataFrame:
    columns = {
        "probability": softmax(logs, axis=1),
        "probability_in_group": softmax(logs + np.log(group_shares), axis=1),
        "log_likelihood": best_logs,
        "parameters": np.broadcast_to(counts, logs.shape),
        "penalty": best_logs - logs,
        "bic": counts * np.log(people[["moves"]].to_numpy()) - 2 * best_logs,
    }
    table = people.loc[people.index.repeat(len(names)), ["group", "person"]].reset_index(drop=True)
    table["method"] = np.tile(names, len(people))
    return table.assign(**{name: values.ravel().round(4) for name, values in columns.items()})


def _parameters(people: pd.DataFrame, followed: list[Followed], nodes: np.ndarray) -> pd.DataFrame:
    found = []
    for candidate, guides, evidence in followed:
        for guide, each in zip(guides, evidence, strict=True):
            who = guide.role_moves.people
            shares = {n: _at_nodes(getattr(each, n), nodes[who]) for n in ("value", "low", "high")}
            for side, (name, span) in enumerate(guide.ranges.items()):
                values = {n: span.at(share[:, side]) for n, share in shares.items()}
                table = people.iloc[who][["group", "person"]]
                found.append(table.assign(method=candidate.name, parameter=name, **values))
    if not found:
        return pd.DataFrame(
            columns=["group", "person", "method", "parameter", "value", "low", "high"]
        )
    return pd.concat(found).sort_index(kind="stable").reset_index(drop=True)


def _at_nodes(values: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    return values[np.arange(len(nodes)), nodes]


def _moves(study: Study, followed: list[Followed], nodes: np.ndarray) -> pd.DataFrame:
    """Return each move's chance before any slip, and its mode, at the fitted parameters."""
    rows = study.rows.rename(columns={"by": "group_"}).drop(columns="group", errors="ignore")
    shown = ["group_", "person", "match", "round", "action", "partner_action"]
    if "moved_by" in rows:
        shown.append("moved_by")
    table = rows[shown].rename(columns={"group_": "group"})
    chances, modes = {}, {}
    for candidate, guides, evidence in followed:
        chance, mode = np.zeros(len(rows)), np.zeros(len(rows), int)
        for guide, each in zip(guides, evidence, strict=True):
            role_moves = guide.role_moves
            points = _at_nodes(each.value, nodes[role_moves.people])[:, None]
            chance[role_moves.rows], mode[role_moves.rows] = guide.lead(slice(None), points)
        mode[rows["is_unseen"]] = NO_MODE  # it would depend on what the partners did
        chances[f"chance_{candidate.name}"] = chance.round(6)
        if mode.any():
            modes[f"mode_{candidate.name}"] = pd.Categorical.from_codes(mode - 1, MODE_NAMES[1:])
    return pd.concat([table.reset_index(drop=True), pd.DataFrame(chances | modes)], axis=1)
