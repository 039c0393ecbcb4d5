"""Lists the variables that real Jinja2 would look up in the context, for each template."""

import json
import sys

import jinja2.meta
from salt.utils.jinja import SerializerExtension

environment = jinja2.Environment(extensions=["jinja2.ext.do", SerializerExtension])
trees = map(environment.parse, json.load(sys.stdin))
json.dump([sorted(jinja2.meta.find_undeclared_variables(tree)) for tree in trees], sys.stdout)
