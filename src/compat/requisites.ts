import type { Scalar, YamlNode } from "../document/node.ts";
import type { Argument } from "../salt/argument.ts";
import type { StateCall } from "../salt/call.ts";
import { isRequisiteKeyword } from "../salt/requisites.ts";
import type { Phrase } from "./phrase.ts";

/** The list or mapping under one keyword, such as `require` or `watch_in`. */
interface RequisiteList {
  readonly keyword: string;
  readonly call: StateCall;
  /** The argument that it is, or the `names` that it is nested in. */
  readonly argument: Argument;
  /** The entry whose key is the keyword. */
  readonly list: YamlNode;
}

/**
 * One target of a requisite.
 * @deprecated Use `Use`.
 */
export interface Requisite extends RequisiteList {
  /** As in `file: x`, or `sls`. Absent for a bare `x`, for `id: x`, and where Jinja prints it. */
  readonly module: string | undefined;
  readonly target: Phrase;
  /** The node whose value is the target. Its key, if it has one, is the module. */
  readonly site: { readonly node: YamlNode; readonly scalar: Scalar };
  /** What to remove to be rid of it: the list item, or in the mapping form the entry. */
  readonly item: YamlNode;
}

/** @deprecated Use `index.usesIn`. */
export function requisiteListsOf(call: StateCall): RequisiteList[] {
  const found: RequisiteList[] = [];
  for (const argument of call.args()) {
    for (const list of argument.name === "names" ? argument.node.descendants() : [argument.node]) {
      const { name: keyword = "" } = list;
      if (isRequisiteKeyword(keyword)) found.push({ keyword, call, argument, list });
    }
  }
  return found;
}

/**
 * The targets under a keyword, in the list form or the mapping form.
 * @deprecated Use `index.usesIn`.
 */
export function targetsUnder(list: YamlNode): Pick<Requisite, "module" | "site" | "item">[] {
  return [...list.items, ...list.entries].flatMap((child) =>
    [child, ...(child.kind === "item" ? child.entries : [])].flatMap((node) => {
      const module = node.name === "id" ? undefined : node.name?.split(".")[0];
      const item = child.entries.length > 1 ? node : child;
      return node.scalars.map((scalar) => ({ module, site: { node, scalar }, item }));
    }),
  );
}
