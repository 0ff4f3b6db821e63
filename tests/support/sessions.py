"""What a browser asks of a tab's session, without the browser."""

import base64

import numpy as np

from dilemmas.server.sessions.session import Session


def last_answer(session, do, name="", value=None, **more):
    """Once any long job has ended."""
    answer = session.answer({"do": do, "name": name, "value": value, **more})
    while "busy" in answer:
        answer = session.answer({"do": "look"})
    return answer


def ask(session, do, name="", value=None, **more):
    answer = last_answer(session, do, name, value, **more)
    assert "error" not in answer, answer["error"]
    return answer


def refusal(session, do, name="", value=None):
    return last_answer(session, do, name, value)["error"]["text"]


def model_in(session):
    return session.page().model


def upload(session, do, name, data):
    return ask(session, do, name, file=base64.b64encode(data).decode())


def downloaded(session, kind):
    file = ask(session, "download", kind)["download"]
    return file["name"], base64.b64decode(file["data"])


def reopened(session):
    """Another tab, which has opened this one's saved run."""
    upload(other := Session(), "load", *downloaded(session, "run"))
    return other


def recipe_of(session):
    """What the browser holds for this tab."""
    session.forget_what_was_sent()
    return session.answer({"do": "look"})["recipe"]["changed"]


def restarted(session, served=None):
    """The same tab, after a restart of the server."""
    ask(again := Session(served), "rebuild", value=recipe_of(session))
    return again


def unpacked(text, kind="<f8"):
    return np.frombuffer(base64.b64decode(text), kind)
