"""Applies SLS texts with a masterless Salt, each in a folder of its own, and prints what the states did."""

import io
import json
import logging
import os
import sys

import salt.config
import salt.state
import salt.utils.yaml


def options(home, config):
    roots = {name: [os.path.join(home, name)] for name in ("base", "dev")}
    settings = {
        **salt.utils.yaml.safe_load(config),
        "id": "minion",
        "root_dir": home,
        "master": "127.0.0.1",
        "file_client": "local",
        "file_roots": roots,
        "pillar_roots": {},
    }
    path = os.path.join(home, "minion")
    with open(path, "w") as file:
        json.dump(settings, file)
    opts = salt.config.minion_config(path)
    os.makedirs(opts["cachedir"], exist_ok=True)
    # Left unset, Salt collects them: it would run programs and look up names.
    opts["grains"] = {"id": "minion", "kernel": "Linux", "os": "Debian", "os_family": "Debian", "role": "web"}
    opts["grains"].update(shell="/bin/sh", osrelease="12", osrelease_info=[12], osmajorrelease=12)
    return opts


def apply(home, name, config):
    log = io.StringIO()
    logging.root.handlers = [logging.StreamHandler(log)]
    logging.root.setLevel(logging.WARNING)
    with salt.state.HighState(options(home, config), initial_pillar={"unused": True}) as run:
        high, errors = run.render_highstate({"base": [name]})
        try:
            result = errors or run.state.call_high(high)
        except Exception as error:
            result = [str(error)]
    if isinstance(result, list):
        return {"errors": " ".join(result)}
    return {"log": log.getvalue(), **{key.split("_|-")[1]: state for key, state in result.items()}}


job = json.load(sys.stdin)
output, sys.stdout = sys.stdout, sys.stderr
json.dump(
    {name: apply(job["home"], name, config) for name, config in job["runs"].items()}, output, default=str
)
