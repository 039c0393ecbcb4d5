"""Prints the state and execution functions that Salt's own loader gives on this machine."""

import inspect
import json
import logging
import tempfile

import salt.config
import salt.loader


def describe(function):
    parameters = inspect.signature(getattr(function, "func", function)).parameters.values()
    named = [each for each in parameters if each.kind == each.POSITIONAL_OR_KEYWORD]
    return {
        "names": [each.name for each in named],
        "required": [each.name for each in named if each.default is each.empty],
        "takesAny": any(each.kind == each.VAR_KEYWORD for each in parameters),
    }


logging.disable()
with tempfile.TemporaryDirectory() as home:
    with open(f"{home}/minion", "w") as config:
        json.dump({"id": "web1", "root_dir": home, "master": "127.0.0.1", "file_client": "local"}, config)
    opts = salt.config.minion_config(config.name)
    opts["grains"] = {"id": "web1", "os": "Debian", "os_family": "Debian", "kernel": "Linux"}
    utils = salt.loader.utils(opts)
    modules = salt.loader.minion_mods(opts, utils=utils)
    states = salt.loader.states(opts, modules, utils, salt.loader.serializers(opts))
    print(
        json.dumps(
            {
                "modules": {name: describe(modules[name]) for name in list(modules)},
                "states": {name: describe(states[name]) for name in list(states)},
            }
        )
    )
