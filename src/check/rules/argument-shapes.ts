import { covers } from "../../document/logic.ts";
import { CONTEXT_ARGUMENTS } from "../../model/states/template-variables.ts";
import type { DataNode } from "../../model/values/node.ts";
import { isAlwaysVerified, isForward, isRequisiteKeyword } from "../../salt/requisites.ts";
import { GLOBAL_ARGUMENTS, managesFiles } from "../../salt/signature.ts";
import { type Fix, type Place, respelling } from "../finding.ts";
import { literalOf } from "../forms.ts";

import { isSeen, type Shapes } from "../shapes.ts";

export function checkArgumentList(shapes: Shapes, { nested }: DataNode): void {
  const seen = new Map<string, DataNode>();
  for (const item of nested) {
    const [first, second] =
      item.kind === "item" && isSeen(item) ? item.nested.filter((each) => each.key && isSeen(each)) : [];
    const name = first?.name;
    if (!first || name === undefined) continue;
    const isAligned =
      second !== undefined &&
      (covers([first.context], second.context) || covers([second.context], first.context));
    if (isAligned) checkAligned(shapes, first, second, name);
    else if (isRequisiteKeyword(name)) checkRequisiteList(shapes, first, name);
    else if (name === "names" && shapes.misfit(first, "a list"))
      shapes.report(
        "invalid-state",
        first,
        `\`names\` ${shapes.misfit(first, "a list")}, so nothing runs. Make it a list in every branch`,
      );
    const earlier = seen.get(name);
    seen.set(name, first);
    // A default that a condition overrides, or a macro's that its caller does, is meant.
    if (
      earlier &&
      earlier.context === first.context &&
      earlier.summary !== first.summary &&
      earlier.parent?.printedBy.length === 0 &&
      item.printedBy.length === 0
    )
      reportRepeated(shapes, earlier, first, name);
  }
}

function reportRepeated(shapes: Shapes, earlier: DataNode, node: DataNode, name: string): void {
  const textOf = ({ path, start, end }: DataNode): string => shapes.checker.tree.read(path).slice(start, end);
  if (textOf(earlier) === textOf(node) || earlier.written.length + earlier.nested.length === 0) return;
  const message = `\`${name}\` is also given at ${shapes.checker.place(earlier)}, and Salt keeps only this one. Join the two, or remove one`;
  shapes.report("duplicate-argument", node, message, undefined, "warning");
}

/** A second key in one item of the list. */
function checkAligned(shapes: Shapes, first: DataNode, second: DataNode, name: string): void {
  const isEmpty = first.nested.length + first.written.length === 0 && !first.summary?.opener && !first.alias;
  const other = second.key?.source;
  const severity = isAlwaysVerified(name)
    ? "error"
    : isForward(name) || name === "listen"
      ? shapes.checker.severityFrom("3008")
      : undefined;
  if (severity) {
    shapes.report(
      "invalid-requisite",
      first,
      `\`${other}\` is in the same item as \`${name}\`, so nothing runs. ${isEmpty ? "Put a dash before it, and indent it" : "Put a dash before it"}`,
      undefined,
      severity,
    );
    return;
  }
  if (isEmpty) reportMisindented(shapes, first, second, name);
}

function reportMisindented(shapes: Shapes, first: DataNode, second: DataNode, name: string): void {
  const { salt } = shapes.checker;
  const called = first.parent?.parent?.name ?? "";
  const taken = [...GLOBAL_ARGUMENTS, ...(salt.signatureOf(called)?.names ?? [])];
  // These hand a template the arguments that they do not know, so the mistake may do no harm yet.
  const isHarmless =
    CONTEXT_ARGUMENTS.includes(name) &&
    managesFiles(called) &&
    (first.parent?.nested ?? []).every(
      (each) => each === first || (each.name !== undefined && !taken.includes(each.name)),
    );
  const chance = isHarmless
    ? " The template still gets it, but would not if it were named as one of the function's own."
    : "";
  const unsafe =
    "its keys are arguments of the state today, and one such as `mode` would stop applying to it";
  shapes.checker.report(
    {
      code: "misindented-argument",
      severity: "warning",
      at: first,
      nameInGroup: isHarmless ? first.path : undefined,
      message: `\`${second.key?.source}\` lines up with \`${name}\`, so Salt takes it for an argument of the state, and \`${name}\` for empty.${chance} Indent it by two more spaces`,
      fix: { kind: "indent", start: first.start, description: `indent the keys of ${name}`, unsafe },
    },
    shapes.render,
  );
}

function checkRequisiteList(shapes: Shapes, list: DataNode, name: string): void {
  const isVerified = isForward(name) || name === "listen";
  const severity = isAlwaysVerified(name)
    ? "error"
    : isVerified
      ? (shapes.checker.severityFrom("3008") ?? "warning")
      : "warning";
  const effect = isAlwaysVerified(name)
    ? "nothing runs"
    : isVerified
      ? "nothing runs on 3008"
      : "it does nothing";
  const report = (at: Place, fault: string, remedy: string, fix?: Fix): void =>
    shapes.report("invalid-requisite", at, `${fault}, so ${effect}. ${remedy}`, fix, severity);
  const misfit = shapes.misfit(list, "a list");
  // The `_in` forms take a mapping too, and may be left empty by a condition.
  if (misfit && (isVerified || misfit === "is a scalar")) {
    report(
      list,
      `\`${name}\` ${misfit}`,
      misfit.includes("unless")
        ? "Put the key under the same condition"
        : "Make it a list such as `- pkg: nginx`, or remove it",
    );
    return;
  }
  for (const item of list.nested.filter((each) => each.kind === "item" && isSeen(each))) {
    const [target, other] = item.nested.filter((each) => each.key && isSeen(each));
    const type = target?.key && literalOf(target.key);
    if (!target?.key || type === undefined) continue;
    const [module = ""] = type.split(".");
    const form = shapes.forms.of(target);
    if (type !== module && isVerified)
      report(
        target,
        `a requisite names a module, and \`${type}\` is a function`,
        `Write \`${module}\``,
        respelling(target.key, type, [module]),
      );
    else if (isVerified && (form === "a list" || form === "a mapping"))
      report(
        target,
        `\`${type}\` under \`${name}\` is ${form}`,
        `Write one \`- ${type}: ID\` for each target`,
      );
    else if (isVerified && other && other.context === target.context) {
      const message = `\`${other.key?.source}\` is in the same item as \`${type}\`. Salt 3006 drops it, and on 3008 nothing runs. Put a dash before it`;
      shapes.report(
        "invalid-requisite",
        other,
        message,
        undefined,
        shapes.checker.severityFrom("3008") ?? "warning",
      );
    }
  }
}
