import ast
import pickle
from pathlib import Path
from string import Formatter

import pytest

import samedeal
from samedeal.protocol.errors import Refusal, reasons

SOURCE = Path(samedeal.__file__).parent


def mistakes(source):
    """Each refusal whose reason is unknown, whose values are wrong, or that is worded in place."""
    for node in ast.walk(ast.parse(source)):
        called = ast.unparse(node.func) if isinstance(node, ast.Call) else None
        if called == "Refusal" and isinstance(node.args[0], ast.Constant):
            yield ast.unparse(node)
        elif called == "Refusal.of":
            _, template = reasons().get(getattr(node.args[0], "value", None), (None, None))
            given = {keyword.arg for keyword in node.keywords} - {"retry_after_ms"}
            if not template or given != {part[1] for part in Formatter().parse(template)} - {None}:
                yield ast.unparse(node)


def test_every_refusal_in_the_source_has_a_known_reason_and_its_values():
    sources = [path.read_text(encoding="utf-8") for path in SOURCE.rglob("*.py")]
    sources = [source for source in sources if "Refusal" in source]
    assert sources
    assert [mistake for source in sources for mistake in mistakes(source)] == []


@pytest.mark.parametrize(
    "call",
    [
        "Refusal.of('race_ful')",
        "Refusal.of(reason)",
        "Refusal('race_full', 'Full.')",
        "Refusal.of('out_of_order', n=3)",
        "Refusal.of('race_full', seats=2)",
        "Refusal.of('duplicate', **values)",
    ],
)
def test_a_mistake_is_found(call):
    assert list(mistakes(call)) == [call]


def test_no_reason_is_listed_under_two_codes():
    lines = (SOURCE / "protocol/reasons.toml").read_text(encoding="utf-8").splitlines()
    assert len([line for line in lines if line[:1].isalpha()]) == len(reasons())


def test_a_refusal_comes_back_whole_from_a_worker_process():
    refusal = pickle.loads(pickle.dumps(Refusal.of("too_far", limit=2000, retry_after_ms=5)))
    assert vars(refusal) == {
        "code": "too_far",
        "message": "Practice can start at most 2,000 moves into a deal.",
        "retry_after_ms": 5,
        "reason": "too_far",
        "values": {"limit": 2000},
    }


def test_a_value_stays_text():
    assert Refusal.of("illegal_move", problem="{problem} {0}").message == "{problem} {0}"


def test_a_refusal_made_from_a_code_and_a_message_has_the_code_as_its_reason():
    refusal = Refusal("race_full", "Full.")
    assert (str(refusal), refusal.reason, refusal.values) == ("Full.", "race_full", {})
