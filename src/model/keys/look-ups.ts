import { methodCall, namePath } from "../../jinja/access.ts";
import type { Expression } from "../../jinja/ast.ts";
import { walkExpression, walkNodes } from "../../jinja/walk.ts";
import { prefilter } from "../../salt/prefilter.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { Site } from "../values/text.ts";

type Place = Pick<Site, "path" | "start">;

/** Whether a node looks a key up: as `app.port`, `app['port']` or `get('app:port')`. */
function looksUp(node: Expression, parent: Expression | undefined, key: string): boolean {
  if (node.type === "Attribute")
    return node.name === key && !(parent?.type === "Call" && parent.callee === node);
  if (node.type !== "Literal" || !String(node.value).split(":").includes(key) || !parent) return false;
  if (parent.type !== "Call") return "object" in parent && parent.object !== node;
  const { callee, args } = parent;
  return (
    args[0]?.value === node &&
    /\bget$/.test(namePath(callee)?.join(".") ?? ("name" in callee ? callee.name : ""))
  );
}

/** The outermost expressions of each file that has Jinja and a word. */
function* filesWith(tree: SaltTree, word: string): Generator<[path: string, roots: Expression[]]> {
  for (const path of tree.search(prefilter.all(prefilter.word(word), /\{[{%]/), () => true))
    yield [
      path,
      tree.tryDocument(path, ({ template }) => template.tags.flatMap(({ expressions }) => expressions)) ?? [],
    ];
}

/** The name that an expression goes by: `b` for `a.b`, `a['b']` and `a.get('b')`. */
function lastName(node: Expression | undefined): string | undefined {
  if (node?.type === "Name" || node?.type === "Attribute") return node.name;
  if (node?.type === "Literal") return String(node.value).split(":").at(-1);
  if (node?.type === "Item") return lastName(node.key);
  if (node?.type === "Group") return lastName(node.expression);
  if (node?.type === "Filter") return lastName(node.operand);
  return node?.type === "Call" ? lastName(node.args[0]?.value ?? methodCall(node)?.object) : undefined;
}

/** Each place in Jinja that spells a key as a look-up or as a keyword of a mapping, with the name of what it is sought in. */
export function spelledLookUps(tree: SaltTree, key: string): { at: Site; object: string | undefined }[] {
  const found: ReturnType<typeof spelledLookUps> = [];
  for (const [path, roots] of filesWith(tree, key)) {
    const add = (start: number, end: number, object: string | undefined): void =>
      void found.push({ at: { path, start, end }, object });
    const visit = (node: Expression, parent: Expression | undefined): void => {
      const method = parent && methodCall(parent);
      if (node.type === "Attribute" && looksUp(node, parent, key))
        add(node.end - key.length, node.end, lastName(node.object));
      else if (node.type === "Literal" && parent) {
        const parts = String(node.value).split(":");
        const at = parts.indexOf(key);
        const isFirst = "args" in parent && parent.args[0]?.value === node;
        const object =
          parent.type === "Item"
            ? parent.object
            : parent.type === "Compare"
              ? parent.comparisons.find(({ operator }) => operator.endsWith("in"))?.right
              : isFirst && parent.type === "Filter" && parent.name === "traverse"
                ? parent.operand
                : isFirst && parent.type === "Call"
                  ? (method?.object ?? parent.callee)
                  : undefined;
        if (at >= 0 && object && object !== node)
          add(node.start, node.end, parts[at - 1] ?? lastName(object));
      } else if (node.type === "Call" && /^(?:update|o?dict)$/.test(lastName(node.callee) ?? "")) {
        const object = methodCall(node)?.object ?? node.args.find(({ keyword }) => !keyword)?.value;
        for (const { keyword, start } of node.args)
          if (keyword === key) add(start, start + key.length, lastName(object));
      }
    };
    for (const root of roots) walkExpression(root, visit);
  }
  return found;
}

/** A place where Jinja would still look up a key by its old name. */
export function lookUpOf(tree: SaltTree, key: string, isChanged: (at: Place) => boolean): Place | undefined {
  for (const [path, roots] of filesWith(tree, key)) {
    let start: number | undefined;
    for (const root of roots)
      walkExpression(root, (node, parent) => {
        if (
          looksUp(node, parent, key) &&
          !(node.type === "Literal" && isChanged({ path, start: node.start }))
        )
          start ??= node.start;
      });
    if (start !== undefined && tree.index.isRendered(path)) return { path, start };
  }
  return spreadParameter(tree, key);
}

/** The names that are called with `**`, and those that an import gives such a name. */
const spreadCallees = perTree((tree): ReadonlySet<string | undefined> => {
  const names = new Set<string | undefined>();
  for (const path of tree.search(/[(,]\s*\*\*/, () => true)) {
    const template = tree.tryDocument(path, (document) => document.template);
    for (const root of template?.tags.flatMap(({ expressions }) => expressions) ?? [])
      walkExpression(root, (node) => {
        if (node.type === "Call" && node.args.some(({ spread }) => spread === "**"))
          names.add(lastName(node.callee));
      });
    walkNodes(template?.body ?? [], (node) => {
      if (node.type === "Import")
        for (const { imported, local } of node.bindings) if (names.has(local)) names.add(imported);
    });
  }
  return names;
});

/** A macro that may get a key as a parameter, through `f(**mapping)`. */
function spreadParameter(tree: SaltTree, key: string): Place | undefined {
  let place: Place | undefined;
  for (const path of tree.search(prefilter.all(prefilter.word(key), /\bmacro\b/), () => true))
    walkNodes(tree.tryDocument(path, ({ template }) => template.body) ?? [], (node) => {
      if (
        node.type === "Scope" &&
        node.name &&
        node.parameters.includes(key) &&
        spreadCallees(tree).has(node.name)
      )
        place ??= { path, start: node.start };
    });
  return place;
}
