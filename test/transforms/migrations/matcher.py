"""Prints, for each top file and minion ID, the SLS names that Salt's matchers pick."""

import json
import sys
import tempfile

import salt.config
import salt.loader
import salt.utils.yaml

request = json.load(sys.stdin)
picked = {}
with tempfile.TemporaryDirectory() as scratch:
    for minion in request["ids"]:
        options = {**salt.config.DEFAULT_MINION_OPTS, "cachedir": scratch, "extension_modules": scratch}
        options.update(id=minion, grains=request["grains"], pillar={})
        confirm = salt.loader.matchers(options)["confirm_top.confirm_top"]
        picked[minion] = [
            [
                entries[-1]
                for target, entries in salt.utils.yaml.safe_load(top)["base"].items()
                if confirm(target, entries, {})
            ]
            for top in request["tops"]
        ]
json.dump(picked, sys.stdout)
