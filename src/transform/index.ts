export type { Context as JinjaContext } from "../document/context.ts";
export { canCoexist, covers } from "../document/logic.ts";
export type { Scalar, YamlNode } from "../document/node.ts";
export { readsAsString, yamlString } from "../edit/quote.ts";
export { valueProblem } from "../edit/snippet.ts";
export type { Splice } from "../edit/splice.ts";
export type { Branch, Expression, Span, Tag, TemplateNode } from "../jinja/ast.ts";
export { jinjaString } from "../jinja/quote.ts";
export { ungrouped, walkExpression, walkNodes } from "../jinja/walk.ts";
export type { Argument } from "../salt/argument.ts";
export { bindingsOf, jinjaCodeOf } from "../salt/bindings.ts";
export type { StateCall } from "../salt/call.ts";
export type { SaltDocument } from "../salt/document.ts";
export { type Edit, edit } from "../salt/edit.ts";
export { couldPrint, type Intent, type Pattern } from "../salt/intent.ts";
export { matchesGlob, type Selector } from "../salt/selector.ts";
export { isTrue } from "../salt/settings.ts";
export type { Role, SaltTree } from "../salt/tree.ts";
export * from "./configuration.ts";
export { type Diagnostic, type Severity, UsageError } from "./diagnostic.ts";
export type { OptionSpec, OptionSpecs, OptionValues } from "./options.ts";
export { type CallQuery, queryCalls, type TextQuery } from "./query.ts";
export * from "./references.ts";
export { labelOf } from "./selection.ts";
export * from "./templates.ts";
export {
  type ChangeSettings,
  defineTransform,
  type Note,
  type Place,
  type StepReport,
  type Transform,
  type TransformContext,
} from "./transform.ts";
export * from "./upgrading.ts";
