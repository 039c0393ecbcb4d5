import { posix } from "node:path";
import { closure } from "../../base/maps.ts";
import type { TemplateNode } from "../../jinja/ast.ts";
import type { Binding } from "../../jinja/scopes.ts";
import { BEYOND } from "../../jinja/source.ts";
import { walkExpression, walkNodes } from "../../jinja/walk.ts";
import type { SaltDocument } from "../../salt/document.ts";
import { prefilter } from "../../salt/prefilter.ts";
import type { Load } from "../render/render.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { Site } from "../values/text.ts";

type Place = Pick<Site, "path" | "start">;

const allLoads = perTree(({ index }) => [...new Set(index.renders.flatMap(({ trace }) => trace.loads))]);

/** The tags that hand a file's variables to the file that they load. */
const handsOn = (node: TemplateNode): boolean =>
  node.type === "Import" ? node.withContext : node.type === "Include" || node.type === "Extends";

function tagsIn({ template }: SaltDocument, accept: (node: TemplateNode) => boolean): TemplateNode[] {
  const found: TemplateNode[] = [];
  walkNodes(template.body, (node) => void (accept(node) && found.push(node)));
  return found;
}

const isAt = ({ at }: Load, path: string, node: TemplateNode): boolean =>
  at.path === path && node.start <= at.start && at.start < node.end;

/** A place in another file that may read a variable: one that imports it, or that is loaded with it in its context. */
export function readerElsewhere(tree: SaltTree, document: SaltDocument, binding: Binding): Place | undefined {
  return readerBelow(tree, document, binding) ?? importerOf(tree, document.path, binding);
}

function readerBelow(tree: SaltTree, document: SaltDocument, { name, visible }: Binding): Place | undefined {
  const filesAt = (path: string, nodes: readonly TemplateNode[]): string[] =>
    nodes.flatMap((node) => allLoads(tree).flatMap((load) => (isAt(load, path, node) ? load.files : [])));
  const own = tagsIn(document, (node) => handsOn(node) && node.start < visible.end).filter(
    ({ start }) => start >= visible.start || document.bodyAt(start).scope !== undefined,
  );
  // What is loaded from outside the tree, or by a name that is not known, may read anything.
  const unknown = own.find((node) => node.type !== "Import" && filesAt(document.path, [node]).length === 0);
  if (unknown) return { path: document.path, start: unknown.start };
  const below = closure(filesAt(document.path, own), (path) =>
    tree.tryDocument(path, (each) => filesAt(path, tagsIn(each, handsOn))),
  );
  for (const path of below) {
    const read = tree.tryDocument(path, ({ bindings }) =>
      bindings.readsOf(name).find(({ start }) => !bindings.at(name, start).isCertain),
    );
    if (read) return { path, start: read.start };
  }
  return undefined;
}

function importerOf(tree: SaltTree, path: string, { name, visible, node }: Binding): Place | undefined {
  // A file exports what it sets at its top level, and not what it imports.
  const isExported =
    visible.end === BEYOND && (node.type !== "Import" || node.tag.name.startsWith("import_"));
  if (!isExported || tree.search(prefilter.text(posix.basename(path)), () => true).length === 0)
    return undefined;
  for (const load of allLoads(tree).filter(({ files }) => files.includes(path))) {
    const start = tree.tryDocument(load.at.path, (document) => {
      const [tag] = tagsIn(document, (each) => each.type === "Import" && isAt(load, document.path, each));
      if (tag?.type !== "Import" || tag.tag.name.startsWith("import_")) return undefined;
      const isRead = tag.bindings.some(({ imported, local }) =>
        imported === undefined ? mayReadFrom(document, local, name) : imported === name,
      );
      return isRead ? tag.start : undefined;
    });
    if (start !== undefined) return { path: load.at.path, start };
  }
  return undefined;
}

/** Whether a file uses a whole import in any way but for its other attributes. */
function mayReadFrom({ template, bindings }: SaltDocument, module: string, name: string): boolean {
  let others = 0;
  for (const root of template.tags.flatMap(({ expressions }) => expressions))
    walkExpression(root, (node) => {
      if (
        node.type === "Attribute" &&
        node.name !== name &&
        node.object.type === "Name" &&
        node.object.name === module
      )
        others++;
    });
  return bindings.readsOf(module).length > others;
}
