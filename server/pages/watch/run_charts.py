"""The Watch page's charts. With one run they have room for several lines, and users' measures."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ....agents.common.errors import InputError
from ....agents.parts.traits import PRESENT
from ....agents.rules import NO_MODE, NR
from ....model import CycleModel
from ....model.interface import DilemmaOutline, dilemma_of
from ....model.measures import spatial
from ....model.measures.base import Measure
from ....model.measures.built_in import Modes
from ....model.measures.groups import MEAN, leading_columns, meeting_columns, reward_columns
from ....model.measures.regions import BY_REGION, IN
from ....model.plots import actions, colouring
from ....model.spaces.roles import ROLES
from ....model.traits.known import KnownTrait
from ... import catalogue
from ...columns import MEANINGS, Column, column, columns_of
from ...forms.game_form import label_title
from ...jobs import Status
from ...messages import Request, finite
from ..common.charts import Charted, chart_data
from ..common.playing import PlayingPage

ALL_PLAYED, BY_ROLE, SHARES = "each action", "each role", "each method"  # charts of several columns
BY_GAME = " by region"  # after a column, for a chart with a line for each game


class RunCharts(PlayingPage, Charted):
    _lines_for: Any = None

    @property
    def outline(self) -> DilemmaOutline:
        return dilemma_of(self.model)

    def adopt(self, model: CycleModel) -> None:
        self._lines_for = None
        super().adopt(model)

    def recipe(self) -> dict[str, Any]:
        recipe = super().recipe()
        return recipe and {**recipe, "charted": self.charted}

    def rebuild(self, recipe: dict[str, Any]) -> Iterator[Status]:
        self.restore_charts(recipe.get("charted"))
        return super().rebuild(recipe)

    def chart_choices(self) -> dict[str, Column]:
        world = self.outline
        further = (each for measure in _on_offer(world) for each in columns_of(measure))
        loaded = (c for c in further if world.actions.are_c_and_d or c.name not in spatial.OF_C)
        several = (chart for chart, _ in _together(world).values())
        return super().chart_choices() | {each.name: each for each in (*several, *loaded)}

    def recorded_charts(self) -> set[str]:
        return super().recorded_charts() | _together(self.outline).keys()

    def usual_charts(self) -> tuple[str, ...]:
        """Return the usual charts, with a line for each action, role or method where that fits."""
        several, usual = _together(self.outline), super().usual_charts()
        wider = {n: ALL_PLAYED for n in usual if n.startswith("played_")}
        by_tag = f"{self.outline.settings.observe} rewards"
        wider["reward"] = (
            by_tag if by_tag in several and by_tag != "reputation rewards" else BY_ROLE
        )
        shown = [wider[n] if wider.get(n) in several else n for n in usual]
        if SHARES in several:
            shown[-1] = SHARES
        elif self.outline.has_regions and colouring.has_modes(self.outline):
            shown = [n + BY_GAME if n + BY_GAME in several else n for n in shown]
        elif about_traits := _about_traits(self.outline, several):
            shown[-1] = about_traits
        elif "nr_share" in shown and not colouring.has_modes(self.outline):
            shown[shown.index("nr_share")] = _in_place_of_modes(self.outline, shown)
        return tuple(shown)

    def chart_scene(self) -> dict[str, Any]:
        scene, several = super().chart_scene(), _together(self.outline)
        world = self.outline
        for chart in scene["charted"]:
            name = chart["name"]
            lines = several[name][1] if name in several else {name: ""}
            chart["meaning"] = MEANINGS.get(name)
            chart["lines"] = list(lines.items())
            chart["colours"] = _colours(world, name, lines)
            chart["stack"] = name == SHARES and colouring.method_colours(world)
        return scene

    def chart_frame(self) -> dict[str, Any]:
        """Return the charts' series. A class's game is shown without its learners' training."""
        trained, start, note = self.run.trained, 0, ""
        if self.run.cycle < trained:
            note = "Training, before the class played"
        elif trained:
            start, note = trained, "Without the training"
        series = chart_data(self.model, self._charted_columns(), start)
        now = _in_the_picture(self.outline)
        return {"charts": series, "trained": start, "charts_note": note, "charts_now": now}

    def _charted_columns(self) -> set[str]:
        """Return the columns in the shown charts. Every frame needs them, so they are cached."""
        world = self.outline
        key = self.charted, (*world.labels, *world.regions.labels), world.measuring
        if self._lines_for != key:
            shown = self.chart_scene()["charted"]
            self._lines, self._lines_for = {n for c in shown for n, _ in c["lines"]}, key
        return self._lines

    def as_meant(self, request: Request, under_way: Request | None) -> Request:
        """Choosing a chart only turns a view, unless the run has yet to record its measure."""
        if request.do == "chart" and self._unrecorded(request.name):
            return request.replace(do="add_measure")
        return super().as_meant(request, under_way)

    def _unrecorded(self, name: str) -> list[type[Measure]]:
        """Return the measures on offer that have this column, and that the run lacks."""
        wanted = (each for each in _on_offer(self.outline) if name in each.titles)
        return [each for each in wanted if each not in self.model.settings.measures]

    def do_add_measure(self, request: Request) -> Iterator[Status] | None:
        """Play the same run again, with its changes, and this time record the measure too."""
        given, added = self.outline.given, self._unrecorded(request.name)
        if added and (self.run.opened or self.run.inherited):
            raise InputError(
                f"This run was opened without the measure {added[0].name}. Change a setting to "
                "start a new run, and then choose it."
            )
        self.do_chart(request)
        if not added:  # The job was cut off by a restart, and the run has the measure by now.
            return None
        return self.play_again_with(given.replace(measures=(*given.measures, *added)))


def _on_offer(world: DilemmaOutline) -> list[type[Measure]]:
    """Return the measures that a run records only once they are charted."""
    of_spaces = [] if world.space.kind == "group" else spatial.OPTIONAL.values()
    return [*of_spaces, *catalogue.loaded_measures()]


def _in_the_picture(world: DilemmaOutline) -> dict[str, float | None]:
    """Return this cycle's value of the columns that a reader can check against the picture.

    A chart's last point may be a mean over many cycles, which would seem to contradict it.
    """
    if world.cycle == 0:
        return {}
    facts = colouring.facts_of(world)
    played = ~facts.absent
    values = {
        "reward": facts.rewards[played],
        "cooperation": facts.actions[played] == 0,
        "nr_share": facts.modes[played & (facts.modes != NO_MODE)] == NR,
        "sitting_out": facts.absent,
    }
    if state := colouring.state_of(world):
        values[state.name] = facts.levels
    if "reputation" in world.society.rules:
        values["good_share"] = world.agent_values(PRESENT + "reputation")[played]
    return {name: finite(each.mean()) for name, each in values.items() if len(each)}


def _together(world: DilemmaOutline) -> dict[str, tuple[Column, dict[str, str]]]:
    """Return by name each chart of several columns: its heading, and each column's label."""
    known, names, found = world.measure_names, actions.names_in(world), {}
    played = {f"played_{name}": name for name in names}
    enough = names[:1] if len(names) == 2 else names  # the other share is the rest
    roles = dict(zip(ROLES, actions.short_roles(world), strict=True))
    by_role = {
        f"{role}_played_{n}": f"{title}: {n}" for role, title in roles.items() for n in enough
    }
    if len(by_role) <= actions.FEW and by_role.keys() <= {*known}:
        played = by_role
    if len(played) <= actions.FEW and played.keys() <= {*known}:
        found[ALL_PLAYED] = Column(ALL_PLAYED, "What is played", is_share=True), played
    rewards = {f"{role}_reward": title for role, title in roles.items()}
    if rewards.keys() <= {*known}:
        found[BY_ROLE] = Column(BY_ROLE, "Mean reward of each role"), rewards
    if colouring.methods_compete(world):
        shares = {f"share_{label}": label for label in world.labels}
        found[SHARES] = Column(SHARES, "Shares of the methods", is_share=True), shares
    for name in BY_REGION:
        labels = world.regions.labels
        lines = {
            name + IN + each: label_title(each) for each in labels if name + IN + each in known
        }
        if lines:
            of_all = column(name)
            title = f"{of_all.title}, by game"
            found[name + BY_GAME] = Column(name + BY_GAME, title, of_all.is_share), lines
    for trait in (each for each in world.traits.values() if each.has_groups):
        found |= {
            chart.name: (chart, lines)
            for chart, lines in _by_group(trait)
            if len(lines) <= actions.FEW and lines.keys() <= {*known}
        }
    return found


def _by_group(trait: KnownTrait) -> list[tuple[Column, dict[str, str]]]:
    name = trait.name
    meetings = Column(f"{name} meetings", f"Who plays C with whom, by {name}", is_share=True)
    rewards = Column(f"{name} rewards", f"Mean reward, by {name}")
    return [(meetings, meeting_columns(trait)), (rewards, reward_columns(trait))]


def _about_traits(world: DilemmaOutline, several: Collection[str]) -> str | None:
    """Return the chart that says most about the traits, or about parameters that drift."""
    fixed = (t.name for t in world.traits.values() if not (t.changes or t.heritable))
    charts = [f"{name} meetings" for name in fixed]
    known = world.measure_names
    charts += [*leading_columns(world.traits.values()), *(n for n in known if n.startswith(MEAN))]
    return next((name for name in charts if name in several or name in known), None)


def _in_place_of_modes(world: DilemmaOutline, shown: Sequence[str]) -> str:
    """Return a column to chart where no method has a mode, so that "In NR" would be empty."""
    known = world.measure_names
    of_modes = ("cycle", *Modes.titles, "mode_clustering")
    others = (n for n in ("sitting_out", *known) if n in known and n not in (*shown, *of_modes))
    return next(others, "nr_share")


def _colours(world: DilemmaOutline, chart: str, lines: dict[str, str]) -> list[str | None]:
    """Return the colours of a chart's lines, where they can follow those of the picture."""
    if chart == ALL_PLAYED:
        names = actions.names_in(world)
        known = dict(zip(names, actions.line_colours(names), strict=True))
        return [*map(known.get, lines.values())]
    if chart.endswith(BY_GAME):
        return [*map(colouring.game_colour, range(len(lines)))]
    name, is_by_group, _ = chart.partition(" ")
    if is_by_group and name in world.traits:  # Each group has equally many lines, in a row.
        colours = colouring.trait_colours(world.traits[name])
        return [each for each in colours for _ in range(len(lines) // len(colours))]
    return []
