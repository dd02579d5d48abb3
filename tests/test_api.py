"""The API teaches itself: every public call has a whole docstring, and the reference follows."""

import inspect
import re

import pytest

import engine
from docs import make_api

FUNCTIONS = {name: call for name, call in make_api.public_calls() if inspect.isfunction(call)}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_describes_each_parameter_and_has_an_example(name):
    sections = make_api.sections(inspect.getdoc(FUNCTIONS[name]))
    signature = inspect.signature(FUNCTIONS[name])
    heads = re.findall(r"^\S[^:\n]*", sections.get("Parameters", ""), re.M)
    assert set(re.findall(r"\w+", " ".join(heads))) == set(signature.parameters)
    assert ">>>" in sections.get("Examples", "")
    assert signature.return_annotation is None or {"Returns", "Yields"} & set(sections)


def test_the_reference_is_current():
    assert make_api.DOCUMENT.read_text("utf-8") == make_api.document(), "python -m docs.make_api"


def test_tab_completion_shows_only_public_names():
    assert dir(engine) == sorted(engine.__all__)
    assert not [name for name in dir(engine) if name.startswith("_")]


def test_a_registry_is_a_mapping_whose_entries_explain_their_parameters():
    assert dict(engine.STRATEGIES)["borda"] is engine.STRATEGIES.get("borda")
    assert engine.STRATEGIES.get("nonsense") is None and [] not in engine.STRATEGIES
    with pytest.raises(engine.InputError, match=r"^Unknown strategy 'nonsense'\. Choose from"):
        engine.STRATEGIES["nonsense"]
    for registry in engine.PREDICTORS, engine.STRATEGIES, engine.DETECTORS:
        for method in registry.values():
            assert all(f"\n{name} : " in method.__doc__ for name in method.parameters)
