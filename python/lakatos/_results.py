"""What commands return."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple


class Progress(NamedTuple):
    """The state of a search. `best_cost` is None until there is a program.

    `share_done` and `seconds_left` are rough estimates for its proof, and None while there are
    none. The time is infinite where no proof can come.
    """

    seconds: float
    best_cost: float | None
    lower_bound: float
    errors: int
    share_done: float | None = None
    seconds_left: float | None = None


class Score(NamedTuple):
    """The confusion matrix on the examples. A ratio with nothing to divide by is NaN."""

    tp: int
    fn: int
    tn: int
    fp: int

    @property
    def precision(self) -> float:
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float:
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def accuracy(self) -> float:
        return _ratio(self.tp + self.tn, sum(self))


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else float("nan")


@dataclass(frozen=True)
class Literal:
    """A goal. Its arguments are Prolog text, with variables named as in the rule."""

    text: str
    predicate: str
    arguments: tuple[str, ...]
    negated: bool = False

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Rule:
    """A clause. `size` counts its literals, the head included.

    A table's rule is also a `sentence`. Its `support` is the training rows that it applies to, and
    its `precision` the share of them that have its class.
    """

    text: str
    size: int
    head: Literal
    body: tuple[Literal, ...]
    sentence: str | None = None
    support: float | None = None
    precision: float | None = None

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Rule {self.text}>"


def _literal(fields: dict[str, Any]) -> Literal:
    return Literal(
        fields["text"], fields["predicate"], tuple(fields["arguments"]), fields["negated"]
    )


def _rule(fields: dict[str, Any]) -> Rule:
    body = tuple(map(_literal, fields["body"]))
    of_table = (fields.get(name) for name in ("sentence", "support", "precision"))
    return Rule(fields["text"], fields["size"], _literal(fields["head"]), body, *of_table)


def _html_table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    names = "".join(f"<th>{name}</th>" for name in headings)
    cells = ("".join(f'<td style="text-align:left">{escape(str(cell))}</td>' for cell in row)
             for row in rows)
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    return f"<table><thead><tr>{names}</tr></thead><tbody>{body}</tbody></table>"


def _sentence_row(number: int, rule: Rule) -> tuple[object, ...]:
    return (number, rule.sentence, "" if rule.support is None else f"{rule.support:.10g}",
            "" if rule.precision is None else f"{rule.precision:.1%}")


@dataclass(frozen=True, repr=False)
class Result:
    """The answer of any command.

    Attributes:
        text: What the command line prints.
        fields: What it prints with `--json`.
        succeeded: Whether it would exit with 0. This is also the result's truth value.
        notes: What it prints on standard error, apart from warnings.
    """

    text: str
    fields: dict[str, Any]
    succeeded: bool
    notes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.succeeded

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return "\n".join([self.text.rstrip(), *(f"% {line}" for line in self._note_lines())])

    def _note_lines(self) -> list[str]:
        return [line for note in self.notes for line in note.splitlines()]

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


class Learned(Result):
    """A learned program, its score and its status."""

    @property
    def program(self) -> str:
        """Prolog text that loads after the background."""
        return str(self.fields["program"])

    @property
    def rules(self) -> tuple[Rule, ...]:
        # For a table, the field "rules" is their number.
        return tuple(map(_rule, self.fields.get("clauses", self.fields["rules"])))

    @property
    def size(self) -> int:
        return int(self.fields["size"])

    @property
    def status(self) -> str:
        """With a proof, "optimal" or "no_solution"; otherwise why the search ended."""
        return str(self.fields["status"])

    @property
    def score(self) -> Score | None:
        """None for a table, whose figures are in `fields`."""
        if "tp" not in self.fields:
            return None
        return Score(*(self.fields[name] for name in Score._fields))

    def _repr_html_(self) -> str:
        figures = {"status": self.status, "size": self.size}
        if self.score:
            figures.update(self.score._asdict())
        if "clauses" not in self.fields:
            return _html_table(figures, [figures.values()]) + super()._repr_html_()
        held_out = self.fields.get("cross_validation", {})
        for rows, found in (("training", self.fields), ("held-out", held_out)):
            if "accuracy" in found:
                figures[f"{rows} accuracy"] = f"{found['accuracy']:.1%}"
            if "r2" in found:
                figures[f"{rows} R²"] = f"{found['r2']:.3f}"
        rules = (_sentence_row(number, rule) for number, rule in enumerate(self.rules, 1))
        lines = [*self.fields.get("schema", {}).get("sentences", ()), *self._note_lines()]
        notes = "".join(f"<p>{escape(line)}</p>" for line in lines)
        return (_html_table(figures, [figures.values()])
                + _html_table(["", "rule", "rows", "right"], rules) + notes)
