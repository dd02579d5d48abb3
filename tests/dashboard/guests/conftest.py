from html import unescape

import pytest

from engine.workspace import Workspace


@pytest.fixture
def mine():
    """A workspace's id, and the workspace."""
    return Workspace.create()


@pytest.fixture
def press():
    def press_(app, label):
        next(button for button in app.button if button.label == label).click().run()
        assert not app.exception, app.exception[0].stack_trace

    return press_


@pytest.fixture
def words():
    """All the text of a page, without Markdown's escapes."""

    def words_(app):
        kinds = app.title, app.markdown, app.caption, app.warning, app.info, app.toast, app.code
        texts = [element.value for kind in kinds for element in kind]
        texts += [unescape(element.proto.body) for element in app.get("html")]
        return " ".join(texts).replace("\\", "").replace("\u2060", "")

    return words_


@pytest.fixture
def linked():
    """The values of one parameter of the page's link."""

    def linked_(app, key):
        value = app.query_params.get(key, [])
        return [value] if isinstance(value, str) else value

    return linked_
