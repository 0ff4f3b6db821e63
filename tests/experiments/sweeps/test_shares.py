"""A share of a method, or of a trait's value, as an axis."""

import pytest

from dilemmas import InputError, Sweep, run_sweep


def mixes(settings, axis, name="method"):
    return [getattr(cell.settings, name) for cell in Sweep(settings=settings, vary=axis).cells]


def test_the_others_keep_their_proportions():
    mix = {"method": "NM=0.6,NR=0.2,adaptive:patience=5=0.2"}
    assert mixes(mix, {"share.adaptive": [0, 0.6]}) == [
        {"NM": 0.75, "NR": 0.25, "adaptive:patience=5": 0},
        {"NM": 0.3, "NR": 0.1, "adaptive:patience=5": 0.6},
    ]
    assert mixes({}, {"share.alld": [0.25]}) == [{"AR": 0.75, "always-D": 0.25}]
    assert mixes({"traits": "tag:blue=0.5,red=0.5"}, {"share.tag.red": [0.25]}, "traits") == [
        {"tag": {"blue": 0.75, "red": 0.25}}
    ]


def test_a_file_gives_numbers_as_labels_and_figures(tmp_path):
    (tmp_path / "plan.toml").write_text(
        """
        trials = 2
        cycles = 3
        [settings]
        method = "always-C"
        traits = { tag = { Red = 0.5, blue = 0.5 } }
        place = { "tag=Red" = { start = "D" } }
        [vary]
        share.always-D = [0, 0.5]
        share.tag.Red = [0, 0.25, 1]
        """
    )
    summary = run_sweep(tmp_path / "plan.toml", tmp_path / "out").summary
    assert (
        summary["tag_Red_share"].tolist() == summary["share.tag.red"].tolist() == [0, 0.25, 1] * 2
    )
    assert (summary["cooperation"] == 1 - summary["share.always-D"]).all()
    assert (tmp_path / "out" / "heatmap.png").exists()
    assert run_sweep(tmp_path / "plan.toml", tmp_path / "out").summary.equals(summary)


@pytest.mark.parametrize(
    ("settings", "vary", "cause"),
    [
        ({}, {"share.AR": [0.5]}, "leaves the rest to nobody"),
        ({}, {"share.NM": [2]}, "A share should be less than or equal to 1"),
        ({"method": ["NM", "AR"]}, {"share.NM": [0.5]}, "cannot change a list"),
        ({}, {"share.tag.red": [0.5]}, "needs the trait tag"),
        ({"traits": "tag:a=0.5,b=0.5"}, {"share.tag.c": [0.5]}, "Unknown value of tag 'c'"),
        ({}, {"share.NM": [0.25], "share.NR": [0.25]}, "Only one share of each mix"),
    ],
)
def test_a_share_that_cannot_be_set(settings, vary, cause):
    with pytest.raises(InputError, match=cause):
        Sweep(settings=settings, vary=vary)
