"""A stopwatch, and Markdown tables."""

import time


def seconds(action, repeats=3):
    """The best of a few tries; one, if it is slow."""
    times = []
    while len(times) < repeats and sum(times) < 3:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def steps(model, count):
    for _ in range(count):
        model.step()


def warmed(model):
    """The model after one cycle, with its loop compiled, so that no timing includes that."""
    model.compiled = True
    model.run(1)
    model.compiled = None
    return model


def shown(value):
    if not isinstance(value, float):
        return str(value)
    units = (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9))
    name, unit = next((pair for pair in units if value >= pair[1]), units[-1])
    return f"{value / unit:.3g} {name}"


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def row(*cells):
    print("|", " | ".join(map(shown, cells)), "|", flush=True)
