import type { Fix } from "../check/finding.ts";
import type { SaltDocument } from "../salt/document.ts";
import { type Edit, edit } from "../salt/edit.ts";
import { indentUnder } from "./layout.ts";
import { quoted, respelt, scalarAt } from "./spelling.ts";

/** The edit that mends a finding of `check`. */
export function editForFix(fix: Fix, document: SaltDocument): Edit | undefined {
  if (fix.kind === "expression") return edit.replaceExpression(document, fix.span, fix.code);
  const { node, scalar } = scalarAt(document, fix.start) ?? {};
  if (!node || !scalar) return undefined;
  switch (fix.kind) {
    case "text":
      return respelt(node, scalar, fix.from, fix.to);
    case "quote":
      return quoted(node, scalar);
    case "empty-list":
      return edit.setValue(node, "[]");
    case "indent":
      return indentUnder(node);
  }
}
