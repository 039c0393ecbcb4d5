"""What states would put on a minion: their templates rendered, and their other sources as they are."""

from __future__ import annotations

import copy
import functools
import hashlib
import inspect
import os
from collections.abc import Iterator
from typing import Any, NamedTuple

import salt.state
import salt.states.cmd
import salt.states.file
import salt.utils.files
import salt.utils.templates
import salt.utils.url
from guard import Guard
from roots import Roots
from salt.utils.data import traverse_dict_and_list
from salt.utils.stringutils import check_include_exclude


class Delivery(NamedTuple):
    """One text of a state. `part` tells apart those of one state, and `path` is absent for `contents`."""

    part: str
    path: str | None
    contents: str | None
    engine: str | None
    variables: dict[str, Any]
    environment: str


# The arguments that may hold a source, and the default of `template`.
SOURCES: dict[str, tuple[list[str], str | None]] = {
    "file.managed": (["source"], None),
    "file.recurse": (["source"], None),
    "file.patch": (["source"], None),
    "file.append": (["source", "sources"], "jinja"),
    "file.prepend": (["source", "sources"], "jinja"),
    "file.blockreplace": (["source", "sources"], "jinja"),
    "cron.file": (["name"], None),
    "cmd.script": (["source", "name"], None),
    "cmd.wait_script": (["source", "name"], None),
    "debconf.set_file": (["source"], None),
}


@functools.cache
def parameters_of(function: Any) -> set[str]:
    return {*inspect.signature(function).parameters, *salt.state.STATE_INTERNAL_KEYWORDS}


def deliveries_of(chunk: dict[str, Any], state: Any, roots: Roots) -> Iterator[Delivery]:
    called = f"{chunk['state']}.{chunk['fun']}"
    arguments, engine = SOURCES.get(called, (["source"], None))
    engine = chunk.get("template", engine) if called in SOURCES else None
    environment = str(chunk.get("saltenv", chunk["__env__"]))
    given = {key: value for key in ("defaults", "context") for key, value in entries(chunk.get(key))}
    if called == "file.managed" and (contents := contents_of(chunk, state.opts)):
        if engine or "contents" not in chunk:
            yield Delivery("", None, contents, engine, given, environment)
        return
    name = "sources" if chunk.get("sources") and "sources" in arguments else None
    name = name or next((each for each in arguments if chunk.get(each)), "")
    # Such as `key_url`, or the `sources` of a package.
    for other in sorted(map(str, chunk.keys() - {name, "context", "defaults"})):
        for index, url in enumerate(urls_in(chunk.get(other))):
            location, named = salt.utils.url.parse(url)
            if path := roots.served(location, named or environment):
                yield Delivery(f":{other} {index}", path, None, None, {}, environment)
    for index, url in enumerate(urls_in(chunk.get(name))):
        location, named = salt.utils.url.parse(url)
        found = files_at(location, named or environment, chunk, state, roots)
        for part, path in found:
            source = salt.utils.url.create(f"{location.rstrip('/')}/{part}", named or environment)
            variables = {**variables_of(chunk, called, part, source if part else url), **given}
            label = str(index + 1) if name == "sources" else part
            yield Delivery(label, path, None, engine, variables if engine else {}, environment)
        # Of a list under `source`, Salt takes the first that exists.
        if found and name != "sources":
            return


def entries(value: Any) -> Any:
    return value.items() if isinstance(value, dict) else ()


def contents_of(chunk: dict[str, Any], opts: Any) -> str | None:
    contents = chunk.get("contents")
    for kind in ("pillar", "grains"):
        if keys := chunk.get(f"contents_{kind}"):
            delimiter = chunk.get("contents_delimiter", ":")
            keys = [str(key) for key in (keys if isinstance(keys, list) else [keys])]
            contents = [traverse_dict_and_list(opts[kind], key, f"<no {kind}>", delimiter) for key in keys]
    if isinstance(contents, list):
        return "\n".join(map(str, contents))
    return contents if isinstance(contents, str) else None


def urls_in(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    urls = [url for item in items for url in ([*item, *item.values()] if isinstance(item, dict) else [item])]
    return [url for url in urls if isinstance(url, str) and url.startswith("salt://")]


def files_at(
    location: str, environment: str, chunk: dict[str, Any], state: Any, roots: Roots
) -> list[tuple[str, str]]:
    location = location.lstrip("|/")
    if chunk["fun"] != "recurse":
        path = roots.served(location, environment)
        return [("", path)] if path else []
    folder = f"{location.rstrip('/')}/"
    parts = [each.removeprefix(folder) for each in state.functions["cp.list_master"](environment, folder)]
    return [
        (part, path)
        for part in parts
        if check_include_exclude(part, chunk.get("include_pat"), chunk.get("exclude_pat"))
        and part.count("/") <= (chunk["maxdepth"] if isinstance(chunk.get("maxdepth"), int) else len(part))
        and (path := roots.served(folder + part, environment))
    ]


def variables_of(chunk: dict[str, Any], called: str, part: str, source: str) -> dict[str, Any]:
    """What Salt itself gives a template, which includes every argument that the function does not know."""
    is_script = called in ("cmd.script", "cmd.wait_script")
    known = parameters_of(salt.states.cmd.script if is_script else salt.states.file.managed)
    unknown = {key: value for key, value in chunk.items() if key not in known and str(key)[:2] != "__"}
    if called not in ("file.managed", "file.recurse", "cron.file"):
        return unknown if is_script else {}
    mode = chunk.get("file_mode" if part else "mode")
    return {
        **unknown,
        **{key: chunk.get(key) for key in ("user", "group", "attrs")},
        "name": os.path.join(str(chunk["name"]), part) if part else chunk["name"],
        "source": source,
        "mode": None if mode is None else salt.utils.files.normalize_mode(mode),
    }


class Courier:
    """Makes each delivery's text, and stores it in a folder under its digest."""

    def __init__(self, job: dict[str, Any], guard: Guard, highstate: Any) -> None:
        self.folder: str = job["texts"]
        self.guard = guard
        self.state = highstate.state
        self.client = highstate.client

    def deliver(self, delivery: Delivery) -> dict[str, Any]:
        notes = self.guard.start()
        if delivery.path:
            notes.files.add(("", delivery.path))
        try:
            result = {"errors": [], "digest": self._store(self._text_of(delivery))}
        except Exception as error:
            result = {"errors": [str(error)]}
        return {"part": delivery.part, "path": delivery.path, **result, **notes.report()}

    def _text_of(self, delivery: Delivery) -> bytes:
        data = self.guard.roots.read(delivery.path) if delivery.path else str(delivery.contents).encode()
        if not delivery.engine or b"\0" in data:
            return data
        if delivery.engine != "jinja" and not self.guard.trust:
            raise PermissionError(f"{delivery.engine} can run any code: pass --trust to allow it")
        opts = self.state.opts
        self.guard.template = delivery.path
        rendered = salt.utils.templates.TEMPLATE_REGISTRY[delivery.engine](
            os.path.join(self.guard.roots.folder, delivery.path) if delivery.path else delivery.contents,
            to_str=True,
            from_str=not delivery.path,
            context=copy.deepcopy(delivery.variables),
            saltenv=delivery.environment,
            salt=self.state.functions,
            opts=opts,
            pillar=opts["pillar"],
            grains=opts["grains"],
            fileclient=self.client,
        )
        if not rendered["result"]:
            raise ValueError(rendered["data"].strip().splitlines()[-1])
        return self.guard.scrubbed(str(rendered["data"])).encode(errors="replace")

    def _store(self, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        with open(os.path.join(self.folder, digest), "wb") as file:
            file.write(data)
        return digest
