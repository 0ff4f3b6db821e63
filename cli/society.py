"""dilemmas society"""

from .methods import described
from .options import LoadMethods, load_methods
from .output import print_table


def society(code: LoadMethods = None) -> None:
    """List the rules of selection, matching, rewiring, movement and reputation."""
    from ..model.society.catalogue import KINDS, rules_for

    load_methods(code)
    rules = [rule for setting in KINDS for rule in rules_for(setting).values()]
    print_table(["setting", "rule", "meaning"], ((r.setting, r.name, r.summary) for r in rules))
    rows = ((r.name, *described(each)) for r in rules for each in r.settable().values())
    print_table(["rule", "parameter", "default", "range", "meaning"], rows)
    print("Give parameters as in --selection fermi:temperature=0.5,every=10.")
    print("In a sweep, vary one as in --vary selection.temperature=0.1,1.")
