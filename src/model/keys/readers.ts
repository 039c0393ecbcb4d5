// Who reads a key of pillar, of a data file or of a Jinja mapping.
import { addTo, closure, memoized } from "../../base/maps.ts";
import { methodCall } from "../../jinja/access.ts";
import type { Expression } from "../../jinja/ast.ts";
import { searchableText } from "../../salt/files.ts";
import { prefilter } from "../../salt/prefilter.ts";
import { lookUp } from "../collections.ts";
import { placesNamingKey } from "../pillar/named-keys.ts";
import { knownText, type Site, siteKey } from "../text.ts";
import type { SaltTree } from "../tree.ts";
import { onlyText, type Value, withPillar } from "../value.ts";
import { type Datum, lineOf } from "./datum.ts";
import type { Root } from "./roots.ts";

export interface Keyed {
  readonly root: Root;
  readonly entry: Datum;
}

/** The pillar key that a value lies at or under: its keys as far as the first list or Jinja. */
export function pillarKeyOf(
  { kind, above }: Root,
  datum: Datum,
): { key: string[]; isWhole: boolean } | undefined {
  if (kind !== "pillar" || !above) return undefined;
  const line = lineOf(datum);
  const end = line.findIndex(({ key }) => key?.length !== 1);
  const known = end < 0 ? line : line.slice(0, end);
  return { key: [...above, ...known.map(({ label }) => label)], isWhole: end < 0 };
}

/** For each of some entries, the places that look it up by name. */
export function keyReaders(tree: SaltTree, keyed: readonly Keyed[]): (one: Keyed) => Site[] {
  const lookUps = lookUpsOf(tree, [...new Set(keyed.map(({ entry }) => entry.label))]);
  const ofPillar = pillarReaders(tree);
  return ({ root, entry }) => {
    // A data file under a pillar root is mostly printed into pillar under the keys that it has.
    const feedsPillar = root.kind === "data" && tree.pillarRootOf(entry.path) !== undefined;
    const pillar = pillarKeyOf(feedsPillar ? { ...root, kind: "pillar" } : root, entry);
    const sites = [
      ...(lookUps.get(siteKey(entry)) ?? []),
      ...(pillar?.isWhole ? ofPillar(JSON.stringify(pillar.key)) : []),
      ...templateReaders(tree, { root, entry }),
    ];
    // `a.b.c` reads `a.b` twice over, and both start at one place.
    return [...new Map(sites.map((site) => [siteKey(site), site])).values()];
  };
}

function pillarReaders(tree: SaltTree): (key: string) => Site[] {
  const traces = new Set(tree.index.renders.flatMap(({ trace }) => trace.parts));
  const reads = [...traces].flatMap(({ keys }) => keys.filter(({ key }) => key.kind === "pillar"));
  return memoized((json: string) => {
    const key: string[] = JSON.parse(json);
    const fits = (path: readonly (string | undefined)[]): boolean =>
      path.length >= key.length &&
      key.every((part, at) => (path[at] ?? part) === part) &&
      (path[key.length - 1] !== undefined || (key.length > 1 && path[key.length - 2] !== undefined));
    return [...reads.filter((read) => fits(read.key.path)), ...placesNamingKey(tree, key)];
  });
}

/** A key of `context` or `defaults` is a variable in the state's template. */
function templateReaders({ index }: SaltTree, { root: { call, above, datum }, entry }: Keyed): Site[] {
  if (!call || entry.parent !== datum || !/^(?:context|defaults)$/.test(above?.[0] ?? "")) return [];
  return index
    .statesAt(call)
    .flatMap((state) => state.args("source").flatMap((source) => source.descendants()))
    .flatMap(({ path, scalars }) =>
      index.usesIn(path).filter(({ start }) => scalars.some((at) => at.start <= start && start < at.end)),
    )
    .flatMap((use) => {
      const { certain, possible } = index.filesOf(use);
      return [...certain, ...possible];
    })
    .filter(
      (path) => index.loads.isTemplate(path) && index.loads.renderer.of(path).trace.free.has(entry.label),
    )
    .map((path) => ({ path, start: 0, end: 0 }));
}

/** The operands of `a.b`, `a['b']`, `a.get('b')`, `'b' in a` and `a | traverse('b:c')`. */
function operandsOf(node: Expression): { object: Expression; key: Expression | string } | undefined {
  if (node.type === "Attribute") return { object: node.object, key: node.name };
  if (node.type === "Item") return { object: node.object, key: node.key };
  const [test] = node.type === "Compare" ? node.comparisons : [];
  if (node.type === "Compare" && test?.operator.endsWith("in")) return { object: test.right, key: node.left };
  const method = methodCall(node);
  const object =
    node.type === "Filter" && node.name === "traverse"
      ? node.operand
      : method?.name === "get" && method.object;
  const key = "args" in node ? node.args[0]?.value : undefined;
  return object && key ? { object, key } : undefined;
}

/** The look-ups of some names, by the place of each written key that they may find. */
function lookUpsOf(tree: SaltTree, names: readonly string[]): Map<string, Site[]> {
  const { index } = tree;
  const found = new Map<string, Site[]>();
  const wanted = new Set(names);
  const mention = prefilter.text(...names);
  const mentions = memoized((path: string) => mention.test(searchableText(tree, path)));
  const note = (object: Value, name: string, at: Site): void => {
    const maps = closure(withPillar(object, index.pillar), (shape) => {
      if (shape.kind === "map") return withPillar(shape.merged.flat(), index.pillar);
      return shape.kind === "unknown" && shape.operation === "any" ? shape.operands.flat() : [];
    });
    const keys = [...maps].flatMap((shape) => (shape.kind === "map" && shape.entries.get(name)?.key) || []);
    for (const { literal } of keys.flatMap((key) => (key.kind === "text" ? key.pieces : [])))
      if (literal) addTo(found, siteKey(literal), at);
  };
  for (const render of index.renders.filter(({ trace }) => [...trace.files].some(mentions))) {
    const values = new Map<Expression, Value>();
    index.rerender(render, {
      observe(node, value, { file: { path } }) {
        values.set(node, value);
        const operands = operandsOf(node);
        if (!operands) return;
        const { key } = operands;
        const text = typeof key === "string" ? key : onlyText(values.get(key) ?? []);
        let object = values.get(operands.object) ?? [];
        for (const name of text === undefined ? [] : node.type === "Filter" ? text.split(":") : [text]) {
          if (wanted.has(name)) note(object, name, { path, start: node.start, end: node.end });
          if (node.type === "Filter") object = lookUp(object, knownText(name));
        }
      },
    });
  }
  return found;
}
