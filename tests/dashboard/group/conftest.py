"""The Group page as a reader sees it, and small generated data for it to show."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import engine
from dashboard.server import APP
from engine.workspace import Workspace


class Document(HTMLParser):
    """HTML that can be searched by class."""

    def __init__(self, html):
        super().__init__()
        self.html, self._builder = html, TreeBuilder()
        self.feed(f"<root>{html}</root>")
        self.root = self._builder.close()

    def handle_starttag(self, tag, attrs):
        self._builder.start(tag, {name: value or "" for name, value in attrs})
        if tag in ("br", "meta"):
            self._builder.end(tag)

    def handle_endtag(self, tag):
        self._builder.end(tag)

    def handle_data(self, data):
        if self.cdata_elem is None:
            self._builder.data(data)

    def all(self, name, within=None):
        nodes = (self.root if within is None else within).iter()
        return [node for node in nodes if name in node.get("class", "").split()]

    def texts(self, name):
        return [text(node) for node in self.all(name)]

    def text(self, name=None):
        return self.texts(name)[0] if name else text(self.root)

    def _rows(self, part):
        rows = self.all("listing")[0].findall(f".//{part}/tr")
        return [row for row in rows if row.get("class") != "opened"]

    @property
    def names(self):
        return [text(name) for name in self._rows("thead")[0].iter("bdi")]

    @property
    def titles(self):
        return [text(row.find("th//bdi")) for row in self._rows("tbody")]

    @property
    def cells(self):
        """Rows of text, with the mean last."""
        return [[text(cell) for cell in row.findall("td")] for row in self._rows("tbody")]

    @property
    def numbers(self):
        return np.array([[float(cell.strip("~†✓")) for cell in row] for row in self.cells])

    @property
    def sums(self):
        rows = self._rows("tfoot")
        return np.array([[float(text(cell)) for cell in row.findall("td")[:-1]] for row in rows])

    @property
    def bars(self):
        """By name: the percentage, the two sums, the bar's width and whether it stands out."""
        bars = {}
        for bar in self.all("satisfaction")[0].iter("li"):
            label, track, figures = bar
            got, possible = map(float, figures.find("small").text.split(" of "))
            width = float(track[0].get("style").split("width:")[1].split("%")[0])
            strong = bar.get("class") == "strong"
            bars[text(label[0])] = int(figures.text[:-1]), got, possible, width, strong
        return pd.DataFrame(bars, ["points", "got", "possible", "width", "strong"]).T


def text(node):
    return "".join(node.itertext())


def unescaped(markdown):
    return markdown.replace("\\", "").replace("\u2060", "")


class GroupPage:
    """A visit to the page, with any of its folds and menus held open."""

    def __init__(self, files, opened, query):
        self.files, self._opened = files, opened
        self.app = AppTest.from_file(str(APP), default_timeout=120)
        for key, value in query.items():
            values = value if isinstance(value, list | tuple) else [value]
            self.app.query_params[key] = [str(each) for each in values]
        self.run()

    def run(self):
        for key in self._opened:
            self.app.session_state[key] = True
        self.app.run()
        assert not self.app.exception, self.app.exception[0].stack_trace
        self.doc = Document("".join(part.proto.body for part in self.app.get("html")))
        return self

    @property
    def buttons(self):
        return [unescaped(button.label) for button in self.app.button]

    def press(self, label):
        self.app.button[self.buttons.index(label)].click()
        return self.run()

    def set(self, kind, name, value):
        getattr(self.app, kind)(key=f"set_{name}").set_value(value)
        return self.run()

    @property
    def notes(self):
        kinds = self.app.caption, self.app.info, self.app.warning, self.app.markdown
        return unescaped(" ".join(element.value for kind in kinds for element in kind))

    def linked(self, key):
        value = self.app.query_params.get(key, [])
        return [value] if isinstance(value, str) else value

    def report(self, label="Report"):
        return Document(self.files[label]())

    def csv(self, label="List as CSV"):
        return self.files[label].decode("utf-8-sig")


@pytest.fixture
def group_page(monkeypatch):
    """Opens the page at a link. `opened` are the keys of the folds and menus to open."""
    files = {}
    monkeypatch.setattr(
        "streamlit.download_button", lambda label, data, *_, **__: files.update({label: data})
    )
    return lambda opened=(), **query: GroupPage(files, opened, query)


@pytest.fixture
def untested(monkeypatch):
    """Reports leave out the test against bestsellers, which fits a model of its own."""
    monkeypatch.setattr("dashboard.views.report.button._QUICK_TO_TEST", 0)


@pytest.fixture(scope="session")
def club():
    """Generated: 60 people in three camps, who each rate 18 of 90 titles."""
    rng, rows = np.random.default_rng(0), []
    for user in range(60):
        liked = np.arange(90) % 3 == user % 3
        odds = np.where(liked, 5, 1) * np.linspace(2, 1, 90)
        for item in rng.choice(90, 18, replace=False, p=odds / odds.sum()):
            rating = np.clip(round(2.5 + 1.7 * liked[item] + rng.normal(0, 0.8)), 1, 5)
            day = pd.Timestamp("2020-01-01") + pd.Timedelta(days=int(rng.integers(120)))
            rows.append((f"P{user}", f"i{item}", rating, day, f"Title {item}"))
    table = pd.DataFrame(rows, columns=["user", "item", "rating", "time", "title"])
    genres = np.array(["Comedy", "Drama", "Horror"])[table["item"].str[1:].astype(int) % 3]
    return engine.load(
        table.assign(genres=genres, year=2000 + table["item"].str[1:].astype(int) // 9)
    )


@pytest.fixture
def upload():
    """Keeps data in a new workspace, and gives the workspace and the link's keys for it."""

    def upload_(data):
        key, workspace = Workspace.create()
        return workspace, {"workspace": key, "data": workspace.keep_upload(data)}

    return upload_
