import { References } from "../../compat/references.ts";
import type { SaltTree } from "../../model/tree.ts";
import { looksLikeJinja } from "../paths.ts";
import { distinct, Flow, type Held, type MapExport, type Surroundings, type Variables } from "./flow.ts";
import { handoffsOf } from "./handoffs.ts";
import { type PillarUse, usesIn } from "./uses.ts";

interface PillarReads {
  readonly uses: readonly PillarUse[];
  /** The variables that hold a mapping above the key, and that some file imports. */
  readonly maps: readonly MapExport[];
  /** Files that could read it and cannot be parsed. */
  readonly broken: readonly string[];
}

/** Salt renders a template whatever its name, so only what is plainly something else is left out. */
const NEVER_RENDERED =
  /\.(?:md|rst|adoc|example|png|jpe?g|gif|ico|gz|zip|pdf)$|(?:^|\/)_(?:modules|states|utils)\//;

/** Finds where states and templates use the value under a key, following it through variables, imports and contexts. */
export function pillarReads(tree: SaltTree, key: readonly string[]): PillarReads {
  const exported = new Map<string, Variables>();
  const given = new Map<string, Map<string, Held[]>>();
  const uses = new Map<string, PillarUse[]>();
  const broken = new Set<string>();
  const inFile = <T>(path: string, use: (flow: Flow) => T): T | undefined =>
    tree.tryDocument(path, (document) =>
      use(new Flow(References.of(document, tree), around, given.get(path))),
    );
  const around: Surroundings = {
    tree,
    key,
    exportsOf(path) {
      // Set first, so that files which import each other end the search.
      if (!exported.has(path))
        exported.set(path, new Map()).set(path, inFile(path, (flow) => flow.exports) ?? new Map());
      return exported.get(path) as Variables;
    },
  };

  const templates = new Set(tree.search(/\{[{%]/, (path) => !NEVER_RENDERED.test(path)));
  const pending = new Set(
    tree.search(/pillar|config\W+(?:get|option)|import/, (path) => templates.has(path)),
  );
  const maps = new Map<string, MapExport>();
  for (const path of pending) {
    pending.delete(path);
    const found = inFile(path, (flow) => {
      const handoffs = handoffsOf(flow, around);
      for (const { template, variables } of handoffs) if (give(template, variables)) pending.add(template);
      for (const { via } of [...flow.variablesAt(flow.references.document.source.length).values()].flat())
        if (via) maps.set(`${via.path} ${via.name}`, via);
      return usesIn(flow, key, new Set(handoffs.flatMap(({ printer }) => printer ?? [])));
    });
    if (found) uses.set(path, found);
    else if (templates.has(path) && looksLikeJinja(path) && tree.read(path).includes(key.at(-1) ?? ""))
      broken.add(path);
  }
  const all = [...uses.values()].flat();
  for (const via of all.flatMap(({ routes }) => routes)) if (via) maps.set(`${via.path} ${via.name}`, via);
  return { uses: all, maps: [...maps.values()], broken: [...broken] };

  /** Tells whether the template has gained anything. */
  function give(template: string, variables: Variables): boolean {
    const own = given.get(template) ?? new Map<string, Held[]>();
    given.set(template, own);
    const size = (): number => [...own.values()].flat().length;
    const before = size();
    for (const [name, held] of variables)
      own.set(name, distinct([...(own.get(name) ?? []), ...held.map(({ depth, via }) => ({ depth, via }))]));
    return size() > before;
  }
}
