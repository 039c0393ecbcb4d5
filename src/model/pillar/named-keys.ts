// The keys that YAML has Salt itself read: in an argument, a slot, a call or a target.
import { memoized } from "../../base/maps.ts";
import { searchableText } from "../../salt/files.ts";
import type { Store } from "../keys/holders.ts";
import { GRAIN_BY_PATH } from "../keys/operations.ts";
import type { Render } from "../render/render.ts";
import type { State } from "../states/states.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { NameValue } from "../values/name-value.ts";
import type { DataNode } from "../values/node.ts";
import { type PartialString, type Site, siteKey, slice, split } from "../values/text.ts";
import { matcherReads, overlapsKey, type SpeltPath, targetPaths } from "./key-paths.ts";

export interface NamedPath extends SpeltPath {
  readonly at: NameValue;
  readonly via: string;
  /** `all` takes all that is under the path, and `type` checks what kind of value that is. */
  readonly reads: "all" | "target" | "type" | "presence";
}

const MAY_NAME_KEY = /pillar|config\.|[IJ]\S?@/;
/** `contents_pillar`, `dataset_pillar`, `pillar_key` and the like. A bare `pillar` gives data, and names no key. */
const KEY_ARGUMENT = /^\w+_pillar$|_from_pillars$|^pillar_(?:key|name|path)s?$|^contents_grains$/;
const READER =
  /^(?:(?:pillar|grains)\.(?:get|fetch|items?|data|raw|keys|obfuscate)|config\.(?:get|option|merge))$/;
const SLOT = /__slot__:salt:([\w.]+)\(([^)]*)\)((?:\.[^\s.~]+)*)/dg;
const CHECKS = {
  present: "presence",
  boolean: "presence",
  integer: "presence",
  string: "presence",
  listing: "type",
  dictionary: "type",
} as const;

/** Where YAML has Salt itself read a pillar key, or a mapping above it. */
export function placesNamingKey(tree: SaltTree, key: readonly string[]): Site[] {
  const mayName = memoized((path: string) => MAY_NAME_KEY.test(searchableText(tree, path)));
  const readsKey = ({ store, path, reads }: NamedPath): boolean => {
    const parts = path.map(({ text }) => text);
    if (store !== "pillar" || reads === "presence") return false;
    return reads === "all" ? parts.length === 0 || overlapsKey(parts, key) : matcherReads(parts, key);
  };
  const found = tree.index.renders
    .filter(({ trace }) => [...trace.files].some(mayName))
    .flatMap((render) => namedPathsIn(render).filter(readsKey));
  return [
    ...new Map(
      found.map(({ at: { path, start, end } }) => [siteKey({ path, start }), { path, start, end }]),
    ).values(),
  ];
}

export function namedPathsIn({ roots, states, entry }: Render): NamedPath[] {
  return [
    ...roots
      .flatMap((root) => root.descendants())
      .flatMap((node) => [
        ...(entry.kind === "pillar" ? [] : inArgument(node)),
        ...inCall(node),
        ...node.scalars.flatMap(inSlots),
        ...(node.name === "tgt" ? inTarget(node.scalars, siblingText(node, /^(?:tgt_type|expr_form)$/)) : []),
        ...(node.name === "decrypt_pillar" ? named(scalarsUnder(node), node.name, "presence", ":") : []),
        ...(node.name === "nodegroups" ? inTarget(scalarsUnder(node), undefined) : []),
      ]),
    ...(entry.kind === "top" ? roots.flatMap(({ entries }) => entries) : []).flatMap((target) => {
      const [matcher] = target.items.flatMap((item) => item.get("match")).flatMap(({ scalars }) => scalars);
      return inTarget(target.key ? [target.key] : [], matcher?.known);
    }),
    ...states.flatMap(inState),
  ];
}

const scalarsUnder = (node: DataNode): NameValue[] => node.descendants().flatMap(({ scalars }) => scalars);

const storesOf = (name: string): Store[] =>
  name.startsWith("config.") ? ["pillar", "grains"] : [name.includes("grains") ? "grains" : "pillar"];

/** `pathOf` takes each text of each value apart. */
function named(
  values: readonly NameValue[],
  via: string,
  reads: NamedPath["reads"],
  delimiter: string,
  pathOf = (text: PartialString): PartialString[] => split(text, delimiter),
): NamedPath[] {
  return values.flatMap((at) =>
    at.texts.flatMap((text) =>
      storesOf(via).map((store) => ({ at, via, reads, store, delimiter, path: pathOf(text) })),
    ),
  );
}

/** The mapping that has an entry or, for one that is alone in its item, the list of arguments. */
function holderOf({ parent }: DataNode): DataNode | undefined {
  return parent?.kind === "item" && parent.entries.length === 1 ? parent.parent : parent;
}

function argumentOf(holder: DataNode | undefined, name: RegExp): NameValue | undefined {
  return holder?.descendants().find((each) => name.test(each.name ?? ""))?.scalars[0];
}

const siblingText = (node: DataNode, name: RegExp): string | undefined =>
  argumentOf(holderOf(node), name)?.known;

function inArgument(node: DataNode): NamedPath[] {
  const { name = "", parent } = node;
  if (parent?.kind !== "item" || !KEY_ARGUMENT.test(name)) return [];
  return named(scalarsUnder(node), name, "all", siblingText(node, /delimiter$/) || ":");
}

function inState(state: State): NamedPath[] {
  const via = state.function ?? "";
  if (via !== "test.check_pillar" && state.module !== "grains") return [];
  const delimiter = state.args("delimiter")[0]?.scalars[0]?.known ?? ":";
  if (via === "test.check_pillar")
    return Object.entries(CHECKS).flatMap(([name, reads]) =>
      named(state.args(name).flatMap(scalarsUnder), via, reads, delimiter),
    );
  const names = [...state.args("name"), ...state.args("names")].flatMap(scalarsUnder);
  return named(names.length > 0 || !state.id ? names : [state.id], via, "presence", delimiter);
}

/** A function that is named as data: `pillar.get: [a]` in `module.run`, or `fun: pillar.get` beside `args: [a]`. */
function inCall(node: DataNode): NamedPath[] {
  const called = [
    node.name ?? "",
    ...node.scalars.flatMap(({ texts }) => texts.map(({ text }) => text)),
  ].find((text) => READER.test(text) || GRAIN_BY_PATH.test(text) || text === "grains.setval");
  const holder = called === node.name ? node : holderOf(node);
  if (!called || !holder) return [];
  const delimiter = argumentOf(holder, /^delimiter$/)?.known || ":";
  const further =
    argumentOf(holder, /^get_return$/)
      ?.texts.slice(0, 1)
      .flatMap((text) => split(text, ":")) ?? [];
  const isList = (each: DataNode): boolean => each === node || /^(?:m_)?(?:key|args?)$/.test(each.name ?? "");
  const paths = holder
    .descendants()
    .filter(isList)
    .flatMap((list) => {
      const items = list.items.filter(({ entries }) => entries.length === 0);
      // After the first, `pillar.get` takes a default, and `pillar.item` more paths.
      return [list, ...(/\.(?:items?|data|obfuscate)$/.test(called) ? items : items.slice(0, 1))];
    });
  const values = paths.flatMap(({ scalars }) => scalars).filter((value) => !value.canBe(called));
  return named(values, called, "all", delimiter, (text) => [
    ...split(slice(text, text.text.startsWith("key=") ? "key=".length : 0), delimiter),
    ...further,
  ]);
}

/** `__slot__:salt:pillar.get(a:b).c` reads `a:b:c`. */
function inSlots(at: NameValue): NamedPath[] {
  return at.texts.flatMap((text) =>
    [...text.text.matchAll(SLOT)].flatMap(({ 1: via = "", indices }) => {
      if (!READER.test(via)) return [];
      const [list, suffix] = [2, 3].map((group) => slice(text, ...(indices?.[group] ?? [0, 0]))) as [
        PartialString,
        PartialString,
      ];
      const args = split(list, ",").map((each) => {
        const [head = "", tail = ""] = [/^\s*(?:key=)?["']?/, /["']?\s*$/].map(
          (edge) => edge.exec(each.text)?.[0],
        );
        return slice(each, head.length, each.text.length - tail.length);
      });
      const delimiter = /\bdelimiter=["']?([^"',\s]+)/.exec(list.text)?.[1] ?? ":";
      const given = args.filter((each) => each.text && !each.text.includes("="));
      const further = split(suffix, ".").slice(1);
      // These give a mapping that is keyed by the path as it is written.
      const isKeyed = /\.(?:items?|data|obfuscate)$/.test(via);
      const paths = (isKeyed ? given : given.slice(0, 1)).map((path) => [
        ...split(path, delimiter),
        ...further.slice(Number(isKeyed)),
      ]);
      return (paths.length > 0 ? paths : [further]).flatMap((path) =>
        storesOf(via).map((store): NamedPath => ({ at, via, reads: "all", store, delimiter, path })),
      );
    }),
  );
}

function inTarget(values: readonly NameValue[], matcher: string | undefined): NamedPath[] {
  return values.flatMap((at) =>
    at.texts
      .flatMap((text) => targetPaths(text, matcher))
      .map((path): NamedPath => ({ ...path, at, via: "target", reads: "target" })),
  );
}
