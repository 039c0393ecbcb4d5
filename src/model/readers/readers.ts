import { placesNamingKey } from "../pillar/named-keys.ts";
import type { Read } from "../render/render.ts";
import type { SaltTree } from "../tree/tree.ts";
import { dependsOn } from "../values/fingerprint.ts";
import type { NameValue } from "../values/name-value.ts";
import type { DataNode } from "../values/node.ts";
import type { Literal, Site } from "../values/text.ts";

/** Whether anything but the places that `isExpected` takes depends on a literal's text. */
export function isReadElsewhere(
  tree: SaltTree,
  literal: Literal,
  isExpected: (place: Site) => boolean,
): boolean {
  const { index } = tree;
  const isPillar = tree.pillarRootOf(literal.path) !== undefined;
  const renders = isPillar ? index.renders : index.rendersWith(literal.path);
  const isRead = dependsOn(literal, index.pillar);
  const counts = (read: Read): boolean =>
    !isExpected(read) &&
    isRead(read.use === "truth" ? read.value.filter(({ kind }) => kind === "unknown") : read.value);
  const isNamed = ({ at }: { at: NameValue }): boolean => !isExpected(at) && isRead(at.texts);
  const traces = new Set(renders.flatMap(({ trace }) => trace.parts));
  return (
    [...traces].some(
      ({ reads, loads, invocations }) =>
        reads.some(counts) || loads.some(isNamed) || invocations.some(isNamed),
    ) ||
    isReadWhole(tree, literal.path) ||
    (isPillar && pillarKeysOver(tree, literal).some((key) => isReadBySalt(tree, key)))
  );
}

/** Whether a file is copied, or handed to a function such as `defaults.get`, so that what is read of it is not seen. */
function isReadWhole({ index }: SaltTree, path: string): boolean {
  if (path.endsWith(".sls")) return index.isCopied(path);
  return (
    index.isCopied(path) ||
    index
      .loadersOf(path)
      .certain.some(({ via, load }) => load?.isText ?? (via === "url" || via === "invocation"))
  );
}

/** The paths of keys that lead to a literal of a pillar file, as far as the first list. */
export function pillarKeysOver({ index }: SaltTree, literal: Literal): string[][] {
  const holds = ({ scalars }: DataNode): boolean =>
    scalars.some(({ texts }) =>
      texts.some(({ pieces }) => pieces.some((piece) => piece.literal === literal)),
    );
  const keysIn = (node: DataNode): string[][] => {
    const below = node.entries.flatMap(keysIn);
    const isLast = holds(node) || node.items.some((item) => item.descendants().some(holds));
    return [...below, ...(isLast ? [[]] : [])].map((key) => [node.name ?? "", ...key]);
  };
  return index.rendersWith(literal.path).flatMap(({ roots }) => roots.flatMap(keysIn));
}

/** Whether Salt itself reads a key: for a target or an argument, or in text that it renders as a template. */
function isReadBySalt(tree: SaltTree, key: readonly string[]): boolean {
  const isTemplate = ({ texts }: NameValue): boolean =>
    texts.some(({ text }) => /\{[{%]/.test(text) && text.includes(key[0] ?? ""));
  const states = tree.index.renders.flatMap((render) => render.states);
  return (
    placesNamingKey(tree, key).length > 0 ||
    states.some((state) =>
      state.args().some((argument) => argument.descendants().some(({ scalars }) => scalars.some(isTemplate))),
    )
  );
}
