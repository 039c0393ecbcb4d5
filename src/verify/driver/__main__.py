"""Has Salt compile a tree, and never applies it.

Reads a job as JSON on standard input. Prints one line of JSON when Salt has loaded, one for the pillar,
and one for each SLS and template, so that the caller can tell which render hangs.
"""

from __future__ import annotations

import copy
import hashlib
import inspect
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
from deliveries import Courier, deliveries_of
from guard import Guard
from keys import moved
from roots import Roots

HIGHSTATE = "top.sls"
# The modules whose wording a failed render is reported in.
SPEAKERS = """
    salt.state salt.pillar salt.utils.templates salt.utils.yamlloader jinja2.runtime jinja2.parser
    jinja2.lexer jinja2.environment yaml.scanner yaml.parser yaml.constructor
""".split()
ABSENT_SLS = re.compile(
    r"^(?:(?:Unknown include: )?Specified SLS (?:\S+: )?|No matching sls found for ')([^\s']+)"
)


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


def render(highstate: Any, unit: dict[str, Any]) -> tuple[Any, list[str]]:
    highstate.building_highstate = type(highstate.building_highstate)()
    highstate.iorder = AutoOrder(10000)
    matches = {environment: [unit["sls"]] for environment in unit["environments"]}
    if unit["sls"] == HIGHSTATE:
        top = highstate.get_top()
        if errors := highstate.verify_tops(top):
            return {}, errors
        matches = highstate.top_matches({name: top[name] for name in top if name in matches})
    high, errors = highstate.render_highstate(matches)
    return high, errors


def compile_sls(highstate: Any, unit: dict[str, Any], guard: Guard) -> dict[str, Any]:
    """The steps of `State.call_high`, up to the one that would run the states."""
    state = highstate.state
    high, errors = render(highstate, unit)
    if guard.stands_in:
        absent = [ABSENT_SLS.search(error) for error in errors]
        guard.notes.stand_ins.update(f"{match[1]}.sls" for match in absent if match)
        errors = [error for error, match in zip(errors, absent) if not match]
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


class Matchers(dict[str, Any]):
    """Notes which targets of a top file match, and matches those that the profile assumes."""

    def __init__(self, matchers: Any, assumed: dict[str, bool], guard: Guard) -> None:
        def confirm(target: Any, *args: Any) -> bool:
            matches = assumed.get(str(target), matchers["confirm_top.confirm_top"](target, *args))
            guard.note_choice("top", "", [target], [target] if matches else [])
            return bool(matches)

        super().__init__({"confirm_top.confirm_top": confirm})


def noting_targets(compiler: Any, assumed: dict[str, bool], guard: Guard) -> None:
    top_matches = compiler.top_matches

    def noting(top: Any, reload: bool = False) -> Any:
        own = compiler.matchers
        compiler.matchers = Matchers(own, assumed, guard)
        try:
            return top_matches(top)
        finally:
            compiler.matchers = own

    compiler.top_matches = noting


def compile_pillar(opts: Any, job: dict[str, Any], guard: Guard) -> dict[str, Any]:
    compiler = salt.pillar.Pillar(opts, opts["grains"], opts["id"], None)
    noting_targets(compiler, job["assumedTargets"]["pillar"], guard)

    def render_file(path: str) -> Any:
        return salt.template.compile_template(path, compiler.rend, "jinja|yaml", [], [], _pillar_rend=True)

    compiler.pillar_override = minion.load(job, "pillar", render_file)
    pillar = dict(compiler.compile_pillar())
    errors = pillar.pop("_errors", [])
    failed = guard.notes.forget({name for error in errors for name in re.findall(r"SLS '([^']*)'", error)})
    expected = {"expected": moved(pillar, job["plannedMoves"])} if job["plannedMoves"] else {}
    return {"pillar": pillar, "errors": errors, "failedFiles": failed, **expected, **guard.notes.report()}


def results(job: dict[str, Any], opts: Any, guard: Guard) -> Iterator[dict[str, Any]]:
    guard.install()
    modules = [inspect.getfile(sys.modules[name]) for name in SPEAKERS if name in sys.modules]
    yield {
        "version": salt.version.__version__,
        "minion": opts["id"],
        "grains": opts["grains"],
        "modules": modules,
    }

    compiled = compile_pillar(copy.deepcopy(opts), job, guard)
    pillar, grains = compiled["pillar"], copy.deepcopy(opts["grains"])
    yield compiled

    salt.state.State._gather_pillar = lambda _: copy.deepcopy(pillar)
    # 3008 turns `watch` into `require` if the state's module does not load on this machine.
    salt.state.State._reconcile_watch_req = lambda *_: None
    highstate = salt.state.HighState(opts)
    highstate.push_active()
    noting_targets(highstate, job["assumedTargets"]["state"], guard)
    courier = Courier(job, guard, highstate)
    delivered = set()
    for unit in job["units"]:
        notes = guard.start()
        try:
            result = compile_sls(highstate, unit, guard)
        except Exception as error:
            result = {"errors": [f"{type(error).__name__}: {error}"]}
        for chunk in [] if result["errors"] else result["chunks"]:
            chunk["__deliveries__"] = []
            for delivery in deliveries_of(chunk, highstate.state, guard.roots):
                key = hashlib.sha256(ascii(delivery).encode()).hexdigest()
                chunk["__deliveries__"].append(key)
                if key not in delivered:
                    delivered.add(key)
                    yield {"delivery": key, **courier.deliver(delivery)}
        yield {**result, **notes.report()}
        # A template can change what it is given, and the next SLS must not see that.
        if any(seen != (grains, pillar) for seen in guard.given.values()):
            highstate.state.opts.update(copy.deepcopy({"grains": grains, "pillar": pillar}))
            highstate.state.load_modules()
        guard.given.clear()


def main() -> None:
    job = json.load(sys.stdin.buffer)
    logging.disable()
    # Whatever else prints must not end up among the results.
    with open(os.dup(1), "w", encoding="ascii") as output:
        os.dup2(2, 1)
        try:
            opts = minion.options(job)
            guard = Guard(job, minion.load(job, "mocks"), Roots(job, opts["cachedir"]))
            for result in results(job, opts, guard):
                print(guard.scrubbed(json.dumps(plain(result)), in_json=True), file=output, flush=True)
        except minion.ProfileError as error:
            print(json.dumps({"usage": str(error)}), file=output)


main()
