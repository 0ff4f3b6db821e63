"""One experiment, saved in many ways: each gives the same moves, or names a remedy that does."""

import re

import numpy as np
import pandas as pd
import pytest

from dilemmas import Game, InputError, Notice, fit
from dilemmas.experiments.fitting.choices import checked_options, read_study

pytestmark = pytest.mark.filterwarnings("ignore::dilemmas.Notice")
PEOPLE, MATCHES, ROUNDS = 12, 3, 4
DEFAULTS = dict.fromkeys(["by", "columns", "actions", "partner_actions", "group_size"])
DEFAULTS |= dict.fromkeys(["missing", "repeated", "spellings"], "refuse") | {"strangers": False}


def experiment():
    """Two labs, each of which numbers its pairs from 1 and draws new ones for each match."""
    draws, rows, size = np.random.default_rng(1), [], PEOPLE // 2
    for lab, match in np.ndindex(2, MATCHES):
        pairs = 1 + lab * size + draws.permutation(size).reshape(-1, 2)
        for number, pair in np.ndindex(ROUNDS, len(pairs)):
            ids, coop = pairs[pair], draws.integers(2, size=2)
            for own, other in ((0, 1), (1, 0)):
                when = {"match": match + 1, "round": number + 1}
                when["period"] = match * ROUNDS + number + 1
                who = {"lab": lab + 1, "id": ids[own], "mate": ids[other], "group": pair + 1}
                who |= {"seat": own + 1, "duo": lab * size + pair}
                rows.append(when | who | {"coop": coop[own], "met": coop[other]})
    table = pd.DataFrame(rows)
    return table.assign(before=table.groupby(["id", "match"])["met"].shift())


TRUTH = experiment()
IN_ORDER = TRUTH.sort_values(["id", "period"])
# For each move: whether a match begins, and whether the person and the partner defect.
MOVES = np.column_stack([IN_ORDER["round"] == 1, 1 - IN_ORDER["coop"], 1 - IN_ORDER["met"]])


def saved(columns, table=TRUTH):
    """From 'id match round coop other_coop=met', where the second name is TRUTH's."""
    names = [each.split("=") for each in columns.split()]
    return pd.DataFrame({name[0]: table[name[-1]] for name in names})


def study_of(source, game=None, **options):
    return read_study(source, game, {}, checked_options(**DEFAULTS | {"actions": "1,0"} | options))


def moves_in(source, **options):
    [(_, seating)] = study_of(source, **options).parts
    return seating.moves


def remedies_in(message):
    """Each option that a refusal names, as arguments of `fit`."""
    for option, value in re.findall(r"--([a-z-]+) (\S+?)[.,;]?(?: |$)", message):
        if option == "columns":
            yield {"columns": dict(each.split("=") for each in value.split(","))}
        else:
            yield {option.replace("-", "_"): value}


def refusal_of(source, cause, **options):
    with pytest.raises(InputError, match=cause) as refusal:
        study_of(source, **options)
    return str(refusal.value)


def mended(source, cause, **options):
    """The moves that are read with the first remedy that the refusal names."""
    return moves_in(source, **options | next(remedies_in(refusal_of(source, cause, **options))))


def changed(column, rows, value, table=TRUTH):
    table = table.astype({column: object})
    table.loc[rows, column] = value
    return table


FLIPPED = TRUTH.assign(met=1 - TRUTH["met"])
LATE = TRUTH["match"] > 1
PADDED = changed("id", LATE, TRUTH["id"].map("{:03}".format))
UNEQUAL_LABS = TRUTH.assign(group=TRUTH["group"] + TRUTH["lab"])  # only some numbers are shared
MISREAD = {
    "matches, by groups": (saved("id period coop group=duo sg=match"), "change in round"),
    "matches, by names": (saved("id period coop partner=mate sg=match t=round"), "change in round"),
    "matches, beside stated actions": (
        saved("id period coop other_coop=met partner_id=mate sg=match"),
        "change in round",
    ),
    "pairs of four": (saved("seat lab id match round coop pair=group"), "a pair is two"),
    "groups of two labs": (saved("lab id match round coop group"), "'lab' divides every group"),
    "some groups of two labs": (saved("lab id match round coop group", UNEQUAL_LABS), "'lab' div"),
    "seats as names": (saved("id match round coop group=duo partner_id=seat"), "such as seats"),
    "seats as actions": (
        saved("id match round coop group=duo partner=seat", TRUTH.eval("seat = seat - 1")),
        "the partner's own row says",
    ),
    "two codings": (saved("id match round coop other_choice=met", FLIPPED), "other way round"),
    "two codings, by groups": (
        saved("id match round coop other_choice=met group=duo", FLIPPED),
        "own row says .* other way round",
    ),
    "two spellings": (saved("id match round coop other_coop=met", PADDED), "one name"),
    "two spellings of partners": (saved("id match round coop partner=mate", PADDED), "one name"),
    "rounds that start again": (saved("id round coop other_coop=met sg=match"), "both round 1"),
}


@pytest.mark.parametrize("case", MISREAD)
def test_a_misreading_is_refused_with_a_remedy_that_gives_the_true_moves(case):
    assert np.array_equal(mended(*MISREAD[case]), MOVES)


def test_a_game_for_two_has_no_groups_of_four_unless_the_user_says_so():
    table = saved("id match round coop group")
    message = refusal_of(table, "the game is for two", game="3,0;5,1")
    assert {"group_size": "4"} in remedies_in(message)
    study = study_of(table, game="3,0;5,1", group_size=4, strangers=True)
    assert study.reading.partners == (3, 3)


def test_a_group_size_settles_whether_a_trait_divides_groups():
    rows = {"id": [1, 2, 3, 4], "round": 1, "coop": [1, 1, 1, 0], "group": 1, "sex": [*"ffmm"]}
    refusal_of(pd.DataFrame(rows), "'sex' divides")
    for by in (None, "sex"):
        study = study_of(pd.DataFrame(rows), by=by, group_size=4)
        assert study.rows["partner_action"].tolist() == ["1|1|0"] * 3 + ["1|1|1"]


def test_a_mistyped_group_is_not_taken_for_gaps_in_all_other_rounds():
    table = saved("id match round coop group=duo", changed("duo", 0, 1))
    refusal_of(table, "3 people have '1' under 'group' .* usually in a smaller one", missing="cut")


def test_strangers_are_fitted_once_the_user_says_so():
    table = saved("id period coop group=duo")
    refusal_of(table, "match=HEADING.*--strangers")
    moves = moves_in(table, strangers=True)
    assert np.array_equal(moves[:, 1:], MOVES[:, 1:]) and moves[:, 0].sum() == PEOPLE
    with pytest.warns(Notice, match="--strangers changes nothing"):
        study_of(saved("id match round coop group=duo"), strangers=True)


def test_one_action_that_disagrees_is_refused_until_a_column_is_chosen():
    wrong = changed("met", 5, 1 - TRUTH["met"][5])
    table = saved("id match round coop other_coop=met partner_id=mate", wrong)
    by_rows, as_stated = remedies_in(refusal_of(table, "Row 6: 'other_coop' says"))
    assert np.array_equal(moves_in(table, **by_rows), MOVES)
    assert (moves_in(table, **as_stated) != MOVES).sum() == 1


def test_headings_that_contradict_each_other_are_refused_without_the_partners_rows():
    table = saved("id match round coop other_defect=met", FLIPPED).query("id == 1")
    assert np.array_equal(mended(table, "one of defecting"), MOVES[: MATCHES * ROUNDS])


@pytest.mark.parametrize(
    ("columns", "first", "cause"),
    [
        ("", np.nan, "in round one"),
        ("", 0, "not those that people made"),
        ("group=duo", 0, "own row says"),
    ],
)
def test_a_partners_previous_action_is_read_as_such(columns, first, cause):
    table = saved(f"id match round coop other_coop=before {columns}", TRUTH.fillna(first))
    moves, is_seen = mended(table, f"{cause}.* the round before"), IN_ORDER["round"] < ROUNDS
    assert np.array_equal(moves[:, :2], MOVES[:, :2])
    assert np.array_equal(moves[is_seen], MOVES[is_seen])


def test_an_action_of_the_same_round_is_not_taken_for_the_previous_one():
    table = saved("id match round coop partner_previous=met")
    assert np.array_equal(mended(table, "in the same round"), MOVES)


def test_previous_actions_give_the_same_fit_but_nothing_to_carry_into_the_next_match():
    table = saved("id match round coop partner_previous=before")
    options = {"methods": "grim,bush-mosteller:aspiration=2,rate=0.5", "game": "3,0;5,1"}
    options |= {"actions": "1,0", "samples": 0}
    with pytest.raises(InputError, match="--carry none"):
        fit(table, **options)
    whole = fit(saved("id match round coop other_coop=met"), carry="none", **options)
    assert fit(table, carry="none", **options).likelihoods.equals(whole.likelihoods)


@pytest.mark.parametrize(
    "table",
    [
        saved(
            "id match round coop partner=mate", changed("id", LATE, TRUTH["id"].map("{}.0".format))
        ),
        saved("id match round coop group=duo", changed("duo", 0, "0.0")),
        saved("id match round coop other_coop=met group=lab"),  # a pool from which pairs are drawn
        saved("id match round coop other_coop=met partner_id=seat"),
    ],
)
def test_what_has_one_reading_needs_no_option(table):
    assert np.array_equal(moves_in(table), MOVES)


@pytest.mark.parametrize("computer", [0, 1, "copies"])
def test_people_who_played_a_computer_are_not_refused(computer):
    table = pd.DataFrame({"id": np.repeat([1, 2], 8), "round": [*range(8)] * 2, "coop": [0, 1] * 8})
    replies = table.groupby("id")["coop"].shift(fill_value=1) if computer == "copies" else computer
    assert study_of(table.assign(other_coop=replies)).reading.confirmed == 0


def test_two_spellings_may_be_two_people():
    rows = {"id": ["Ann", "ann"], "round": 1, "coop": 1, "other_coop": 1}
    assert study_of(pd.DataFrame(rows)).reading.people == 2  # as both moved at once
    table = pd.DataFrame(rows | {"match": [1, 2]})
    same, different = remedies_in(refusal_of(table, "row 1 has 'Ann' and row 2 has 'ann'"))
    assert [study_of(table, **each).reading.people for each in (same, different)] == [1, 2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"partner_actions": "0,1"}, "Leave out --partner-actions"),
        ({"group_size": 3}, "the largest group has 2"),
        ({"group_size": 1}, "group_size should be"),
        ({"columns": {"partner_action": "coop", "partner_previous": "coop"}}, "Name only one"),
        ({"game": Game.named("commons")}, "--actions takes a different code"),
    ],
)
def test_an_option_that_does_not_fit_the_table_is_refused(options, cause):
    refusal_of(saved("id match round coop group=duo"), cause, **options)


# Other programs' files


def otree_export(apps):
    """Each of `apps` is a name and its rows, and a questionnaire comes last."""
    wide = TRUTH.groupby("id")["lab"].first().to_frame("session.code")
    fields = {"coop": "player.cooperate", "group": "group.id_in_subsession"}
    fields |= {"match": "subsession.sg"}
    for app, rows in apps.items():
        for number, (_, played) in enumerate(rows.groupby("period"), 1):
            own = played.set_index("id")[[*fields]].rename(columns=fields)
            wide = wide.join(own.add_prefix(f"{app}.{number}."))
    return wide.assign(**{"survey.1.player.age": 20}).rename_axis("participant.code").reset_index()


def test_otrees_wide_export_with_matches_in_one_app_or_in_several(tmp_path):
    otree_export({"pd": TRUTH}).to_csv(path := tmp_path / "all_apps_wide.csv", index=False)
    assert np.array_equal(mended(path, "match=subsession.sg"), MOVES)
    apps = otree_export({f"pd{match}": rows for match, rows in TRUTH.groupby("match")})
    with pytest.warns(Notice, match=f"no such action: {PEOPLE}"):
        moves = mended(apps.filter(regex="^(?!.*sg$)"), "match=app")
    assert np.array_equal(moves, MOVES)


def ztree_file(path, treatment):
    """Two sessions, each with a practice period and a last treatment that has no Choice."""
    lines = []
    for (lab, period), rows in TRUTH.groupby(["lab", "period"]):
        session, row = f"24010{lab}_1000", rows.iloc[0]
        start = [session, int(row[treatment]) if treatment else 1]
        number = int(row["round"]) if treatment else period
        order = ["id", "group", "coop"] if lab == 1 else ["coop", "group", "id"]
        headings = [{"id": "Subject", "group": "Group", "coop": "Choice"}[each] for each in order]
        lines += [[*start, "globals", "Period", "NumPeriods"], [*start, "globals", number, 12]]
        lines.append([*start, "subjects", "Period", *headings, *([] if treatment else ["Match"])])
        for cells in rows[order if treatment else [*order, "match"]].to_numpy():
            if period == 1:
                lines.append([*start, "subjects", 0, *cells])
            lines.append([*start, "subjects", number, *cells])
    lines += [
        [session, 9, "subjects", "Period", "Subject", "Age"],
        [session, 9, "subjects", 1, 7, 20],
    ]
    path.write_text("".join("\t".join(map(str, line)) + "\t\n" for line in lines))
    return path


def test_ztrees_raw_file_with_matches_in_one_treatment_or_in_several(tmp_path):
    with pytest.warns(Notice, match=f"practice periods left out: {PEOPLE}"):
        assert np.array_equal(moves_in(ztree_file(tmp_path / "a.xls", None)), MOVES)
    assert np.array_equal(
        mended(ztree_file(tmp_path / "b.xls", "match"), "treatment_number"), MOVES
    )


@pytest.mark.parametrize("version", [114, 118])
def test_a_stata_file_is_read_with_its_labels(tmp_path, version):
    table, path = saved("id match round coop partner_id=mate").astype("float32"), tmp_path / "a.dta"
    table.to_stata(path, write_index=False, version=version)
    assert np.array_equal(moves_in(path), MOVES)
    labels = {"coop": {0: "Defect", 1: "Cooperate"}}
    table.to_stata(path, write_index=False, version=version, value_labels=labels)
    assert np.array_equal(moves_in(path, actions=None), MOVES)
    path.write_bytes(path.read_bytes()[:200])
    refusal_of(path, "not readable as a Stata file")


def test_the_command_prints_what_it_understood(cli, tmp_path):
    table = saved("id period coop other_coop=met group=duo lab", FLIPPED)
    table.to_csv(tmp_path / "a.csv", index=False)
    options = "--methods grim --actions 1,0 --partner-actions 0,1 --strangers --group-size 2"
    status, printed, errors = cli("fit", "a.csv", "--spellings", "same", *options.split())
    assert status == 0, errors
    assert printed.splitlines()[:6] == [
        "Read as a table: 12 people, 1 match each, 1 partner at a time.",
        "Columns: person=id, round=period, action=coop, partner_action=other_coop, group=group.",
        "Not read: lab.",
        "Actions: 1 is C, 0 is D.",
        "Partners' actions: 0 is C, 1 is D.",
        "Partners' actions are those in their own rows, in 144 of 144 moves.",
    ]


def test_the_result_holds_what_was_understood():
    table = saved("id sg=match round coop partner=mate").query("id != 1 or sg == 1")
    options = {"columns": {"match": "sg"}, "actions": "1,0", "missing": "cut", "samples": 0}
    reading = fit(table, "grim", **options).reading
    assert (reading.people, reading.matches, reading.partners) == (PEOPLE, (1, 3), (1, 1))
    assert reading.columns["match"] == "sg" and reading.actions == {"1": "C", "0": "D"}


def test_actions_in_words_are_not_taken_for_headings(tmp_path):
    fields = ("player.decision", "group.id_in_subsession")
    headings = ["participant.code", *(f"pd.{n}.{field}" for n in (1, 2) for field in fields)]
    rows = [",".join(headings), "a,Cooperate,1,Defect,1", "b,Defect,1,Defect,1"]
    (path := tmp_path / "wide.csv").write_text("\n".join(rows))
    assert moves_in(path, actions=None).tolist() == [[1, 0, 1], [0, 1, 1], [1, 1, 0], [0, 1, 1]]


def test_a_trait_does_not_split_groups_because_one_row_is_missing():
    table = saved("id match round coop group=duo").assign(sex=TRUTH["id"] % 2).iloc[:-1]
    assert len(moves_in(table, by="sex", missing="cut")) == len(TRUTH) - 2


def large_session(seed, name):
    """24 people in pairs, who mostly cooperate."""
    coop = (np.random.default_rng(seed).random((20, 12, 2)) < 0.8).astype(int)
    rounds, people = np.divmod(np.arange(coop.size), 24)
    moves = {"coop": coop.ravel(), "other_choice": coop[..., ::-1].ravel()}
    return pd.DataFrame({"session": name, "id": people, "round": rounds + 1, **moves})


@pytest.mark.parametrize("seed", range(3))
def test_reversed_codes_are_found_in_one_session_and_though_somebody_is_left_out(seed):
    right, other = (large_session(seed, name).query("id != 5") for name in "ab")
    assert len(moves_in(right)) == len(right)
    reversed_codes = right.assign(other_choice=1 - right["other_choice"])
    for table in (reversed_codes, pd.concat([reversed_codes, other])):
        refusal_of(table, "coded the other way round")
