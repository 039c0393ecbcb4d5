"""Has real Salt run the highstate of each tree with `test=True`, and says why it failed, or null."""

import json
import logging
import shutil
import sys
import tempfile
from pathlib import Path

import salt.config
import salt.pillar
import salt.state


def options(home):
    config = {
        "id": "web1",
        "root_dir": str(home),
        "master": "127.0.0.1",
        "file_client": "local",
        "file_roots": {"base": [str(home / "tree/salt"), str(home / "tree/formula")]},
        "pillar_roots": {"base": [str(home / "tree/pillar")]},
        "fileserver_list_cache_time": 0,
        "test": True,
        "state_events": False,
    }
    (home / "minion").write_text(json.dumps(config))
    opts = salt.config.minion_config(str(home / "minion"))
    # Left unset, Salt collects them: it would run programs and look up names.
    opts["grains"] = {"id": "web1", "os": "Debian", "os_family": "Debian", "kernel": "Linux"}
    opts["cachedir"] = str(home / "cache")
    return opts


def failure(highstate, pillar):
    getattr(pillar, "pillar_data", {}).clear()
    pillar.avail = {"base": pillar.client.list_states("base")}
    errors = pillar.compile_pillar(ext=False).get("_errors")
    if errors:
        return errors
    salt.state.BaseHighState.__init__(highstate, highstate.opts)
    # What one run leaves behind for the next.
    for name in ("active", "pre", "_processed_sls_files"):
        getattr(highstate.state, name, {}).clear()
    highstate.push_active()
    try:
        results = highstate.call_highstate()
    finally:
        highstate.pop_active()
    if not isinstance(results, dict):
        return results
    return [each["comment"] for each in results.values() if each["result"] is False]


def main():
    logging.disable()
    answers = []
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / "cache").mkdir()
        opts = options(home)
        pillar = salt.pillar.Pillar(dict(opts), opts["grains"], "web1", "base")
        highstate = salt.state.HighState(opts)
        highstate.load_dynamic = lambda matches: None
        for tree in json.load(sys.stdin):
            for folder in ("tree", "cache/files", "cache/roots", "cache/file_lists"):
                shutil.rmtree(home / folder, ignore_errors=True)
            for path, text in tree.items():
                (home / "tree" / path).parent.mkdir(parents=True, exist_ok=True)
                (home / "tree" / path).write_text(text)
            try:
                reasons = failure(highstate, pillar)
            except Exception as error:
                # Salt raises for some mistakes, such as an argument that a function does not take.
                reasons = [repr(error)]
            answers.append(" ".join(map(str, reasons)) if reasons else None)
    print(json.dumps(answers))


main()
