"""Keeps a render from acting on the machine, and notes what it read. A guard against accidents only."""

from __future__ import annotations

import copy
import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

import jinja2.sandbox
import pure
import salt.config
import salt.fileclient
import salt.loader.lazy
import salt.utils.sdb
import salt.utils.templates
import salt.utils.url
from placeholder import Placeholder, digest
from salt.exceptions import SaltRenderError
from salt.utils.decorators.jinja import JinjaFilter

OUTSIDE = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork"} | {
    f"socket.{call}" for call in ("connect", "sendto", "getaddrinfo", "gethostbyname", "gethostbyaddr")
}


class Guard:
    def __init__(self, scratch: str, mocks: dict[str, Any], trust: bool) -> None:
        self.scratch = scratch
        self.mocks = mocks
        self.trust = trust
        self.rendering: list[dict[str, Any]] = []
        self.reset()

    def reset(self) -> None:
        self.answers: set[tuple[str, str]] = set()
        self.files: set[str] = set()
        self.given: list[tuple[Any, Any]] = []
        self.pillar_reads: set[tuple[str, str]] = set()

    def notes(self) -> dict[str, Any]:
        return {
            "answers": sorted(self.answers),
            "files": sorted(self.files),
            "pillarReads": sorted(self.pillar_reads),
        }

    def install(self) -> None:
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
        self.answers.add((name, "placeholder" if key is None else "mock"))
        if key is not None:
            return copy.deepcopy(self.mocks[key])
        call = repr((args, sorted(kwargs.items()))).replace(self.scratch, "")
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
        self.pillar_reads.add((self.rendering[0].get("sls", ""), str(key)))

    def _is_trusted(self, functions: Any, name: str) -> bool:
        if not self.trust or name not in functions:
            return False
        return inspect.getfile(inspect.unwrap(functions[name])).startswith(self.scratch)

    def _guard_jinja(self) -> None:
        render = salt.utils.templates.render_jinja_tmpl

        def guarded(source: str, context: dict[str, Any], path: str | None = None) -> Any:
            context["salt"] = Functions(self, context["salt"])
            self.rendering.append(context)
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
                self.answers.add((f"#!{name}", "ciphertext"))
                return data

            def refuse(*_: Any, **__: Any) -> None:
                raise SaltRenderError(f"the {name} renderer can run any code: pass --trust to allow it")

            if loader.suffix != ".render" or name in pure.RENDERERS:
                return find(loader, name)
            return skip if name in pure.DECRYPTERS else find(loader, name) if self.trust else refuse

        salt.loader.lazy.FilterDictWrapper.__getitem__ = guarded

    def _note_files(self) -> None:
        def noting(get_file: Callable[..., Any]) -> Callable[..., Any]:
            def get(client: Any, url: str, *args: Any, **kwargs: Any) -> Any:
                self.files.add(salt.utils.url.parse(url)[0])
                return get_file(client, url, *args, **kwargs)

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
        self._guard.answers.add((f"'{name}' in salt", "true"))
        return True


class Environment(jinja2.sandbox.SandboxedEnvironment):
    guard: Guard
    compiled: dict[tuple[Any, ...], Any] = {}

    def from_string(self, *args: Any, **kwargs: Any) -> jinja2.Template:
        self.guard.given.append((self.globals.get("grains"), self.globals.get("pillar")))
        for name in {*JinjaFilter.salt_jinja_filters, "random"} - pure.FILTERS:
            self.filters[name] = self._stand_in(name)
        return super().from_string(*args, **kwargs)

    def _stand_in(self, name: str) -> Callable[..., Any]:
        # Asking for the context keeps Jinja from calling it once, while compiling.
        return jinja2.pass_context(lambda _, *args, **kwargs: self.guard.answer(name, *args, **kwargs))

    def compile(self, source: Any, *args: Any, **kwargs: Any) -> Any:
        """Salt would compile a map file again for each file that imports it, which is most of a run."""
        key = (source, self.lexer, *args, *kwargs.items())
        if key not in self.compiled:
            self.compiled[key] = super().compile(source, *args, **kwargs)
        return self.compiled[key]

    def getitem(self, obj: Any, argument: Any) -> Any:
        if obj is self.globals.get("pillar"):
            self.guard.note_pillar(argument)
        return super().getitem(obj, argument)

    def getattr(self, obj: Any, attribute: str) -> Any:
        pillar: Any = self.globals.get("pillar")
        if obj is not pillar:
            return super().getattr(obj, attribute)
        if attribute != "get":
            self.guard.note_pillar("" if hasattr(dict, attribute) else attribute)
            return super().getattr(obj, attribute)

        def get(key: object, *args: Any, **kwargs: Any) -> Any:
            self.guard.note_pillar(key)
            return pillar.get(key, *args, **kwargs)

        return get
