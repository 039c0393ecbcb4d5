"""Prints the paths that Salt's own code looks up in pillar, by reading the source of installed releases.

python3 scripts/salt-settings.py .venv/3006 .venv/3008 > src/salt/data/settings.json
"""

import ast
import json
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

PILLAR_READER = re.compile(r"'(?:(config\.(?:get|option))|config\.merge|pillar\.get)'\]$|^__pillar__\.get$")


def assigned(nodes: Iterable[ast.AST]) -> list[tuple[str, ast.expr]]:
    return [(ast.unparse(node.targets[0]), node.value) for node in nodes if isinstance(node, ast.Assign)]


def texts_of(node: ast.expr, bound: list[tuple[str, ast.expr]]) -> set[str]:
    """What an expression may spell, with `*` for what is computed: `f"mysql.{name}"` is `mysql.*`."""
    if isinstance(node, ast.Constant):
        return {node.value} if isinstance(node.value, str) else set()
    if isinstance(node, ast.Name):
        others = [each for each in bound if each[0] != node.id]
        return {text for name, value in bound if name == node.id for text in texts_of(value, others)} or {"*"}
    if isinstance(node, ast.FormattedValue):
        return texts_of(node.value, bound)
    if isinstance(node, ast.JoinedStr):
        return set(map("".join, product(*(texts_of(each, bound) for each in node.values))))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return set(map("".join, product(texts_of(node.left, bound), texts_of(node.right, bound))))
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "format":
        return {re.sub(r"\{.*?\}", "*", text) for text in texts_of(node.func.value, bound)}
    return {"*"}


def defaults_in(tree: ast.Module) -> Iterator[tuple[str, ast.expr]]:
    """All parameter defaults. A function hands its `profile="grafana"` on to the one that reads it."""
    for node in ast.walk(tree):
        if isinstance(node, ast.arguments):
            names = [each.arg for each in reversed(node.args)]
            yield from zip(names, reversed(node.defaults), strict=False)


def pillar_read_by(salt: Path) -> set[str]:
    """The paths that Salt's own code looks up in pillar."""
    config = ast.parse((salt / "config/__init__.py").read_bytes())
    defaults = dict(assigned(config.body))["DEFAULT_MINION_OPTS"]
    table = next(node for node in ast.walk(defaults) if isinstance(node, ast.Dict))
    # `config.get` finds a minion's own option before it looks in pillar.
    options = {key.value for key in table.keys if isinstance(key, ast.Constant)}
    found: set[str] = set()
    for source in map(Path.read_bytes, salt.rglob("*.py")):
        if not re.search(rb"config\.(get|option|merge)|pillar\.get|__pillar__", source):
            continue
        tree = ast.parse(source)
        shared = [*assigned(tree.body), *defaults_in(tree)]
        for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            nodes = list(ast.walk(function))
            own = assigned(nodes)
            for node in nodes:
                if isinstance(node, ast.Subscript) and ast.unparse(node.value) == "__pillar__":
                    found |= texts_of(node.slice, shared + own)
                elif isinstance(node, ast.Call) and node.args:
                    if reader := PILLAR_READER.search(ast.unparse(node.func)):
                        found |= texts_of(node.args[0], shared + own) - (options if reader[1] else set())
    return {path for path in found if re.fullmatch(r"(\*-)?\w[\w.:*-]*", path)}


if __name__ == "__main__":
    releases = [next(Path(each).glob("lib/*/site-packages/salt")) for each in sys.argv[1:]]
    print(json.dumps(sorted({path for salt in releases for path in pillar_read_by(salt)}), indent=2))
