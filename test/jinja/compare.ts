import { deepStrictEqual, equal, ok } from "node:assert/strict";
import { parseExpression, parseTemplate } from "../../src/jinja/parse.ts";
import { shapeOf } from "../../src/jinja/shape.ts";
import { SourceError } from "../../src/jinja/source.ts";
import { childrenOf, walkExpression } from "../../src/jinja/walk.ts";
import { python } from "../support/python.ts";
import { outline, tree } from "./outline.ts";

/** The texts and tags of a body, in source order, each checked to lie where its parent says. */
function leaves(body) {
  return body.flatMap((node) => {
    if (node.type === "Text") {
      ok(
        node.start <= node.printed.start &&
          node.printed.start <= node.printed.end &&
          node.printed.end <= node.end,
      );
      return [node];
    }
    const inner = node.arms?.flatMap(armLeaves) ?? [node.tag, ...leaves(node.body ?? [])];
    if (node.endTag) inner.push(node.endTag);
    assertTiles(inner, node);
    return inner;
  });
}

function armLeaves(arm) {
  const inner = leaves(arm.body);
  assertTiles(inner, arm);
  return arm.tag ? [arm.tag, ...inner] : inner;
}

function assertTiles(parts, { start, end }) {
  deepStrictEqual([...parts.map((part) => part.start), end], [start, ...parts.map((part) => part.end)]);
}

function assertInOrder(parts, { start, end }) {
  const offsets = [start, ...parts.flatMap((part) => [part.start, part.end]), end];
  deepStrictEqual(
    offsets,
    offsets.toSorted((a, b) => a - b),
  );
}

/** Slices, `x[]`, the filters of a block and a variable named `not` mean nothing out of their place. */
const NEEDS_CONTEXT = /Slice|Tuple\/0|^\||\s\||\$not\b/;

function assertSpans(template, treesByShape) {
  const { source, body, tags } = template;
  const parts = leaves(body);
  assertTiles(parts, { start: 0, end: source.length });
  deepStrictEqual(
    tags,
    parts.filter((part) => part.type !== "Text"),
  );
  for (const tag of tags) {
    assertInOrder(tag.expressions, tag);
    for (const root of tag.expressions) {
      walkExpression(root, (node) => {
        assertInOrder(childrenOf(node), node);
        const shape = shapeOf(node);
        if (!treesByShape.has(shape)) treesByShape.set(shape, tree(node));
        deepStrictEqual(tree(node), treesByShape.get(shape));
        if (!NEEDS_CONTEXT.test(shape))
          equal(shapeOf(parseExpression(source.slice(node.start, node.end))), shape);
      });
    }
  }
}

function attempt({ source, ...options }) {
  try {
    return parseTemplate(source, options);
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    ok(error.offset >= 0 && error.offset < source.length);
    return undefined;
  }
}

/** Gives each `{ source, trimBlocks, lstripBlocks }` to both parsers, and lists where they differ. */
export function compareWithJinja(cases) {
  const answers = python(new URL("oracle.py", import.meta.url), cases);
  const treesByShape = new Map();
  const differences = [];
  for (const [index, answer] of answers.entries()) {
    try {
      const template = attempt(cases[index]);
      equal(template?.legacyIntegers.length === 0, answer.accepted, `Jinja2 accepts: ${answer.accepted}`);
      if (answer.outline) deepStrictEqual(outline(template), answer.outline);
      if (template) assertSpans(template, treesByShape);
    } catch (error) {
      differences.push({ ...cases[index], problem: error.message });
    }
  }
  return { differences, accepted: answers.filter((answer) => answer.accepted).length };
}
