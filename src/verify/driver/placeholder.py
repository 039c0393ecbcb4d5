"""What a template gets from a call that may not run and has no mock."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from typing import Any

import salt.utils.yamldumper


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


class Placeholder(str):
    """Prints as a plain YAML scalar. It also passes for the number 1, and for a list or mapping of one
    entry, so that the body of a loop over it is compiled."""

    def __getitem__(self, key: object) -> Placeholder:
        return Placeholder(f"{self}-{digest(repr(key))[:4]}")

    def __getattr__(self, name: str) -> Placeholder:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __iter__(self) -> Iterator[Placeholder]:
        yield self[0]

    def get(self, key: object, default: object = None) -> Placeholder:
        return self[key]

    def keys(self) -> list[Placeholder]:
        return [self[0]]

    def values(self) -> list[Placeholder]:
        return [self[key] for key in self.keys()]

    def items(self) -> list[tuple[Placeholder, Placeholder]]:
        return [(key, self[key]) for key in self.keys()]

    def _like(self, other: object) -> Any:
        return str(self) if isinstance(other, str) else [self[0]] if isinstance(other, list) else 1

    def __lt__(self, other: object) -> Any:
        return self._like(other) < other

    def __le__(self, other: object) -> Any:
        return self._like(other) <= other

    def __gt__(self, other: object) -> Any:
        return self._like(other) > other

    def __ge__(self, other: object) -> Any:
        return self._like(other) >= other

    def __index__(self) -> int:
        return 1

    def __add__(self, other: object) -> Any:
        return self._like(other) + other

    def __radd__(self, other: Any) -> Any:
        return other + self._like(other)


class StandIn(Placeholder):
    """What a key that is missing gives, where a profile stands in for it. It still counts as undefined."""

    _key: str

    @classmethod
    def of(cls, key: str) -> Any:
        # A missing mapping may have been read as '' or None, which lack these methods.
        if key in ("get", "items", "keys", "values"):
            return getattr(Placeholder("placeholder"), key)
        made = cls(f"placeholder-{re.sub(r'[^A-Za-z0-9_]', '-', key)}")
        made._key = key
        return made


def revived(data: Any) -> Any:
    """A profile's data, with a placeholder for each text that is spelt as one."""
    if isinstance(data, dict):
        return {key: revived(value) for key, value in data.items()}
    if isinstance(data, list):
        return [revived(item) for item in data]
    return Placeholder(data) if isinstance(data, str) and data.startswith("placeholder-") else data


for dumper in vars(salt.utils.yamldumper).values():
    if hasattr(dumper, "add_representer"):
        for kind in (Placeholder, StandIn):
            dumper.add_representer(kind, lambda self, value: self.represent_str(str(value)))
