"""Makes a template tell which of its parts run, and take the branches that a profile assumes.

`../probes.ts` numbers the probes in the same way: 0 is the start, N follows the Nth statement tag, and after
those come two for each `a if b else c`, in the order of their tests. -N is passed when the test in the Nth
tag fails.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.lexer import Token, TokenStream
from jinja2.parser import Parser

PROBE = "_probe"


class ProbingParser(Parser):
    """It adds to the tokens after whitespace control has been applied, so the output stays the same."""

    def __init__(self, environment: jinja2.Environment, source: str, name: Any, filename: Any, path: str):
        super().__init__(environment, source, name, filename)
        self.path = path
        self.count = 0
        self.operands: list[nodes.Expr] = []
        self.stream = TokenStream(self._with_probes(self.stream), name, filename)

    def _with_probes(self, tokens: TokenStream) -> Iterator[Token]:
        yield from self._probe(1)
        for token in tokens:
            yield token
            if token.type == "block_end":
                yield from self._probe(token.lineno)

    def _probe(self, line: int) -> Iterator[Token]:
        self.count += 1
        yield Token(line, "block_begin", "{%")
        yield Token(line, "name", PROBE)
        yield Token(line, "integer", self.count - 1)  # type: ignore[arg-type]
        yield Token(line, "block_end", "%}")

    def parse_statement(self) -> Any:
        if not self.stream.skip_if(f"name:{PROBE}"):
            return super().parse_statement()
        token = next(self.stream)
        return nodes.ExprStmt(self._passing(int(token.value), nodes.Const(None))).set_lineno(token.lineno)

    def parse_or(self) -> nodes.Expr:
        """Jinja's nodes have no offsets, so this keeps their order."""
        place = len(self.operands)
        self.operands.append(nodes.Const(None))
        self.operands[place] = super().parse_or()
        return self.operands[place]

    def _passing(self, probe: int, value: nodes.Expr) -> Any:
        return call("passing", nodes.Const(self.path), nodes.Const(probe), value)

    def _choosing(self, if_true: int, if_false: int, test: nodes.Expr) -> Any:
        return call("choosing", nodes.Const(self.path), nodes.Const(if_true), nodes.Const(if_false), test)

    def instrument(self, assumed: dict[str, Any]) -> nodes.Template:
        """`assumed` has, under the probe that opens an arm or an operand, whether its test holds."""
        template = self.parse()
        blocks: list[Any] = list(template.find_all((nodes.If, nodes.For)))
        for block in blocks:
            probe = block.body[0].node.args[1].value
            if assumption := assumed.get(str(probe)):
                assume(block, **assumption)
            if block.test:
                block.test = self._choosing(0, -probe, block.test)
        places = {id(operand): place for place, operand in enumerate(self.operands)}
        for choice in sorted(template.find_all(nodes.CondExpr), key=lambda each: places[id(each.test)]):
            if assumption := assumed.get(str(self.count)):
                assume(choice, **assumption)
            choice.test = self._choosing(self.count, self.count + 1, choice.test)
            self.count += 2
        return template.set_environment(self.environment)  # type: ignore[return-value]


def assume(block: Any, holds: bool, test: str) -> None:
    if not isinstance(block, nodes.For):
        block.test = nodes.Const(holds)
    elif holds:
        width = len(block.target.items) if isinstance(block.target, nodes.Tuple) else 0
        block.iter, block.test = call("turns", block.iter, nodes.Const(test), nodes.Const(width)), None
    else:
        block.iter = nodes.List([])


def call(method: str, *arguments: Any) -> Any:
    """A call of one of the environment's methods."""
    made = nodes.Call(nodes.EnvironmentAttribute(method), list(arguments), [], None, None)
    return made.set_lineno(next((each.lineno for each in arguments if each.lineno), 1))
