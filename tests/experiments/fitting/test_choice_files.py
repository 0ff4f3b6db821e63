"""Tables of choices as people save them, and the command that fits them."""

import subprocess
import sys

import pandas as pd
import pytest

from dilemmas import Game, InputError, Notice, fit

METHODS = "always-D,tit-for-tat"
ROWS = ["1,1,1,C,D", "1,1,2,D,D", "1,1,3,D,C", "2,1,1,D,C", "2,1,2,D,D", "2,1,3,C,D"]
CLEAN = "\n".join(["id,match,round,action,partner_action", *ROWS]) + "\n"
CHANCES = [1, 1, 1, 0, 0, 0]  # of tit-for-tat


@pytest.fixture
def chances(tmp_path):
    def read(text, **options):
        (path := tmp_path / "choices.csv").write_bytes(text.encode())
        return fit(path, METHODS, samples=0, **options).moves["chance_tit-for-tat"].tolist()

    return read


def under(headings, rows=ROWS):
    return "\n".join([headings, *rows])


def with_last(heading, cells):
    return under(
        f"id,match,round,action,{heading}", [r[:-1] + c for r, c in zip(ROWS, cells, strict=True)]
    )


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.lower(),
        "\ufeffSession of 3 May\n\n" + CLEAN.replace(",", "; ").replace("\n", "\r\n;;;;\r\n"),
        under("Subject,Supergame,Period,Choice,Other.Choice", ROWS[::-1]),
        under("player\tgame\tRound number\tmove\tpartner", [r.replace(",", "\t") for r in ROWS]),
        CLEAN.replace("C", "Cooperate").replace("D", "defect"),
        under(
            '"id","match","round","action","partner"', [f'"{n}",{r}' for n, r in enumerate(ROWS, 1)]
        ),
        under("id,match,round,action,partner", [r[:4] + str(int(r[4]) - 1) + r[5:] for r in ROWS]),
        CLEAN.replace("2,1,1,D,C", "id,match,round,action,partner_action\n2,1,1,D,C"),
        with_last("partner", "222111"),
        with_last("pair", "aaaaaa"),
        CLEAN.replace("2,1,1,D,C", "2,1.0,1,D,C"),
    ],
)
def test_a_table_as_people_save_it_gives_the_clean_result(chances, text):
    assert chances(text) == CHANCES


def test_a_workbook_gives_it_too(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN)
    pd.read_csv(tmp_path / "a.csv").to_excel(tmp_path / "a.xlsx", index=False)
    assert fit(tmp_path / "a.xlsx", METHODS).moves["chance_tit-for-tat"].tolist() == CHANCES


CODED = under(
    "id,match,round,action,partner", [r.replace("C", "1").replace("D", "0") for r in ROWS]
)


@pytest.mark.parametrize(
    ("text", "words", "options", "expected"),
    [
        (CODED, "Row 2: '1' could mean C or D", {"actions": "1,0"}, CHANCES),
        (
            under("nr,match,t,action,partner"),
            "holds the person",
            {"columns": {"person": "NR", "round": "t"}},
            CHANCES,
        ),
        (
            under("id,round,period,action,partner"),
            "Both 'round' and 'period'",
            {"columns": {"match": "round"}},
            CHANCES,
        ),
        (CLEAN + "1,1,3,C,C", "Rows 4 and 8 are both round 3", {"repeated": "first"}, CHANCES),
        (CLEAN + "1,1,3,C,C", "Rows 4 and 8", {"repeated": "last"}, [1, 1, 0, 0, 0, 0]),
        (
            CLEAN.replace("1,1,2,D,D\n", ""),
            "Row 3: round 2 is missing",
            {"missing": "cut"},
            [1, 0, 0, 0],
        ),
        (
            CLEAN.replace("1,1,2,D,D", "1,1,2,NA,D"),
            "Row 3: the action is missing",
            {"missing": "skip"},
            [1, 1, 0, 0, 0],
        ),
        (
            CLEAN.replace("2,1,1,D,C\n", ""),
            "round 1 is missing, for person '2'",
            {"missing": "cut"},
            [1, 1, 1],
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::dilemmas.Notice")
def test_a_doubt_is_refused_until_an_option_settles_it(chances, text, words, options, expected):
    with pytest.raises(InputError, match=f"choices.csv: .*{words}"):
        chances(text)
    assert chances(text, **options) == expected


def test_rows_that_are_left_out_are_counted(chances):
    with pytest.warns(Notice, match="Rows left out: 1"):
        chances(CLEAN.replace("1,1,2,D,D\n", ""), missing="cut")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        (under("id,match,round,action,partner", []), "no choices"),
        (CLEAN.replace("1,1,2,D", "1,1,2.5,D"), "Row 3: a round is a whole number"),
        (CLEAN.replace("1,1,2,D", ",1,2,D"), "Row 3 has no person"),
        (CLEAN.replace("1,1,2,D", "1,1,2,X"), "Row 3: 'X' is not one of the actions"),
        (CLEAN.replace("1,1,2,D,D", "1,1,2,D,D,D"), "Row 3 has 6 cells"),
        (CLEAN.replace("1,1,2,D,D", "1,1,2,D,DC"), "another role or number of partners"),
        (with_last("payoff", "123456"), "holds the partner's action"),
    ],
)
def test_a_faulty_table_is_refused_by_cause(chances, text, words):
    with pytest.raises(InputError, match=words):
        chances(text)


def test_moves_that_a_person_did_not_make_are_followed_but_not_scored():
    rows = {"id": 1, "round": [1, 2, 3], "action": [*"DDC"], "partner": [*"DCC"]}
    found = fit(pd.DataFrame(rows | {"moved_by": ["absent", "Person.", "person"]}), METHODS)
    assert found.people.loc[0, ["moves", "method"]].tolist() == [2, "tit-for-tat"]
    assert found.groups["slip"][0] == 0


def test_a_latecomer_is_fitted_only_where_the_game_has_no_state():
    rows = {"id": [1, 1, 2], "round": [1, 2, 2], "moved_by": "person"}
    dilemma = pd.DataFrame(rows | {"action": "C", "partner_action": "C"})
    assert len(fit(dilemma, "RD", samples=0).people) == 2
    effort = Game.named("commons").actions[0]
    commons = dilemma.assign(action=effort, partner_action=effort)
    with pytest.raises(InputError, match="'2' came late"):
        fit(commons, "RD", game="commons")
    with pytest.warns(Notice, match="left out: 1"):
        found = fit(commons, "RD", game="commons", missing="cut", samples=0)
    assert found.people["person"].tolist() == ["1"]


def test_the_command_writes_its_tables_and_keeps_names_as_text(tmp_path):
    (tmp_path / "a.csv").write_text(CODED.replace("\n2,", "\n=2+2,").replace("id,", "nr,"))
    options = ["--methods", METHODS, "--actions", "1,0", "--columns", "person=nr", "--out", "found"]
    command = [sys.executable, "-m", "dilemmas.cli", "fit", "a.csv", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "2 people, 6 moves" in done.stdout, done.stderr
    shares = pd.read_csv(tmp_path / "found/shares.csv")
    assert shares.columns.tolist()[:3] == ["group", "method", "share"]
    assert shares["share"].sum() == pytest.approx(1, abs=0.001)
    assert pd.read_csv(tmp_path / "found/people.csv")["person"].tolist() == ["1", "'=2+2"]


@pytest.mark.parametrize(("heading", "cells"), [("group", "1111"), ("partner", "2121")])
@pytest.mark.parametrize("columns", [{}, {"person": "Session+Subject"}])
def test_people_and_groups_belong_to_their_session(heading, cells, columns):
    rows = {"Session": [*"AABB"], "Subject": [1, 2, 1, 2], "Period": 1, "Choice": [*"CCDD"]}
    with pytest.warns(Notice, match="different person"):
        moves = fit(pd.DataFrame(rows | {heading: [*cells]}), METHODS, columns=columns).moves
    assert moves["person"].tolist() == ["A 1", "A 2", "B 1", "B 2"]
    assert moves["partner_action"].tolist() == [*"CCDD"]


def test_matches_go_by_their_numbers_or_else_by_each_persons_rows():
    rows = {"id": [1, 1, 2, 2], "round": 1, "action": "C", "partner": "C"}
    for names, expected in ((["M10", "M9"] * 2, ["M9", "M10"] * 2), ([*"baab"], [*"baab"])):
        assert (
            fit(pd.DataFrame(rows | {"match": names}), METHODS).moves["match"].tolist() == expected
        )


def test_a_group_that_has_lost_a_member_has_a_gap(chances):
    text = under("id,round,action,group", ["1,1,C,g", "2,1,C,g", "3,1,D,g", "1,2,C,g", "2,2,C,g"])
    with pytest.raises(InputError, match="the partner's action is missing"):
        chances(text)
    with pytest.warns(Notice):
        assert chances(text, missing="cut") == [1, 1, 0]


def test_a_column_that_is_named_is_the_one_that_is_used():
    rows = {"id": [1, 2], "round": 1, "action": [True, False], "other_choice": 1, "mate": [2, 1]}
    table = pd.DataFrame(rows).replace({"id": {1: 7}, "mate": {1: 7}}).set_index("id", drop=False)
    found = fit(table, METHODS, columns={"partner": "mate"}, actions=[1, 0])
    assert found.moves["partner_action"].tolist() == ["True", "False"]


@pytest.mark.parametrize("hole", ["NA", "#REF!", "inf"])
def test_a_missing_number_is_no_match_or_person(chances, hole):
    for row, name in ((f"2,{hole},1,D,C", "match"), (f"{hole},1,1,D,C", "person")):
        with pytest.raises(InputError, match=f"Row 5 has no {name}"):
            chances(CLEAN.replace("2,1,1,D,C", row))


def test_a_row_without_a_session_is_not_another_persons():
    rows = {"session": [1, None], "id": 1, "match": [1, 2], "round": 1, "action": "C"}
    with pytest.raises(InputError, match="Row 2 has no session"):
        fit(pd.DataFrame(rows | {"partner": "C"}), METHODS)


def test_a_missing_action_is_blamed_on_its_own_row_and_not_the_partners(chances):
    with pytest.raises(InputError, match="Row 6: the action is missing"):
        chances(with_last("pair", "aaaaaa").replace("2,1,2,D", "2,1,2,NA"))


def test_people_without_a_group_are_not_each_others_partners(chances):
    with pytest.raises(InputError, match="partner's action is missing"):
        chances(with_last("pair", ["a", "NA", "a"] * 2))


@pytest.mark.parametrize(
    ("column", "partners_did"),
    [
        ({"partner": [2, 1, 4, 3]}, ["C", "C", "C", "D"]),
        ({"group": [1, 1, 2, 2]}, ["C", "C", "C", "D"]),
        ({"group": 1, "trait": [*"abbb"]}, ["C|D|C", "C|D|C", "C|C|C", "C|C|D"]),
    ],
)
def test_dividing_people_by_a_trait_leaves_them_their_partners(column, partners_did):
    rows = {"id": [1, 2, 3, 4], "round": 1, "action": [*"CCDC"], "trait": [*"abab"]}
    moves = fit(pd.DataFrame(rows | column), METHODS, by="trait", samples=0).moves
    assert moves.sort_values("person")["partner_action"].tolist() == partners_did


def test_treatments_may_use_the_same_names_for_their_groups():
    rows = {"id": range(5), "round": 1, "action": [*"CDCCD"], "group": 1, "arm": [*"aabbb"]}
    with pytest.warns(Notice, match="a different group in each"):
        moves = fit(pd.DataFrame(rows), METHODS, by="arm", samples=0).moves
    assert moves["partner_action"].tolist() == ["D", "C", "C|D", "C|D", "C|C"]
