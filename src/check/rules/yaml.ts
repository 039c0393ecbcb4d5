// What Salt's loader rejects, or reads as other than it looks.
import { groupBy } from "../../base/maps.ts";
import { armsTo } from "../../document/context.ts";
import { FILLER_START } from "../../document/filler.ts";
import { covers } from "../../document/logic.ts";
import { importedData, isLoadedAsYaml } from "../../model/references/purposes.ts";
import type { Render } from "../../model/render/render.ts";
import type { DataNode } from "../../model/values/node.ts";
import { keyIdentity } from "../../salt/scalars.ts";
import type { Checker } from "../checker.ts";
import type { Finding } from "../finding.ts";
import { hasOneParent, literalOf } from "../forms.ts";
import { checkValue } from "./values.ts";
import { checkYamlSyntax } from "./yaml-syntax.ts";

/** A tag at the start of a line may print a key, which the lines after it then belong to. */
const MAY_PRINT_KEY = /^[ \t]*\{\{.*\}\}[ \t]*\r?$|\{%[-+]?\s*(?:include|call|filter)\b/m;
const LEAVES_LOOP = /\{%[-+]?\s*(?:break|continue)\b/;
const KNOWN_TAG =
  /^(?:!|tag:yaml\.org,2002:(?:null|bool|int|float|binary|timestamp|omap|pairs|set|str|seq|map|python\/unicode))$/;

export function checkYaml(checker: Checker): void {
  const { tree } = checker;
  for (const render of checker.renders) {
    if (isLoadedAsYaml(tree, render)) checkRender(checker, render);
    const { isPillar } = render.entry;
    for (const path of importedData(render)) {
      const entry = { path, kind: "data", isPillar, location: tree.locationOf(path) } as const;
      checker.checkShared(`${isPillar} ${path}`, (own) =>
        checkRender(own, tree.index.loads.renderer.render(entry)),
      );
    }
  }
}

function checkRender(checker: Checker, render: Render): void {
  const nodes = render.nodes.filter(({ isDead, summary }) => !isDead && summary);
  checkYamlSyntax(checker, render, nodes);
  checkKeys(checker, render, render.roots, undefined);
  for (const node of nodes) {
    if (node.nested.length > 0) checkKeys(checker, render, node.nested, node);
    checkScalars(checker, render, node);
    checkValue(checker, render, node);
  }
  checkAnchors(checker, render, nodes);
}

/** Whether every render that prints one prints the other. Conditions that differ may exclude each other. */
function areTogether({ tree }: Checker, a: DataNode, b: DataNode): boolean {
  if (a.summary !== b.summary) return covers([a.context], b.context) || covers([b.context], a.context);
  // Two turns of a loop may answer one test differently, as with a list of what has been seen.
  return a.context === b.context && !LEAVES_LOOP.test(tree.read(a.path));
}

function checkKeys(
  checker: Checker,
  render: Render,
  siblings: readonly DataNode[],
  parent: DataNode | undefined,
): void {
  const report = (node: DataNode, severity: Finding["severity"], message: string): void =>
    checker.report({ code: "duplicate-key", severity, at: node, message }, render);
  const noun = !parent && render.entry.kind === "states" ? "ID" : "key";
  const keyed = siblings.filter(
    (node) =>
      node.key &&
      node.summary &&
      !node.isDead &&
      hasOneParent(node) &&
      node.name !== undefined &&
      node.name !== "<<",
  );
  for (const node of keyed) {
    if (node.context === parent?.context || !repeatsInLoop(checker, node, parent)) continue;
    const message = `each turn of the loop prints the ${noun} \`${node.name}\`, and Salt rejects the file as soon as there are two. Put the loop's variable in it, or move it out of the loop`;
    report(node, "warning", message);
  }
  if (keyed.length < 2) return;
  const identityOf = ({ name = "", key }: DataNode): string =>
    key?.style === "plain" ? keyIdentity(name) : `'${name}`;
  const isHidden = (a: DataNode, b: DataNode): boolean =>
    parent !== undefined &&
    (a.path !== b.path || MAY_PRINT_KEY.test(checker.tree.read(a.path).slice(a.start, b.start)));
  for (const same of groupBy(keyed, identityOf).values()) {
    for (const [index, node] of same.entries()) {
      const first = same
        .slice(Math.max(0, index - MOST_COMPARED), index)
        .find((each) => areTogether(checker, each, node) && !isHidden(each, node));
      if (!first) continue;
      const where =
        first.summary === node.summary
          ? "is printed here more than once"
          : `is also at ${checker.place(first)}`;
      report(
        node,
        "error",
        `the ${noun} \`${node.name}\` ${where}, so Salt rejects the file. Join the two, or rename one`,
      );
    }
  }
}

/** How many of the equal keys before it a key is compared with. */
const MOST_COMPARED = 32;

/** Whether a key with no Jinja in it stands directly in a loop that its parent is outside of. */
function repeatsInLoop({ tree }: Checker, node: DataNode, parent: DataNode | undefined): boolean {
  const { fork } = node.context;
  const [loop] = fork?.branch.type === "For" ? fork.branch.arms : [];
  if (!loop || !node.key || literalOf(node.key) === undefined || node.printedBy.length > 0) return false;
  if (node.start < loop.start || node.start >= loop.end || loop.tag?.expressions[2]) return false;
  const text = tree.read(node.path).slice(loop.start, loop.end);
  if (LEAVES_LOOP.test(text) || (parent && MAY_PRINT_KEY.test(text))) return false;
  return !parent || armsTo(parent.context).every((arm) => arm.fork !== fork);
}

function checkScalars(checker: Checker, render: Render, node: DataNode): void {
  const report = (start: number, message: string, fix?: Finding["fix"]): void =>
    checker.report(
      { code: "yaml-syntax", severity: "error", at: { path: node.path, start }, message, fix },
      render,
    );
  const tag = node.summary?.tag;
  if (
    tag !== undefined &&
    !KNOWN_TAG.test(tag) &&
    !checker.tree.read(node.path).includes("%TAG") &&
    !tag.includes(FILLER_START)
  )
    report(
      node.start,
      `Salt's loader takes \`${tag}\` for a tag that it does not know, and rejects the file. If it is text, put it in quotes`,
    );
  const { key, summary } = node;
  const merged = key?.source === "<<" ? (node.alias ?? node) : undefined;
  const isWord = (each: DataNode): boolean =>
    each.nested.length === 0 && each.written.some((at) => literalOf(at) !== undefined);
  if (merged && [merged, ...merged.items].some((each) => isWord(each.alias ?? each)))
    report(node.start, "`<<` merges only mappings, so Salt rejects the file. Give it the alias of a mapping");
  if (summary?.anchor && !/^[\w-]+$/.test(summary.anchor) && !summary.anchor.includes(FILLER_START))
    report(
      node.start,
      `an anchor may have only letters, digits, \`-\` and \`_\`, so Salt rejects the file. Rename \`&${summary.anchor}\``,
    );
  if (key?.style === "plain" && /^[[{]/.test(key.source) && key.known === key.source)
    report(
      node.start,
      "a list or a mapping cannot be a key, so Salt rejects the file. Put it in quotes. If it is Jinja, add `jinja` to the renderer line",
    );
  for (const { style, source, start } of node.written)
    if (style === "plain" && (source === "=" || source === "<<"))
      report(
        start,
        `Salt's loader has no type for a bare \`${source}\`, and rejects the file. Put it in quotes`,
        { kind: "quote", start, description: `put ${source} in quotes` },
      );
}

function checkAnchors(checker: Checker, render: Render, nodes: readonly DataNode[]): void {
  const anchored = groupBy(
    nodes.filter(({ summary }) => summary?.anchor && !summary.anchor.includes(FILLER_START)),
    ({ summary }) => summary?.anchor,
  );
  for (const [name, [first, ...others]] of anchored) {
    const again = first && others.find((node) => areTogether(checker, first, node));
    const message =
      first &&
      `the anchor \`&${name}\` is also at ${checker.place(first)}, so Salt rejects the file. Rename one`;
    if (again && message)
      checker.report({ code: "duplicate-key", severity: "error", at: again, message }, render);
  }
  for (const { danglingAlias: alias, path } of nodes) {
    const name = alias?.source.replace(/^\*/, "") ?? "";
    if (!alias || /\{[{%]/.test(name) || (!anchored.has(name) && mayHideAnchor(checker, render, name)))
      continue;
    const message = `no anchor above defines \`*${name}\`, so Salt rejects the file. Add the anchor, or put the value in quotes if it is text`;
    checker.report(
      { code: "undefined-alias", severity: "error", at: { path, start: alias.start }, message },
      render,
    );
  }
}

/** Jinja may print an anchor's name, and a file that cannot be seen may have it. */
function mayHideAnchor({ tree }: Checker, { trace }: Render, name: string): boolean {
  const hasAnchor = (text: string): boolean =>
    /&[\w-]*\{[{%]/.test(text) ||
    text
      .split(`&${name}`)
      .slice(1)
      .some((after) => !/^[\w-]/.test(after));
  return (
    /^[\w-]+$/.test(name) &&
    (trace.blindSpots.some(({ end }) => end === 0) ||
      trace.loads.some(({ files }) => files.length === 0) ||
      [...trace.files].some((file) => hasAnchor(tree.read(file))))
  );
}
