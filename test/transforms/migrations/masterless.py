"""Runs execution functions on masterless minions. Reads a list of jobs, and prints what each returns."""

import contextlib
import json
import os
import sys
import tempfile
from typing import Any

import salt.config
import salt.minion

PATH = os.environ["PATH"]


def run(job: dict[str, Any], scratch: str) -> list[Any]:
    os.environ["PATH"] = os.pathsep.join([*job.get("path", []), PATH])
    settings = {
        "id": job.get("id", "minion"),
        "root_dir": scratch,
        "master": "127.0.0.1",
        "file_client": "local",
        "enable_fqdns_grains": False,
        "enable_gpu_grains": False,
        "file_roots": {"base": [os.path.join(job["root"], "salt")]},
        "pillar_roots": {"base": [os.path.join(job["root"], "pillar")]},
        **job.get("settings", {}),
    }
    config = os.path.join(scratch, "minion")
    with open(config, "w", encoding="utf-8") as file:
        json.dump(settings, file)
    options = salt.config.minion_config(config)
    os.makedirs(options["cachedir"])
    minion = salt.minion.SMinion(options)
    return [minion.functions[name](*args, **keywords) for name, args, keywords in job["calls"]]


def main() -> None:
    results = []
    with contextlib.redirect_stdout(sys.stderr):
        for job in json.load(sys.stdin):
            with tempfile.TemporaryDirectory() as scratch:
                results.append(run(job, scratch))
    json.dump(results, sys.stdout)


main()
