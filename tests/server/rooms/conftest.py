"""Fixtures for the tests of class games."""

import pytest
from classes import Room


@pytest.fixture
def new(school):
    yield (opened := Room(school))
    school.ask(opened.path, method="DELETE")


@pytest.fixture
def visit(browser):
    """Each page is on a device of its own."""
    devices, errors = [], []

    def opened(url, width=360):
        size = {"width": width, "height": 640 if width == 360 else 768}
        devices.append(browser.new_context(viewport=size, has_touch=width == 360))
        page = devices[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url)
        return page

    yield opened
    for device in devices:
        device.close()
    assert errors == []
