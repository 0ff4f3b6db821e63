import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from dilemmas.model import BargainingModel, DilemmaModel

ROOT = Path(__file__).parents[2]


def memory_of(model):
    """Everything that the agents have learnt and last did, to compare bit for bit."""
    if isinstance(model, BargainingModel):
        return [(a.q.tobytes(), a.p.tobytes(), a.state, a.explain()) for a in model.players]
    return [(a.q_act.tobytes(), a.q_recog.tobytes(), a.state, a.explain()) for a in model.players]


def tables_of(model):
    return model.world.storage.blocks["tables"]


def learnt_by(model):
    """The Q-tables alone, which is quicker in a crowd."""
    return [(agent.q_act.tobytes(), agent.q_recog.tobytes()) for agent in model.players]


def stepped(model, cycles):
    """By the Mesa agents, in Python."""
    with choosing(model, compiled=False):
        for _ in range(cycles):
            model.step()
    return model


def ran(model, cycles, every=None):
    """By the compiled loop, however few the cycles."""
    with choosing(model, compiled=True):
        model.run(cycles, every)
    return model


def in_python(cycles, **settings):
    """A dilemma with seed 1 after these cycles. It goes on in Python, too."""
    model = DilemmaModel(rng=1, compiled=False, **settings)
    model.run(cycles, every=1)
    return model


@contextmanager
def choosing(model, compiled):
    before, model.compiled = model.compiled, compiled
    try:
        yield
    finally:
        model.compiled = before


def once_it_plays(model, action):
    """Call `action` from another thread, as soon as the model has got beyond its present cycle."""
    start = model.cycle

    def watch():
        while model.cycle == start:
            time.sleep(0.01)
        action()

    threading.Thread(target=watch, daemon=True).start()


def model_rows(model):
    return model.datacollector.get_model_vars_dataframe()


def agent_rows(model):
    return model.datacollector.get_agent_vars_dataframe()


def by_cycle(model, column):
    """An agent column with shape (rows, agents)."""
    return np.asarray(agent_rows(model)[column]).reshape(-1, len(model.players))
