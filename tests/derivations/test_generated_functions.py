"""What holds for every generated function and for every page."""

import inspect
from importlib import import_module

import numba
import numpy as np
import pytest
import sympy as sp

from cradle_sym.documents.steps import Heading, Text
from cradle_sym.symbolic.discovery import load_topics

TOPICS = load_topics()
ROUTINES = [(name, routine) for name, page in TOPICS.items() for routine in page.routines.values()]
each_routine = pytest.mark.parametrize(
    ("topic", "routine"), ROUTINES, ids=[f"{name}.{routine.name}" for name, routine in ROUTINES]
)


def generated(topic, routine):
    return getattr(import_module(f"cradle_sym.generated.{topic}"), routine.name)


def sample(routine):
    low, high = (1.2, 1.9) if routine.name.startswith("overdamped") else (0.2, 0.9)
    if routine.name.endswith("_precession"):  # a top below its pivot has real rates at any spin
        low, high = 1.7, 2.5
    values = np.random.default_rng(3).uniform(low, high, len(routine.arguments))
    names = list(map(str, routine.arguments))
    if {"R", "L", "s"} <= set(names):  # a drum's ropes are longer than its sag and its radius
        values += np.isin(names, ["R", "L"])
    return values.tolist()


@each_routine
def test_code_gives_the_value_of_the_printed_formula(topic, routine):
    values, formula = sample(routine), TOPICS[topic][routine.name]
    known = dict(zip(routine.arguments, map(sp.Float, values), strict=True))
    for _ in range(len(routine.abbreviations) + 1):
        formula = formula.xreplace(routine.abbreviations | known)
    expected = np.array(formula, dtype=float)
    np.testing.assert_allclose(generated(topic, routine)(*values), expected, rtol=1e-12)


@each_routine
def test_any_one_argument_may_be_an_array(topic, routine):
    function, values = generated(topic, routine), sample(routine)
    single = np.array(function(*values))
    for index, value in enumerate(values):
        result = np.array(function(*values[:index], np.full(3, value), *values[index + 1 :]))
        assert result.shape == (*single.shape, 3)
        np.testing.assert_allclose(result[..., 1], single, rtol=1e-14)


@each_routine
def test_every_argument_is_documented(topic, routine):
    function = generated(topic, routine)
    assert all(f" {name}: " in function.__doc__ for name in inspect.signature(function).parameters)


@pytest.mark.slow
@pytest.mark.parametrize("topic", TOPICS)
def test_numba_compiles_them_and_scalars_allocate_nothing(topic):
    for routine in TOPICS[topic].routines.values():
        if routine.compiled:
            function, values = generated(topic, routine), sample(routine)
            compiled = numba.njit(function)
            np.testing.assert_allclose(compiled(*values), function(*values), rtol=1e-13)
            allocates = "NRT_MemInfo_alloc" in compiled.inspect_llvm(compiled.signatures[0])
            assert allocates == isinstance(routine.value, sp.MatrixBase), routine.name


@pytest.mark.parametrize("topic", TOPICS)
def test_all_prose_is_in_both_languages_with_the_same_maths(topic):
    page = TOPICS[topic]
    texts = [page.title, *page.assumptions, *(row.meaning for row in page.quantities.values())]
    texts += [step.text if isinstance(step, Heading) else step for step in page.steps]
    for text in (text for text in texts if isinstance(text, Text)):
        english, chinese = text.parts("en"), text.parts("zh")
        assert any("\u4e00" <= character <= "\u9fff" for character in text.zh), text.en
        assert not any("{" in part for part in english + chinese if isinstance(part, str)), text.en
        maths = [{p for p in parts if not isinstance(p, str)} for parts in (english, chinese)]
        assert maths[0] == maths[1], text.en


def test_topics_follow_those_that_they_build_on():
    pages = list(TOPICS.values())
    assert all(source in pages[:n] for n, page in enumerate(pages) for source in page.sources)
