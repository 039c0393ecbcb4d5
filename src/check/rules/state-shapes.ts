// What Salt's compiler verifies of an SLS before it runs any state.
import { groupBy } from "../../base/maps.ts";
import { covers } from "../../document/logic.ts";
import type { DataNode } from "../../model/values/node.ts";
import { isRequisiteKeyword } from "../../salt/requisites.ts";
import { plainScalarType } from "../../salt/scalars.ts";
import type { Checker } from "../checker.ts";
import type { Fix } from "../finding.ts";
import { literalOf, mayPrintMargin } from "../forms.ts";

import { isSeen, Shapes } from "../shapes.ts";
import { checkArgumentList } from "./argument-shapes.ts";

export function checkShapes(checker: Checker): void {
  for (const render of checker.stateRenders) checkRoots(new Shapes(checker, render));
}

function checkRoots(shapes: Shapes): void {
  const { roots, isWhole } = shapes.render;
  const [first] = roots;
  if (isWhole && first && roots.every(({ kind }) => kind === "item"))
    shapes.report(
      "invalid-state",
      first,
      "the SLS is a list, and Salt rejects one that is not a mapping of IDs. Remove the dashes before the IDs",
    );
  for (const root of roots) {
    // A line that is indented may belong to what a macro from outside the tree prints.
    if (root.kind !== "entry" || root.isDead || mayPrintMargin(root.key) || (root.column > 0 && !isWhole))
      continue;
    const { name } = root;
    if (name === "include" || name === "exclude" || name === "extend") checkDeclaration(shapes, root, name);
    else if (!name?.startsWith("__")) checkId(shapes, root, false);
  }
  checkSharedLists(shapes);
}

/** Salt appends the function of `module.function:` to its list, and an alias is the very same list. */
function checkSharedLists(shapes: Shapes): void {
  const functions = shapes.render.roots
    .flatMap(({ nested, name }) => (name?.startsWith("__") ? [] : nested))
    .filter(({ name, isDead }) => !isDead && name?.includes("."));
  if (!functions.some(({ alias }) => alias)) return;
  for (const [first, second] of groupBy(functions, (node) => node.alias ?? node).values())
    if (first && second && covers([first.context], second.context))
      shapes.report(
        "invalid-state",
        second,
        `an alias gives this the same list as ${shapes.checker.place(first)}, so Salt finds two functions in it and nothing runs. Share the arguments with \`use\` or a macro`,
      );
}

function checkDeclaration(shapes: Shapes, node: DataNode, name: string): void {
  const wanted = name === "extend" ? "a mapping" : "a list";
  const misfit = shapes.misfit(node, wanted);
  const remedy = misfit?.includes("unless")
    ? "Put the key under the same condition"
    : `Make it ${wanted}, or remove it`;
  if (misfit) shapes.report("invalid-state", node, `\`${name}\` ${misfit}, so nothing runs. ${remedy}`);
  else if (name === "extend")
    for (const id of node.nested.filter(isSeen)) if (id.key) checkId(shapes, id, true);
}

function checkId(shapes: Shapes, node: DataNode, inExtend: boolean): void {
  const { key, written } = node;
  const label = `the ID \`${key?.source}\``;
  const text = key?.style === "plain" ? literalOf(key) : undefined;
  if (key && text !== undefined && !inExtend && plainScalarType(text) !== "string")
    shapes.report(
      "invalid-state",
      node,
      `YAML does not read ${label} as a string, so nothing runs. Put it in quotes`,
      { kind: "quote", start: key.start, description: `put ${text} in quotes` },
    );
  const isShort =
    !inExtend &&
    written.length > 0 &&
    written.every(({ source }) => source.includes(".") && plainScalarType(source) === "string");
  const misfit = isShort ? undefined : shapes.misfit(node, "a mapping");
  if (misfit) {
    const remedy = misfit.includes("unless")
      ? "Put the ID under the same condition"
      : misfit === "is a list"
        ? "Remove the dash before its function, or add a function above its arguments"
        : "Indent a function under it, such as `file.managed:`";
    shapes.report("invalid-state", node, `${label} ${misfit}, so nothing runs. ${remedy}`);
    return;
  }
  const functions = node.nested.filter(
    (each) => each.key && isSeen(each) && !/^(?:_|<<$)/.test(each.key.source),
  );
  for (const [index, each] of functions.entries()) {
    if (inExtend) checkArgumentList(shapes, each);
    else checkFunction(shapes, each, functions.slice(0, index));
  }
}

function checkFunction(shapes: Shapes, node: DataNode, earlier: readonly DataNode[]): void {
  const { key, name, context } = node;
  const misfit = shapes.misfit(node, "a list");
  if (misfit) {
    const isEmpty = misfit === "is empty";
    const remedy = isEmpty
      ? "Remove the colon, or write `[]` after it"
      : misfit.includes("unless")
        ? "Give it an argument outside that condition"
        : "Write each argument as `- name: value`";
    const fix: Fix | undefined =
      isEmpty && key && name?.includes(".")
        ? { kind: "empty-list", start: key.start, description: `give ${name} an empty list` }
        : undefined;
    shapes.report(
      "invalid-state",
      node,
      `\`${key?.source}\` ${misfit}, where Salt wants a list of arguments, so nothing runs. ${remedy}`,
      fix,
    );
    return;
  }
  if (name === undefined) {
    checkArgumentList(shapes, node);
    return;
  }
  const [module] = name.split(".");
  const rival = earlier.find(
    (other) =>
      other.name !== name &&
      other.name?.split(".")[0] === module &&
      (covers([other.context], context) || covers([context], other.context)),
  );
  if (rival && !name.includes(".")) {
    const message = `\`${rival.name}\` at ${shapes.checker.place(rival)} is under the same ID, and Salt silently drops this \`${module}\` for it. Give this an ID of its own`;
    shapes.report("duplicate-module", node, message);
  } else if (rival)
    shapes.report(
      "duplicate-module",
      node,
      `\`${rival.name}\` at ${shapes.checker.place(rival)} is under the same ID, and Salt takes one \`${module}\` function for each, so nothing runs. Give this an ID of its own`,
    );
  checkWords(shapes, node, name);
  checkArgumentList(shapes, node);
}

/** Salt takes each bare string in the list for a function's name, and wants exactly one in all. */
function checkWords(shapes: Shapes, node: DataNode, name: string): void {
  const { nested, context } = node.alias ?? node;
  const isWord = ({ written, kind }: DataNode): boolean =>
    kind === "item" &&
    written.length > 0 &&
    written.every(
      ({ source, style }) =>
        /^(?:[^{]*$|\w+[ =:])/.test(source) && (style !== "plain" || plainScalarType(source) === "string"),
    );
  const words = nested.filter((item) => isSeen(item) && isWord(item));
  const [named] = name.includes(".")
    ? [node]
    : words.filter(({ written }) => /^\w+$/.test(written[0]?.source ?? ""));
  for (const word of words) {
    const text = word.written[0]?.source ?? "";
    if (word === named || (named && !text.includes(" ") && !covers([named.context], word.context))) continue;
    if (!named && !text.includes(" ")) continue;
    const [, argument, value] = /^(\w+)(?:\s*[=:]\s*|\s+)(.+)$/.exec(text) ?? [];
    const remedy = argument
      ? `Write \`${argument}: ${value}\``
      : "Add a colon and a value, or indent it under the argument above";
    shapes.report(
      "invalid-state",
      word,
      `Salt takes \`${text}\` for a second function, so nothing runs. ${remedy}`,
    );
  }
  const isAllSeen = nested.every(
    (item) => item.kind === "item" && item.written.length === 0 && !item.alias && item.nested.length > 0,
  );
  if (
    named ||
    !isAllSeen ||
    shapes.forms.of(node) !== "a list" ||
    !covers([node.context], context) ||
    node.continuedAt.length > 0
  )
    return;
  const isRequisite = isRequisiteKeyword(name);
  const severity = name === "require" || name === "watch" ? shapes.checker.severityFrom("3008") : "error";
  const remedy = isRequisite
    ? `Write \`- ${name}:\`, in the list of a function`
    : `Write \`${name}.\` and the function's name`;
  if (severity)
    shapes.report(
      "invalid-state",
      node,
      `\`${name}\` names no function, so nothing runs${name === "require" || name === "watch" ? " on 3008" : ""}. ${remedy}`,
      undefined,
      severity,
    );
}
