"""What the app should show of a model, and what a player does on its pages."""

from helpers import agent_rows

# What runs off the screen or out of its card, is squeezed thin, or has shrunk to nothing.
FAULTS = """async () => {
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    const all = selector => [...document.querySelectorAll(`.dl :is(${selector})`)]
        .filter(each => each.checkVisibility());
    const box = each => each.getBoundingClientRect();
    const sticksOut = each => {
        const holder = each.closest('.menu, dialog') ? null : each.parentNode.closest('.card');
        const {left, right} = holder ? box(holder) : {left: 0, right: innerWidth};
        return box(each).left < left - 1 || box(each).right > right + 1;
    };
    const shorter = (selector, least) =>
        all(selector).filter(each => Math.min(box(each).width, box(each).height) < least);
    return [
        ...all('.card, .menu, dialog, button, select, input, table, .key').filter(sticksOut),
        ...all('header .menu, dialog').filter(each => box(each).bottom > innerHeight),
        ...all('main, .sidebar .scroll').filter(each => each.scrollWidth > each.clientWidth),
        ...all('.lesson, .inspector, .sidebar').filter(each => box(each).width < 220),
        ...shorter('.disc, .area', 36),
        ...shorter('.stage canvas, .plane svg', 140),
    ].map(each => each.outerHTML.slice(0, 80));
}"""


def middle_of(tab, selector):
    box = tab.page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def sit(tab, against="Against the learners"):
    tab.click("Take this seat")
    tab.click(against)


def play(model, agent, moves):
    """The agent's reward for each of these moves."""
    rewards = []
    for move in moves:
        model.players[agent].force(move)
        model.step()
        rewards.append(model.players[agent].reward)
    return rewards


def shown(number):
    return f"{number:.3g}".replace("-", "−")


def press(tab, *keys):
    for key in keys:
        tab.page.keyboard.press(key)
        tab.settle()


def assert_shows(tab, model):
    assert tab.cycle == model.cycle
    assert tab.texts(".disc b") == [agent.mode for agent in model.players]
    deeds = [f"{a.action.name} got {a.reward:g}".replace("-", "−") for a in model.players]
    assert tab.texts(".deed") == deeds


def codes_of(model, agent):
    """The agent's last 60 cycles, as the timeline codes them."""
    rows = agent_rows(model).xs(agent + 1, level="AgentID").tail(60)
    modes = rows["mode"].astype(object).map({"DR": 1, "NR": 2}).fillna(0)
    return (modes + 3 * rows["action"]).astype(int).tolist()
