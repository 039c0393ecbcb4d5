// The names of `salt-codemod/transform` that are not deprecated. Each is a promise to every later release.
export type { Context as JinjaContext } from "../document/context.ts";
export { canCoexist, covers } from "../document/logic.ts";
export type { Scalar, YamlNode } from "../document/node.ts";
export { yamlString } from "../edit/quote.ts";
export { portableYaml } from "../edit/relocate.ts";
export { itemSnippet as yamlItem, valueProblem, yamlEntry } from "../edit/snippet.ts";
export type { Splice } from "../edit/splice.ts";
export { methodCall, namePath } from "../jinja/access.ts";
export type { Branch, Expression, Span, Tag, TemplateNode } from "../jinja/ast.ts";
export { jinjaString } from "../jinja/quote.ts";
export { firstIndex } from "../jinja/source.ts";
export { ungrouped, walkExpression, walkNodes } from "../jinja/walk.ts";
export type { Answer } from "../model/answer.ts";
export { type Mention, mentionsOf } from "../model/occurrences/mentions.ts";
export { type Audience, type Layer, PillarLayers } from "../model/pillar/layers.ts";
export type { MapExport } from "../model/pillar/origins.ts";
export { pillarReads } from "../model/pillar/reads.ts";
export type { Use } from "../model/references/uses.ts";
export type { State } from "../model/states/states.ts";
export { surroundingsOf } from "../model/states/surroundings.ts";
export { daemonSettings } from "../model/tree/daemon-settings.ts";
export { perTree } from "../model/tree/per-tree.ts";
export type { Role } from "../model/tree/roles.ts";
export { Rosters } from "../model/tree/rosters.ts";
export type { SaltTree } from "../model/tree/tree.ts";
export type { DataNode } from "../model/values/node.ts";
export type { Site } from "../model/values/text.ts";
export { foldsIn } from "../refactor/folds.ts";
export { indentUnder, linesAt, padTag, trimLines } from "../refactor/layout.ts";
export { addSharedEntry, mergedMappings, portableEntries } from "../salt/anchors.ts";
export type { Argument } from "../salt/argument.ts";
export type { StateCall } from "../salt/call.ts";
export type { SaltDocument } from "../salt/document.ts";
export { type Edit, edit } from "../salt/edit.ts";
export { Enclosure } from "../salt/enclosure.ts";
export { couldMatch, fnmatch, isGlob } from "../salt/globs.ts";
export { couldPrint, type Intent, type Pattern } from "../salt/intent.ts";
export { JinjaCode } from "../salt/jinja-code.ts";
export type { Match } from "../salt/patterns/matches.ts";
export { prefilter } from "../salt/prefilter.ts";
export { saltFunctionOf } from "../salt/salt-function.ts";
export { jinjaCodeOf } from "../salt/scalar-code.ts";
export { matchesGlob, type Selector } from "../salt/selector.ts";
export { isTrue, masterSettings } from "../salt/settings.ts";
export { hiddenTargetsIn, type Target, targetsIn } from "../salt/target.ts";
export { topLevelHoles } from "../salt/top-level-holes.ts";
export { type Diagnostic, type Severity, UsageError } from "./diagnostic.ts";
export { matchesIgnorePatterns } from "./gitignore.ts";
export type { OptionSpec, OptionSpecs, OptionValues } from "./options.ts";
export { type CallQuery, queryCalls, type TextQuery } from "./query.ts";
export { describePlace, labelOf, readOrRefuse } from "./reading.ts";
export {
  type ChangeSettings,
  defineTransform,
  type Note,
  type Place,
  type StepReport,
  type Transform,
  type TransformContext,
} from "./transform.ts";
