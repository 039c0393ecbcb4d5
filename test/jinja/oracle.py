"""Parses templates with real Jinja2 and Salt's extension, and lists what each holds, as outline.ts does."""

import functools
import json
import math
import sys
import warnings

import jinja2
from jinja2 import nodes
from salt.utils.jinja import SerializerExtension

COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "lteq": "<=", "gt": ">", "gteq": ">=", "notin": "not in"}


@functools.cache
def environment(trim_blocks, lstrip_blocks, keep_trailing_newline):
    return jinja2.Environment(
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols", SerializerExtension],
        trim_blocks=trim_blocks,
        lstrip_blocks=lstrip_blocks,
        keep_trailing_newline=keep_trailing_newline,
    )


def constant(value):
    if isinstance(value, float):
        return ["float", value if math.isfinite(value) else "Infinity"]
    if isinstance(value, int) and not isinstance(value, bool):
        return ["int", f"{value:x}"]
    return ["Const", value]


def tree(node):
    if isinstance(node, list):
        return [tree(item) for item in node]
    if not isinstance(node, nodes.Node):
        return node
    if isinstance(node, nodes.Const):
        return constant(node.value)
    if isinstance(node, nodes.NSRef):
        return ["Getattr", ["Name", node.name], node.attr]
    if isinstance(node, nodes.Concat):
        return functools.reduce(lambda left, right: ["~", left, right], tree(node.nodes))
    if isinstance(node, nodes.Operand):
        return [COMPARISONS.get(node.op, node.op), tree(node.expr)]
    fields = [tree(value) for _, value in node.iter_fields(exclude=("ctx",))]
    return [getattr(node, "operator", type(node).__name__), *fields]


def is_profiling(node):
    return isinstance(node, nodes.Call) and isinstance(node.node, nodes.ExtensionAttribute)


def block(body):
    return ["{", *outline(body), "}"]


def statement(node):
    if isinstance(node, nodes.Output):
        return tree(node.nodes)
    if isinstance(node, nodes.If):
        arms = [item for arm in [node, *node.elif_] for item in [tree(arm.test), *block(arm.body)]]
        return [*arms, *block(node.else_)]
    if isinstance(node, nodes.For):
        head = [part for part in [node.target, node.iter, node.test] if part]
        return [*tree(head), *block(node.body), *block(node.else_)]
    if isinstance(node, nodes.Assign):
        if is_profiling(node.node):
            return [tree(node.node.dyn_args.items[0])]
        is_load = isinstance(node.node, nodes.Filter) and node.node.name.startswith("load_")
        return tree([node.target] if is_load else [node.target, node.node])
    if isinstance(node, nodes.ExprStmt):
        return [] if is_profiling(node.node) else [tree(node.node)]
    if isinstance(node, nodes.Import):
        return [tree(node.template), [[None, node.target]], node.with_context]
    if isinstance(node, nodes.FromImport):
        names = [name if isinstance(name, tuple) else (name, name) for name in node.names]
        return [tree(node.template), names, node.with_context]
    if isinstance(node, (nodes.Include, nodes.Extends)):
        return [tree(node.template)]
    if isinstance(node, (nodes.Break, nodes.Continue)):
        return ["LoopControl"]
    if isinstance(node, nodes.Scope):
        return [tree(node.body[0].options[0].value), [], *block(node.body[0].body)]
    return [*scope_head(node), *block(node.body)]


def scope_head(node):
    """The expressions in a scope's opening tag, then the names of its parameters."""
    if isinstance(node, nodes.With):
        names = [name.name for name in nodes.List(node.targets).find_all(nodes.Name)]
        return [*(tree(part) for pair in zip(node.targets, node.values) for part in pair), names]
    parts = [
        *getattr(node, "defaults", []),
        *(getattr(node, field, None) for field in ["call", "target", "filter"]),
    ]
    return [*(tree(part) for part in parts if part), [name.name for name in getattr(node, "args", [])]]


def outline(body):
    return [item for node in body for item in statement(node)]


def parse(case, keep_trailing_newline):
    settings = (case.get("trimBlocks", False), case.get("lstripBlocks", False), keep_trailing_newline)
    try:
        return environment(*settings).parse(case["source"])
    # Python itself rejects some numbers.
    except (jinja2.TemplateSyntaxError, SyntaxError, ValueError):
        return None


def judge(case):
    kept = parse(case, True)
    accepted = parse(case, False) if case["source"].endswith(("\n", "\r")) else kept
    return {"accepted": accepted is not None, "outline": kept and outline(kept.body)}


warnings.simplefilter("ignore")
json.dump([judge(case) for case in json.load(sys.stdin)], sys.stdout)
