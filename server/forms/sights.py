"""What a person is told of their own traits and their partners', before they choose."""

from collections.abc import Mapping, Sequence

from ...agents.parts.traits import PRESENT
from ...model.interface import Outline
from ...model.traits.values import MOST_TOLD, with_counts

TraitTexts = Mapping[str, Sequence[str]]  # for each trait, every agent's value


def texts_in(world: Outline, agents: Sequence[int]) -> dict[str, list[str]]:
    """Return the present traits of these agents."""
    traits = list(world.traits.values())[:MOST_TOLD]
    return {t.name: [*map(t.text_of, world.agent_values(PRESENT + t.name)[agents])] for t in traits}


def told(
    traits: TraitTexts, own: int, partners: Sequence[int], noun: str = "partner"
) -> list[list[str]]:
    """Return pairs of words and value, such as ["Your partner's team", "red"]."""
    whose = f"Your {noun}'s" if len(partners) == 1 else f"Your {noun}s'"
    lines = []
    for name, values in traits.items():
        title = name.replace("_", " ")
        if partners:
            lines.append([f"{whose} {title}", _counted([values[each] for each in partners])])
        lines.append([f"Your {title}", values[own]])
    return lines


def _counted(values: list[str]) -> str:
    return values[0] if len(values) == 1 else with_counts(values)
