import {
  type Audience,
  canCoexist,
  groupBy,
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

const unquoted = (row: string): string => row.replace(/["']/g, "");

const hasRow = ({ setter }: Merged, row: string): boolean =>
  setter.rows.map(unquoted).includes(unquoted(row));

/** Warns of the rows that each target gains, or gets twice. Returns why the change is unsafe, if it is. */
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
      if (layer.isForeign) return [];
      const gain = (isRepeat: boolean, rows: readonly string[], others: readonly Merged[]) => {
        const winner = others.findLast(({ isCertain }) => isCertain) ?? others.at(-1);
        if (!winner || rows.length === 0) return [];
        const verb = isRepeat ? "repeats" : "replaces";
        const sometimes = layer.isCertain && winner.isCertain ? "" : " where a minion gets both";
        const text = `from ${setter.path}, which ${winner.path} ${verb}${sometimes}: ${rows.join("; ")}`;
        return [{ isRepeat, text }];
      };
      const repeaters = replacers.filter((later) => setter.rows.some((row) => hasRow(later, row)));
      const repeated = setter.rows.filter((row) => repeaters.some((later) => hasRow(later, row)));
      // One tag may print another row in each file.
      const fresh = setter.rows.filter((row) => !repeated.includes(row) || row.includes("{{"));
      // Where Salt joins the lists, all rows are active already, and it leaves out those that repeat.
      return [...gain(false, joinsLists ? [] : fresh, replacers), ...gain(true, repeated, repeaters)];
    });
    const outcomes = [
      ...groupBy(gains, ({ isRepeat }) => (isRepeat ? "will appear twice" : "become active")),
    ].map(([outcome, some]) => `these rows ${outcome}, ${some.map(({ text }) => text).join("; and ")}`);
    if (gains.length > 0)
      warn(audience.target.node, "rows-activated", `for ${audience.target.text}, ${outcomes.join("; and ")}`);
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
