"""A masterless minion that lives in a scratch folder, made from a profile."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Callable
from typing import Any

import pure
import salt.config
import salt.utils.dictupdate
import salt.utils.yaml
import salt.version
from keys import moved
from placeholder import revived


class ProfileError(Exception):
    """A mistake in what the user gave."""


def load(job: dict[str, Any], key: str, read: Callable[[str], Any] | None = None) -> dict[str, Any]:
    """A part of the profile: mappings, or the paths of some, each merged over those before it."""
    given = job["profile"].get(key, [])
    merged: dict[str, Any] = {}
    for source in given if isinstance(given, list) else [given]:
        try:
            data = (read or read_yaml)(source) if isinstance(source, str) else revived(source)
        except Exception as error:
            raise ProfileError(
                f"cannot {'render' if read else 'read'} the {key} in {source}: {error}"
            ) from error
        if not isinstance(data, dict):
            raise ProfileError(f"the {key} in {source} must be a mapping")
        # As `salt-call grains.items --out=yaml` prints them.
        if key == "grains" and list(data) == ["local"] and isinstance(data["local"], dict):
            data = data["local"]
        # A file of the tree has the plan applied already.
        if key in ("pillar", "grains") and not str(source).startswith(job["folder"]):
            data = moved(data, job["profileMoves"], key == "grains")
        salt.utils.dictupdate.update(merged, data)
    return merged


def read_yaml(path: str) -> Any:
    with open(path, encoding="utf-8-sig") as file:
        return salt.utils.yaml.safe_load(file) or {}


def master_settings(job: dict[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for path in job["masterConfigs"]:
        # A file of that name may be a template, or a script.
        with contextlib.suppress(ValueError, TypeError, salt.utils.yaml.YAMLError):
            found.update(read_yaml(path))
    return {name: found[name] for name in job["masterSettings"] if name in found}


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
    minion = str(job["profile"].get("minion") or grains.get("id") or "minion")
    path = os.path.join(job["home"], "minion")
    config = {
        **job["jinja"],
        **master_settings(job),
        **settings,
        "id": minion,
        "root_dir": job["home"],
        "master": "127.0.0.1",
        "file_client": "local",
        "file_roots": job["fileRoots"],
        "pillar_roots": job["pillarRoots"],
        "module_dirs": [root for roots in job["fileRoots"].values() for root in roots]
        if job["trust"]
        else [],
        "pillar_safe_render_error": False,
        "fileserver_list_cache_time": 10**6,
    }
    with open(path, "w", encoding="utf-8") as file:
        json.dump(config, file, ensure_ascii=False)
    opts = salt.config.minion_config(path)
    # Left unset, Salt collects them: it would run programs and look up names.
    opts["grains"] = {**default_grains(minion), **grains, "id": minion}
    return opts
