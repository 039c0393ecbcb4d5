"""A masterless minion that lives in a scratch folder, made from a profile."""

from __future__ import annotations

import json
import os
from typing import Any

import pure
import salt.config
import salt.utils.yaml
import salt.version


class ProfileError(Exception):
    """A mistake in what the user gave."""


def load(job: dict[str, Any], key: str) -> dict[str, Any]:
    """A part of the profile, which is a mapping or the path of one."""
    source = data = job["profile"].get(key, {})
    if isinstance(source, str):
        try:
            with open(source, encoding="utf-8-sig") as file:
                data = salt.utils.yaml.safe_load(file) or {}
        except (OSError, ValueError, salt.utils.yaml.YAMLError) as error:
            raise ProfileError(f"cannot read the {key} in {source}: {error}") from error
    if not isinstance(data, dict):
        raise ProfileError(f"the {key} in {source} must be a mapping")
    return data


def default_grains(minion: str) -> dict[str, Any]:
    host, _, domain = minion.partition(".")
    return {
        **dict.fromkeys(("id", "fqdn", "nodename"), minion),
        **dict.fromkeys(("os", "os_family", "osfullname"), "Debian"),
        "host": host,
        "domain": domain,
        "kernel": "Linux",
        "kernelrelease": "6.1.0",
        "master": "salt",
        "init": "systemd",
        "virtual": "physical",
        "cpuarch": "x86_64",
        "osarch": "amd64",
        "oscodename": "bookworm",
        "osfinger": "Debian-12",
        "osrelease": "12",
        "osrelease_info": [12],
        "osmajorrelease": 12,
        "num_cpus": 2,
        "mem_total": 4096,
        "ipv4": ["127.0.0.1"],
        "ipv6": ["::1"],
        "ip4_interfaces": {"lo": ["127.0.0.1"]},
        "saltversion": salt.version.__version__,
        "saltversioninfo": list(salt.version.__version_info__),
    }


def options(job: dict[str, Any]) -> Any:
    settings = load(job, "config")
    for name in settings.keys() - pure.SETTINGS:
        raise ProfileError(f"a profile cannot set {name}, only {', '.join(sorted(pure.SETTINGS))}")
    grains = load(job, "grains")
    # As `salt-call grains.items --out=yaml` prints them.
    if list(grains) == ["local"] and isinstance(grains["local"], dict):
        grains = grains["local"]
    minion = str(job["profile"].get("minion") or grains.get("id") or "minion")
    path = os.path.join(job["home"], "minion")
    config = {
        **job["jinja"],
        **settings,
        "id": minion,
        "root_dir": job["home"],
        "master": "127.0.0.1",
        "file_client": "local",
        "file_roots": {"base": job["stateRoots"]},
        "pillar_roots": {"base": job["pillarRoots"]},
        "module_dirs": job["stateRoots"] if job["trust"] else [],
        "pillar_safe_render_error": False,
        "fileserver_list_cache_time": 10**6,
    }
    with open(path, "w", encoding="utf-8") as file:
        json.dump(config, file, ensure_ascii=False)
    opts = salt.config.minion_config(path)
    # Left unset, Salt collects them: it would run programs and look up names.
    opts["grains"] = {**default_grains(minion), **grains, "id": minion}
    return opts
