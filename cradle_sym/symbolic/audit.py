"""Finds what an edit has made untrue, and keeps that off the printed page."""

import copy
from collections.abc import Collection, Mapping

from cradle_sym.documents.steps import Equation, Heading, Step, Text
from cradle_sym.language import Message
from cradle_sym.manifest import Untrue
from cradle_sym.symbolic.topic import Topic

_DROPPED = Text(
    "The rest of this section no longer holds, and is left out.",
    "本节的其余部分已不再成立，故从略。",
)
_UNFOUNDED = Text(
    "The simulation uses that equation, but it does not follow from the steps above.",
    "模拟使用了上式，但它不能由前面的步骤推出。",
)


def audit(
    topic: Topic, causes: list[str], laws: Collection[str], unwritten: Mapping[str, str]
) -> Untrue | None:
    """None if no step is false.

    Args:
        causes: The edited topics that it builds on.
        laws: Its equations that the engine evaluates. They define the model, so an edit of one
            stands even if the page no longer proves it. The energy ledger still checks them.
        unwritten: Why some of its equations could not become functions.
    """
    from cradle_sym.symbolic.verification import verify

    verdicts = [verdict for verdict in verify(topic) if not verdict.sound]
    reasons = [str(one).rstrip(".") for one in verdicts if one.status == "false"]
    reasons += [reason.rstrip(".") for reason in unwritten.values()] * bool(causes)
    if not reasons:
        return None
    # Beside a false step, one that cannot be checked is not to be trusted either.
    equations = list(dict.fromkeys([*(one.name for one in verdicts), *unwritten]))
    kept = [name for name in equations if name in laws and name not in unwritten]
    return Untrue(reasons[0], causes, equations, kept)


def trimmed(topic: Topic, untrue: Untrue) -> Topic:
    """A copy in which each section ends before its first false equation."""
    page, skipping = copy.copy(topic), False
    shown = {id(step) for step in topic.steps}
    doubted = [one for one in topic.argument if one.name in untrue.equations]
    steps: list[Step] = []
    for step in topic.steps:
        skipping = skipping and not isinstance(step, Heading)
        false = isinstance(step, Equation) and step.name in untrue.equations
        if skipping:
            continue
        if not false:
            steps.append(step)
        elif isinstance(step, Equation) and step.name in untrue.kept:
            steps += [step, _UNFOUNDED]
        else:
            while steps and isinstance(steps[-1], Text):  # those that lead up to it
                steps.pop()
            steps.append(_DROPPED)
            skipping = True
    if not topic.steps or not doubted or any(id(one) not in shown for one in doubted):
        steps.insert(0, _remark(untrue, whole=not topic.steps))
    page.steps = steps
    page.equations = {step.name: step for step in steps if isinstance(step, Equation)}
    page.caveat = Message(
        "untrue-derivation",
        f"{untrue.sentence(topic.name)}. What no longer holds is left out, or marked.",
        f"derivations/{topic.name}.py 已不再成立，不成立的部分已略去或标出。",
    )
    return page


def _remark(untrue: Untrue, whole: bool) -> Text:
    if whole:
        return Text(
            "This derivation no longer holds, since one that it builds on was edited.",
            "它所依据的推导经过修改，本推导已不再成立。",
        )
    return Text(
        "Since the derivations were edited, some sentences of this one no longer hold.",
        "推导经过修改，本页的部分文字已不再成立。",
    )
