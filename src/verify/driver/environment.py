"""The Jinja environment that every template is rendered in."""

from __future__ import annotations

import functools
import pickle
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import jinja2.sandbox
import pure
from placeholder import Placeholder, StandIn, digest
from probes import ProbingParser
from salt.utils.decorators.jinja import JinjaFilter

if TYPE_CHECKING:
    from guard import Guard

# These take what is undefined without failing, so they need no stand-in.
TOLERANT_TESTS = "defined undefined none mapping string number list boolean true false sameas".split()
TOLERANT_FILTERS = ["default", "d"]

SYSTEM_GRAINS = ("os_family", "os", "oscodename", "osfinger")


class Environment(jinja2.sandbox.SandboxedEnvironment):
    guard: Guard
    loaded: dict[str, bytes] = {}
    compiled: dict[tuple[Any, ...], Any] = {}

    def from_string(self, *args: Any, **kwargs: Any) -> jinja2.Template:
        grains, pillar = self.globals.get("grains"), self.globals.get("pillar")
        self.guard.given[id(grains), id(pillar)] = (grains, pillar)
        for name in {*JinjaFilter.salt_jinja_filters, "random"} - pure.FILTERS:
            self.filters[name] = self._answered(name)
        self.filters["load_yaml"] = self._remembered(self.filters["load_yaml"])
        if self.guard.stands_in:
            self.tests.update({name: self._tolerant(self.tests[name]) for name in TOLERANT_TESTS})
            self.filters.update({name: self._tolerant(self.filters[name]) for name in TOLERANT_FILTERS})
        return super().from_string(*args, **kwargs)

    def _answered(self, name: str) -> Callable[..., Any]:
        # Asking for the context keeps Jinja from calling it once, while compiling.
        return jinja2.pass_context(lambda _, *args, **kwargs: self.guard.answer(name, *args, **kwargs))

    def _remembered(self, load_yaml: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """Salt would parse a data file again for each file that imports it."""

        def load(value: Any) -> Any:
            if not isinstance(value, (str, jinja2.environment.TemplateModule)):
                return load_yaml(value)
            text = str(value)
            if text not in self.loaded:
                self.loaded[text] = pickle.dumps(load_yaml(value))
            return pickle.loads(self.loaded[text])

        return load

    def _tolerant(self, function: Any) -> Callable[..., Any]:
        def tolerant(value: Any, *args: Any, **kwargs: Any) -> Any:
            if isinstance(value, StandIn):
                self.guard.notes.stand_ins[value._key] -= 1
                value = self.undefined(name=value._key)
            return function(value, *args, **kwargs)

        return tolerant

    def compile(self, source: Any, name: Any = None, filename: Any = None, *args: Any, **kwargs: Any) -> Any:
        """Salt would compile a map file again for each file that imports it, which is most of a run."""
        path = self.guard.roots.path_of(filename) if filename else self.guard.rendering[-1].path
        key = (source, self.lexer, name, filename, path, *args, *kwargs.items())
        if key not in self.compiled:
            parsed = self._instrumented(source, name, filename, path)
            self.compiled[key] = super().compile(parsed or source, name, filename, *args, **kwargs)
        return self.compiled[key]

    def _instrumented(self, source: str, name: Any, filename: Any, path: str | None) -> Any:
        watch = self.guard.watched.get(path or "")
        # A second `jinja` in a pipe of renderers is given other text than the file's.
        if not path or not watch or code_of(source) != code_of(self.guard.roots.read(path).decode()):
            return None
        try:
            parser = ProbingParser(self, source, name, filename, path)
            template = parser.instrument(watch["assumed"])
        except jinja2.TemplateSyntaxError:
            return None
        if parser.count == watch["probes"]:
            return template
        # Other delimiters make other tags. Only the start has the same number then.
        plain = self.parse(source, name, filename)
        plain.body.insert(0, template.body[0])
        return plain

    def passing(self, path: str, probe: int, value: Any) -> Any:
        self.guard.notes.probes.add((self.guard.sls, path, probe))
        return value

    def choosing(self, path: str, if_true: int, if_false: int, test: Any) -> Any:
        return self.passing(path, if_true if test else if_false, test)

    def turns(self, items: Any, test: str, width: int) -> list[Any]:
        """What a loop runs over if it is assumed to run: its own items, or else one that is made up."""
        made_up = Placeholder(f"placeholder-{digest(test)}")
        own = [] if items is None or isinstance(items, (Placeholder, jinja2.Undefined)) else list(items)
        return own or [tuple(made_up[index] for index in range(width)) if width else made_up]

    def getitem(self, obj: Any, argument: Any) -> Any:
        self._note_key(obj, argument)
        return self._or_stand_in(super().getitem(obj, argument), obj, argument)

    def getattr(self, obj: Any, attribute: str) -> Any:
        if attribute == "get" and isinstance(obj, dict):
            return functools.partial(self._get, obj)
        if obj is self.globals.get("pillar"):
            self.guard.note_pillar("" if hasattr(dict, attribute) else attribute)
        return self._or_stand_in(super().getattr(obj, attribute), obj, attribute)

    def _get(self, obj: Any, /, *args: Any, **kwargs: Any) -> Any:
        self._note_key(obj, args[0] if args else kwargs.get("key"))
        return obj.get(*args, **kwargs)

    def _note_key(self, obj: Any, key: Any) -> None:
        grains: Any = self.globals.get("grains", {})
        if obj is self.globals.get("pillar"):
            self.guard.note_pillar(key)
        elif isinstance(key, str) and isinstance(obj, dict):
            # As in `{'Debian': ...}[grains.os]`.
            for grain in SYSTEM_GRAINS:
                if grains.get(grain) == key:
                    self.guard.note_choice("grains", grain, obj, [key])
                    break

    def _or_stand_in(self, found: Any, obj: Any, key: Any) -> Any:
        if not self.guard.stands_in or not isinstance(found, jinja2.Undefined):
            return found
        is_data = obj is None or isinstance(obj, (Mapping, list, str))
        if not is_data or found._undefined_exception is not jinja2.UndefinedError:
            return found
        self.guard.notes.stand_ins[str(key)] += 1
        return StandIn.of(str(key))


def code_of(text: str) -> list[str]:
    return [line for line in text.lstrip("\ufeff").splitlines() if not line.startswith("#jinja2:")]
