"""Moves a key of pillar or of the grains, as `rename-key` does in files."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from typing import Any


def moved(data: dict[str, Any], moves: list[dict[str, Any]], is_grains: bool = False) -> dict[str, Any]:
    data = copy.deepcopy(data)
    for move in moves:
        if move["grain"] == is_grains:
            _move(data, move["from"], move["to"])
    return data


def _move(data: Any, old: list[str], new: list[str]) -> None:
    if isinstance(data, list):
        # A list is a level for `*`. A word is looked up in its items.
        level = int(old[0] == "*" == new[0])
        for item in data:
            _move(item, old[level:], new[level:])
    elif not isinstance(data, dict):
        return
    elif old[0] == new[0] and len(old) > 1 and len(new) > 1:
        for key in _keys(data, old[0]):
            _move(data[key], old[1:], new[1:])
    else:
        for wild, value in list(_take(data, old, ())):
            names = iter(wild)
            *parents, last = [next(names) if part == "*" else part for part in new]
            holder = data
            for parent in parents:
                holder = holder.setdefault(parent, {}) if isinstance(holder, dict) else None
            if isinstance(holder, dict):
                holder[last] = value


def _take(data: Any, path: list[str], wild: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Removes each value at a path, and gives it with the keys that `*` stood for."""
    for key in _keys(data, path[0]) if isinstance(data, dict) else []:
        seen = (*wild, key) if path[0] == "*" else wild
        yield from _take(data[key], path[1:], seen) if path[1:] else [(seen, data.pop(key))]


def _keys(data: dict[Any, Any], part: str) -> list[Any]:
    return [key for key in data if part in ("*", str(key))]
