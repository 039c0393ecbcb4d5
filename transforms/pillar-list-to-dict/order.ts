import {
  type Audience,
  canCoexist,
  type Layer,
  type PillarLayers,
  type TransformContext,
} from "salt-codemod/internal";
import type { Setter } from "./setters.ts";

type Setters = ReadonlyMap<string, Setter>;
type Merged = Layer & { readonly setter: Setter };

/** `first` must have its rows before those of `second`, for the minions of `audience`. */
export interface Precedence {
  readonly first: Setter;
  readonly second: Setter;
  readonly audience: Audience;
}

/** The files that count for an audience: those after the last one that is sure to clear the key. */
function mergedFor({ layers }: Audience, setters: Setters): Merged[] {
  const merged = layers.map((layer) => ({ ...layer, setter: setters.get(layer.path) as Setter }));
  return merged.slice(merged.findLastIndex(({ isCertain, setter }) => isCertain && setter.clears) + 1);
}

/**
 * Rows are often first-match, so the file that used to win goes first: what matched a row still matches that row.
 * Where Salt joined the lists already, they keep its order.
 */
export function precedences(
  { audiences }: PillarLayers,
  setters: Setters,
  joinsLists: boolean,
): Precedence[] {
  return audiences
    .flatMap((audience) => {
      const files = mergedFor(audience, setters)
        .filter(({ isCertain, setter }) => isCertain && setter.rows.length > 0)
        .map(({ setter }) => setter);
      if (joinsLists)
        return files.slice(1).map((second, index) => ({ first: files[index] as Setter, second, audience }));
      const lastSure = files.findLastIndex(({ isCertain }) => isCertain);
      return files.flatMap((first, index) =>
        index < lastSure ? [] : files.slice(0, index).map((second) => ({ first, second, audience })),
      );
    })
    .filter(({ first, second }) => first !== second && first.lists.length + second.lists.length > 0);
}

/** Warns of the rows that each target gains. Returns why the change is unsafe, if it is. */
export function warnOfWidening(
  { audiences, unseen }: PillarLayers,
  setters: Setters,
  joinsLists: boolean,
  { warn }: TransformContext,
): string | undefined {
  let isWidened = false;
  for (const audience of audiences) {
    const merged = mergedFor(audience, setters);
    const gains = merged.flatMap((layer, index) => {
      const { setter } = layer;
      const replacers = merged
        .slice(index + 1)
        .filter(
          (later) =>
            later.setter !== setter && !later.setter.clears && canCoexist(layer.context, later.context),
        )
        .filter((later) => setter.lists.length + later.setter.lists.length > 0);
      // Salt leaves out a row that the joined list has already.
      const rows = setter.rows.filter(
        (row) => !joinsLists || replacers.some((later) => later.setter.rows.includes(row)),
      );
      const winner = replacers.findLast(({ isCertain }) => isCertain) ?? replacers.at(-1);
      if (!winner || layer.isForeign || rows.length === 0) return [];
      const verb = joinsLists ? "repeats" : "replaces";
      const sometimes = layer.isCertain && winner.isCertain ? "" : " where a minion gets both";
      return [`from ${setter.path}, which ${winner.path} ${verb}${sometimes}: ${rows.join("; ")}`];
    });
    const outcome = joinsLists ? "will appear twice" : "become active";
    if (gains.length > 0)
      warn(
        audience.target.node,
        "rows-activated",
        `for ${audience.target.text}, these rows ${outcome}, ${gains.join("; and ")}`,
      );
    isWidened ||= gains.length > 0;
  }
  const doubts = setters.size > 1 ? unseen : [];
  for (const place of doubts)
    warn(
      place,
      "unknown-targets",
      "no top file shows in full which minions get several of the lists, and so which rows become active",
    );
  if (isWidened) return "minions that get several of the lists gain rows, which can widen access";
  return doubts.length > 0
    ? "minions may get several of the lists and gain rows, which can widen access"
    : undefined;
}
