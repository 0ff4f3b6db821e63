"""The Games page, with a table of payoffs."""

from helpers import ROOT


def test_the_game_editor_and_uploads_keep_names_as_text(tab):
    tab.click("Games")
    assert "bog" in tab.text(".verdict")
    tab.fill("Payoff of C when 0 others", "5")
    assert "selection" in tab.text(".verdict") and "Strict Nash" in tab.texts(".outcomes tr")[1]
    tab.upload("game_file", "<i>g.csv", (ROOT / "examples/game.csv").read_bytes())
    assert "competition" in tab.text(".verdict")
    tab.click("Watch a group")
    assert tab.text(".game b") == "<i>g."
    tab.choose("Game", "snowdrift")
    absent = b"0 1 1\n1 0 0\n9 9 9"
    tab.click("More settings")
    tab.upload("network", "class.dat", absent)
    tab.fill("Numbers that mean", "9")  # which the refusal has unfolded
    tab.upload("network", "class.dat", absent)
    assert "3 answers marked as missing" in tab.text(".read")
    tab.fill("Numbers that mean", "")
    tab.upload("network", "n.csv", b"from,to\n<img src=x>,{{1+1}}\n{{1+1}},c")
    assert tab.texts(".disc small") == ["<img src=x>", "{{1+1}}", "c"]
