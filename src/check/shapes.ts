import type { Render } from "../model/render/render.ts";
import type { DataNode } from "../model/values/node.ts";
import type { Checker } from "./checker.ts";
import type { Code } from "./codes.ts";
import type { Finding, Fix, Place } from "./finding.ts";
import { type Form, Forms, hasOneParent } from "./forms.ts";

export const isSeen = (node: DataNode): boolean => !node.isDead && hasOneParent(node);

/** Asks and reports on the shapes in one render. */
export class Shapes {
  readonly checker: Checker;
  readonly render: Render;
  readonly forms: Forms;

  constructor(checker: Checker, render: Render) {
    this.checker = checker;
    this.render = render;
    this.forms = new Forms(checker.tree, render);
  }

  report(code: Code, at: Place, message: string, fix?: Fix, severity: Finding["severity"] = "error"): void {
    this.checker.report({ code, severity, at, message, fix }, this.render);
  }

  /** How a value fails to be of one form: "is empty", say. */
  misfit(node: DataNode, wanted: Form): string | undefined {
    const form = this.forms.of(node);
    if (form !== wanted) return form && `is ${form}`;
    const test = this.forms.emptyUnless(node);
    return test && `is empty unless \`${test}\``;
  }
}
