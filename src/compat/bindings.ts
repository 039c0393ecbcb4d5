import type { YamlTemplate } from "../document/template.ts";
import type { Span, TemplateNode } from "../jinja/ast.ts";

/** @deprecated Use `JinjaCode.of(document).bindersOf`, or `index.statesAt` for what a variable comes to. */
export function bindingsOf(file: YamlTemplate, name: string, within?: Span): TemplateNode[] {
  return file.bindings.writersOf(name, within);
}
