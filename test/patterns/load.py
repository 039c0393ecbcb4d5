"""Renders each text with real Jinja2, and loads what it prints with Salt's loader."""

import json
import sys

import jinja2
import salt.utils.yaml


def load(source):
    return salt.utils.yaml.safe_load(jinja2.Template(source, keep_trailing_newline=True).render())


json.dump([load(source) for source in json.load(sys.stdin)], sys.stdout)
