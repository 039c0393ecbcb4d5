// What Salt's compiler verifies of an SLS before it runs any state.
import { covers } from "../../document/logic.ts";
import type { DataNode } from "../../model/node.ts";
import type { Render } from "../../model/render.ts";
import { GIVERS } from "../../model/template-variables.ts";
import { isAlwaysVerified, isForward, isRequisiteKeyword } from "../../salt/requisites.ts";
import { plainScalarType } from "../../salt/scalars.ts";
import { GLOBAL_ARGUMENTS } from "../../salt/signature.ts";
import type { Checker } from "../checker.ts";
import type { Code } from "../codes.ts";
import { type Finding, type Fix, type Place, respelling } from "../finding.ts";
import { type Form, Forms, hasOneParent, literalOf, mayPrintMargin } from "../forms.ts";

export function checkShapes(checker: Checker): void {
  for (const render of checker.stateRenders) new ShapeChecker(checker, render).check();
}

const isSeen = (node: DataNode): boolean => !node.isDead && hasOneParent(node);

class ShapeChecker {
  readonly #checker: Checker;
  readonly #render: Render;
  readonly #forms: Forms;

  constructor(checker: Checker, render: Render) {
    this.#checker = checker;
    this.#render = render;
    this.#forms = new Forms(checker.tree, render);
  }

  #report(code: Code, at: Place, message: string, fix?: Fix, severity: Finding["severity"] = "error"): void {
    this.#checker.report({ code, severity, at, message, fix }, this.#render);
  }

  /** How a value fails to be of one form: "is empty", say. */
  #misfit(node: DataNode, wanted: Form): string | undefined {
    const form = this.#forms.of(node);
    if (form !== wanted) return form && `is ${form}`;
    const test = this.#forms.emptyUnless(node);
    return test && `is empty unless \`${test}\``;
  }

  check(): void {
    const { roots, isWhole } = this.#render;
    const [first] = roots;
    if (isWhole && first && roots.every(({ kind }) => kind === "item"))
      this.#report(
        "invalid-state",
        first,
        "the SLS is a list, and Salt rejects one that is not a mapping of IDs. Remove the dashes before the IDs",
      );
    for (const root of roots) {
      // A line that is indented may belong to what a macro from outside the tree prints.
      if (root.kind !== "entry" || root.isDead || mayPrintMargin(root.key) || (root.column > 0 && !isWhole))
        continue;
      const { name } = root;
      if (name === "include" || name === "exclude" || name === "extend") this.#declaration(root, name);
      else if (!name?.startsWith("__")) this.#id(root, false);
    }
  }

  #declaration(node: DataNode, name: string): void {
    const wanted = name === "extend" ? "a mapping" : "a list";
    const misfit = this.#misfit(node, wanted);
    const remedy = misfit?.includes("unless")
      ? "Put the key under the same condition"
      : `Make it ${wanted}, or remove it`;
    if (misfit) this.#report("invalid-state", node, `\`${name}\` ${misfit}, so nothing runs. ${remedy}`);
    else if (name === "extend") for (const id of node.nested.filter(isSeen)) if (id.key) this.#id(id, true);
  }

  #id(node: DataNode, inExtend: boolean): void {
    const { key, written } = node;
    const label = `the ID \`${key?.source}\``;
    const text = key?.style === "plain" ? literalOf(key) : undefined;
    if (key && text !== undefined && !inExtend && plainScalarType(text) !== "string")
      this.#report(
        "invalid-state",
        node,
        `YAML does not read ${label} as a string, so nothing runs. Put it in quotes`,
        { kind: "quote", start: key.start, description: `put ${text} in quotes` },
      );
    const isShort =
      !inExtend &&
      written.length > 0 &&
      written.every(({ source }) => source.includes(".") && plainScalarType(source) === "string");
    const misfit = isShort ? undefined : this.#misfit(node, "a mapping");
    if (misfit) {
      const remedy = misfit.includes("unless")
        ? "Put the ID under the same condition"
        : misfit === "is a list"
          ? "Remove the dash before its function, or add a function above its arguments"
          : "Indent a function under it, such as `file.managed:`";
      this.#report("invalid-state", node, `${label} ${misfit}, so nothing runs. ${remedy}`);
      return;
    }
    const functions = node.nested.filter(
      (each) => each.key && isSeen(each) && !each.key.source.startsWith("_"),
    );
    for (const [index, each] of functions.entries()) {
      if (inExtend) this.#arguments(each);
      else this.#function(each, functions.slice(0, index));
    }
  }

  #function(node: DataNode, earlier: readonly DataNode[]): void {
    const { key, name, context } = node;
    const misfit = this.#misfit(node, "a list");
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
      this.#report(
        "invalid-state",
        node,
        `\`${key?.source}\` ${misfit}, where Salt wants a list of arguments, so nothing runs. ${remedy}`,
        fix,
      );
      return;
    }
    if (name === undefined) {
      this.#arguments(node);
      return;
    }
    const [module] = name.split(".");
    const rival = earlier.find(
      (other) =>
        name.includes(".") &&
        other.name !== name &&
        other.name?.split(".")[0] === module &&
        (covers([other.context], context) || covers([context], other.context)),
    );
    if (rival)
      this.#report(
        "duplicate-module",
        node,
        `\`${rival.name}\` at ${this.#checker.place(rival)} is under the same ID, and Salt takes one \`${module}\` function for each, so nothing runs. Give this an ID of its own`,
      );
    this.#words(node, name);
    this.#arguments(node);
  }

  /** Salt takes each bare string in the list for a function's name, and wants exactly one in all. */
  #words(node: DataNode, name: string): void {
    const { nested, context } = node;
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
      if (word === named || (named && !text.includes(" ") && !covers([named.context], word.context)))
        continue;
      if (!named && !text.includes(" ")) continue;
      const [, argument, value] = /^(\w+)(?:\s*[=:]\s*|\s+)(.+)$/.exec(text) ?? [];
      const remedy = argument
        ? `Write \`${argument}: ${value}\``
        : "Add a colon and a value, or indent it under the argument above";
      this.#report(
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
      this.#forms.of(node) !== "a list" ||
      !covers([node.context], context) ||
      node.continuedAt.length > 0
    )
      return;
    const isRequisite = isRequisiteKeyword(name);
    const severity = name === "require" || name === "watch" ? this.#checker.severityFrom("3008") : "error";
    const remedy = isRequisite
      ? `Write \`- ${name}:\`, in the list of a function`
      : `Write \`${name}.\` and the function's name`;
    if (severity)
      this.#report(
        "invalid-state",
        node,
        `\`${name}\` names no function, so nothing runs${name === "require" || name === "watch" ? " on 3008" : ""}. ${remedy}`,
        undefined,
        severity,
      );
  }

  #arguments({ nested }: DataNode): void {
    const seen = new Map<string, DataNode>();
    for (const item of nested) {
      const [first, second] =
        item.kind === "item" && isSeen(item) ? item.nested.filter((each) => each.key && isSeen(each)) : [];
      const name = first?.name;
      if (!first || name === undefined) continue;
      const isAligned =
        second !== undefined &&
        (covers([first.context], second.context) || covers([second.context], first.context));
      if (isAligned) this.#aligned(first, second, name);
      else if (isRequisiteKeyword(name)) this.#requisites(first, name);
      else if (name === "names" && this.#misfit(first, "a list"))
        this.#report(
          "invalid-state",
          first,
          `\`names\` ${this.#misfit(first, "a list")}, so nothing runs. Make it a list in every branch`,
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
        this.#repeated(earlier, first, name);
    }
  }

  #repeated(earlier: DataNode, node: DataNode, name: string): void {
    const textOf = ({ path, start, end }: DataNode): string =>
      this.#checker.tree.read(path).slice(start, end);
    if (textOf(earlier) === textOf(node) || earlier.written.length + earlier.nested.length === 0) return;
    const message = `\`${name}\` is also given at ${this.#checker.place(earlier)}, and Salt keeps only this one. Join the two, or remove one`;
    this.#report("duplicate-argument", node, message, undefined, "warning");
  }

  /** A second key in one item of the list. */
  #aligned(first: DataNode, second: DataNode, name: string): void {
    const isEmpty =
      first.nested.length + first.written.length === 0 && !first.summary?.opener && !first.alias;
    const other = second.key?.source;
    const severity = isAlwaysVerified(name)
      ? "error"
      : isForward(name) || name === "listen"
        ? this.#checker.severityFrom("3008")
        : undefined;
    if (severity) {
      this.#report(
        "invalid-requisite",
        first,
        `\`${other}\` is in the same item as \`${name}\`, so nothing runs. ${isEmpty ? "Put a dash before it, and indent it" : "Put a dash before it"}`,
        undefined,
        severity,
      );
      return;
    }
    if (isEmpty) this.#misindented(first, second, name);
  }

  #misindented(first: DataNode, second: DataNode, name: string): void {
    const { salt } = this.#checker;
    const called = first.parent?.parent?.name ?? "";
    const taken = [...GLOBAL_ARGUMENTS, ...(salt.signatureOf(called)?.names ?? [])];
    // These hand a template the arguments that they do not know, so the mistake may do no harm yet.
    const isHarmless =
      GIVERS.includes(name) &&
      /^file\.(?:managed|recurse)$/.test(called) &&
      (first.parent?.nested ?? []).every(
        (each) => each === first || (each.name !== undefined && !taken.includes(each.name)),
      );
    const chance = isHarmless
      ? " The template still gets it, but would not if it were named as one of the function's own."
      : "";
    const unsafe =
      "its keys are arguments of the state today, and one such as `mode` would stop applying to it";
    this.#checker.report(
      {
        code: "misindented-argument",
        severity: "warning",
        at: first,
        inCrowd: isHarmless ? first.path : undefined,
        message: `\`${second.key?.source}\` lines up with \`${name}\`, so Salt takes it for an argument of the state, and \`${name}\` for empty.${chance} Indent it by two more spaces`,
        fix: { kind: "indent", start: first.start, description: `indent the keys of ${name}`, unsafe },
      },
      this.#render,
    );
  }

  #requisites(list: DataNode, name: string): void {
    const isVerified = isForward(name) || name === "listen";
    const severity = isAlwaysVerified(name)
      ? "error"
      : isVerified
        ? (this.#checker.severityFrom("3008") ?? "warning")
        : "warning";
    const effect = isAlwaysVerified(name)
      ? "nothing runs"
      : isVerified
        ? "nothing runs on 3008"
        : "it does nothing";
    const report = (at: Place, fault: string, remedy: string, fix?: Fix): void =>
      this.#report("invalid-requisite", at, `${fault}, so ${effect}. ${remedy}`, fix, severity);
    const misfit = this.#misfit(list, "a list");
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
      const form = this.#forms.of(target);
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
        this.#report(
          "invalid-requisite",
          other,
          message,
          undefined,
          this.#checker.severityFrom("3008") ?? "warning",
        );
      }
    }
  }
}
