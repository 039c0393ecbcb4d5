import { nearestNames } from "../../base/suggest.ts";
import { mayBeOverridden } from "../../model/states/amendments.ts";
import type { State } from "../../model/states/states.ts";
import { CONTEXT_ARGUMENTS } from "../../model/states/template-variables.ts";
import { plainScalarType } from "../../salt/scalars.ts";
import type { Checker } from "../checker.ts";
import { didYouMean, respelling } from "../finding.ts";
import { Forms, literalOf } from "../forms.ts";

const LANGUAGES = ["cheetah", "genshi", "jinja", "mako", "py", "wempy"];

/** Checks the arguments that say how `file.managed` renders its source. */
export function checkTemplating(checker: Checker, state: State): void {
  const { render } = state;
  if (state.function !== "file.managed" || state.args("source").length === 0) return;
  for (const node of state.args()) {
    const { name = "" } = node;
    if (node.isDead || (name !== "template" && !CONTEXT_ARGUMENTS.includes(name))) continue;
    const [value] = node.written;
    const text = value && literalOf(value);
    const isUnknown =
      name === "template" && value && text && plainScalarType(text) === "string" && !LANGUAGES.includes(text);
    const isList =
      name !== "template" && node.nested.length > 0 && new Forms(checker.tree, render).of(node) === "a list";
    if (!(isUnknown || isList) || mayBeOverridden(checker.tree, state, name)) continue;
    const near = isUnknown ? nearestNames(text, LANGUAGES, 1) : [];
    const message = isUnknown
      ? `Salt has no template language \`${text}\`, so this state fails. ${didYouMean(near, `It has ${LANGUAGES.join(", ")}`)}`
      : `\`${name}\` is a list, where Salt wants a mapping, so this state fails. Remove the dashes before its keys`;
    const fix = isUnknown ? respelling(value, text, near) : undefined;
    checker.report({ code: "invalid-argument", severity: "error", at: node, message, fix }, render);
  }
}
