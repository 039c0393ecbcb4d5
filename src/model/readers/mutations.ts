// The tags of a file that may change a list or a mapping in place, so that later ones read something else.
import { methodCall } from "../../jinja/access.ts";
import type { Expression, Span, Tag, TemplateNode } from "../../jinja/ast.ts";
import { MUTATORS } from "../../jinja/mutators.ts";
import type { Bindings } from "../../jinja/scopes.ts";
import { holds } from "../../jinja/source.ts";
import { namesIn, tagsOf, walkExpression, walkNodes } from "../../jinja/walk.ts";
import { changedArgument, MERGES_INTO, MUTATING_FILTERS } from "../../salt/changed-arguments.ts";
import type { SaltDocument } from "../../salt/document.ts";
import { saltFunctionOf } from "../../salt/salt-function.ts";
import { filesLoadedAt } from "../render/render.ts";
import type { SaltTree } from "../tree/tree.ts";

type Name = Extract<Expression, { type: "Name" }>;
type Variable = Pick<Name, "name" | "start">;

export interface Mutation {
  readonly tag: Tag;
  readonly node: TemplateNode;
  readonly changed: readonly Variable[];
}

/** The methods of a `cycler`. */
const ADVANCES = /^(?:next|reset)$/;
/** The functions of Salt that only look something up or work it out. Any other may be called for what it does. */
const LOOKS_UP =
  /^(?:(?:pillar|grains|config|mine|defaults)\.(?:get|items?|filter_by|option|keys|ls)|defaults\.deepcopy|slsutil\.(?:merge|merge_all|serialize|deserialize)|log\.debug)$/;
const MAKES_VALUE = /^(?:range|dict|odict|namespace|cycler|joiner|ifelse)$/;

function somePart({ expressions }: Tag, accept: (part: Expression) => boolean): boolean {
  let found = false;
  for (const root of expressions)
    walkExpression(root, (part) => {
      found ||= accept(part);
    });
  return found;
}

/** Whether a tag may do more than work out values: it calls `raise`, or a function of Salt's that may act. */
export const actsOutside = (tag: Tag): boolean =>
  somePart(tag, (part) => {
    if (part.type !== "Call") return false;
    const called = saltFunctionOf(part);
    if (called === undefined)
      return /^(?:raise|salt)$/.test(namesIn(part.callee)[0] ?? "") && !methodCall(part);
    return !LOOKS_UP.test(called) && !MERGES_INTO.test(called);
  });

/**
 * Whether a `set`, or a block that is captured, may be there for more than its value. It reads no macro to tell.
 * `isShared` tells whether anything else could see a merge into a variable.
 */
export function mayHaveEffect(
  root: TemplateNode,
  bindings: Bindings,
  isShared?: (variable: Variable) => boolean,
): boolean {
  const callsMacro = (part: Expression): boolean => {
    if (part.type !== "Call" || saltFunctionOf(part) !== undefined) return false;
    const { callee } = part;
    if (callee.type !== "Attribute") return !(callee.type === "Name" && MAKES_VALUE.test(callee.name));
    const held = callee.object.type === "Name" ? bindings.of(callee.object.name) : [];
    return held.some(({ node }) => node.type === "Import" && node.tag.name === "import");
  };
  let found = false;
  walkNodes([root], (node) => {
    found ||=
      node.type === "Include" ||
      tagsOf(node).some(
        (tag) =>
          actsOutside(tag) ||
          somePart(tag, callsMacro) ||
          changedBy(node, tag, new Map(), isShared).length > 0,
      );
  });
  return found;
}

export function mutationsIn(tree: SaltTree, document: SaltDocument): Mutation[] {
  const { path } = document;
  const { files, loads } = tree.index.loads.renderer.of(path).trace;
  const parsed = (paths: Iterable<string>): SaltDocument[] =>
    [...paths].flatMap((each) => (each !== path && tree.tryDocument(each, (file) => file)) || []);
  const macros = macroEffects(document, parsed(files));
  const inFile = (file: SaltDocument): Mutation[] => {
    const found: Mutation[] = [];
    walkNodes(file.template.body, (node) => {
      for (const tag of tagsOf(node)) {
        const changed = [...changedBy(node, tag, macros), ...(file === document ? changedByLoad(node) : [])];
        if (changed.length > 0) found.push({ tag, node, changed });
      }
    });
    return found;
  };
  // A file that is given this one's variables may change them.
  const changedByLoad = (node: TemplateNode): Variable[] =>
    node.type === "Include" || (node.type === "Import" && node.withContext)
      ? parsed(new Set(filesLoadedAt(loads, path, node)))
          .flatMap((file) =>
            inFile(file).flatMap(({ changed }) =>
              changed.filter(({ name, start }) => !file.bindings.at(name, start).isCertain),
            ),
          )
          .filter(({ name }) => document.bindings.of(name).length > 0)
          .map(({ name }) => ({ name, start: node.start }))
      : [];
  return inFile(document);
}

/** Whether a mutation is in a span, and changes a variable from outside it that is read outside it too. */
export function reachesPast({ bindings }: SaltDocument, { tag, changed }: Mutation, span: Span): boolean {
  const isOutside = ({ start }: Pick<Span, "start">): boolean => start < span.start || span.end <= start;
  return (
    holds(span, tag) &&
    changed.some(({ name, start }) => {
      const givers = bindings.at(name, start).bindings;
      return (
        (givers.length === 0 ? name !== "salt" : givers.some(isOutside)) &&
        bindings.readsOf(name).some((read) => read.start !== start && isOutside(read))
      );
    })
  );
}

export function namesAt(expressions: readonly Expression[]): Name[] {
  const names: Name[] = [];
  for (const root of expressions)
    walkExpression(root, (part) => void (part.type === "Name" && names.push(part)));
  return names;
}

/** The variables that the value of an expression may be, or be a part of. What only picks the part is left out. */
export function holdersIn(root: Expression): Name[] {
  if (root.type === "Item" || root.type === "Attribute") return holdersIn(root.object);
  if (root.type === "Call" && root.callee.type === "Attribute" && namesIn(root.callee)[0] !== "salt")
    return holdersIn(root.callee);
  return namesAt([root]);
}

/** What a call of a macro changes: what it is given, or variables of the macro's own file. */
interface MacroEffect {
  readonly changesArguments: boolean;
  readonly outer: readonly Variable[];
}

/** The effects of the macros in some files, by their names. Outer variables count only for `own`. */
function macroEffects(own: SaltDocument, files: readonly SaltDocument[]): Map<string, MacroEffect> {
  const effects = new Map<string, MacroEffect>();
  for (const file of new Set([...files.toReversed(), own])) {
    walkNodes(file.template.body, (macro) => {
      for (const { imported, local } of macro.type === "Import" ? macro.bindings : []) {
        const effect = effects.get(imported ?? "");
        if (effect) effects.set(local, effect);
      }
      if (macro.type !== "Scope" || macro.tag.name !== "macro" || !macro.name) return;
      const changed: Variable[] = [];
      walkNodes(
        macro.body,
        (node) => void changed.push(...tagsOf(node).flatMap((tag) => changedBy(node, tag, effects))),
      );
      const isOuter = ({ name, start }: Variable): boolean =>
        file === own && file.bindings.at(name, start).bindings.some((each) => each.start < macro.start);
      const changesArguments = changed.some(({ name }) => macro.parameters.includes(name));
      if (changed.length > 0) effects.set(macro.name, { changesArguments, outer: changed.filter(isOuter) });
    });
  }
  return effects;
}

/** The variables whose mappings a merge into an expression may reach. */
function mappingsIn(root: Expression): Name[] {
  if (root.type === "Dict") return root.pairs.flatMap(({ value }) => mappingsIn(value));
  const isNew = root.type === "List" || (root.type === "Binary" && !/^(?:and|or)$/.test(root.operator));
  return isNew || (root.type === "Call" && saltFunctionOf(root) === "defaults.deepcopy")
    ? []
    : holdersIn(root);
}

function changesOperand({ name, args: [method] }: Extract<Expression, { type: "Filter" }>): boolean {
  if (name !== "method_call") return MUTATING_FILTERS.includes(name);
  return method?.value.type !== "Literal" || MUTATORS.has(String(method.value.value));
}

function changedBy(
  node: TemplateNode,
  tag: Tag,
  macros: ReadonlyMap<string, MacroEffect>,
  isShared = (_: Variable) => true,
): Variable[] {
  const changed: Variable[] =
    node.type === "Set" && node.target.type === "Attribute" ? holdersIn(node.target) : [];
  for (const root of tag.expressions) {
    walkExpression(root, (part) => {
      if (part.type === "Filter" && part.operand && changesOperand(part))
        changed.push(...holdersIn(part.operand));
      if (part.type !== "Call") return;
      const argument = changedArgument(part);
      if (argument) changed.push(...mappingsIn(argument).filter(isShared));
      const macro = "name" in part.callee ? macros.get(part.callee.name) : undefined;
      if (macro?.changesArguments) changed.push(...part.args.flatMap(({ value }) => holdersIn(value)));
      changed.push(...(macro?.outer ?? []));
      const isMutator =
        part.callee.type === "Attribute" &&
        (MUTATORS.has(part.callee.name) || ADVANCES.test(part.callee.name));
      if (isMutator) changed.push(...holdersIn(part.callee));
      // A call whose result is thrown away is made for what it does.
      else if (
        part === root &&
        (node.type === "Do" || (node.type === "Set" && namesIn(node.target)[0] === "_"))
      )
        changed.push(...namesAt([part]));
    });
  }
  return changed;
}
