"""Renders templates with Jinja2 under each given context, and loads the results with PyYAML."""

import json
import sys
from functools import cache

import jinja2
import yaml


def plain(node):
    if isinstance(node, yaml.MappingNode):
        return {"map": [[plain(key), plain(value)] for key, value in node.value]}
    if isinstance(node, yaml.SequenceNode):
        return [plain(item) for item in node.value]
    kind = node.tag.rsplit(":", 1)[-1]
    return None if kind == "null" else node.value if kind == "str" else f"<{kind} {node.value}>"


@cache
def load(text):
    try:
        node = yaml.compose(text, yaml.CSafeLoader)
    except yaml.YAMLError:
        return "invalid"
    return plain(node) if node else {"map": []}


def render(source, options, contexts):
    environment = jinja2.Environment(
        extensions=["jinja2.ext.do"],
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=options.get("trimBlocks", False),
        lstrip_blocks=options.get("lstripBlocks", False),
    )
    results = []
    for context in contexts:
        try:
            template = compiled(environment, source)
            results.append(load(template.render(context)))
        except jinja2.TemplateError:
            results.append("invalid")
    return results


@cache
def compiled(environment, source):
    return environment.from_string(source)


job = json.load(sys.stdin)
json.dump([render(each["source"], each["jinja"], job["contexts"]) for each in job["templates"]], sys.stdout)
