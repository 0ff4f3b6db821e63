import gzip
import io
import re
import zipfile

import openpyxl
import pandas as pd
import pytest

from dilemmas.model import Game, InputError
from dilemmas.model.files.games.reader import LAYOUTS
from dilemmas.model.files.tables import table_of
from dilemmas.model.settings.from_files import with_files

CLASSIC = Game.from_table(C=[3, 0], D=[5, 1])


def payoffs(content, name="game.csv"):
    game = Game.from_bytes(content.encode() if isinstance(content, str) else content, name)
    return game.payoffs(game.players - 1).tolist()


@pytest.mark.parametrize(
    "content",
    [
        b"d,C,D\n0,3,5\n1,0.5,1\n",
        b"\xef\xbb\xbfMy game;;\r\n;;\r\nDefectors;c;d\r\n0;3;5\r\n\r\n1;0,5;1\r\n;;\r\n",
        "k\tC\tD\n0\t3\t5\n1\t0.5\t1\n".encode("utf-16"),
        b"D,defectors,C\n1,1,0.5\n5,0,3",
        b"action,0,1\nD,5,1\nC,3,0.5",
        b"d,0,1\nC,3,0.5\nD,5,1",
        b',"C", "3","0,5"\n,d,5,1',
    ],
)
def test_game_files_as_people_save_them(content):
    assert Game.from_bytes(content, "game.csv").payoffs(1).tolist() == [[3, 0.5], [5, 1]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"C,D\n3,5\nx,1", "Row 3: 'x' is not a finite number"),
        (b"C,D\n3,5\n0", "Row 3: a cell is empty"),
        (b"C,D\n3,5\n0,5,1", "Row 3 has more cells"),
        (b"C;D\n3;5\n1,000;1", "thousands or decimals"),
        (b"d,C,D\n0,3,5\n2,0,1", "counted from 0 to 1"),
        (b"C,D\n3,5\nnan,1", "Row 3: 'nan' is not a finite"),
        (b"C;D\n0,5;5\n1.400;1", "Row 3: the point in 1.400"),
        (b"k,C,D\n0,3,5\n1,1e300,1", "between -1e100 and 1e100"),
        (b"caf\xe9\nC,D\n3,5\n0,1", "Save it as UTF-8"),
        (b"", "empty"),
    ],
)
def test_bad_game_files_name_the_cause(content, message):
    with pytest.raises(InputError, match=f"game.csv: .*{message}"):
        Game.from_bytes(content, "game.csv")


def test_toml_game():
    assert Game.from_bytes(b"c = [3, 0]\nD = [5, 1]", "table.toml") == CLASSIC


@pytest.mark.parametrize(
    "content",
    [
        ",C,D\nC,3,0\nD,5,1",
        ",D,C\nD,1,5\nC,0,3",
        ",C,D\nD,5,1\nC,3,0",
        "Payoffs\n\nme \\ partner,Cooperate,Defect\nCooperate,3,0\nDefect,5,1\nFrom a textbook",
        ",Other defects,Other cooperates\nI cooperate,0,3\nI defect,1,5",
        ",,Player 2,\n,,Cooperate (C),Defect (D)\nPlayer 1,Cooperate (C),3,0\n,Defect (D),5,1",
        '"C" "D"\n"C" 3 0\n"D" 5 1',
        ",C,D,note\nC,3,0,case 1\nD,5,1,case 2",
        '"","strategy","C","D"\n"1","C",3,0\n"2","D",5,1',
        "k,C,D,best reply\n0,3,5,D\n1,0,1,D",
        "defectors,chosen,C,D\n0,D,3,5\n1,C,0,1",
        "C,D,action\n3,0,C\n5,1,D",
        ',C,D\nC,"3,3","0,5"\nD,"5,0","1,1"',
        ";C;D\nC;3,3;0,5\nD;5,0;1,1",
        ',C,D\nC,"(3, 3)","(0, 5)"\nD,"(5, 0)","(1, 1)"',
        ",C,D\nC,(3, 3),(0, 5)\nD,(5, 0),(1, 1)",
        ",C,,D,\nC,3,3,0,5\nD,5,0,1,1",
        ",D,C\nD,1/1,5/0\nC,0/5,3/3",
        "\tC\tD\nC\t(3,0; 3,0)\t(0,0; 5,0)\nD\t(5,0; 0,0)\t(1,0; 1,0)",
        "cooperators,C,D\n0,0,1\n1,3,5",
        "n_cooperators,0,1\nC,0,3\nD,1,5",
        ",0 cooperators,1 cooperator\nC,0,3\nD,1,5",
        "c,C,D\n0,0,1\n1,3,5",
        "others playing C,C,D\n0,0,1\n1,3,5",
        "non-cooperators,C,D\n0,3,5\n1,0,1",
        "cooperators,defectors,C,D\n0,1,0,1\n1,0,3,5",
        ",defectors,C,D\n0,1,0,1\n1,0,3,5",
        "Unnamed: 0,k,C,D\n0,1,0,1\n1,0,3,5",
        '"defectors" "C" "D"\n"1" 1 0 1\n"2" 0 3 5',
        ",C,D\nPartner defects,0,1\nPartner cooperates,3,5",
        "defectors,C,D\none,0,1\nnone,3,5",
        "k,C,D,note\n0,3,5,all cooperate\n1,0,1,the other defects",
        "C = [3, 0]\nD = [5, 1]",
        gzip.compress(b"k,C,D\n0,3,5\n1,0,1"),
    ],
)
def test_each_layout_gives_the_same_prisoners_dilemma(content):
    assert payoffs(content) == [[3, 0], [5, 1]]


def test_a_comma_is_decimal_unless_every_cell_of_a_matrix_is_a_pair():
    assert payoffs(";C;D\nC;3;0,5\nD;5;1") == [[3, 0.5], [5, 1]]
    assert payoffs("k;C;D\n0;3,5;5,5\n1;0,5;1,5") == [[3.5, 0.5], [5.5, 1.5]]


def test_cooperators_are_counted_among_the_partners():
    assert payoffs("cooperators,C,D\n0,1,4\n2,3,6\n1,2,5") == [[3, 2, 1], [6, 5, 4]]
    assert payoffs(",DD,CD,CC\nC,1,2,3\nD,4,5,6") == [[3, 2, 1], [6, 5, 4]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (";C;D\nC;3,5;0,5\nD;5,5;1,5", "Row 2: '3,5' could be one number or both"),
        (";C;D\nC;3;0,5\nD;5,0;1", "Row 2: '0,5' could be one number or both"),
        ("C;D\n3,3;0,5\n5,0;1,1", "Row 2: '3,3' could be one number or both"),
        ("partner,C,D\nC,3,5\nD,0,1", "Row 1: 'partner' could name the rows or the columns"),
        (",C,D\nsilent,3,0\nconfess,5,1", "Row 2: 'silent' could be your own action"),
        (",C,D\nC,3\nD,5,1", "Row 2 needs two payoffs"),
        (",C,D\nC,3,0\nD,5,1\nC,2,0", "Row 4 gives the payoffs of C a second time"),
        ("cooperators,C,D\n1,0,1\n2,3,5", "cooperating partners should be counted from 0 to 1"),
        ("cooperators,defectors,C,D\n0,0,0,1\n1,1,3,5", "'cooperators' and 'defectors' disagree"),
        (",C,D\nC,3,D", "Row 1 needs two rows under it"),
        ("3,0\n5,1", "Expected two columns headed C and D"),
    ],
)
def test_what_has_no_single_reading_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        payoffs(content)


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def edited(data, *changes):
    source, file = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            member = source.read(name)
            for old, new in changes:
                member = member.replace(old, new)
            target.writestr(name, member.replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>"))
    return file.getvalue()


def test_excel():
    matrix = [["My game"], [], [None, None, "C", "D"], [None, "C", 3.0, 0.1], [None, "D", 5, "1"]]
    notes = [["C", "means cooperate"], ["D", "means defect"]]
    assert payoffs(workbook(notes=notes, game=matrix), "g.xlsx") == [[3, 0.1], [5, 1]]
    pd.DataFrame({"defectors": [1.0, 0.0], "C": [0, 3], "D": [1, 5]}).to_excel(file := io.BytesIO())
    assert payoffs(file.getvalue(), "g.xlsx") == [[3, 0], [5, 1]]
    with pytest.raises(InputError, match="'one' and 'two' could each hold the game"):
        payoffs(workbook(one=matrix, two=matrix), "g.xlsx")


def test_a_formula_counts_as_its_saved_result():
    unsaved = edited(workbook(game=[["C", "D", "k"], [3, "=A2+2", 0], [0, 1, 1]]))
    assert payoffs(edited(unsaved, (b"<v></v>", b"<v>5</v>"))) == [[3, 0], [5, 1]]
    for content in (unsaved, edited(unsaved, (b"<v></v>", b"<v>0</v>"))):
        with pytest.raises(InputError, match="Row 2 of sheet 'game' has a formula with no saved"):
            payoffs(content)


def test_an_existing_file_is_a_file_and_a_folder_is_not(tmp_path):
    (tmp_path / "snowdrift").mkdir()
    for name in ("mine", "game.v2", "stag-hunt"):
        (tmp_path / name).write_text(",C,D\nC,3,0\nD,5,1")
        game = Game.of(with_files({"game": name}, tmp_path)["game"])
        assert game.payoffs(1).tolist() == [[3, 0], [5, 1]]
    for name in ("snowdrift", "x" * 5000):
        assert with_files({"game": name}, tmp_path) == {"game": name}
    with pytest.raises(InputError, match="Unknown game|parameter of"):  # the second after C:
        Game.of(str(tmp_path / "mine"))  # as links, lessons and the app give it


@pytest.mark.parametrize(
    "content",
    [
        "Number of cooperators\n,0,1\nC,0,3\nD,1,5",
        "My game\n,Number of cooperators\naction,0,1\nC,0,3\nD,1,5",
        ",cooperators,cooperators\n,0,1\nC,0,3\nD,1,5",
        "Number of cooperators\n,C,D\n0,0,1\n1,3,5",
        "Number of defectors\n,0,1\nC,3,0\nD,5,1",
        "Volunteer's dilemma\n,0,1\nC,3,0\nD,5,1",
        "n,C,D\n0,3,5\n1,0,1",
    ],
)
def test_counts_follow_their_heading_and_not_a_title(content):
    assert payoffs(content) == [[3, 0], [5, 1]]


def test_a_merged_heading_above_the_counts():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ([None, "Number of cooperators"], [None, 0, 1], ["C", 0, 3], ["D", 1, 5]):
        book.active.append(row)
    book.active.merge_cells("B1:C1")
    book.save(file)
    assert payoffs(file.getvalue(), "g.xlsx") == [[3, 0], [5, 1]]


@pytest.mark.parametrize(
    "content",
    [
        "helpers,C,D\n0,0,1\n1,3,5",
        ",0 helpers,1 helper\nC,0,3\nD,1,5",
        ",helpers\n,0,1\nC,0,3\nD,1,5",
        "Number of helpers\n,0,1\nC,0,3\nD,1,5",
    ],
)
def test_counts_under_an_unknown_heading_are_refused(content):
    with pytest.raises(InputError, match="helpers' does not say which partners are counted"):
        payoffs(content)


@pytest.mark.parametrize(
    "content",
    [
        "C,D\n3,0\n5,1",
        "Cooperate;Defect\n3;0\n5;1",
        "C,D,best reply\n3,0,D\n5,1,D",
        '"","C","D"\n"1",3,0\n"2",5,1',
        ",C,D\n0,3,0\n1,5,1",
        "action,C,D\n0,3,0\n1,5,1",
    ],
)
def test_two_unnamed_rows_are_refused_with_both_ways_to_write_them(content):
    with pytest.raises(InputError, match="do not say what they stand for") as refusal:
        payoffs(content)
    ways = re.findall(r'"(.*?)"', str(refusal.value))
    textbook, by_defectors = (payoffs(way.replace(" / ", "\n")) for way in ways)
    assert (textbook, by_defectors) == ([[3, 0], [5, 1]], [[3, 5], [0, 1]])


@pytest.mark.parametrize(
    "content",
    [
        "C,D\n3,5\n2,4\n0,1",
        '"","C","D"\n"1",3,5\n"2",2,4\n"3",0,1',
        "C,D,chosen\n3,5,D\n2,4,D\n0,1,C",
    ],
)
def test_three_unnamed_rows_count_defectors(content):
    assert payoffs(content) == [[3, 2, 0], [5, 4, 1]]


def test_two_unnamed_rows_load_if_both_readings_are_one_game():
    assert payoffs("C,D\n2,0\n0,1") == [[2, 0], [0, 1]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (",C,D\nC,$100,0\nD,5,1", r"Row 2: '\$100' has a unit.*without the \$"),
        (",a,b\na,3 €,0 €\nb,5 €,1 €", "Row 2: '3 €' has a unit"),
        (",L,R\nU,1/1,2/2\nM,$3/$3,4/4", r"Row 3: '\$3/\$3' has a unit"),
        ("C,D\n30%,5\n2,4\n0,1", "Row 2: '30%' has a unit"),
        (",$1,$2\n$1,3,x\n$2,5,1", "Row 2: 'x' is not a finite number"),
        ("C,1,000,2,000\nD,3,000,4,000", "Row 1: the comma in 1,000.*Write 1000"),
    ],
)
def test_amounts_of_money_are_refused_as_such(content, message):
    with pytest.raises(InputError, match=message):
        payoffs(content)


def matrix_game(content):
    data = content.encode() if isinstance(content, str) else content
    game = Game.from_bytes(data, "game.csv")
    return game.action_names(), *(each.tolist() for each in game.matrices())


@pytest.mark.parametrize(
    "content",
    [
        ",a,b,c\na,1,2.5,3\nb,4,5,6\nc,7,8,9",
        "Week 3, game 2\n\nme \\ other;C;A;B\n;;;\na;3;1;2,5\nb;6;4;5\nc;9;7;8\nFrom a book",
        '"a" "b" "c"\n"a" 1 2.5 3\n"b" 4 5 6\n"c" 7 8 9',
        ",,Player 2\n,,a,b,c\nPlayer 1,a,1,2.5,3\n,b,4,5,6\n,c,7,8,9",
        ",,Player 2\n,,a,b,c\n,a,1,2.5,3\nPlayer 1,b,4,5,6\n,c,7,8,9",
        ",b,a,c\na,2.5/4,1/1,3/7\nb,5/5,4/2.5,6/8\nc,8/6,7/3,9/9",
        'Actions = ["a", "b", "c"]\nMatrix = [[1, 2.5, 3], [4, 5, 6], [7, 8, 9]]',
        workbook(
            notes=[["by", "a teacher"]],
            game=[[None, *"abc"], ["a", 1, 2.5, 3], ["b", 4, 5, 6], ["c", 7, 8, 9]],
        ),
    ],
    ids=range(8),
)
def test_each_layout_gives_the_same_symmetric_matrix(content):
    assert matrix_game(content)[:2] == ((("a", "b", "c"),), [[1, 2.5, 3], [4, 5, 6], [7, 8, 9]])


@pytest.mark.parametrize(
    "content",
    [
        ',L,M,R\nU,"1,0","1,2","0,1"\nD,"0,3","0,1","2,0"',
        ";L;M;R\nU;1,0;1,2;0,1\nD;0,3;0,1;2,0",
        ",L,M,R\nU,(1, 0),(1, 2),(0, 1)\nD,(0, 3),(0, 1),(2, 0)",
        ",L,,M,,R,\nU,1,0,1,2,0,1\nD,0,3,0,1,2,0",
        "L M R\nU 1/0 1/2 0/1\nD 0/3 0/1 2/0",
    ],
)
def test_each_layout_gives_the_same_two_roles(content):
    names = ("U", "D"), ("L", "M", "R")
    assert matrix_game(content) == (names, [[1, 1, 0], [0, 0, 2]], [[0, 2, 1], [3, 1, 0]])


def test_matrices_that_name_c_and_d_or_numbers():
    unequal = matrix_game(",Defect,Cooperate\nD,1/1,4/0\nC,0/5,3/3")
    assert unequal == ((("C", "D"),) * 2, [[3, 0], [4, 1]], [[3, 5], [0, 1]])
    assert matrix_game(",C,D,X\nC,3/3,0/5,1/2\nD,5/0,1/1,2/1")[0][1] == ("C", "D", "X")
    assert matrix_game(",C,D,P\nC,1,2,3\nD,4,5,6\nP,7,8,9")[0] == (("C", "D", "P"),)
    lettered = ";L;R\nA;1,2;3,4\nB;1,2;3,4\nC;1,2;3,4\nD;1,2;3,4"
    assert matrix_game(lettered)[0][0] == tuple("ABCD")
    assert matrix_game("Prices\n,2,1\n1,5,6\n2,7,8")[:2] == ((("1", "2"),), [[6, 5], [8, 7]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (",a,b,c\na,1,2,3\nb,4,5\nc,7,8,9", "ragged: row 1 names 3 columns, but row 3 fills 2"),
        (",a,b,c\na,1,2,3\nb,4,5,6\nc", "ragged.*row 4 fills 0"),
        (",a,b,A\na,1,2,3\nb,4,5,6\nc,7,8,9", "Row 1: two columns are both called 'A'"),
        (",a,b\na,1/1,2/2\nb,3/3,4/4\nb,3/3,4/4", "Row 4: two rows are both called 'b'"),
        (",a,b\na,1,2\n,3,4\nb,3,4", "Row 3: one of the rows has no action's name"),
        (",a,b\n" + "".join(f"r{n},1/1,2/2\n" for n in range(33)), "up to 32 rows, not 33"),
        (",L,R\nU,1,2\nM,3,4", "the rows and the columns need the same actions"),
        (",a,b\na,1/1,2\nb,3/2,4/4", "Row 2: '2' is not a pair"),
        (",a,b\na,1,x\nb,3,4", "Row 2: 'x' is not a finite number"),
        (";a;b\na;2,1;0,0\nb;0,0;1,2", "Row 2: '2,1' could be one number or both"),
        ("opponent,a,b\na,1,2\nb,3,4", "could name the rows or the columns"),
        ("k;C;D\n0;3,5;5,5\n2;0,5;1,5", "counted from 0 to 1"),
        ("U,1/1,2/2\nM,3/3,4/4\nB,5/5,6/6", "an action's name above each column"),
        (",L,M,R\n,1/1,2/2,3/3\n,4/4,5/5,6/6", "Row 2 starts with payoffs"),
        (',a,b\na,1,2\nb,"1,200.5",4', "Row 3: '1,200.5' is not a finite number"),
    ],
    ids=range(15),
)
def test_a_bad_matrix_is_refused_by_cause(content, message):
    with pytest.raises(InputError, match=message):
        matrix_game(content)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (",C,D,X\nC,3/3,0/5,1/2\nD,5/0,1/1,2/1", "a matrix with more actions than C and D"),
        (",C,D\nC,3,0\nD,5,1", "a matrix of C and D"),
        ("defectors,C,D\n0,3,5\n1,0,1", "a column for each action"),
        ("defectors,0,1\nC,3,0\nD,5,1", "a row for each action"),
        (",a,b,c\na,1,0,0\nb,0,2,0\nc,0,0,3", "any matrix"),
    ],
)
def test_each_layout_is_the_first_to_find_its_own_example(content, name):
    assert next(each.name for each in LAYOUTS if each.find(table_of(content))) == name
