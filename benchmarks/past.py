"""Playing the past again, beside playing it the first time."""

from timing import heading, row, seconds

from dilemmas.model import DilemmaModel
from dilemmas.model.past.timeline import timeline_of

CASES = {
    "4 agents, 3,000 cycles": ({}, 3000),
    "4 agents, a million": ({}, 10**6),
    "10 x 10, 100,000": ({"space": "lattice:10x10"}, 100_000),
    "100 x 100, 10,000": ({"space": "lattice:100x100"}, 10_000),
}


def playing(settings, cycles, keeps_checkpoints):
    model = DilemmaModel(**settings, compiled=True)
    timeline_of(model).checkpoints.room = None if keeps_checkpoints else 0
    return seconds(lambda: model.run(cycles), 1), model


def measure(settings, cycles):
    playing(settings, 2, True)[1].players[0].history()  # compiles both loops
    tries = [[playing(settings, cycles, keeps) for keeps in (False, True)] for _ in range(3)]
    without, took = (min(each[n][0] for each in tries) for n in (0, 1))
    model = tries[-1][1][1]
    return (
        took,
        f"{took / without - 1:+.1%}",
        f"{seconds(model.players[0].history) / took:.1f} times",
        seconds(lambda: model.at(cycles // 2)),
        seconds(model.policies),
        seconds(lambda: model.what_if(cycles - 999, "force", "D", agent=0)),
    )


def main():
    columns = (
        "Cost of checkpoints",
        "`history()`",
        "`at` halfway",
        "`policies()`",
        "What if, 1,000",
    )
    heading("", "`run()`", *columns)
    for name, case in CASES.items():
        row(name, *measure(*case))
