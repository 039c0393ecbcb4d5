// The expressions that take a mapping whole from one of several sources, and do not merge what it holds.
import { closure } from "../../base/maps.ts";
import { argumentAt } from "../../jinja/access.ts";
import type { CallArgument, Expression } from "../../jinja/ast.ts";
import { textsOf, truthOf, type Value } from "../values/value.ts";
import { DEFAULTS, SHALLOW_STRATEGIES } from "./operations.ts";

/**
 * Sources, of which a later one hides an earlier. `missing`: the first stands in where the second is missing.
 * `empty`: also where it is empty. `keys`: each key comes whole from the last that has it.
 */
export interface Layers {
  readonly by: "missing" | "empty" | "keys";
  /** Each lists the mappings that had been merged into it by then, since Jinja may merge in more later. */
  readonly sources: readonly Value[];
}

const asItStands = (value: Value): Value => [
  ...closure(value, (shape) => (shape.kind === "map" ? shape.merged.flat() : [])),
];

/** The target of a merge in place, without the source that it has just gained. */
const beforeMerge = (value: Value): Value =>
  value.flatMap((shape) =>
    shape.kind === "map" ? [shape, ...asItStands(shape.merged.slice(0, -1).flat())] : shape,
  );

/** `result` is either `fallback` or what that stands in for. */
export const withFallback = (by: "missing" | "empty", result: Value, fallback: Value): Layers => ({
  by,
  sources: [asItStands(fallback), asItStands(result.filter((shape) => !fallback.includes(shape)))],
});

/** A `|filter`, a `.method` or a function that has just been evaluated. */
export interface Applied {
  readonly name: string;
  readonly subject: Value;
  readonly args: readonly CallArgument[];
  readonly result: Value;
  readonly values: (part: Expression) => Value;
  /** The mapping that an argument of `update` or `dict` stands for. */
  readonly given: (argument: CallArgument) => Value;
}

/** Absent where it has no default, or merges at every depth. */
export function layersOf({ name, subject, args, result, values, given }: Applied): Layers | undefined {
  const at = (position: number, keyword: string): Value | undefined => {
    const argument = argumentAt(args, position, keyword);
    return argument && values(argument);
  };
  const byKeys = (lowest: Value, ...others: Value[]): Layers => ({
    by: "keys",
    sources: [lowest, ...others.map(asItStands)],
  });
  const isShallow = (position: number): boolean =>
    textsOf(at(position, "strategy") ?? [], () => []).some(({ text }) => SHALLOW_STRATEGIES.test(text));

  if (name === ".update") return byKeys(beforeMerge(subject), ...args.map(given));
  if (/^o?dict$/.test(name)) return byKeys([], ...args.map(given));
  if (name === "slsutil.merge" && isShallow(2)) return byKeys([], at(0, "obj_a") ?? [], at(1, "obj_b") ?? []);
  if (name === "slsutil.merge_all" && isShallow(1))
    return byKeys([], ...(at(0, "lst") ?? []).flatMap((shape) => (shape.kind === "list" ? shape.items : [])));
  const recurses = name === "slsutil.update" && at(2, "recursive_update");
  if (recurses && !truthOf(recurses)) return byKeys(beforeMerge(at(0, "dest") ?? []), at(1, "upd") ?? []);

  const [, position, keyword = ""] = DEFAULTS.find(([pattern]) => pattern.test(name)) ?? [];
  const fallback = position === undefined ? undefined : at(position, keyword);
  if (!fallback || (/^pillar\./.test(name) && truthOf(at(2, "merge") ?? []))) return undefined;
  const isForEmpty = position === 0 && at(1, "boolean") !== undefined;
  return withFallback(isForEmpty ? "empty" : "missing", result, fallback);
}
