"""Has Salt compile a tree, and never applies it.

Reads a job as JSON on standard input. Prints one line of JSON when Salt has loaded, one for the pillar
and one for each SLS, so that the caller can tell which render hangs.
"""

from __future__ import annotations

import copy
import json
import logging
import math
import os
import re
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import minion
import salt.pillar
import salt.state
import salt.template
import salt.version
from guard import Guard

HIGHSTATE = "top.sls"


class AutoOrder(int):
    """An `order` that Salt counted out, as opposed to one that the user wrote."""

    def __add__(self, other: int) -> AutoOrder:
        return AutoOrder(int(self) + other)


def plain(value: Any) -> Any:
    """What JSON can carry without making two values equal."""
    if isinstance(value, Mapping):
        return {key if isinstance(key, str) else f"<{key!r}>": plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, float) and (value.is_integer() or not math.isfinite(value)):
        return f"<{value!r}>"
    if isinstance(value, int) and abs(value) > 2**53:
        return f"<{value!r}>"
    return value if value is None or isinstance(value, (str, int, float)) else f"<{value!r}>"


def declarations(high: dict[str, Any]) -> Iterator[list[Any]]:
    for body in high.values():
        if isinstance(body, dict):
            yield from (run for key, run in body.items() if isinstance(run, list) and key[:2] != "__")


def render(highstate: Any, sls: str) -> tuple[Any, list[str]]:
    highstate.building_highstate = type(highstate.building_highstate)()
    highstate.iorder = AutoOrder(10000)
    matches = {"base": [sls]}
    if sls == HIGHSTATE:
        top = highstate.get_top()
        if errors := highstate.verify_tops(top):
            return {}, errors
        matches = {"base": highstate.top_matches(top).get("base", [])}
    high, errors = highstate.render_highstate(matches)
    return high, errors


def compile_sls(highstate: Any, sls: str) -> dict[str, Any]:
    """The steps of `State.call_high`, up to the one that would run the states."""
    state = highstate.state
    high, errors = render(highstate, sls)
    if errors:
        return {"errors": errors}
    for run in declarations(high):
        run.append({"__declared__": next((item for item in run if isinstance(item, str)), None)})
    high, errors = state.reconcile_extend(high)
    if errors := errors + state.verify_high(high):
        return {"errors": errors}
    high, errors = state.requisite_in(high)
    high = state.apply_exclude(high)
    for run in declarations(high):
        # Compiling overwrites `order` and drops `names`.
        arguments = {key: value for item in run if isinstance(item, dict) for key, value in item.items()}
        run.append({"__named__": bool(arguments.get("names"))})
        if "order" in arguments and not isinstance(arguments["order"], AutoOrder):
            run.append({"__order__": arguments["order"]})
    chunks = state.compile_high_data(high)
    if isinstance(chunks, tuple):
        chunks, errors = chunks[0], errors + chunks[1]
    # An SLS may lean on others that the top file brings in, so a missing target is the caller's to judge.
    missing = [re.match(r"Cannot extend ID '(.*)' in '|Referenced state does not", error) for error in errors]
    return {
        "errors": [error for error, match in zip(errors, missing) if not match],
        "missingTargets": [match[1] for match in missing if match and match[1]],
        # 3008 lists the target of a `prereq` twice: first for its trial run.
        "chunks": list({id(chunk): chunk for chunk in reversed(chunks)}.values())[::-1],
    }


def compile_pillar(opts: Any, job: dict[str, Any]) -> Any:
    compiler = salt.pillar.Pillar(opts, opts["grains"], opts["id"], None)
    path = job["profile"].get("pillar")
    if not isinstance(path, str):
        compiler.pillar_override = minion.load(job, "pillar")
        return compiler.compile_pillar()
    try:
        given = salt.template.compile_template(path, compiler.rend, "jinja|yaml", [], [], _pillar_rend=True)
    except Exception as error:
        raise minion.ProfileError(f"cannot render the pillar in {path}: {error}") from error
    if not isinstance(given, dict):
        raise minion.ProfileError(f"the pillar in {path} must be a mapping")
    compiler.pillar_override = given
    return compiler.compile_pillar()


def results(job: dict[str, Any]) -> Iterator[dict[str, Any]]:
    opts = minion.options(job)
    guard = Guard(job["scratch"], minion.load(job, "mocks"), job["trust"])
    guard.install()
    yield {"version": salt.version.__version__, "minion": opts["id"]}

    pillar = dict(compile_pillar(copy.deepcopy(opts), job))
    errors = pillar.pop("_errors", [])
    yield {"pillar": pillar, "errors": errors, **guard.notes()}

    salt.state.State._gather_pillar = lambda _: copy.deepcopy(pillar)
    # 3008 turns `watch` into `require` if the state's module does not load on this machine.
    salt.state.State._reconcile_watch_req = lambda *_: None
    grains = copy.deepcopy(opts["grains"])
    highstate = salt.state.HighState(opts)
    highstate.push_active()
    for sls in job["names"]:
        guard.reset()
        try:
            result = compile_sls(highstate, sls)
        except Exception as error:
            result = {"errors": [f"{type(error).__name__}: {error}"]}
        yield {**result, **guard.notes()}
        # A template can change what it is given, and the next SLS must not see that.
        if any(seen != (grains, pillar) for seen in guard.given):
            highstate.state.opts.update(copy.deepcopy({"grains": grains, "pillar": pillar}))
            highstate.state.load_modules()


def main() -> None:
    job = json.load(sys.stdin.buffer)
    logging.disable()
    # Whatever else prints must not end up among the results.
    with open(os.dup(1), "w", encoding="ascii") as output:
        os.dup2(2, 1)
        try:
            for result in results(job):
                print(json.dumps(plain(result)), file=output, flush=True)
        except minion.ProfileError as error:
            print(json.dumps({"usage": str(error)}), file=output)


main()
