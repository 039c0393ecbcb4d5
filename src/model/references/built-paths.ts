// What can be told of a path that an operation builds, where the model does not evaluate that operation.
import { posix } from "node:path";
import { closure } from "../../base/maps.ts";
import { isUrlScheme } from "../../salt/paths.ts";
import { partsOf } from "../values/fingerprint.ts";
import type { PartialString } from "../values/text.ts";
import type { Shape, Value } from "../values/value.ts";

/** These may put any of their operands into the result. */
const BUILDS = /^(?:[|.%+~]|file\.(?:join|basename|dirname|normpath)\b)/;
/** These give a part of their first operand. */
const PICKS = /^(?:key|value|item|slice|any|\|(?:map|groupby|json_query|attr)\b.*)$/;

function inputsOf(shape: Shape): Value {
  if (shape.kind !== "unknown")
    return shape.kind === "text" || shape.kind === "list" ? partsOf(shape).flat() : [];
  if (PICKS.test(shape.operation)) return shape.operands[0] ?? [];
  return BUILDS.test(shape.operation) ? shape.operands.flat() : [];
}

const JOINS = /^(?:\|(?:path_)?join|\.join|file\.join)\b/;

/** Whether a text starts with a join that is not evaluated, and that has the start of a URL among its parts. */
export function mayBeJoinedUrl({ pieces: [first] }: PartialString): boolean {
  const join = first?.unknown;
  return (
    join?.kind === "unknown" &&
    JOINS.test(join.operation) &&
    [...closure<Shape>([join], inputsOf)].some((shape) => shape.kind === "text" && isUrlScheme(shape.text))
  );
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Makes a test of whether the known texts that go into a name's gaps spell a file's top folder or its own name. Absent if there are none. */
export function builtFrom(name: PartialString): ((location: string) => boolean) | undefined {
  const words = new Set(
    [...closure(inputsOf(name), inputsOf)].flatMap((shape) =>
      shape.kind === "text" ? wordsOf(shape.text) : [],
    ),
  );
  if (words.size === 0) return undefined;
  return (location) =>
    [location.split("/")[0] ?? "", posix.basename(location).replace(/(?<=.)\..*/, "")]
      .map(wordsOf)
      .some((part) => part.length > 0 && part.every((word) => words.has(word)));
}
