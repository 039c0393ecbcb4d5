import type { Scalar, YamlNode } from "../document/node.ts";
import type { Argument } from "./argument.ts";
import type { StateCall } from "./call.ts";
import type { Owner } from "./edit.ts";
import type { Wanted } from "./where.ts";

/** A value that another state gives an argument. */
export interface InheritedValue {
  /** An `extend` gives it, so it wins over the call's own. */
  readonly isOverride: boolean;
  /** As `path:line`. */
  readonly place: string;
  /** Absent where Jinja decides. */
  is(value: Wanted): boolean | undefined;
}

/** The calls whose lines hold a node that is written once. */
export interface Sharers {
  readonly owners: readonly Owner[];
  /** Whether it is under the same argument in them all. */
  readonly areAlike: boolean;
}

/** What the model knows of a call beyond its own lines. */
export interface Surroundings {
  /** The arguments that are written elsewhere and printed into its list, or into that of an entry of its `names`. */
  printed(call: StateCall): Argument[];
  alwaysHas(name: string): boolean;
  /** The places where arguments may hide that the model cannot edit, given those that its own lines show. */
  hidden(own: (YamlNode | Scalar)[]): (YamlNode | Scalar)[];
  /** Whether an argument of this name could be among those. */
  mayHide(name: string): boolean;
  /** Whether a node stands in its lines, and belongs to something that a macro or fragment opens above it. */
  isForeign(node: YamlNode): boolean;
  /** The `path:line` of lines that go on with a node from outside it, or with something else from inside it. */
  continuationOf(node: YamlNode): string | undefined;
  /** Whether all that a line of Jinja prints is known. */
  sees(hole: YamlNode): boolean;
  /** The items that a macro, a fragment, an alias or the caller brings into a list. */
  printedItems(list: YamlNode): YamlNode[];
  /** Whether the list that has an item has others, which are written elsewhere and are not leaving. Absent if only in some renders. */
  keepsSome(item: YamlNode, leaving: readonly YamlNode[]): boolean | undefined;
  /** Absent for a node in its own lines that no alias reaches. */
  sharersOf(node: YamlNode): Sharers | undefined;
  /** The other IDs that an alias gives it to. */
  aliasIds(): string[];
  /** The functions of the states that it extends. */
  baseFunctions(): (string | undefined)[];
  inherited(name: string): InheritedValue[];
}
