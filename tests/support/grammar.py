"""Random pieces of a method, from a grammar of what students write."""

import re

RULES = {
    "real": [
        *(
            "self.x",
            "now.reward",
            "now.luck",
            "self.row[<place>]",
            "self.q[now.action]",
            "<decimal>",
        ),
        *(
            "(<real> + <real>)",
            "(<real> - <number>)",
            "(<number> * <real>)",
            "(<number> / <number>)",
        ),
        *("(<real> // <number>)", "(<real> % <number>)", "(<real> ** <power>)", "(-<real>)"),
        *("abs(<real>)", "max(<real>, <number>)", "min(<number>, <real>)", "float(<number>)"),
        *("round(<real>, <digits>)", "(<real> if <flag> else <number>)", "halved(<real>)"),
        *("math.<function>(<number>)", "np.<function>(<number>)", "math.exp(300 * <real>)"),
        *("<array>.<reduction>()", "np.<reduction>(<array>)", "<array>[<place>]", "sum(<array>)"),
        *("sum([<real> for i in range(4)])", "(<array> @ <array>)", "STEPS[<whole>]"),
    ],
    "whole": [
        *("self.n", "now.defectors", "now.cycle", "<small>", "now.partner_action(<whole>)"),
        *("(<whole> + <whole>)", "(<whole> - <flag>)", "(<whole> * <whole>)", "(<flag> + <flag>)"),
        *("(<whole> // <whole>)", "(<whole> % <whole>)", "(<whole> ** <small>)", "abs(<whole>)"),
        *("(<whole> << <whole>)", "(<whole> >> <whole>)", "(<whole> & <whole>)", "int(<flag>)"),
        *("int(<real>)", "round(<real>)", "math.floor(<real>)", "math.ceil(<real>)"),
        *("np.argmax(<array>)", "(<array> > <real>).sum()", "max(<whole>, <whole>)"),
    ],
    "flag": [
        *("self.flag", "(<number> < <number>)", "(<number> >= <number>)", "(<whole> == <whole>)"),
        *("(not <flag>)", "(<flag> and <flag>)", "(<flag> or <flag>)", "(<flag> & <flag>)"),
        *("(<whole> in (0, 2))", "bool(<number>)", "(<array> > 1).any()", "(0 < <real> <= 1)"),
    ],
    "array": [
        *("self.row", "self.kept", "self.row[::-1]", "(<array> + <array>)", "(<array> * <number>)"),
        *("(<array> / <array>)", "(<array> / <number>)", "(<array> ** <power>)", "np.abs(<array>)"),
        *("np.<function>(<array>)", "np.maximum(<array>, <real>)", "np.cumsum(<array>)"),
        *("np.where(<array> > 0, <array>, <real>)", "np.round(<array>, 1)", "np.sort(<array>)"),
    ],
    "number": ["self.x", "self.n", "<real>", "<real>", "<whole>"],
    "place": ["0", "-1", "now.action", "<whole>"],
    "small": ["0", "1", "2", "3"],
    "decimal": ["0.1", "2.675", "-1.5", "1e-3", "(now.cycle * 0.005)"],
    "power": ["2", "3", "0.5", "-1", "self.n"],
    "digits": ["1", "2", "-1"],
    "function": ["exp", "log", "sqrt", "tanh", "log1p", "sin"],
    "reduction": ["sum", "mean", "max", "min", "std"],
    "statement": [
        *("self.result += <number>", "self.x = <real>", "self.n = <whole>", "self.flag = <flag>"),
        *("self.kept[<place>] += <real>", "self.kept[:] = <array>", "self.row[:] -= <array>"),
        "if <flag>:\n    value = <real>\nelif <flag>:\n    value = <whole>\nself.result += value",
        "for i in range(<whole> % 4):\n    last = <real> * i\nself.result = last",
        "total = 0\nfor value in <array>:\n    total += value * <real>\nself.result = total",
        "values = [<real>, <number>]\nvalues[<place>] += <real>\nself.result = max(values)",
    ],
}
_ENDS = {"real": 6, "whole": 4, "flag": 1, "array": 3, "number": 2, "place": 3}  # the first so many


def expanded(symbol, random, depth):
    options = RULES[symbol] if depth > 0 else RULES[symbol][: _ENDS.get(symbol)]
    text = random.choice(options)
    return re.sub(r"<(\w+)>", lambda found: expanded(found[1], random, depth - 1), text)


def snippet(random):
    return "\n".join(expanded("statement", random, random.randint(2, 4)) for _ in range(2))
