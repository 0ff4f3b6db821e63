"""What a teacher or a student does on a class page, in a browser."""

from playwright.sync_api import expect

expect.set_options(timeout=60_000)


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def type_in(page, label, text):
    page.get_by_label(label).first.fill(text)
    page.get_by_label(label).first.press("Enter")


def shows(page, text):
    expect(page.locator("body > :not(#said)").get_by_text(text).first).to_be_visible()


def joined(visit, url, code, name):
    phone = visit(f"{url}join#{code}")
    type_in(phone, "nickname", name)
    expect(phone.locator("header b").first).to_have_text(name)
    return phone


def read_rules(*phones):
    for phone in phones:
        press(phone, "I have read the rules")


def move(phones, number, *buttons):
    for phone, name in zip(phones, buttons, strict=True):
        expect(phone.locator("h1")).to_contain_text(f"Round {number}")
        press(phone, name)
