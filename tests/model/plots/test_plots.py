"""What the figures draw, read back from their pixels and artists."""

import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageSequence

from dilemmas.experiments.output.figures import run_figure
from dilemmas.model import BargainingModel, DilemmaModel, InputError, StageGame

MODES = {"NR": "#0072b2", "DR": "#e69f00"}
MOVES = ("#006b52", "#f0b6d6")
OUT, WHITE = "#8b8f98", "#ffffff"


def played(cycles, **settings):
    """In Python, so that nothing is compiled."""
    model = DilemmaModel(rng=1, **settings)
    model.compiled = False
    model.run(cycles)
    return model


def axes():
    return FigureCanvasAgg(Figure(figsize=(8, 5), layout="constrained")).figure.subplots()


def colours_at(ax, points):
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3]
    return ["#" + bytes(pixels[y, x]).hex() for x, y in ax.transData.transform(points).astype(int)]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def strip(ax, name):
    return next(each for each in ax.child_axes if each.get_label() == name)


def frames(path):
    with Image.open(path) as film:
        return [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(film)]


@pytest.fixture(scope="module")
def group():
    model = DilemmaModel(rng=1)
    model.run(6000, every=1)
    return model


def test_each_cell_has_its_agents_mode():
    model, ax = played(12, space="lattice:6x4"), axes()
    assert model.plot(ax=ax) is ax
    modes = [MODES[agent.mode] for agent in model.players]
    assert colours_at(ax, [cell.coordinate for cell in model.cells]) == modes
    assert len(set(modes)) == 2 and [words[:2] for words in legend(ax)] == ["DR", "NR"]


@pytest.mark.parametrize("most_hexagons", [1000, 0])
def test_sparse_hexagons_touch_their_partners(most_hexagons, monkeypatch):
    monkeypatch.setattr("dilemmas.model.plots.shapes.MOST_HEXAGONS", most_hexagons)
    model = played(2, space="lattice:8x6,neighborhood=hex,density=0.4,torus=false")
    ax = model.plot("action", axes())
    cells = [(x, y) for x in range(8) for y in range(6)]
    centres = {(x, y): (x + 0.5 * (y % 2 == 0), y) for x, y in cells}
    expected = dict.fromkeys(cells, WHITE)
    for agent, cell in zip(model.players, model.cells, strict=True):
        expected[cell.coordinate] = OUT if agent.sat_out else MOVES[agent.action]
    assert colours_at(ax, [*centres.values()]) == [*expected.values()]
    ends = ax.transData.transform([centres[model.cells[i].coordinate] for i in model.links.ravel()])
    lengths = np.hypot(*(ends[::2] - ends[1::2]).T)
    assert lengths == pytest.approx(lengths[0])


def test_matched_pairs_and_the_one_left_over():
    model = played(3, space="matching:15")
    ax = model.plot("action", axes())
    links, nodes = ax.collections
    points = np.asarray(nodes.get_offsets())
    expected = [OUT if agent.sat_out else MOVES[agent.action] for agent in model.players]
    assert colours_at(ax, points) == expected and expected.count(OUT) == 1
    assert np.array_equal(links.get_segments(), points[model.links])
    assert legend(ax) == ["C: cooperates", "D: defects", "sits out, with no partner"]


@pytest.mark.parametrize("space", ["group:2", nx.path_graph(2)], ids=["group", "graph"])
def test_both_of_a_pair_are_in_the_picture(space):
    ax = played(0, space=space).plot(ax=axes())
    bottom, top = ax.get_ylim()
    assert all(top < y < bottom for _, y in ax.collections[1].get_offsets())


def test_the_colour_bar_reads_each_patchs_stock():
    model = played(4, space="lattice:4x4", game="commons", method="NM")
    stocks = np.linspace(0, 1, 31)[::2]
    for agent, stock in enumerate(stocks):
        model.intervene("stock", stock, agent)
    ax = model.plot("stock", axes())
    (bar,) = ax.child_axes
    on_the_bar = colours_at(bar, [(0.5, 0.016 + 0.968 * stock) for stock in stocks])
    assert colours_at(ax, [cell.coordinate for cell in model.cells]) == on_the_bar
    assert len(set(on_the_bar)) == 16 and (bar.get_ylim(), bar.get_ylabel()) == ((0, 1), "Stock")


def test_defaults_and_users_text():
    game = {"matrix": [[1, 0], [0, 1]], "actions": ["$^$", "_b"]}
    model = played(0, method=["NM", "always-C"] * 2)
    assert legend(model.plot(ax=axes())) == ["NM", "always-C"]
    assert legend(model.plot("reward", axes())) == ["yet to play"]
    ax = played(1, game=game, method="NM").plot(ax=axes())
    ax.figure.canvas.draw()
    assert ax.get_title() == "Move at cycle 1" and legend(ax) == [r"\$^\$", "_b"]


def test_without_axes_pyplot_gets_a_new_figure_unless_it_is_refused(group):
    pyplot.close("all")
    for refused, cause in [
        (lambda: group.plot("mood"), "Did you mean 'mode'"),
        (lambda: group.plot("state"), "Choose from: mode, action, reward, method."),
        (lambda: group.plot(ax=Figure()), "one matplotlib Axes"),
        (lambda: group.players[0].plot(last=9999), "Cycles run from"),
        (lambda: BargainingModel().plot("mode"), "leave out `by`"),
    ]:
        with pytest.raises(InputError, match=cause):
            refused()
    assert not pyplot.get_fignums()
    ax = played(1, space="lattice:30x30").plot()
    ax.figure.canvas.draw()
    assert ax.figure is pyplot.gcf() and ax.get_legend().get_window_extent().x1 <= ax.figure.bbox.x1
    pyplot.close("all")


def test_a_model_imports_no_matplotlib():
    code = "import sys, dilemmas.model as m; m.DilemmaModel(); print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_bargains_path():
    model = BargainingModel(rng=1)
    model.compiled = False
    model.run(20, every=1)
    path, latest = model.plot(ax=axes()).lines[-2:]
    paid = model.datacollector.get_model_vars_dataframe()[["reward1", "reward2"]].to_numpy()
    assert np.array_equal(path.get_xydata(), paid) and np.array_equal(
        latest.get_xydata(), paid[-1:]
    )


def recorded(model, agent):
    rows = model.datacollector.get_agent_vars_dataframe()
    return rows.xs(agent.unique_id, level="AgentID")


def test_a_short_life_cycle_by_cycle(group):
    agent = group.players[2]
    ax, rows = agent.plot(101, 160, axes()), recorded(group, agent).iloc[100:160]
    middles = [(cycle, 0.5) for cycle in range(101, 161)]
    assert colours_at(strip(ax, "mode"), middles) == [MODES[mode] for mode in rows["mode"]]
    assert colours_at(strip(ax, "move"), middles) == [MOVES[action] for action in rows["action"]]
    table = group.at(160).players[2].q_act
    values = {
        f"{move} in state {agent.state_name(state)}": table[state, action]
        for state in range(16)
        for action, move in enumerate("CD")
    }
    assert len(ax.lines) >= 3
    assert all(line.get_ydata()[-1] == values[line.get_label()] for line in ax.lines)


def test_values_end_where_a_fixed_strategy_takes_over():
    model = played(10)
    model.players[0].method = "always-D"
    model.run(5)
    ax = model.players[0].plot(ax=axes())
    values = np.array([line.get_ydata() for line in ax.lines])
    assert np.isfinite(values[:, 9]).all() and np.isnan(values[:, 10:]).all()
    assert legend(ax)[:2] == ["method AR", "method always-D"]
    (line,) = model.players[0].plot(first=11, ax=axes()).lines
    assert line.get_ydata().tolist() == recorded(model, model.players[0])["reward"][10:].tolist()


def test_a_long_life_in_shares(group):
    ax = group.players[0].plot(ax=axes())
    in_dr = (recorded(group, group.players[0])["mode"] == "DR").to_numpy()
    lower, upper = (patch.get_data() for patch in strip(ax, "mode").patches)
    assert lower.values == pytest.approx(in_dr.reshape(60, 100).mean(axis=1))
    assert upper.values == pytest.approx(1) and ax.get_xlabel() == "cycle (means over 100)"


def test_two_futures(group):
    other = 1 - recorded(group, group.players[0])["action"].iloc[19]
    ax = group.what_if(20, "force", other, agent=0, until=80).plot(axes())
    changed = played(19)
    changed.players[0].force(other)
    changed.run(61, every=1)
    moves = [
        np.array([recorded(m, a)["action"][19:80] for a in m.players]) for m in (group, changed)
    ]
    differs = moves[0] != moves[1]
    assert ax.patches[0].get_data().values.tolist() == differs.sum(axis=0).tolist()
    ever = differs.cumsum(axis=1).astype(bool).sum(axis=0)
    assert {n: c for c, n in ax.lines[0].get_xydata()[::-1]} == {
        n: 20 + ever.tolist().index(n) for n in ever
    }
    assert "they part in cycle 20" in legend(ax)


def test_a_film_shows_each_cycle_under_one_legend(tmp_path):
    model, twin = played(0, space="lattice:4x3"), played(0, space="lattice:4x3")
    film = frames(model.animate(tmp_path / "run.GIF", cycles=7, every=2, by="action"))
    assert model.cycle == 7 and len(film) == 4 and [*tmp_path.iterdir()] == [tmp_path / "run.GIF"]
    inks = np.array([list(bytes.fromhex(colour[1:])) for colour in MOVES])
    is_cell = (film[0][:, :, None] == inks).all(axis=-1).any(axis=-1)
    xs, ys = (np.flatnonzero(is_cell.sum(axis=axis) > 150) for axis in (0, 1))
    xs, ys = xs[len(xs) // 8 :: len(xs) // 4], ys[len(ys) // 6 :: len(ys) // 3]
    for frame, cycles in zip(film, (2, 2, 2, 1), strict=True):
        twin.run(cycles)
        shown = [frame[y, x] for x in xs for y in ys]
        assert np.array_equal(shown, inks[[int(agent.action) for agent in twin.players]])
        assert np.array_equal(frame[:, -130:], film[0][:, -130:])


class Rising(StageGame):
    actions = ("a", "b")

    def payoff(self, now, action):
        return 1.0 * now.cycle


def test_a_game_with_no_range_keeps_one_scale(tmp_path):
    model = played(0, space="lattice:3x3", game=Rising(), method="NM")
    film = frames(model.animate(tmp_path / "run.gif", cycles=3, by="reward"))
    assert [bytes(frame[200, 360]).hex() for frame in film] == ["00224e", "7d7c78", "fee838"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"path": "run.mp4"}, "must end in .gif"),
        ({"path": "no/run.gif"}, "No such file"),
        ({"path": "folder.gif"}, "is a folder"),
        ({"path": "x" * 300 + ".gif"}, "too long"),
        ({"path": 200}, "a file's name"),
        ({"cycles": 0}, "cycles"),
        ({"cycles": 10**6, "every": 1}, "1,000,000 frames"),
        ({"fps": 0}, "fps"),
        ({"by": "mood"}, "colouring"),
    ],
)
def test_a_bad_film_is_refused_before_any_cycle(given, cause, tmp_path, monkeypatch):
    if cause == "too long" and sys.platform == "win32":
        pytest.skip("Windows may object to a long name only when the file is written")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder.gif").mkdir()
    model = played(0)
    with pytest.raises(InputError, match=cause):
        model.animate(**{"path": "run.gif", **given})
    assert model.cycle == 0 and [*tmp_path.iterdir()] == [tmp_path / "folder.gif"]


def test_an_interrupted_film_leaves_the_older_file(tmp_path):
    class Interrupted(DilemmaModel):
        def step(self):
            if self.cycle == 3:
                raise KeyboardInterrupt
            super().step()

    (path := tmp_path / "run.gif").write_text("older")
    with pytest.raises(KeyboardInterrupt):
        Interrupted(rng=1).animate(path)
    assert [*tmp_path.iterdir()] == [path] and path.read_text() == "older"


def test_each_method_has_its_line():
    figure = run_figure(played(5, method=["always-C", "always-D"] * 2))
    lines = [set(line.get_ydata()) for line in figure.axes[0].lines]
    assert dict(zip(legend(figure.axes[0]), lines, strict=True)) == {
        "all": {0.5},
        "always-C": {1},
        "always-D": {0},
    }


def test_a_runs_folder_has_the_map(cli, tmp_path):
    assert cli("run", "--seed", 1, "--cycles", 50, "--out", "out")[0] == 0
    with Image.open(tmp_path / "out/map.png") as image:
        counts = {"#" + bytes(c).hex(): n for n, c in image.convert("RGB").getcolors(10**6)}
    modes = [agent.mode for agent in played(50).players]
    areas = np.array([counts[colour] for colour in MODES.values()])
    assert np.rint(4 * areas / areas.sum()).tolist() == [modes.count(mode) for mode in MODES]
    status, _, errors = cli("run", "--out", "new", "--save", "new/map.png")
    assert status and "one of the results" in errors
