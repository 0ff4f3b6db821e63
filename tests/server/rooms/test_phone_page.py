"""A phone's page off the happy path, and a rehearsal, in a real browser."""

import re

import pytest
from class_pages import joined, move, press, read_rules, shows, type_in
from classes import Room, play
from playwright.sync_api import expect

COVERED = """buttons => buttons.filter(each => {
    each.scrollIntoView({block: 'nearest'});
    const {left, top, width, height} = each.getBoundingClientRect();
    const isOnTop = x => each.contains(document.elementFromPoint(left + x, top + height / 2));
    return ![4, width / 2].every(isOnTop);
}).map(each => each.innerText)"""
# Each look at the clock finds it much later, as on a slow phone.
SLOW = """() => {
    const now = performance.now.bind(performance);
    let late = 0;
    performance.now = () => now() + (late += 400);
}"""


@pytest.mark.parametrize(
    ("game", "group", "size"), [("pricing", 2, (390, 720)), ("punishment", 4, (667, 320))]
)
def test_nothing_covers_the_buttons(new, visit, game, group, size):
    phone = joined(visit, new.server.url, new.code, "Ann")
    phone.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    new.start(game=game, group=group, method="RD")
    read_rules(phone)
    expect(phone.locator(".moves button").first).to_be_enabled()
    for down in (0, 100, 200, 1000):
        phone.evaluate("down => scrollTo(0, down)", down)
        assert phone.eval_on_selector_all(".moves button", COVERED) == []


def test_the_buttons_come_back_in_every_round_on_a_slow_phone(new, visit):
    phone = joined(visit, new.server.url, new.code, "Ann")
    phone.evaluate(SLOW)
    new.start(method="always-C", rounds=4)
    read_rules(phone)
    for number in range(1, 5):
        move([phone], number, "Defect")
    shows(phone, "Defect against Cooperate: 5 points")


def test_guesses_outlast_a_reload_and_a_missing_one_is_named(new, visit):
    phone = joined(visit, new.server.url, new.code, "Ann")
    new.start(group=3, rounds=1)
    read_rules(phone)
    move([phone], 1, "Defect")
    press(phone, "A program")
    phone.reload()
    press(phone, "Still to guess: Partner 2")
    phone.keyboard.press("Enter")
    shows(phone, "Wait for your teacher to reveal")
    for name in ("A person", "A program"):  # Until the reveal, a guess can be changed.
        press(phone, name)
    shows(phone, "Wait for your teacher to reveal")
    new.do("vote", number=0)
    new.do("reveal", number=0)
    phone.get_by_text("Who was who in game 1").click()
    expect(phone.locator(".truth b")).to_have_text(["You were right.", "You guessed otherwise."])


def test_from_yesterdays_room_to_todays_and_through_its_closing(new, visit):
    phone, today = joined(visit, new.server.url, new.code, "Ann"), Room(new.server)
    new.start()
    phone.goto(f"{new.server.url}join")
    press(phone, "Another room")
    type_in(phone, "The code", today.code)
    type_in(phone, "nickname", "Annie")
    shows(phone, "Not Annie?")
    phone.reload()
    shows(phone, "Not Annie?")
    today.do("close")
    shows(phone, "closed this room")
    today.do("reopen")
    shows(phone, "Not Annie?")


def test_a_student_changes_phones(new, visit):
    teacher = visit(new.server.link, 1366)
    teacher.get_by_text(new.code).click()
    phones = new.join("Ann", "Bob")
    new.start()
    play(phones, [1, 0])
    phone = visit(f"{new.server.url}join#{new.code}")
    type_in(phone, "nickname", "Ann")
    press(phone, "I am Ann, on a new phone")
    number = re.search(r"\d+", phone.get_by_role("status").inner_text())[0]
    shows(teacher, f"Is Ann on a new phone that shows {number}?")
    press(teacher, "Yes, let them in")
    expect(phone.locator(".score")).to_have_text("5")


def test_a_teacher_rehearses_with_two_phones_on_the_page(new, visit):
    teacher = visit(new.server.link, 1366)
    teacher.get_by_text(new.code).click()
    press(teacher, "Rehearse alone")
    press(teacher, "Add a second phone")
    phones = [teacher.frame_locator(f"[title='Phone {number}']") for number in (1, 2)]
    for phone, name in zip(phones, ("Ann", "Bob"), strict=True):
        type_in(phone, "nickname", name)
    shows(teacher, "13 players")
    teacher.reload()
    for phone, name in zip(phones, ("Ann", "Bob"), strict=True):
        shows(phone, f"Not {name}?")
    new.start(game="commons", group=4, method="NR", trained=True, rounds=1)
    read_rules(*phones)
    move(phones, 1, "Effort 2", "Effort 1")
    shows(phones[0], "Effort 2 × 8 × a stock of 100%: 16 points")
    press(teacher, "Reveal and compare")
    shows(teacher, "Stock: the class beside each kind of program")
    with teacher.context.expect_page() as opened:
        teacher.get_by_text("Replay on Watch").click()
    expect(opened.value.locator(".transport")).to_contain_text("Round 1")
    press(teacher, "End the rehearsal")
    expect(teacher.locator("iframe")).to_have_count(0)
