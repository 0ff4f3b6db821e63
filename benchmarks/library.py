"""Each feature through Python, at a size and at ten and a hundred times that. Seeds are drawn."""

import io
import tempfile
from pathlib import Path

import networkx as nx
from timing import heading, row, seconds, steps, warmed

from dilemmas.agents import Learner
from dilemmas.experiments import Sweep, run_sweep
from dilemmas.experiments.output import figures
from dilemmas.model import BargainingModel, DilemmaModel, Network, files
from dilemmas.model.saves import saving

AGENTS = (1000, 10_000, 100_000)


class Stubborn(Learner):
    def choose(self):
        return self.action if self.luck() < 0.5 else super().choose()


def rule(now):
    return now.reward + 0.5 * now.neighbor_reward


def lattice(agents, shape="", **settings):
    return DilemmaModel(space=f"lattice:{agents // 50}x50{shape}", **settings)


def played(model, cycles=100, every=None):
    model.run(cycles, every)
    return model


def on(build, action):
    """Time the action alone, on a model that has been built."""

    def prepare(size):
        model = build(size)
        return lambda: action(model)

    return prepare


def edge_list(size):
    return "\n".join(f"{a},{b}" for a, b in nx.barabasi_albert_graph(size, 2).edges).encode()


def graph_file(write):
    def content(size):
        write(nx.barabasi_albert_graph(size, 2), file := io.BytesIO())
        return file.getvalue()

    return on(content, lambda data: Network.from_bytes(data, "network"))


def write_excel(graph, file):
    nx.to_pandas_edgelist(graph).to_excel(file, index=False)


def set_alphas(model):
    for agent in model.players:
        agent.alpha = agent.unique_id / len(model.players)


def placed(size):
    place = {f"{n // 50},{n % 50}": {"alpha": (n + 1) / size} for n in range(size)}
    return lattice(size, place=place)


def saved(size):
    return saving.to_bytes(played(lattice(size)))


def recorded(rows):
    return played(DilemmaModel(), rows, 1)


def agent_table(model):
    return model.datacollector.get_agent_vars_dataframe()


def features(folder):
    def running(build):
        return on(lambda n: warmed(build(n)), played)

    mix = {"AR": 0.5, "adaptive": 0.2, "tit-for-tat": 0.3}
    yield (
        "agents",
        AGENTS,
        {
            "Build a lattice": lambda n: lambda: lattice(n),
            "Build a scale-free network": lambda n: lambda: DilemmaModel(space=f"scale-free:{n}"),
            "Read an edge list": on(edge_list, lambda data: Network.from_bytes(data, "edges.csv")),
            "Read GraphML": graph_file(nx.write_graphml),
            "Read an Excel edge list": graph_file(write_excel),
            "`step()`": on(lambda n: warmed(lattice(n)), lambda model: steps(model, 1)),
            "`run(100)`, von Neumann": running(lattice),
            "`run(100)`, Moore": running(lambda n: lattice(n, ",neighborhood=moore")),
            "`run(100)`, scale-free": running(lambda n: DilemmaModel(space=f"scale-free:{n}")),
            "`run(100)`, mixed methods": running(lambda n: lattice(n, method=mix)),
            "`run(100)`, `commons`": running(lambda n: lattice(n, game="commons")),
            "`run(100)`, `convention:m=8`": running(lambda n: lattice(n, game="convention:m=8")),
            "`run(100)`, own rule": running(lambda n: lattice(n, method=rule)),
            "`run(100)`, 1% own subclass": running(
                lambda n: lattice(n, method={"AR": 0.99, Stubborn: 0.01})
            ),
            "Change an agent's neighbours": on(lattice, lambda m: m.intervene("neighbors", [5], 0)),
            "Set each agent's `alpha` in a loop": on(lattice, set_alphas),
            "Build with each one's `alpha` in `place`": lambda n: lambda: placed(n),
            "Save": on(lambda n: played(lattice(n)), lambda model: model.save(folder / "run")),
            "Load": on(saved, lambda data: saving.read(io.BytesIO(data), [DilemmaModel])),
        },
    )
    yield (
        "rows",
        (1000, 10_000, 100_000),
        {
            "`run(n, every=1)`, 4 agents": lambda n: lambda: recorded(n),
            "Agent data to a DataFrame": on(recorded, agent_table),
            "Agent data to CSV": on(
                recorded, lambda m: files.csv_text(agent_table(m).reset_index())
            ),
            "Figure of a run": on(
                recorded, lambda m: figures.figure_bytes(figures.run_figure(m), "png")
            ),
        },
    )
    yield (
        "",
        (100, 1000, 10_000),
        {
            "Bargaining, n thousand cycles": lambda n: (
                lambda: BargainingModel(history=5).run(1000 * n)
            ),
            "Sweep of n settings, one trial each": lambda n: (
                lambda: run_sweep(Sweep(trials=1, vary={"temperature": range(1, n + 1)})).summary
            ),
        },
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        for unit, sizes, cases in features(Path(folder)):
            heading("Python", *(f"{size:,} {unit}".strip() for size in sizes))
            for name, prepare in cases.items():
                row(name, *(seconds(prepare(size)) for size in sizes))
