"""Has real Salt compile SLS files, and never applies them. Each tree is one Salt environment."""

import json
import logging
import os
import sys

import salt.config
import salt.state


def compile_sls(highstate, job):
    state = highstate.state
    highstate.building_highstate = type(highstate.building_highstate)()
    highstate.iorder = 10000
    high, errors = highstate.render_highstate({job["tree"]: [job["sls"]]}, context=job.get("variables"))
    if not errors:
        high, errors = state.reconcile_extend(high)
        errors += state.verify_high(high)
    if errors:
        return {"errors": errors}
    chunks, errors = state.compile_high_data(high)
    return {"errors": errors} if errors else {"chunks": chunks}


def main():
    given = json.load(sys.stdin)
    logging.disable()
    path = os.path.join(given["home"], "minion")
    config = {
        "id": "minion",
        "root_dir": given["home"],
        "master": "127.0.0.1",
        "file_client": "local",
        "file_roots": {name: [root] for name, root in given["trees"].items()},
        "pillar_roots": {"base": []},
    }
    with open(path, "w", encoding="utf-8") as file:
        json.dump(config, file)
    opts = salt.config.minion_config(path)
    # Left unset, Salt collects them: it would run programs and look up names.
    opts["grains"] = {"id": "minion", "kernel": "Linux", "os": "Debian", "os_family": "Debian", "role": "web"}
    highstate = salt.state.HighState(opts)
    highstate.push_active()
    # Requisites are compared as they are written, so their targets need not exist.
    highstate.state.order_chunks = lambda chunks: (chunks, [])
    jobs = given["jobs"]
    results = [None] * len(jobs)
    for index, job in sorted(enumerate(jobs), key=lambda pair: json.dumps(pair[1]["pillar"])):
        if highstate.state.opts["pillar"] != job["pillar"]:
            highstate.state.opts["pillar"] = job["pillar"]
            highstate.state.load_modules()
        results[index] = compile_sls(highstate, job)
    json.dump(results, sys.stdout)


main()
