"""Pages driven without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from dashboard.server import APP


@pytest.fixture
def visit():
    """Runs a page as a link with these query parameters would, and fails on any traceback."""

    def visit_(page="group", **query):
        app = AppTest.from_file(str(APP), default_timeout=120)
        app.switch_page(f"app_pages/{page}.py")
        for key, value in query.items():
            app.query_params[key] = [*map(str, value)] if isinstance(value, list) else str(value)
        app.run()
        assert not app.exception, app.exception[0].stack_trace
        return app

    return visit_


@pytest.fixture(autouse=True)
def no_component_scan(monkeypatch):
    """Each AppTest would search all installed packages for components, and find none."""
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)
