"""Writes what is known of Salt's own modules, by reading the source of installed releases, oldest first.

    python3 scripts/salt-data.py src/salt/data 3006=.venv/3006 3007=.venv/3007 3008=.venv/3008 --wheels DIR

DIR holds the wheels of Salt extensions, as `pip download --no-deps saltext.vault` leaves them.
Run `npm run format` afterwards.
"""

from __future__ import annotations

import argparse
import ast
import json
import re
import subprocess
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

LOADERS = [
    *"auth beacons cache engines fileserver modules output pillar proxy renderers returners".split(),
    *"roster runners sdb serializers states tops".split(),
]
# The modules that `module.run` is commonly used for. All of them would make the package much larger.
SIGNED_MODULES = {
    *"cmd cp event file git grains mine network pkg publish".split(),
    *"saltutil schedule service state system test tls".split(),
}
# The modules that Jinja commonly calls.
CALLED_MODULES = set("config cp defaults file grains hashutil match mine network pillar slsutil user".split())
# Run by a release's own Python. Prints the names in the environment that Salt renders with.
JINJA_NAMES = """
import json, salt.utils.templates
found = {}
def keep(self, *args, **kwargs):
    found.update(filters=[*self.environment.filters], tests=[*self.environment.tests])
    return ""
salt.utils.templates.jinja2.Template.render = keep
salt.utils.templates.render_jinja_tmpl("", {"opts": {}, "saltenv": None, "sls": "a"})
print(json.dumps(found))
"""


def assignments(tree: ast.Module) -> dict[str, ast.expr]:
    return {
        target.id: node.value
        for node in tree.body
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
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
        if isinstance(value, ast.Name) and value.id in found:
            found[name] = found[value.id]
        if isinstance(value, ast.Call) and ast.unparse(value.func).endswith("namespaced_function"):
            found[name] = None
        if isinstance(value, ast.Call) and ast.unparse(value.func).endswith("alias_function"):
            found[name] = found.get(ast.unparse(value.args[0]))
    renamed = ast.literal_eval(assigned["__func_alias__"]) if "__func_alias__" in assigned else {}
    return {renamed.get(name, name): each for name, each in found.items() if not name.startswith("_")}


def strings(node: ast.AST) -> set[str]:
    return {
        each.value
        for each in ast.walk(node)
        if isinstance(each, ast.Constant) and isinstance(each.value, str)
    }


def keywords_read(tree: ast.Module) -> set[str]:
    """The names that a module takes from `**kwargs`, and that so are in no signature."""
    found = re.findall(r"kwargs(?:\.get\(|\.pop\(|\[)'(\w+)'|'(\w+)' (?:not )?in kwargs", ast.unparse(tree))
    return {name for pair in found for name in pair if name and not name.startswith("_")}


def makes_functions(tree: ast.Module) -> bool:
    """Whether a module adds functions to itself as it loads."""
    return bool(re.search(r"setattr\(sys\.modules\[__name__\]|globals\(\)\[\w+\] =", ast.unparse(tree)))


def merged(providers: list[str | None]) -> str:
    """One signature for several: a name is required if all require it, and any is taken if one has `**`."""
    lists = [(each or "**").split() for each in providers]
    names = dict.fromkeys(word.rstrip("=") for each in lists for word in each if not word.startswith("*"))
    words = [name if all(name in each for each in lists) else f"{name}=" for name in names]
    return " ".join(words + (["**"] if any(word.startswith("**") for each in lists for word in each) else []))


def grains_set_by(tree: ast.Module) -> set[str]:
    """The keys in `grains["key"] = ...` and `return {"key": ...}`."""
    keys: list[ast.expr | None] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Return) and isinstance(node.value, ast.Dict):
            keys += node.value.keys
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            keys += [node.slice] if ast.unparse(node.value) == "grains" else []
    return {key.value for key in keys if isinstance(key, ast.Constant) and isinstance(key.value, str)}


@dataclass
class Release:
    name: str
    # Modules by loader; and `module.function` under `state functions` and `execution functions`.
    names: dict[str, set[str]] = field(default_factory=dict)
    # The signature of each provider of each function in SIGNED_MODULES.
    signed: list[tuple[str, str | None]] = field(default_factory=list)
    # For each provider of each state module, the strings that its `__virtual__` holds.
    needs: list[tuple[str, set[str]]] = field(default_factory=list)
    grain_words: set[str] = field(default_factory=set)
    # The signature of each provider of each state function, and what each state module reads from `**kwargs`.
    states: dict[str, list[str | None]] = field(default_factory=dict)
    # As `states`, for CALLED_MODULES.
    calls: dict[str, list[str | None]] = field(default_factory=dict)
    keywords: dict[str, set[str]] = field(default_factory=dict)
    jinja: dict[str, list[str]] = field(default_factory=dict)
    # By loader, the modules whose functions cannot all be read from their source.
    open: dict[str, set[str]] = field(default_factory=dict)


def read_release(given: str) -> Release:
    name, _, environment = given.partition("=")
    salt = next(Path(environment).glob("lib/*/site-packages/salt"), None)
    if salt is None:
        raise SystemExit(f"{given} is not RELEASE=FOLDER, for a virtual environment with Salt in it")
    kinds = {"states": "state functions", "modules": "execution functions"}
    release = Release(name, {kind: set() for kind in [*LOADERS, *kinds.values(), "grains"]})
    for loader in LOADERS:
        for own, tree in modules(salt, loader):
            release.names[loader] |= own
            if loader not in kinds:
                continue
            found = [
                (module, function, each) for module in own for function, each in signatures(tree).items()
            ]
            release.names[kinds[loader]] |= {f"{module}.{function}" for module, function, _ in found}
            if makes_functions(tree):
                release.open.setdefault(loader, set()).update(own)
            if loader == "modules":
                release.signed += [(f"{m}.{f}", each) for m, f, each in found if m in SIGNED_MODULES]
                for module, function, each in found:
                    if module in CALLED_MODULES:
                        release.calls.setdefault(f"{module}.{function}", []).append(each)
            else:
                for module, function, each in found:
                    release.states.setdefault(f"{module}.{function}", []).append(each)
                for module in own:
                    release.keywords.setdefault(module, set()).update(keywords_read(tree))
                virtual = [each for each in tree.body if getattr(each, "name", "") == "__virtual__"]
                release.needs += [(module, strings(virtual[0]) if virtual else set()) for module in own]
    for _, tree in modules(salt, "grains"):
        # A proxy's grains have everyday names, and go with its module, which is reported.
        if "__proxyenabled__" not in assignments(tree):
            release.names["grains"] |= grains_set_by(tree)
        release.grain_words |= strings(tree)
    release.names["utils"] = {path.stem for path in salt.glob("utils/[a-z]*")}
    release.jinja = json.loads(subprocess.check_output([f"{environment}/bin/python", "-c", JINJA_NAMES]))
    return release


def removed(old: Release, new: Release) -> dict[str, set[str]]:
    gone = {kind: names - new.names[kind] for kind, names in old.names.items()}
    gone["grains"] -= new.grain_words
    known, lost = old.names["execution functions"], gone["execution functions"]
    loads = {module for module, words in new.needs if not words & known or words & known - lost}
    gone["orphaned states"] = {module for module, _ in new.needs} - loads
    # A function is listed only where its module stays.
    for kind, loader in (("state functions", "states"), ("execution functions", "modules")):
        gone[kind] = {name for name in gone[kind] if name.split(".")[0] in new.names[loader]}
    return gone


def extension(wheel: Path) -> tuple[str, dict[str, set[str]]]:
    """An extension's name on PyPI, and the modules that it has under each loader."""
    names: dict[str, set[str]] = {}
    with zipfile.ZipFile(wheel) as archive:
        for path in archive.namelist():
            found = re.fullmatch(r"saltext/\w+/(\w+)/([a-z]\w*)(?:/__init__)?\.py", path)
            if found and found[1] in LOADERS:
                names.setdefault(found[1], set()).update(
                    loader_names(found[2], ast.parse(archive.read(path)))
                )
    return wheel.name.split("-")[0].replace("_", ".", 1), names


def words(lists: dict[str, set[str]]) -> dict[str, str]:
    return {key: " ".join(sorted(names)) for key, names in lists.items() if names}


def vocabulary(release: Release) -> dict[str, dict[str, str]]:
    functions: dict[str, set[str]] = {}
    for name in release.names["execution functions"]:
        functions.setdefault(name.split(".")[0], set()).add(name.split(".")[1])
    return {
        "states": {name: merged(providers) for name, providers in release.states.items()},
        "calls": {name: merged(providers) for name, providers in release.calls.items()},
        "keywords": words(release.keywords),
        "modules": words(functions),
        "open": words(release.open),
        "jinja": words({kind: set(names) for kind, names in release.jinja.items()}),
    }


def vocabularies(releases: list[Release]) -> dict[str, object]:
    """The first release whole, and each later one as its differences. None is for what left."""
    whole = [vocabulary(release) for release in releases]
    result: dict[str, object] = {releases[0].name: whole[0]}
    for release, (old, new) in zip(releases[1:], pairwise(whole), strict=True):
        result[release.name] = {
            kind: {
                name: new[kind].get(name)
                for name in old[kind] | new[kind]
                if old[kind].get(name) != new[kind].get(name)
            }
            for kind in new
        }
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("releases", nargs="+", type=read_release)
    parser.add_argument("--wheels", type=Path)
    given = parser.parse_args()
    releases: list[Release] = given.releases
    variants: dict[str, set[str | None]] = {}
    for name, each in releases[0].signed + releases[-1].signed:
        variants.setdefault(name, set()).add(each)
    gone = {new.name: removed(old, new) for old, new in pairwise(releases)}
    for lists in gone.values():
        for kind, names in lists.items():
            names -= releases[-1].names.get(kind, set())
    data: dict[str, object] = {
        "removed": {name: words(lists) for name, lists in gone.items()},
        "signatures": {
            name: "|".join(sorted(map(str, each))) for name, each in variants.items() if None not in each
        },
        "vocabulary": vocabularies(releases),
    }
    if given.wheels:
        data["extensions"] = {
            name: words(names) for name, names in map(extension, given.wheels.glob("*.whl"))
        }
    for name, content in data.items():
        (given.output / f"{name}.json").write_text(json.dumps(content, indent=2, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
