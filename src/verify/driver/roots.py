"""Turns Salt's names for files into their paths in the tree."""

from __future__ import annotations

import os
from typing import Any


class Roots:
    def __init__(self, job: dict[str, Any], cachedir: str) -> None:
        self.folder: str = job["folder"]
        self.state: dict[str, list[str]] = job["fileRoots"]
        self.pillar: dict[str, list[str]] = job["pillarRoots"]
        self.cache = os.path.join(cachedir, "files", "")

    def served(self, location: str, environment: str, in_pillar: bool = False) -> str | None:
        roots = (self.pillar if in_pillar else self.state).get(environment, [])
        paths = (os.path.normpath(f"{root}/{location}") for root in roots)
        return next((self.path_of(path) for path in paths if os.path.isfile(path)), None)

    def path_of(self, file: str) -> str | None:
        """`file` lies in the tree, or is Salt's cached copy of one that does."""
        if file.startswith(self.cache):
            environment, _, location = file.removeprefix(self.cache).partition("/")
            return self.served(location, environment)
        path = os.path.relpath(os.path.realpath(file), self.folder)
        return None if path.startswith("../") else path

    def read(self, path: str) -> bytes:
        with open(os.path.join(self.folder, path), "rb") as file:
            return file.read()
