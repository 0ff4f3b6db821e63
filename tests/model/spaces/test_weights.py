"""Weighted links, against their definition."""

import networkx as nx
import numpy as np
import pytest
from helpers import by_cycle, in_python

from dilemmas import DilemmaModel, Game, InputError, Network, StageGame
from dilemmas.model.games.catalogue import GAMES

pytestmark = pytest.mark.usefixtures("uncompiled")
ALL_GAMES = [*GAMES, "public-goods:levels=3", "chicken:total=true", "chicken:self_play=true"]


def weighted(graph, weights):
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "strength")
    return Network.from_graph(graph, weights="strength")


def star(*weights):
    return weighted(nx.star_graph(len(weights)), weights)


def hub_after(moves, **settings):
    model = DilemmaModel(method=settings.pop("method", "NM"), start=moves, rng=1, **settings)
    model.step()
    return model.players[0]


def test_a_matrix_pays_the_weighted_mean_or_sum():
    two, three = [[3, 0], [5, 1]], [[3, 0, 7], [5, 1, 0], [0, 0, 0]]
    for matrix in (two, three):
        for total, expected in ((False, 3 * 6 / 8), (True, 3 * 6)):
            hub = hub_after([0, 0, 1], space=star(6, 2), game=Game.from_matrix(matrix, total=total))
            assert hub.reward == pytest.approx(expected)
            assert hub.now.lowest_payoff <= hub.now.payoff_of(1) <= hub.now.highest_payoff
            assert hub.now.payoff_of(1) == pytest.approx((5 * 6 + 2) / (1 if total else 8))


def test_a_table_is_interpolated_at_the_weighted_number_of_defectors():
    game = Game.from_function(lambda action, d, k: d * d)
    hub = hub_after([0, 1, 0, 0], space=star(5, 4, 1), game=game)  # d is 3 x 0.5
    assert hub.reward == pytest.approx((1 + 4) / 2)


def test_nr_adds_rewards_by_weights_with_a_mean_of_1():
    hub = hub_after([0, 0, 1], space=star(30, 10), game=[[3, 0], [5, 1]], method="NR")
    assert hub.explain().bonus == pytest.approx(1.5 * 3 + 0.5 * 5)
    assert "Of its partners, 1 counts 75% and 2 25%." in str(hub.explain())


def test_caring_has_its_own_weights_in_each_direction():
    file = b"from,to,weight\n0,1,3\n0,2,1\n1,0,9\n"
    ties = Network.from_bytes(file, "ties.csv", weights=True)
    assert ties.weights == (6, 1)
    hub = hub_after([0, 0, 1], size=3, neighbors=ties, game=[[4, 0], [6, 0]], method="NR")
    assert hub.reward == 2 and hub.explain().bonus == pytest.approx(1.5 * 2 + 0.5 * 6)


@pytest.mark.parametrize("game", ALL_GAMES)
def test_in_every_game_weights_of_1_change_nothing_and_a_double_weight_is_two_partners(game):
    settings = {"game": game, "observe": "majority"}
    ring = nx.cycle_graph(6)
    plain = by_cycle(in_python(8, space=ring, **settings), "evaluation")
    assert (
        by_cycle(in_python(8, space=weighted(ring, [1] * 6), **settings), "evaluation") == plain
    ).all()
    # Agent 0 has the partners 3, 4 and 5. The first counts as two, and the last as none.
    graph = nx.complete_bipartite_graph(3, 3)
    uneven = weighted(graph, [2, 1, 1e-13, *[1] * 6])
    for own in (0, 1):
        ours = hub_after([own, 0, 0, 1, 0, 0], space=uneven, **settings)
        theirs = hub_after(
            [own, 0, 0, 1, 0, 1], space=nx.complete_bipartite_graph(3, 3), **settings
        )
        assert ours.reward == pytest.approx(theirs.reward, abs=1e-9)


def test_the_commons_is_taken_from_by_weight():
    stocks = []
    for space, moves in ((star(3, 1), [0, 2, 0]), (star(1, 1), [0, 2, 1])):
        model = hub_after(moves, space=space, game="commons").model
        stocks.append(model.world.storage[model.game.stage.declarations["stock"].key][0])
    assert stocks[0] == pytest.approx(stocks[1]) and stocks[0] < 1


def test_a_users_game_must_say_that_it_uses_weights():
    class Envy(StageGame):
        def payoff(self, now, action):
            return -now.weighted_count(1)

    class WeightedEnvy(Envy):
        uses_weights = True

    with pytest.raises(InputError, match="Envy would ignore the weights"):
        DilemmaModel(space=star(3, 1), game=Envy)
    assert hub_after([0, 1, 0], space=star(3, 1), game=WeightedEnvy).reward == -1.5


def test_refusals():
    for settings, cause in (
        ({"rewiring": "drop-defectors"}, "new link would have no weight"),
        ({"neighbors": 2}, "cannot be a radius"),
    ):
        with pytest.raises(InputError, match=cause):
            DilemmaModel(space=star(1, 2), **settings)
    for change in (("links", [(0, 1)]), ("partners", [1], 0), ("neighbors", [1], 0)):
        with pytest.raises(InputError, match="Links have weights"):
            DilemmaModel(space=star(1, 2)).intervene(*change)
    for file, cause in (
        (b"a,b\nb,c\n", "no weights"),
        (b"from,to,weight\na,b,-1\n", "'a' to 'b' has -1"),
        (b"from,to,weight\na,b,2\nb,c,strong\n", "has a word"),
    ):
        with pytest.raises(InputError, match=cause):
            Network.from_bytes(file, "t.csv", weights=True)
    with pytest.raises(InputError, match="Unknown edge attribute 'wieght'"):
        Network.from_graph(nx.karate_club_graph(), weights="wieght")


def test_positions_are_drawn_and_seed_no_sweep():
    graph = nx.path_graph(3)
    before = str(Network.from_graph(graph))
    nx.set_node_attributes(graph, {0: (0, 0), 1: (4, 0), 2: (4, 2)}, "pos")
    network = Network.from_graph(graph)
    assert str(network) == before != str(weighted(graph, [1, 2]))
    nodes = DilemmaModel(space=network).plot().collections[-1]
    assert np.array_equal(nodes.get_offsets(), [[0, 0.5], [1, 0.5], [1, 0]])
