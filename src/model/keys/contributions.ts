// The places that give a key to a Jinja variable, whatever path leads to them.
import { closure } from "../../base/maps.ts";
import type { Expression, TemplateNode } from "../../jinja/ast.ts";
import { holds } from "../../jinja/source.ts";
import { namesIn, tagsOf, walkExpression, walkNodes } from "../../jinja/walk.ts";
import type { SaltDocument } from "../../salt/document.ts";
import { formatOf } from "../tree/formats.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { Site } from "../values/text.ts";
import { rootsIn } from "./roots.ts";
import { searchKeys } from "./search.ts";

type Place = Pick<Site, "path" | "start">;

const expressionsOf = (node: TemplateNode): Expression[] =>
  tagsOf(node).flatMap(({ expressions }) => expressions);

/** The tags that set a variable or may change it, and those of all that they read. */
function buildersOf({ bindings, template }: SaltDocument, variable: string): TemplateNode[] {
  // As in `do salt['defaults.merge'](web, more)`.
  const calls: TemplateNode[] = [];
  walkNodes(template.body, (node) => void (node.type === "Do" && calls.push(node)));
  const changes = (node: TemplateNode, name: string): boolean =>
    node.type === "Do" &&
    node.expression.type === "Call" &&
    node.expression.args.slice(0, 1).some(({ value }) => value.type === "Name" && value.name === name);
  const writers = (name: string): TemplateNode[] => [
    ...bindings.writersOf(name),
    ...calls.filter((node) => changes(node, name)),
  ];
  const isOwn = bindings.of(variable).some(({ node }) => node.type === "Set" || node.type === "Scope");
  return isOwn
    ? [
        ...closure(writers(variable), (node) =>
          node.type === "Import" ? [] : expressionsOf(node).flatMap(namesIn).flatMap(writers),
        ),
      ]
    : [];
}

/** Where the data that a file builds `variable` from has the keys `below`, at any depth: in mappings, keyword arguments and imported files. */
export function contributionsTo(
  tree: SaltTree,
  document: SaltDocument,
  variable: string,
  below: readonly string[],
): Place[] {
  const builders = buildersOf(document, variable);
  if (builders.length === 0) return [];
  const { path } = document;
  const entriesIn = (file: SaltDocument): Place[] => {
    const format = formatOf(tree, file.path);
    return format
      ? searchKeys(rootsIn(tree, file, format), ["**", ...below]).spots.flatMap(({ found }) => found)
      : [];
  };
  const isBuilt = ({ start }: Place): boolean =>
    builders.some((node) => node.type !== "For" && holds(node, { start, end: start }));
  const imported = tree.index.loads.renderer
    .of(path)
    .trace.loads.flatMap(({ at, files, tag }) =>
      at.path === path && tag.startsWith("import_") && isBuilt(at) ? files : [],
    );
  const keywords: Place[] = [];
  for (const root of builders.flatMap(expressionsOf))
    walkExpression(root, (node) => {
      const isMapping =
        node.type === "Call" && "name" in node.callee && /^(?:dict|update)$/.test(node.callee.name);
      for (const { keyword, start } of isMapping ? node.args : [])
        if (keyword === below.at(-1)) keywords.push({ path, start });
    });
  return [
    ...entriesIn(document).filter(isBuilt),
    ...[...new Set(imported)].flatMap((file) => tree.tryDocument(file, entriesIn) ?? []),
    ...keywords,
  ];
}

/** Where a fragment or a macro prints a key into a mapping of YAML. Without `start`, that is the file's top level. */
export function printerOfKey(
  tree: SaltTree,
  path: string,
  start: number | undefined,
  key: string,
): Place | undefined {
  const own = tree.index.loads.renderer.of(path);
  const siblings =
    start === undefined
      ? own.roots
      : [own, ...tree.index.rendersOf(path)]
          .flatMap(({ nodes }) => nodes)
          .flatMap((node) => (node.path === path && node.start === start ? node.nested : []));
  return siblings.find((node) => node.name === key && node.printedBy.length > 0);
}
