import { memoized } from "../../base/maps.ts";
import { searchableText } from "../../salt/files.ts";
import type { NameValue } from "../name-value.ts";
import type { DataNode } from "../node.ts";
import { type Site, siteKey } from "../text.ts";
import type { SaltTree } from "../tree.ts";
import { compoundReads, matcherReads, overlapsKey } from "./key-paths.ts";

type Key = readonly string[];

const MAY_NAME_KEY = /pillar|config\.|[IJ]\S?@/;
/** `contents_pillar`, `dataset_pillar`, `pillar_key` and the like. A bare `pillar` gives data, and names no key. */
const PILLAR_ARGUMENT = /^\w+_pillar$|^pillar_(?:key|name|path)s?$/;
const READER = /^(?:pillar\.(?:get|fetch|items?|data|raw|obfuscate)|config\.(?:get|option|merge))$/;
const SLOT = /__slot__:salt:([\w.]+)\(([^)]*)\)((?:\.[^\s.~]+)*)/g;

/** Where YAML has Salt itself read a pillar key, or a mapping above it: in an argument, a slot, a call or a target. */
export function placesNamingKey(tree: SaltTree, key: Key): Site[] {
  const mayName = memoized((path: string) => MAY_NAME_KEY.test(searchableText(tree, path)));
  const found = tree.index.renders
    .filter(({ trace }) => [...trace.files].some(mayName))
    .flatMap(({ roots, states, entry }) => [
      ...roots
        .flatMap((root) => root.descendants())
        .flatMap((node) => [
          ...(entry.kind === "pillar" ? [] : inArgument(node, key)),
          ...inCall(node, key),
          ...having(node.scalars, (text) => slotReads(text, key)),
          ...(node.name === "tgt"
            ? inTarget(node.scalars, siblingText(node, /^(?:tgt_type|expr_form)$/), key)
            : []),
        ]),
      ...(entry.kind === "top" ? roots.flatMap(({ entries }) => entries) : []).flatMap((target) => {
        const [matcher] = target.items.flatMap((item) => item.get("match")).flatMap(({ scalars }) => scalars);
        return inTarget(target.key ? [target.key] : [], matcher?.known, key);
      }),
      // These check the type of the key's own value, so a key above it does not count.
      ...states
        .filter((state) => state.function === "test.check_pillar")
        .flatMap((state) => [...state.args("listing"), ...state.args("dictionary")])
        .flatMap((node) => having(scalarsUnder(node), (text) => matcherReads(text, key))),
    ]);
  return [
    ...new Map(
      found.map(({ path, start, end }) => [siteKey({ path, start }), { path, start, end }]),
    ).values(),
  ];
}

const scalarsUnder = (node: DataNode): NameValue[] => node.descendants().flatMap(({ scalars }) => scalars);

function having(values: readonly NameValue[], accept: (text: string) => boolean): NameValue[] {
  return values.filter(({ texts }) => texts.some(({ text }) => accept(text)));
}

/** The mapping that has an entry or, for one that is alone in its item, the list of arguments. */
function holderOf({ parent }: DataNode): DataNode | undefined {
  return parent?.kind === "item" && parent.entries.length === 1 ? parent.parent : parent;
}

function argumentText(holder: DataNode | undefined, name: RegExp): string | undefined {
  return holder?.descendants().find((each) => name.test(each.name ?? ""))?.scalars[0]?.known;
}

const siblingText = (node: DataNode, name: RegExp): string | undefined => argumentText(holderOf(node), name);

function inArgument(node: DataNode, key: Key): NameValue[] {
  if (node.parent?.kind !== "item" || !PILLAR_ARGUMENT.test(node.name ?? "")) return [];
  const delimiter = siblingText(node, /delimiter$/) || ":";
  return having(scalarsUnder(node), (text) => overlapsKey(text.split(delimiter), key));
}

/** A function that is named as data: `pillar.get: [a]` in `module.run`, or `fun: pillar.get` beside `args: [a]`. */
function inCall(node: DataNode, key: Key): NameValue[] {
  const isValue = having(node.scalars, (text) => READER.test(text)).length > 0;
  const holder = READER.test(node.name ?? "") ? node : isValue ? holderOf(node) : undefined;
  if (!holder) return [];
  const delimiter = argumentText(holder, /^delimiter$/) || ":";
  const further = argumentText(holder, /^get_return$/)?.split(":") ?? [];
  return having(scalarsUnder(holder), (text) =>
    overlapsKey([...text.replace(/^key=/, "").split(delimiter), ...further], key),
  );
}

/** `__slot__:salt:pillar.get(a:b).c` reads `a:b:c`. */
function slotReads(text: string, key: Key): boolean {
  return [...text.matchAll(SLOT)].some(([, called = "", list = "", suffix = ""]) => {
    if (!READER.test(called)) return false;
    const args = list.split(",").map((each) => each.replace(/["']/g, "").trim());
    const delimiter = args.find((each) => each.startsWith("delimiter="))?.slice("delimiter=".length) || ":";
    const paths = args.map((each) => each.replace(/^key=/, "")).filter((each) => each && !each.includes("="));
    const further = suffix.split(".").slice(1);
    if (paths.length === 0) return further.length === 0 || overlapsKey(further, key);
    // These give a mapping that is keyed by the path as it is written.
    const rest = /\.(?:items?|data|obfuscate)$/.test(called) ? further.slice(1) : further;
    return paths.some((path) => overlapsKey([...path.split(delimiter), ...rest], key));
  });
}

function inTarget(values: readonly NameValue[], matcher: string | undefined, key: Key): NameValue[] {
  return having(values, (text) =>
    matcher?.startsWith("pillar") ? matcherReads(text, key) : compoundReads(text, key),
  );
}
