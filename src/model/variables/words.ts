import type { Expression, Scope, Statement, Template } from "../../jinja/ast.ts";
import type { Binding, Bindings } from "../../jinja/scopes.ts";
import { ungrouped, walkExpression, walkNodes } from "../../jinja/walk.ts";
import type { Occurrence } from "../occurrences/occurrences.ts";
import type { Site } from "../values/text.ts";

type Call = Extract<Expression, { type: "Call" }>;
export type ImportTag = Extract<Statement, { type: "Import" }>;

interface Spelt extends Occurrence {
  readonly name: string;
}

/** A name that a tag gives a value. `source` is the name that it stands for, as `b` in `set a = b` or `from … import b as a`. */
export interface BoundWord extends Spelt {
  readonly kind: "bound";
  readonly binding: Binding;
  source: ImportedWord | ReadWord | undefined;
}

interface ImportedWord extends Spelt {
  readonly kind: "imported";
  readonly tag: ImportTag;
  /** What the tag binds it to. */
  bound?: BoundWord;
}

/** `a`, or with an `object`, the `b` of `a.b` and `a['b']`. */
export interface ReadWord extends Spelt {
  readonly kind: "read";
  readonly object: ReadWord | undefined;
  /** What is done with the value: it is called, a member of it is named, or a test such as `is defined` asks about it. */
  use: Call | "member" | "test" | undefined;
  /** The variable that a `set` gives its value to. */
  bound?: BoundWord;
  /** The `call` block that calls it. */
  block?: Scope | undefined;
}

interface KeywordWord extends Spelt {
  readonly kind: "keyword";
  readonly callee: ReadWord;
}

/** A key of `context` or `defaults`, or an argument that a state hands on to its template. */
export interface KeyWord extends Spelt {
  readonly kind: "key";
  /** `data` where the key is not written in the argument, but comes from a mapping that Jinja prints there. */
  readonly syntax: "yaml" | "jinja" | "data";
}

/** A place where a name is written that is, or may be, a variable's. */
export type NameOccurrence = BoundWord | ImportedWord | ReadWord | KeywordWord | KeyWord;

/** A place where a variable may be given or read in a way that cannot be followed. */
export interface VariableDoubt extends Site {
  /** A clause, such as "the file that this loads is not in the tree". */
  readonly reason: string;
}

export const doubtAt = ({ path, start, end }: Site, reason: string): VariableDoubt => ({
  path,
  start,
  end,
  reason,
});

export const bySite = (a: Site, b: Site): number =>
  a.path === b.path ? a.start - b.start : a.path < b.path ? -1 : 1;

/** Whether a word binds a whole file, as `m` does in `import "a.jinja" as m`. */
export const isModule = (word: NameOccurrence): word is BoundWord =>
  word.kind === "bound" && word.via === "import";

/** A file exports what it sets at its top level, and not what it imports. */
export const isExported = ({ binding, via, name }: BoundWord): boolean =>
  !binding.scope.parent && via !== "import" && via !== "from" && !name.startsWith("_");

function viaOf({ node, scope }: Binding): string {
  if (node.type === "For") return "for";
  if (scope.node === node && scope.tag !== "with") return "parameter";
  return "tag" in node ? node.tag.name : "";
}

export function wordsIn(path: string, template: Template, bindings: Bindings): NameOccurrence[] {
  const words: NameOccurrence[] = [];
  const use = (name: string, start: number, via: string): Spelt => {
    return { path, name, start, end: start + name.length, role: "use", via };
  };
  const sources = new Map<number, ImportedWord>();
  const blocks = new Map<Expression, Scope>();
  walkNodes(template.body, (node) => {
    if (node.type === "Scope" && node.tag.name === "call")
      blocks.set(ungrouped(node.tag.expressions.at(-1) as Expression), node);
    if (node.type !== "Import") return;
    for (const { imported, start, localStart } of node.bindings)
      if (imported) sources.set(localStart, { ...use(imported, start, "from"), kind: "imported", tag: node });
  });
  for (const source of sources.values()) words.push(source);
  for (const binding of bindings.names.flatMap((name) => bindings.of(name))) {
    const { name, nameStart } = binding;
    if (nameStart === undefined) continue;
    const source = sources.get(nameStart);
    const role = source?.start === nameStart ? "use" : "definition";
    const word: BoundWord = { ...use(name, nameStart, viaOf(binding)), role, kind: "bound", binding, source };
    if (source) source.bound = word;
    words.push(word);
  }

  const reads = new Map<Expression, ReadWord>();
  const readAt = (node: Expression): ReadWord | undefined => reads.get(ungrouped(node));
  const read = (node: Expression, spelt: Spelt, object?: ReadWord): void => {
    const word: ReadWord = { ...spelt, kind: "read", object, use: undefined };
    if (object) object.use = "member";
    reads.set(node, word);
    words.push(word);
  };
  const nodes: Expression[] = [];
  for (const root of template.tags.flatMap(({ expressions }) => expressions))
    walkExpression(root, (node) => void nodes.push(node));
  // Children come before their parents.
  for (const node of nodes.reverse()) {
    if (node.type === "Name" && !bindings.isTarget(node)) read(node, use(node.name, node.start, "read"));
    else if (node.type === "Attribute" || node.type === "Item") {
      const [object, member] = [readAt(node.object), memberOf(node, template.source)];
      if (object && !object.object && member) read(node, use(...member, "attribute"), object);
    } else if (node.type === "Test") {
      const operand = readAt(node.operand);
      if (operand) operand.use = "test";
    } else if (node.type === "Call") {
      const callee = readAt(node.callee);
      if (!callee) continue;
      callee.use = node;
      callee.block = blocks.get(node);
      for (const { keyword, start } of node.args)
        if (keyword) words.push({ ...use(keyword, start, "keyword"), kind: "keyword", callee });
    }
  }
  for (const word of words) {
    if (word.kind !== "bound" || word.via !== "set" || !word.binding.value) continue;
    const source = readAt(word.binding.value);
    if (source && !source.object) [word.source, source.bound] = [source, word];
  }
  return words;
}

function memberOf(
  node: Extract<Expression, { type: "Attribute" | "Item" }>,
  source: string,
): [name: string, start: number] | undefined {
  if (node.type === "Attribute") return [node.name, node.end - node.name.length];
  const { key } = node;
  const text = source.slice(key.start + 1, key.end - 1);
  return key.type === "Literal" && key.value === text ? [text, key.start + 1] : undefined;
}
