"""Writes what `upgrade` knows of Salt's own modules, by reading the source of two installed releases.

python3 scripts/salt-data.py .venv/3006 .venv/3008 transforms/upgrade/data && npm run format
"""

from __future__ import annotations

import argparse
import ast
import json
from collections.abc import Iterator
from pathlib import Path

LOADERS = "auth beacons engines fileserver modules pillar renderers returners runners states tops".split()
# The modules that `module.run` is commonly used for. All of them would make the package much larger.
SIGNED_MODULES = {
    *"cmd cp event file git grains mine network pkg publish".split(),
    *"saltutil schedule service state system test tls".split(),
}


def assignments(tree: ast.Module) -> dict[str, ast.expr]:
    return {
        node.targets[0].id: node.value
        for node in tree.body
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    }


def loader_names(file_name: str, tree: ast.Module) -> set[str]:
    """The names that Salt loads a module by: `debconfmod.py` is `debconf`."""
    assigned = assignments(tree)
    spelt = [assigned.get("__virtualname__")]
    for function in tree.body:
        if isinstance(function, ast.FunctionDef) and function.name == "__virtual__":
            for node in ast.walk(function):
                if isinstance(node, ast.Return):
                    spelt.append(node.value)
                    if isinstance(node.value, ast.IfExp):
                        spelt += [node.value.body, node.value.orelse]
                    if isinstance(node.value, ast.BoolOp):
                        spelt += node.value.values
    values = [node.value for node in spelt if isinstance(node, ast.Constant)]
    names = {value for value in values if isinstance(value, str) and value.isidentifier()}
    aliases = assigned.get("__virtual_aliases__")
    return (names or {file_name}) | set(ast.literal_eval(aliases) if aliases else ())


def modules(salt: Path, loader: str) -> Iterator[tuple[set[str], ast.Module]]:
    for path in sorted([*salt.glob(f"{loader}/*.py"), *salt.glob(f"{loader}/*/__init__.py")]):
        name = path.parent.name if path.stem == "__init__" else path.stem
        if path != salt / loader / "__init__.py":
            tree = ast.parse(path.read_bytes())
            yield loader_names(name, tree), tree


def signature(function: ast.FunctionDef) -> str | None:
    """As `name timeout= *args **kwargs`. None where the source alone does not tell how it is called."""
    given = function.args
    decorators = [ast.unparse(getattr(each, "func", each)) for each in function.decorator_list]
    if given.kwonlyargs or given.posonlyargs or any(not name.endswith("depends") for name in decorators):
        return None
    required = len(given.args) - len(given.defaults)
    words = [each.arg + ("" if index < required else "=") for index, each in enumerate(given.args)]
    words += [stars + each.arg for stars, each in (("*", given.vararg), ("**", given.kwarg)) if each]
    return " ".join(words)


def signatures(tree: ast.Module) -> dict[str, str | None]:
    assigned = assignments(tree)
    found = {node.name: signature(node) for node in tree.body if isinstance(node, ast.FunctionDef)}
    for name, value in assigned.items():
        if isinstance(value, ast.Call) and ast.unparse(value.func).endswith("alias_function"):
            found[name] = found.get(ast.unparse(value.args[0]))
    renamed = ast.literal_eval(assigned["__func_alias__"]) if "__func_alias__" in assigned else {}
    return {renamed.get(name, name): each for name, each in found.items() if not name.startswith("_")}


def read_release(environment: Path) -> tuple[dict[str, set[str]], list[tuple[str, str | None]]]:
    """The names under each loader, and the signature of each provider of each function."""
    salt = next(environment.glob("lib/*/site-packages/salt"), None)
    if salt is None:
        raise SystemExit(f"{environment} is not a virtual environment with Salt in it")
    names: dict[str, set[str]] = {loader: set() for loader in LOADERS}
    functions: list[tuple[str, str | None]] = []
    for loader in LOADERS:
        for own, tree in modules(salt, loader):
            names[loader] |= own
            for module in own & SIGNED_MODULES if loader == "modules" else ():
                functions += [(f"{module}.{name}", each) for name, each in signatures(tree).items()]
    return names, functions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("old", "new", "output"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    (old, old_functions), (new, new_functions) = read_release(given.old), read_release(given.new)
    variants: dict[str, set[str | None]] = {}
    for name, each in old_functions + new_functions:
        variants.setdefault(name, set()).add(each)
    data = {
        "removed-modules": {loader: " ".join(sorted(old[loader] - new[loader])) for loader in LOADERS},
        "signatures": {
            name: "|".join(sorted(map(str, each))) for name, each in variants.items() if None not in each
        },
    }
    for name, content in data.items():
        (given.output / f"{name}.json").write_text(json.dumps(content, indent=2, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
