// The mistakes that a template has whoever renders it.

import type { Template } from "../../jinja/ast.ts";
import { SourceError } from "../../jinja/source.ts";
import { walkNodes } from "../../jinja/walk.ts";
import { surelyRendered } from "../../model/references/purposes.ts";
import type { Render } from "../../model/render/render.ts";
import type { Checker } from "../checker.ts";
import { checkImportCycles } from "./import-cycles.ts";
import { checkExpressions } from "./jinja-expressions.ts";
import { checkLostSets } from "./lost-sets.ts";

/** The other errors are limits of this tool. */
const SALT_FAILS_TOO = new Set(["syntax-error", "not-utf8"]);

export function checkJinja(checker: Checker): void {
  for (const render of checker.renders) {
    checkImportCycles(checker, render);
    for (const path of surelyRendered(render)) {
      const template = templateOf(checker, render, path);
      if (template) checker.checkShared(template, (own) => checkTemplate(own, path, template));
    }
  }
}

function checkTemplate(checker: Checker, path: string, template: Template): void {
  for (const { start, end } of template.legacyIntegers) {
    const message = `Jinja rejects the integer ${template.source.slice(start, end)} for its leading zero, and the file does not render. Put it in quotes`;
    checker.report({ code: "jinja-syntax", severity: "error", at: { path, start }, message });
  }
  checkLoopControls(checker, path, template);
  checkExpressions(checker, path, template);
  checkLostSets(checker, path, template);
}

function checkLoopControls(checker: Checker, path: string, { body }: Template): void {
  walkNodes(body, (node) => {
    if (node.type !== "LoopControl") return node.type !== "For";
    const message = `\`${node.tag.name}\` is outside any loop, so the file does not render. Put what should not be printed under an \`if\``;
    checker.report({ code: "jinja-syntax", severity: "error", at: { path, start: node.start }, message });
    return false;
  });
}

function templateOf(checker: Checker, { entry }: Render, path: string): Template | undefined {
  try {
    return checker.index.loads.renderer.templateIn(entry, path);
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    const at = { path, start: error.offset };
    const reason = error.message.replace(/\.$/, "");
    checker.report(
      SALT_FAILS_TOO.has(error.code)
        ? {
            code: "jinja-syntax",
            severity: "error",
            at,
            message: `the file does not render. ${reason.replace(/^./, (first) => first.toUpperCase())}`,
          }
        : { code: "not-checked", severity: "warning", at, message: `the file was not checked: ${reason}` },
    );
    return undefined;
  }
}
