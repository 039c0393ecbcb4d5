// The functions of Salt that give Jinja the data of a file in the tree.
import { memoized } from "../../base/maps.ts";
import type { Expression } from "../../jinja/ast.ts";
import { saltFunctionOf } from "../../salt/salt-function.ts";
import { defaultsFilesIn } from "../references/named-files.ts";
import type { SaltTree } from "../tree/tree.ts";
import { lookUp } from "../values/collections.ts";
import { loadNodes } from "../values/node.ts";
import { split } from "../values/text.ts";
import { union, type Value } from "../values/value.ts";
import type { LookUp } from "./accesses.ts";

const LOADS_URL = /^(?:slsutil\.renderer|cp\.get_file_str)$/;
const DATA_URL = /^salt:\/\/+([^?]+\.(?:ya?ml|json|sls|jinja2?|j2))(?:\?|$)/;

export class DataCalls {
  readonly #tree: SaltTree;
  readonly #valueOf: (part: Expression) => Value;
  readonly #found: (lookUp: LookUp) => void;

  constructor(tree: SaltTree, values: (part: Expression) => Value, found: (lookUp: LookUp) => void) {
    this.#tree = tree;
    this.#valueOf = values;
    this.#found = found;
  }

  readonly #rootsOf = memoized((path: string) => {
    const { renderer } = this.#tree.index.loads;
    return renderer.render({ ...renderer.of(path).entry, kind: "data" }, { isPillarUnknown: true }).roots;
  });

  /** The data of the first of these files that the tree has. */
  #load(from: string, locations: readonly string[]): Value | undefined {
    const [file] = locations.flatMap((location) => this.#tree.resolveFile(from, location) ?? []);
    return file === undefined ? undefined : loadNodes(this.#rootsOf(file));
  }

  /** Absent for any other expression, and where the file is not known. */
  resultOf(node: Expression, path: string): Value | undefined {
    if (node.type !== "Call") return undefined;
    const via = saltFunctionOf(node) ?? "";
    if (via !== "defaults.get" && !LOADS_URL.test(via)) return undefined;
    const [first, fallback] = node.args;
    const named = node.args.find(({ keyword }) => keyword === "path" || keyword === "key") ?? first;
    const [text, other] = named ? this.#valueOf(named.value) : [];
    if (text?.kind !== "text" || other) return undefined;
    if (via !== "defaults.get") return this.#load(path, DATA_URL.exec(text.text)?.slice(1) ?? []);
    const [folder, ...keys] = split(text, ":");
    const object = this.#load(path, defaultsFilesIn(folder?.text ?? ""));
    if (!object) return undefined;
    const at = { path, start: node.start, end: node.end };
    this.#found({ kind: "look-up", at, via, object, path: keys, delimiter: ":", node });
    return union(keys.reduce(lookUp, object), fallback ? this.#valueOf(fallback.value) : []);
  }
}
