"""Backward induction, against a search through every pair of strategies."""

from itertools import product

import numpy as np
import pytest

from dilemmas import Game


def by_brute_force(rows, columns):
    """The outcomes of all strategy pairs from which nobody gains by leaving, in any subgame."""
    moves, answers = map(range, rows.shape)
    found = set()
    for plan in product(answers, repeat=len(moves)):
        if all(columns[m, plan[m]] >= columns[m, other] for m in moves for other in answers):
            paid = [rows[m, plan[m]] for m in moves]
            found |= {(m, plan[m]) for m in moves if paid[m] == max(paid)}
    return found


@pytest.mark.parametrize("values", [2, 4, 1000])  # Few values make many ties.
def test_random_games(values):
    rng = np.random.default_rng(values)
    for _ in range(60):
        shape = rng.integers(2, 5, 2)
        rows, columns = rng.integers(values, size=(2, *shape))
        names = {"actions": range(shape[0]), "column_actions": range(shape[1])}
        game = Game.from_matrix(rows * 0.1, columns * 0.1 - 7, sequential=True, **names)
        found = {(int(m), int(a)) for m, a in game.analyze().subgame_perfect}
        assert found == by_brute_force(rows, columns)


def test_the_textbook_answers():
    assert Game.named("ultimatum").analyze().subgame_perfect == (("0", "accept"), ("1", "accept"))
    assert {move for move, _ in Game.named("trust").analyze().subgame_perfect} == {"0"}
    assert Game.named("battle-of-the-sexes").analyze().subgame_perfect is None


def test_a_threat_that_is_not_credible_stands_only_among_the_simultaneous_equilibria():
    names = {"actions": ["stay out", "enter"], "column_actions": ["fight", "share"]}
    entry = Game.from_matrix([[0, 0], [-1, 1]], [[2, 2], [-1, 1]], sequential=True, **names)
    analysis = entry.analyze()
    assert analysis.subgame_perfect == (("enter", "share"),)
    assert ("stay out", "fight") in analysis.weak_nash
    assert str(analysis).splitlines()[:5] == [
        "Subgame-perfect outcomes: enter, then share (payoffs 1 and 1)",
        "stay out --+-- fight  0 and 2 *",
        "           +-- share  0 and 2 *",
        "enter    --+-- fight  -1 and -1",
        "           +-- share  1 and 1 **",
    ]


def test_a_large_tree_keeps_the_branch_that_is_played():
    tree = Game.named("trust").analyze().tree
    assert [len(leaves) for leaves in tree.drawn().values()] == [1] * 6
    assert tree.drawn()["0"][0].is_perfect and "left out" in str(tree)
