"""Render each template with Jinja2, for every truth value of `a` and `b`."""

import json
import sys

import jinja2


def printed(source: str, settings: dict[str, bool]) -> list[str]:
    template = jinja2.Environment(
        trim_blocks=settings["trim_blocks"], lstrip_blocks=settings["lstrip_blocks"]
    ).from_string(source)
    return [template.render(a=a, b=b) for a in (0, 1) for b in (0, 1)]


json.dump([printed(**case) for case in json.load(sys.stdin)], sys.stdout)
