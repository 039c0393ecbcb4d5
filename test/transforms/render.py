"""Renders templates with real Salt. Gives the data of each, or its text, or the error."""

import json
import logging
import sys
import tempfile
from typing import Any

import salt.config
import salt.exceptions
import salt.loader
import salt.utils.templates
import salt.utils.yaml

logging.disable(logging.CRITICAL)


def render(job: dict[str, Any], opts: dict[str, Any], functions: Any) -> dict[str, Any]:
    grains = job.get("grains", {})
    environment = job.get("environment", {})
    try:
        text = salt.utils.templates.render_jinja_tmpl(
            job["source"],
            {
                "salt": {"grains.get": grains.get, **functions},
                "grains": grains,
                "pillar": job.get("pillar", {}),
                "opts": {**opts, "jinja_env": environment, "jinja_sls_env": environment},
                "saltenv": None,
            },
        )
        return {"text": text} if job.get("asText") else {"data": salt.utils.yaml.safe_load(text)}
    except (salt.exceptions.SaltRenderError, salt.utils.yaml.YAMLError) as error:
        return {"error": str(error)}


with tempfile.TemporaryDirectory() as root:
    settings = {
        **salt.config.DEFAULT_MINION_OPTS,
        "id": "test",
        "master": "127.0.0.1",
        "file_client": "local",
        "root_dir": root,
        "cachedir": root,
        "extension_modules": root,
        "grains": {},
    }
    modules = salt.loader.minion_mods(settings, whitelist=["test", "mine", "match", "data"])
    chosen = {name: modules[name] for name in ("test.true", "mine.get")}
    json.dump([render(job, settings, chosen) for job in json.load(sys.stdin)], sys.stdout)
