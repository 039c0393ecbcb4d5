"""Keeps a render from acting on the machine, and notes what it read. A guard against accidents only."""

from __future__ import annotations

import copy
import functools
import inspect
import json
import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import jinja2.sandbox
import pure
import salt.config
import salt.fileclient
import salt.loader.lazy
import salt.utils.data
import salt.utils.sdb
import salt.utils.templates
import salt.utils.url
from environment import Environment
from notes import Notes
from placeholder import Placeholder, digest
from roots import Roots
from salt.exceptions import SaltRenderError

OUTSIDE = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork"} | {
    f"socket.{call}" for call in ("connect", "sendto", "getaddrinfo", "gethostbyname", "gethostbyaddr")
}


class Rendering(NamedTuple):
    sls: str
    path: str | None


class Guard:
    def __init__(self, job: dict[str, Any], mocks: dict[str, Any], roots: Roots) -> None:
        self.scratch: str = job["scratch"]
        self.home: str = job["home"]
        self.trust: bool = job["trust"]
        self.stands_in: bool = job["profile"].get("standIn", False)
        self.watched: dict[str, Any] = job["watched"]
        self.mocks = mocks
        self.roots = roots
        self.rendering: list[Rendering] = []
        # The file of the next template, where Salt does not tell.
        self.template: str | None = None
        self.given: dict[tuple[int, int], tuple[Any, Any]] = {}
        self.start()

    def start(self) -> Notes:
        self.notes = Notes()
        return self.notes

    @property
    def sls(self) -> str:
        return self.rendering[0].sls if self.rendering else ""

    def scrubbed(self, text: str, in_json: bool = False) -> str:
        """Without what differs between the sides anyway: scratch paths, and the addresses of objects."""
        for path, name in ((self.home, "<salt>"), (self.scratch, "<scratch>")):
            text = text.replace(json.dumps(path)[1:-1] if in_json else path, name)
        return re.sub(r" at 0x[0-9a-f]+>", ">", text) if " at 0x" in text else text

    def install(self) -> None:
        self._note_tables()
        self._guard_jinja()
        self._guard_renderers()
        self._note_files()
        # `config.get` would resolve sdb:// URIs, and load this machine's master config to merge.
        salt.utils.sdb.sdb_get = lambda uri, *_, **__: (
            self.answer("sdb.get", uri) if isinstance(uri, str) and uri.startswith("sdb://") else uri
        )
        salt.config.master_config = lambda *_, **__: {}
        if not self.trust:
            sys.addaudithook(refuse_outside)

    def mock_key(self, name: str, args: tuple[Any, ...]) -> str | None:
        keys = [f"{name} {args[0]}", name] if args and self.mocks else [name]
        return next((key for key in keys if key in self.mocks), None)

    def answer(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        key = self.mock_key(name, args)
        self.notes.answers.add((name, "placeholder" if key is None else "mock"))
        if key is not None:
            return copy.deepcopy(self.mocks[key])
        call = self.scrubbed(repr((args, sorted(kwargs.items()))))
        return Placeholder(f"placeholder-{name.replace('.', '-')}-{digest(call)}")

    def call(self, functions: Any, name: str, /, *args: Any, **kwargs: Any) -> Any:
        if self.mock_key(name, args) is None:
            if name in ("pillar.items", "pillar.data"):
                # They would compile the pillar again, without the profile's.
                name, kwargs = "pillar.item" if args else "pillar.raw", {}
            if name.startswith(("pillar.", "config.")):
                key = args[0] if args else kwargs.get("key")
                self.note_pillar(key if isinstance(key, str) else "")
            if pure.is_pure(name, args, kwargs) or self._is_trusted(functions, name):
                return functions[name](*args, **kwargs)
        return self.answer(name, *args, **kwargs)

    def note_pillar(self, key: object) -> None:
        self.notes.pillar_reads.add((self.sls, str(key)))

    def note_choice(self, by: str, key: str, rows: Any, taken: Any) -> None:
        """A table, or a top file, gave only some of its rows."""
        self.notes.choices.add((by, key, tuple(map(str, rows)), tuple(map(str, taken))))

    def _is_trusted(self, functions: Any, name: str) -> bool:
        if not self.trust or name not in functions:
            return False
        return inspect.getfile(inspect.unwrap(functions[name])).startswith(self.scratch)

    def _guard_jinja(self) -> None:
        render = salt.utils.templates.render_jinja_tmpl

        def guarded(source: str, context: dict[str, Any], path: str | None = None) -> Any:
            context["salt"] = Functions(self, context["salt"])
            own, self.template = self.roots.path_of(path) if path else self.template, None
            self.rendering.append(Rendering(context.get("sls", ""), own))
            if own:
                self.notes.files.add((self.sls, own))
            try:
                return render(source, context, path)
            finally:
                self.rendering.pop()

        # Salt has already wrapped its own function, so replacing that one would do nothing.
        wrapped = salt.utils.templates.wrap_tmpl_func(guarded)
        salt.utils.templates.JINJA = salt.utils.templates.TEMPLATE_REGISTRY["jinja"] = wrapped
        Environment.guard = self
        vars(jinja2.sandbox)["SandboxedEnvironment"] = Environment

    def _guard_renderers(self) -> None:
        find = salt.loader.lazy.FilterDictWrapper.__getitem__

        def guarded(loader: Any, name: str) -> Any:
            def skip(data: Any, *_: Any, **__: Any) -> Any:
                self.notes.answers.add((f"#!{name}", "ciphertext"))
                return data

            def refuse(*_: Any, **__: Any) -> None:
                raise SaltRenderError(f"the {name} renderer can run any code: pass --trust to allow it")

            if loader.suffix != ".render" or name in pure.RENDERERS:
                return find(loader, name)
            return skip if name in pure.DECRYPTERS else find(loader, name) if self.trust else refuse

        salt.loader.lazy.FilterDictWrapper.__getitem__ = guarded

    def _note_tables(self) -> None:
        filter_by = salt.utils.data.filter_by

        def noting(lookup_dict: Any, lookup: str, traverse: Any, **kwargs: Any) -> Any:
            if isinstance(lookup_dict, dict):
                rows = {row: [row] for row in lookup_dict}
                taken = filter_by(rows, lookup, traverse, default=kwargs.get("default", "default")) or []
                by = "grains" if "saltversioninfo" in traverse else "pillar"
                self.note_choice(by, lookup, rows, [*taken, base] if (base := kwargs.get("base")) else taken)
            if isinstance(kwargs.get("merge"), Placeholder):
                kwargs["merge"] = None
            return filter_by(lookup_dict, lookup, traverse, **kwargs)

        salt.utils.data.filter_by = noting

    def _note_files(self) -> None:
        fetched: dict[str, str] = {}

        def noting(get_file: Callable[..., Any]) -> Callable[..., Any]:
            def get(client: Any, url: str, *args: Any, **kwargs: Any) -> Any:
                # The copy of the tree does not change, so each file is fetched once.
                key = repr((type(client), url, args, kwargs))
                found = fetched[key] = fetched.get(key) or get_file(client, url, *args, **kwargs)
                if found and (path := self.roots.path_of(found)):
                    location = salt.utils.url.parse(url)[0]
                    self.notes.locations.add(location)
                    name = location.removesuffix(".sls").removesuffix("/init").replace("/", ".")
                    self.notes.files.add((self.sls if self.rendering else name, path))
                return found

            return get

        for client in (salt.fileclient.RemoteClient, salt.fileclient.PillarClient):
            client.get_file = noting(client.get_file)


def refuse_outside(event: str, _: tuple[Any, ...]) -> None:
    """A second line of defence, should something listed as pure turn out not to be."""
    if event in OUTSIDE:
        raise PermissionError(f"{event} is not allowed while verifying")


class Functions:
    """Stands for `salt` in a template: `salt['cmd.run']`, `salt.cmd.run` and `salt['cmd']['run']`."""

    def __init__(self, guard: Guard, functions: Any, prefix: str = "") -> None:
        self._guard = guard
        self._functions = functions
        self._prefix = prefix

    def __getitem__(self, key: str) -> Any:
        name = self._prefix + key
        if name == "get":
            return lambda function, default=None: self[function]
        if "." in name:
            return functools.partial(self._guard.call, self._functions, name)
        return Functions(self._guard, self._functions, f"{name}.")

    def __contains__(self, name: str) -> bool:
        self._guard.notes.answers.add((f"'{name}' in salt", "true"))
        return True
