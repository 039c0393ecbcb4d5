import { createRequire } from "node:module";
import type { StateCall } from "../salt/call.ts";
import type { SaltDocument } from "../salt/document.ts";

/** Exact text, an expression to search the text for, or a test of it. */
export type TextQuery = string | RegExp | ((text: string) => boolean);

/** All that it names must match. Text is compared as it is written, Jinja included. */
export interface CallQuery {
  readonly function?: TextQuery;
  readonly module?: TextQuery;
  readonly id?: TextQuery;
  /** For each name, some branch must give the call that argument with a matching value. */
  readonly args?: Readonly<Record<string, TextQuery>>;
  /** A test of the `if` and `for` tags that the call lives under. */
  readonly conditions?: (conditions: readonly string[]) => boolean;
}

type MatchNode = (haystack: unknown, needle: unknown) => boolean;

const FIELDS = ["function", "module", "id", "args", "conditions"];

let loaded: MatchNode | undefined;

/** The calls of a file that match a query, in every branch, loop and macro. */
export function queryCalls(document: SaltDocument, query: CallQuery = {}): StateCall[] {
  const stray = Object.keys(query).find((field) => !FIELDS.includes(field));
  if (stray) throw new TypeError(`queryCalls cannot match on ${stray}. It takes ${FIELDS.join(", ")}`);
  // Required on first use, so that no other run pays for it.
  loaded ??= createRequire(import.meta.url)("jscodeshift/src/matchNode.js") as MatchNode;
  const matchNode = loaded;
  const { args = {}, ...fields } = query;
  const needle = needleOf(fields);
  const wanted = Object.entries(needleOf(args));
  return document.calls.filter(
    (call) =>
      matchNode(
        { function: call.function, module: call.module, id: call.id, conditions: call.conditions },
        needle,
      ) &&
      wanted.every(([name, value]) => call.args(name).some((argument) => matchNode(argument.value, value))),
  );
}

/** `matchNode` takes a RegExp for an object with no fields, and `undefined` for a value to compare with. */
function needleOf(query: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(query)
      .filter(([, value]) => value !== undefined)
      .map(([field, value]) => [
        field,
        value instanceof RegExp ? (text: string) => text.search(value) >= 0 : value,
      ]),
  );
}
