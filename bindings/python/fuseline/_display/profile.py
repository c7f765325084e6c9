"""A run's profile, and its picture: HTML that needs no script, font or network."""

import importlib.resources
import math
import os
import uuid
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from fuseline._display.text import bytes_text, count_text, seconds_text

# Up to so many branches are unfolded, and up to so many listed in their order. More get a map, and the largest first.
_FEW, _SOME = 4, 12

# These keep the page of any query small enough to open.
_MOST_CELLS = _MOST_BRANCHES = 2000
_MOST_NESTING = 12
_MOST_CHARACTERS = 2000

# A longer detail is folded to one line.
_SHORT_DETAIL = 60

_NOTE = (
    "Rows flow down. A stage's time is by the clock, and includes finishing its sink. A step's is summed over the "
    "threads, and includes its detours and the source above it."
)

_Object = dict[str, Any]


class Profile(dict[str, Any]):
    """What each stage and step of a run did: `{"stages": [...], ...}`. A notebook shows it as a picture."""

    def __init__(self, data: _Object, sql: str | None = None) -> None:
        super().__init__(data)
        self._sql = sql

    def to_html(self) -> str:
        """Returns the picture, as a whole page."""
        return (
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width,initial-scale=1"><title>Query profile</title></head>'
            f'<body class="fuseline-page">{self._repr_html_()}</body></html>\n'
        )

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Saves that page."""
        Path(path).expanduser().write_text(self.to_html(), encoding="utf-8")

    def _repr_html_(self) -> str:
        style = importlib.resources.files("fuseline._display").joinpath("profile.css").read_text(encoding="utf-8")
        picture = "".join(_Picture(self).parts(self._sql))
        return f'<style>{style}</style><div class="fuseline-profile tex2jax_ignore mathjax_ignore">{picture}</div>'


class _Branch(NamedTuple):
    """A branch of a union, or of a shared scan."""

    number: int
    width: int  # a shared scan stands in its union for several
    detail: str
    rows: int
    seconds: float | None  # of all its steps; a shared scan's are not timed apart
    detoured: float
    last: _Object | None  # its step that leads to the union

    @property
    def name(self) -> str:
        return f"branch {self.number}" if self.width == 1 else f"branches {self.number}-{self.number + self.width - 1}"

    @property
    def weight(self) -> float:
        return self.rows if self.seconds is None else self.seconds


class _Picture:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._stages = stages = profile["stages"]
        self._prefix = f"p{uuid.uuid4().hex[:8]}"  # a notebook may hold several
        self._steps = [step for stage in stages for step in stage["steps"]]
        self._total = sum(stage["seconds"] for stage in stages)
        self._branches_left = _MOST_BRANCHES

        # A step comes after the one that it leads to, so going backwards sums each before it is needed.
        self._inputs: dict[int, list[_Object]] = defaultdict(list)
        self._seconds: dict[int, float] = defaultdict(float)
        self._detoured: dict[int, float] = defaultdict(float)
        for step in self._steps:
            self._inputs[step["next"]].append(step)
        for step in reversed(self._steps):
            for totals, own in ((self._seconds, step["seconds"]), (self._detoured, _detoured(step))):
                totals[step["id"]] += own
                totals[step["next"]] += totals[step["id"]]

        self._longest = max((step["seconds"] for step in self._steps), default=0)

    def parts(self, sql: str | None) -> Iterator[str]:
        yield '<div class="title">Query profile</div>'
        yield from self._figures()
        if sql:
            yield f'<details class="sql"><summary>SQL</summary><pre>{_text(sql.strip(), 20_000)}</pre></details>'

        yield '<div class="timeline">'
        for stage in self._stages:
            share, label = self._share(stage), f"{stage['id']}: {escape(stage['sink'])}"
            tip = f"Stage {label}: {seconds_text(stage['seconds'])}"
            yield f'<a href="#{self._prefix}-{stage["id"]}" style="flex-grow:{1000 * share:.1f}" title="{tip}">'
            yield f"<span>{label} <b>{share:.0%}</b></span></a>" if share >= 0.06 else "</a>"
        yield "</div>"

        for stage in self._stages:
            yield from self._stage(stage)
        yield f'<p class="note">{_NOTE}</p>'

    def _share(self, stage: _Object) -> float:
        return float(stage["seconds"] / self._total) if self._total else 0

    def _figures(self) -> Iterator[str]:
        detours = [detour for step in self._steps for detour in step.get("detours", [])]
        joined = sum(len(self._inputs.get(step["id"], [])) for step in self._steps if step["kind"] == "union")
        branches = joined + sum(len(step["branches"]) - 1 for step in self._steps if "branches" in step)

        figures = [
            (seconds_text(self._total), "in all", ""),
            (count_text(sum(step["rows"] for step in self._steps if step["kind"] == "scan")), "rows read", ""),
            (count_text(self._stages[-1]["rows"]), "rows out", ""),
            (f"{len(self._stages):,}", _plural(len(self._stages), "stage", "stages"), ""),
        ]
        for field, label in (("peak_memory", "peak memory"), ("spilled", "spilled to disk")):
            if self._profile[field]:
                figures.append((bytes_text(self._profile[field]), label, ""))
        if branches:
            figures.append((f"{branches:,}", "branches", ""))
        if detours:
            label = f"in {len(detours):,} {_plural(len(detours), 'detour', 'detours')}"
            figures.append((seconds_text(sum(detour["seconds"] for detour in detours)), label, "detour"))

        yield '<div class="figures">'
        yield from (f'<div class="{kind}"><b>{value}</b>{label}</div>' for value, label, kind in figures)
        yield "</div>"

    def _stage(self, stage: _Object) -> Iterator[str]:
        # In a long query, only the stages that matter start unfolded.
        is_open = len(self._stages) <= _FEW or self._share(stage) >= 0.05
        serial = '<span class="badge">one thread</span>' if stage["serial"] else ""
        first = next((step["detail"] for step in stage["steps"] if step["kind"] == "scan"), stage["detail"])

        yield f'<details class="stage"{" open" * is_open}><summary id="{self._prefix}-{stage["id"]}">'
        yield f"<b>Stage {stage['id']}</b><span>{escape(stage['sink'])}</span>{serial}<code>{_text(first, 200)}</code>"
        yield f'<span class="time">{seconds_text(stage["seconds"])} <small>{self._share(stage):.0%}</small></span>'
        yield '</summary><div class="flow">'
        for last in stage["steps"]:
            if last["next"] is None:
                yield from self._chain(last, 0)
        yield _row("sink", escape(stage["sink"]), _detail(stage["detail"]), stage["rows"], "")
        yield "</div></details>"

    def _run_up(self, last: _Object) -> list[_Object]:
        """Returns the steps from a source or a union down to one."""
        steps = [last]
        while len(inputs := self._inputs.get(steps[-1]["id"], [])) == 1:
            steps.append(inputs[0])
        return steps[::-1]

    def _chain(self, last: _Object, depth: int, first_number: int = 0) -> Iterator[str]:
        steps = self._run_up(last)
        if len(inputs := self._inputs.get(steps[0]["id"], [])) > 1:
            yield from self._branches(list(self._joined(inputs)), depth)

        for step in steps:
            name, detail = escape(step["kind"]), step["detail"]
            if "stage" in step:
                name += f' <a href="#{self._prefix}-{step["stage"]}">stage {step["stage"]}</a>'

            time = _time(step["seconds"], _detoured(step), self._longest) if step["seconds"] else ""
            yield _row(escape(step["kind"]), name, _detail(detail), step["rows"], time)
            for detour in step.get("detours", []):
                calls = f" <small>{detour['calls']:,} {_plural(detour['calls'], 'call', 'calls')}</small>"
                time = _time(detour["seconds"], detour["seconds"], self._longest)
                yield _row("detour", "detour" + calls, _detail(detour["detail"]), detour["rows"], time)

            if arms := step.get("branches"):
                numbered = enumerate(arms, first_number)
                shared = [_Branch(number, 1, arm["detail"], arm["rows"], None, 0, None) for number, arm in numbered]
                yield from self._branches(shared, depth)

    def _joined(self, inputs: list[_Object]) -> Iterator[_Branch]:
        number = 0
        for last in inputs:
            steps, seconds, detoured = self._run_up(last), self._seconds[last["id"]], self._detoured[last["id"]]
            width = max(len(step.get("branches", [step])) for step in steps)
            detail = " → ".join(step["detail"][:200] for step in steps[:3])

            yield _Branch(number, width, detail, last["rows"], seconds, detoured, last)
            number += width

    def _branches(self, branches: list[_Branch], depth: int) -> Iterator[str]:
        group, most = f"{self._prefix}-{uuid.uuid4().hex[:6]}", max(branch.weight for branch in branches)
        is_many, is_timed = len(branches) > _SOME, branches[0].seconds is not None

        listed = sorted(branches, key=lambda branch: -branch.weight) if is_many else branches
        listed = listed[: max(self._branches_left, _FEW)]
        self._branches_left -= len(listed)

        yield '<div class="branches">'
        if is_many:
            measure = "time" if is_timed else "rows"
            yield f'<div class="caption">A square for each branch, in order. The bolder, the more {measure}.</div>'
            yield from _map(branches, group, {branch.number for branch in listed})

        for place, branch in enumerate(listed):
            if is_many and place == _FEW:
                yield f'<details class="rest"><summary>{len(branches) - _FEW:,} more, by {measure}</summary>'
            yield from self._one_branch(branch, f"{group}-{branch.number}", most, depth, is_open=len(branches) <= _FEW)

        if len(listed) < len(branches):
            yield f'<div class="caption">and {len(branches) - len(listed):,} that are not listed</div>'
        yield "</details></div>" if is_many and len(listed) > _FEW else "</div>"

    def _one_branch(self, branch: _Branch, anchor: str, most: float, depth: int, *, is_open: bool) -> Iterator[str]:
        name = f'<span id="{anchor}">{branch.name}</span>'
        time = "" if branch.seconds is None else _time(branch.seconds, branch.detoured, max(most, self._longest))

        if branch.last is None or depth == _MOST_NESTING:
            yield _row("arm", name, _detail(branch.detail), branch.rows, time)
            return

        cells = _cells(name, f"<code>{_text(branch.detail, 300)}</code>", branch.rows, time)
        yield f'<details class="branch"{" open" * is_open}><summary class="row">{cells}</summary><div class="flow">'
        yield from self._chain(branch.last, depth + 1, branch.number)
        yield "</div></details>"


def _map(branches: list[_Branch], group: str, listed: set[int]) -> Iterator[str]:
    """Gives a cell to each branch. If there are too many, a cell stands for the largest of several."""
    span, most = math.ceil(len(branches) / _MOST_CELLS), max(branch.weight for branch in branches)

    yield '<div class="map">'
    for start in range(0, len(branches), span):
        branch = max(branches[start : start + span], key=lambda branch: branch.weight)
        time = "" if branch.seconds is None else f", {seconds_text(branch.seconds)}"
        link = f' href="#{group}-{branch.number}"' * (branch.number in listed)
        kind = ' class="detour"' * (branch.detoured > branch.weight / 2)
        strength = math.sqrt(branch.weight / most) if most else 0
        yield f'<a{link}{kind} style="--w:{strength:.2f}" title="{branch.name}: {branch.rows:,} rows{time}"></a>'
    yield "</div>"


def _detoured(step: _Object) -> float:
    return float(sum(detour["seconds"] for detour in step.get("detours", [])))


def _row(kind: str, name: str, detail: str, rows: int, time: str) -> str:
    return f'<div class="row {kind}">{_cells(name, detail, rows, time)}</div>'


def _cells(name: str, detail: str, rows: int, time: str) -> str:
    count = f'<span class="rows">{rows:,} <small>{_plural(rows, "row", "rows")}</small></span>'
    return f'<span class="name">{name}</span>{detail}{count}<span class="cost">{time}</span>'


def _time(seconds: float, detoured: float, longest: float) -> str:
    """Returns a bar, whose end is the part that was spent in detours, and the time."""
    native, away = (100 * min(part / longest, 1) if longest else 0 for part in (max(seconds - detoured, 0), detoured))
    bars = f'<i style="width:{native:.1f}%"></i><i class="detour" style="width:{away:.1f}%"></i>'
    return f'<span class="bar">{bars}</span><span class="time">{seconds_text(seconds)}</span>'


def _detail(text: str) -> str:
    code = f"<code>{_text(text, _MOST_CHARACTERS)}</code>"
    return code if len(text) <= _SHORT_DETAIL else f'<details class="detail"><summary>{code}</summary></details>'


def _text(text: str, most: int) -> str:
    return escape(text if len(text) <= most else text[:most] + "…")


def _plural(count: int, one: str, several: str) -> str:
    return one if count == 1 else several
