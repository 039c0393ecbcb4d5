import {
  isRepeatable,
  jinjaCodeOf,
  jinjaString,
  type SaltTree,
  type Scalar,
  type StateCall,
} from "salt-codemod/internal";
import { Obstacle } from "./obstacle.ts";
import { readsSameIn } from "./printed.ts";

/** Shell text, or Jinja code that prints some. `isTame` says that it prints nothing special to YAML. */
export type Piece = string | { readonly code: string; readonly isTame: boolean };

/** Text that is one word to the shell and plain to YAML as it stands. */
export function isBareWord(text: string | undefined): text is string {
  return /^[\w/.][\w/.-]*$/.test(text ?? "");
}

export function codeFor(scalar: Scalar, call: StateCall, tree: SaltTree): string {
  if (scalar.pattern.some((part) => part.includes("\n")))
    throw new Obstacle(
      scalar,
      "line-break",
      "this value holds a line break, which the gate cannot. Write it on one line",
    );
  if (!readsSameIn(scalar, call))
    throw new Obstacle(
      call,
      "printed-arguments",
      `a macro, a fragment or an alias gives it \`${scalar.text}\`, from variables that the state does not share. Write that argument in the state`,
    );
  const code = jinjaCodeOf(scalar, call);
  if (code === undefined)
    throw new Obstacle(
      scalar,
      "templated-path",
      "Jinja blocks, an alias or a changing variable decide this value. Put it in a `set` above the state",
    );
  const scope =
    scalar.path === call.path ? { start: Math.min(scalar.start, call.start), end: call.end } : scalar;
  if (!isRepeatable(tree, scalar.path, scalar, scope))
    throw new Obstacle(
      scalar,
      "unrepeatable-value",
      "the gate would evaluate this value again, which may give another result or change a variable. Put it in a `set` above the state",
    );
  return code;
}

/** A scalar's value as one shell word. */
export function shellWord(scalar: Scalar, call: StateCall, tree: SaltTree): Piece {
  const { literal } = scalar;
  if (isBareWord(literal)) return literal;
  // `quote` raises on anything but a string.
  return {
    code: `${codeFor(scalar, call, tree)}${scalar.expression ? " | string" : ""} | quote`,
    isTame: false,
  };
}

/** A command as a YAML value that holds whatever its Jinja prints. */
export function commandYaml(pieces: readonly Piece[], inFlow: boolean): string {
  if (inFlow)
    return `{{ (${pieces.map((piece) => (typeof piece === "string" ? jinjaString(piece) : piece.code)).join(" ~ ")}) | json }}`;
  const line = pieces.map((piece) => (typeof piece === "string" ? piece : `{{ ${piece.code} }}`)).join("");
  const isPlain = !line.startsWith("!") && pieces.every((piece) => typeof piece === "string" || piece.isTame);
  return isPlain ? line : `|-\n${line}`;
}
