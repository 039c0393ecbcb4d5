"""Has real Salt compile whole trees, and never applies them.

The first line of input maps each minion's ID to its grains. Each later line is a tree, as a map from path
to text, and is answered by one line: each minion's pillar and states, or its errors.
"""

import json
import logging
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import salt.config
import salt.loader.lazy
import salt.pillar
import salt.state
import salt.utils.secret

# Arguments that are shown by their effect: the run order, resolved requisites and rendered files.
RESOLVED = {"state", "fun", "name", "order", "name_order", "source", "context", "defaults"}
RESOLVED |= salt.state.STATE_REQUISITE_KEYWORDS | salt.state.STATE_REQUISITE_IN_KEYWORDS | {"use", "use_in"}


class CompileError(Exception):
    pass


def load_modules_as(namespace):
    """Loaders with one namespace share their modules, and so would overwrite each other's `__opts__`."""
    salt.loader.lazy.LOADED_BASE_NAME = f"salt.loaded_{namespace}"


class Minion:
    """A masterless minion. Its modules are loaded once, since loading takes far longer than compiling."""

    def __init__(self, home, name, grains):
        root = home / name
        root.mkdir()
        config = {
            "id": name,
            "root_dir": str(root),
            "master": "127.0.0.1",
            "file_client": "local",
            "file_roots": {"base": [str(home / "tree/salt"), str(home / "tree/formula")]},
            "pillar_roots": {"base": [str(home / "tree/pillar")]},
            "fileserver_list_cache_time": 0,
        }
        (root / "minion").write_text(json.dumps(config))
        opts = salt.config.minion_config(str(root / "minion"))
        # Left unset, Salt collects them: it would run programs and look up names.
        opts["grains"] = {"id": name, **grains}
        # The minions share a cache, so that each file is fetched once.
        opts["cachedir"] = str(home / "cache")
        self.name = name
        load_modules_as(f"{name}_pillar")
        self.pillar = salt.pillar.Pillar(dict(opts), opts["grains"], name, "base")
        load_modules_as(name)
        self.highstate = salt.state.HighState(opts)
        self.state = self.highstate.state
        # Salt turns `watch` into `require` where a module does not load, which depends on the host.
        self.state._reconcile_watch_req = lambda chunk: None

    def compile(self):
        try:
            pillar = self.compile_pillar()
            return {"pillar": pillar, **self.describe(self.compile_chunks(pillar))}
        except CompileError as error:
            return {"errors": error.args[0]}
        except Exception as error:
            # Salt raises for some mistakes, such as a top file that does not render.
            return {"errors": [repr(error)]}

    def compile_pillar(self):
        load_modules_as(f"{self.name}_pillar")
        self.pillar.pillar_data.clear()
        self.pillar.avail = {"base": self.pillar.client.list_states("base")}
        pillar = dict(self.pillar.compile_pillar(ext=False))
        if "_errors" in pillar:
            raise CompileError(pillar["_errors"])
        return pillar

    def compile_chunks(self, pillar):
        load_modules_as(self.name)
        highstate, state = self.highstate, self.state
        highstate.opts["pillar"] = state.opts["pillar"] = pillar
        for loader in (state.functions, state._trusted_functions, state.rend._dict, highstate.matchers):
            loader.pack["__pillar__"] = loader.opts["pillar"] = pillar
        salt.state.BaseHighState.__init__(highstate, highstate.opts)
        highstate.push_active()
        try:
            chunks = highstate.compile_low_chunks()
        finally:
            highstate.pop_active()
        if not all(isinstance(chunk, dict) for chunk in chunks):
            raise CompileError(chunks)
        # The target of a `prereq` is listed twice: first for its test run.
        return list({id(chunk): chunk for chunk in reversed(chunks)}.values())[::-1]

    def describe(self, chunks):
        labels = labels_of(chunks)
        requisites = {id(chunk): set() for chunk in chunks}
        for chunk, kind, target in [*self.graph_edges(chunks), *other_edges(chunks)]:
            requisites[id(chunk)].add(f"{kind} {labels[id(target)] if target else 'nothing'}")
        states = {
            labels[id(chunk)]: {
                "id": chunk["__id__"],
                "function": f"{chunk['state']}.{chunk['fun']}",
                "name": chunk["name"],
                "args": {k: v for k, v in chunk.items() if k not in RESOLVED and not k.startswith("__")},
                "requisites": dict.fromkeys(sorted(requisites[id(chunk)]), True),
                "source": self.fetch(chunk),
            }
            for chunk in chunks
        }
        return {"order": list(states), "states": states}

    def graph_edges(self, chunks):
        graph = self.state.dependency_dag.dag
        for chunk in chunks:
            for source, _, kind in graph.in_edges(salt.state._gen_tag(chunk), keys=True):
                yield chunk, kind.value, graph.nodes[source]["chunk"]

    def fetch(self, chunk):
        """The text that a state's `source` gives, rendered if it is a template. For a folder, each file's."""
        if "source" not in chunk:
            return None
        functions = self.state.functions
        source, _ = functions["file.source_list"](chunk["source"], "", "base")
        if chunk["fun"] != "recurse":
            return self.read(chunk, source)
        folder = source.removeprefix("salt://").rstrip("/") + "/"
        paths = functions["cp.list_master"]("base", folder)
        if not paths:
            raise CompileError([f"{source} has no files"])
        return {path.removeprefix(folder): self.read(chunk, f"salt://{path}") for path in paths}

    def read(self, chunk, source):
        functions = self.state.functions
        cached = functions["cp.cache_file"](source, "base")
        if not cached:
            raise CompileError([f"{source} is missing"])
        text = Path(cached).read_text()
        if "template" not in chunk:
            return text
        context = {"name": chunk["name"], **chunk.get("defaults", {}), **chunk.get("context", {})}
        rendered = functions["file.apply_template_on_contents"](
            text, chunk["template"], context, None, "base"
        )
        if not isinstance(rendered, str):
            raise CompileError([f"{source}: {rendered['comment']}"])
        return rendered


def labels_of(chunks):
    """Labels that no rename or move changes: the `name`, numbered from its second definition (`nginx#2`)."""
    counts = Counter()
    labels = {}
    for chunk in sorted(chunks, key=lambda chunk: (chunk["order"], chunk["state"])):
        name = chunk["name"]
        counts[name] += 1
        labels[id(chunk)] = name if counts[name] == 1 else f"{name}#{counts[name]}"
    return labels


def other_edges(chunks):
    """`listen` and `use`, which are not in Salt's graph. A dangling one has the target None."""

    def named(item, kind):
        module, value = next(iter(item.items())) if isinstance(item, dict) else (None, item)
        found = [c for c in chunks if module in (None, c["state"]) and value in (c["__id__"], c["name"])]
        # Salt's find_name, which `use` goes through, looks at names only where no ID fits.
        by_id = [c for c in found if c["__id__"] == value] if kind == "use" else []
        return by_id or found or [None]

    for chunk in chunks:
        for kind in ("listen", "use"):
            for item in chunk.get(kind, []):
                yield from ((chunk, kind, target) for target in named(item, kind))
            for item in chunk.get(f"{kind}_in", []):
                for other in named(item, kind):
                    yield (other, kind, chunk) if other else (chunk, f"{kind}_in", None)


def write_tree(folder, tree):
    shutil.rmtree(folder, ignore_errors=True)
    for path, text in tree.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def main():
    logging.disable()
    salt.utils.secret.mask_pillar.set(False)
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / "cache").mkdir()
        minions = {name: Minion(home, name, grains) for name, grains in json.loads(input()).items()}
        for line in sys.stdin:
            for folder in ("files", "roots", "file_lists"):
                shutil.rmtree(home / "cache" / folder, ignore_errors=True)
            write_tree(home / "tree", json.loads(line))
            print(json.dumps({name: minion.compile() for name, minion in minions.items()}), flush=True)


main()
