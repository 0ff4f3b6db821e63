"""What other books and libraries call our methods, games, spaces and settings."""

import re
from collections.abc import Collection

# Ours, with other names that mean the same. These work in its place.
SAME = {
    "method": {
        "tit-for-tat": ("TFT", "copycat"),
        "tit-for-two-tats": ("TF2T",),
        "win-stay-lose-shift": ("WSLS", "pavlov", "win-stay-lose-switch"),
        "always-C": ("ALLC", "cooperator", "cooperate", "always-cooperate"),
        "always-D": ("ALLD", "defector", "defect", "always-defect"),
        "grim": ("grudger", "grim-trigger", "friedman", "spiteful"),
        "RD": ("random",),
        "NM": ("Q-learning", "Q-learner"),
        "epsilon-greedy": ("e-greedy", "eps-greedy", "ε-greedy"),
        "bush-mosteller": ("BM",),
        "ewa": ("experience-weighted-attraction",),
        "memory-one": ("memory-1",),
    },
    "game": {
        "prisoners-dilemma": ("PD", "IPD", "NPD", "iterated-prisoners-dilemma"),
        "rock-paper-scissors": ("RPS", "roshambo"),
        "public-goods": ("PGG", "public-good", "public-goods-game"),
        "stag-hunt": ("assurance",),
        "battle-of-the-sexes": ("BoS", "bach-or-stravinsky"),
        "volunteers-dilemma": ("volunteer",),
        "commons": ("tragedy-of-the-commons", "common-pool-resource", "CPR"),
        "two-by-two": ("2x2",),
        "donation": ("donation-game", "helping-game"),
    },
    "space": {
        "lattice": ("torus",),
        "scale-free": ("barabasi-albert", "barabási-albert", "BA", "preferential-attachment"),
        "small-world": ("watts-strogatz", "WS"),
        "random": ("erdos-renyi", "erdős-rényi", "ER"),
        "group": ("complete", "fully-connected"),
        "ring": ("circle",),
    },
}

# Ours, with names that may mean it, or may not. The error suggests each that fits.
_SETTINGS = {
    "alpha": ("learning_rate", "lr", "step_size"),
    "gamma": ("discount", "discount_factor", "discount_rate"),
    "size": ("n", "num_agents", "n_agents", "agents", "players", "n_players", "population"),
    "space": ("width", "height", "grid", "torus", "network", "graph", "topology"),
    "method": ("strategy", "strategies", "algorithm", "policy"),
    "game": ("payoffs", "payoff_matrix", "matrix"),
    "temperature": ("tau",),
    "memory": ("history", "memory_length"),
    "seed": ("rng", "random_seed", "random_state"),
    "learning_rate": ("alpha", "lr", "step_size"),
    "discount": ("gamma", "discount_factor", "discount_rate"),
    "history": ("memory", "memory_length"),
    "matrix": ("game", "payoffs", "payoff_matrix"),
    "exploration": ("epsilon",),
}
SIMILAR = {
    "method": {
        "memory-one": ("GTFT", "generous-tit-for-tat", "zero-determinant", "ZD"),
        "NM": ("RL", "reinforcement-learning", "softmax", "boltzmann"),
        "epsilon-greedy": ("RL", "reinforcement-learning", "greedy"),
        "bush-mosteller": ("RL", "reinforcement-learning", "aspiration"),
        "ewa": ("fictitious-play", "roth-erev"),
    },
    "game": {
        "chicken": ("hawk-dove",),
        "snowdrift": ("hawk-dove",),
        "two-by-two": ("hawk-dove", "harmony", "deadlock"),
        "pricing": ("bertrand", "oligopoly", "duopoly"),
    },
    "space": {
        "lattice": ("grid", "square", "moore", "von-neumann", "hex"),  # ours wraps by default
        "group": ("well-mixed",),
        "matching": ("well-mixed", "random-matching"),
    },
    "setting": _SETTINGS,
    "setting of an agent": _SETTINGS,
    "intervention": _SETTINGS,
}


def _letters(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name)).lower()


def ours_for(name: object, others: dict[str, tuple[str, ...]], known: Collection[str]) -> list[str]:
    """Those of `known` that have this other name, whatever its case and punctuation."""
    wanted = _letters(name)
    return [ours for ours in known if wanted in map(_letters, (ours, *others.get(ours, ())))]
