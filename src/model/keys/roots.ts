// Where a path of keys may start in a file.
import { groupBy } from "../../base/maps.ts";
import { methodCall, namePath } from "../../jinja/access.ts";
import type { Expression, Tag } from "../../jinja/ast.ts";
import { ungrouped, walkExpression } from "../../jinja/walk.ts";
import type { StateCall } from "../../salt/call.ts";
import type { SaltDocument } from "../../salt/document.ts";
import { JinjaCode } from "../../salt/jinja-code.ts";
import { isRequisiteKeyword } from "../../salt/requisites.ts";
import { saltFunctionOf } from "../../salt/salt-function.ts";
import { includesUnderKeys } from "../pillar/includes.ts";
import { pillarSources } from "../pillar/key-entries.ts";
import { type Format, printsYaml } from "../tree/formats.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { jinjaDatum, topDatum, type WrittenValue, yamlDatum } from "./written-values.ts";

export interface DataSource {
  readonly document: SaltDocument;
  readonly datum: WrittenValue;
  /** `variable`: a Jinja mapping or a `load_yaml` block. */
  readonly kind: "pillar" | "data" | "variable" | "argument";
  /** The keys above it. Absent where they are not known, as in a macro, so that only `**` leads to it. */
  readonly above: readonly string[] | undefined;
  /** `above` is the name of its variable, for which no wildcard stands. */
  readonly isByName?: boolean;
  /** It only amends another mapping, or stands in for one, and so gains no keys. */
  readonly isPartial?: boolean;
  readonly isJson?: boolean;
  readonly call?: StateCall;
}

export function rootsIn(tree: SaltTree, document: SaltDocument, format: Format): DataSource[] {
  // Where a mapping has a key with its variable's name, a path means the key.
  const isShadowed = ({ isByName, above, datum }: DataSource): boolean =>
    isByName === true && datum.children().some(({ label }) => label === above?.[0]);
  return [
    ...(format.language === "yaml" ? yamlRoots(tree, document) : []),
    ...(format.jinja === true ? [...blockRoots(document), ...jinjaRoots(document)] : []),
  ].filter((root) => !isShadowed(root));
}

/** The keys that includes put each pillar file under. Working that out renders the tree, and few trees need it. */
const nestings = perTree((tree) =>
  groupBy(includesUnderKeys(tree).length > 0 ? pillarSources(tree) : [], ({ render }) => render.path),
);

/** Whether an include puts a pillar file under keys that it does not spell out itself. */
export const isNested = (tree: SaltTree, path: string): boolean =>
  tree.roleOf(path) === "pillar" && (nestings(tree).get(path) ?? []).some(({ under }) => under.length > 0);

const isLoaded = (tag: Tag | undefined): boolean => /^load_(?:yaml|json)$/.test(tag?.name ?? "");

function yamlRoots(tree: SaltTree, document: SaltDocument): DataSource[] {
  const { path } = document;
  const role = tree.roleOf(path);
  if (role === "top" || path.endsWith(".top")) return [];
  const isPillar = role === "pillar";
  const isData = /\.(?:ya?ml|json|example)$/.test(path) || role === "data";
  const calls = tree.holdsStates(path) ? document.calls : [];
  if (role === "state" || calls.length > 0)
    return calls.flatMap((call) =>
      call
        .args()
        .filter(({ name }) => !isRequisiteKeyword(name))
        .map(
          ({ node, name, item }): DataSource => ({
            document,
            datum: yamlDatum(node),
            kind: "argument",
            above: [name],
            // Keys that are indented too little stand beside it.
            isPartial: node.children.length === 0 && item.entries.length > 1,
            call,
          }),
        ),
    );
  const kind = isPillar ? "pillar" : "data";
  const isJson = path.endsWith(".json") || /^\ufeff?#!.*\bjson\b/.test(document.source);
  return document.outline.bodies.flatMap((body): DataSource[] => {
    if (isLoaded(body.scope?.tag) || !printsYaml(tree, document, body)) return [];
    const datum = topDatum(document, body, isPillar ? "include" : undefined);
    const [first] = document.roots(body);
    if (body.scope || (!isPillar && !isData && (!first || tree.isImportedByStates(path))))
      return [{ document, datum, kind, above: undefined }];
    const [only, other] = isPillar ? (nestings(tree).get(path) ?? []) : [];
    // A file that pillar has under two keys cannot change for one alone.
    return [{ document, datum, kind, isJson, above: other ? undefined : (only?.under ?? []) }];
  });
}

function blockRoots(document: SaltDocument): DataSource[] {
  return document.outline.bodies.flatMap((body): DataSource[] => {
    const { scope } = body;
    if (!scope || !isLoaded(scope.tag)) return [];
    const isJson = scope.tag.name === "load_json";
    const root: DataSource = {
      document,
      datum: topDatum(document, body),
      kind: "variable",
      above: [],
      isJson,
    };
    return [root, { ...root, above: [scope.name ?? ""], isByName: true }];
  });
}

const isCollection = ({ type }: Expression): boolean =>
  type === "Dict" || type === "List" || type === "Tuple";

function jinjaRoots(document: SaltDocument): DataSource[] {
  const code = JinjaCode.of(document);
  const roots: DataSource[] = [];
  const isInCollection = (node: Expression): boolean => {
    const parent = code.parentOf(node);
    return parent !== undefined && (isCollection(parent) || isInCollection(parent));
  };
  for (const tag of document.template.tags) {
    for (const expression of tag.expressions) {
      walkExpression(expression, (node) => {
        const parent = code.parentOf(node);
        if (!isCollection(node) || (parent && isCollection(parent))) return;
        const root: DataSource = {
          document,
          datum: jinjaDatum(document, node),
          kind: "variable",
          above: undefined,
        };
        if (!/^(?:set|do)$/.test(tag.name) || isInCollection(node)) roots.push(root);
        else roots.push(...rootsOfValue(root, node, parent, tag));
      });
    }
  }
  return roots;
}

/** A path starts at the brace, or with the variable that the mapping goes into. */
function rootsOfValue(
  root: DataSource,
  node: Expression,
  parent: Expression | undefined,
  tag: Tag,
): DataSource[] {
  const method = parent && methodCall(parent);
  const [first] = tag.expressions;
  const target = method?.name === "update" ? method.object : tag.name === "set" ? first : undefined;
  const name = target && namePath(target);
  const args = parent?.type === "Call" ? parent.args : [];
  const called = (parent && saltFunctionOf(parent)) ?? "";
  const table = args.find(({ keyword }, at) => (keyword ? keyword === "lookup_dict" : at === 0));
  const isTable = called.endsWith(".filter_by") && table !== undefined && ungrouped(table.value) === node;
  const isPartial = parent !== undefined && parent.type !== "Conditional" && !isTable;
  const own: DataSource = { ...root, above: [], isPartial };
  if (!name) return [own];
  const named: DataSource = { ...own, above: name, isByName: true };
  if (!isTable) {
    const isMerged = method?.name === "update" || /\.(?:get|filter_by|merge|update)$/.test(called);
    return isPartial && !isMerged && parent?.type !== "Filter" ? [own] : [own, named];
  }
  // The variable becomes one row of the table, over the `base` row if there is one.
  const base = args.find(({ keyword }) => keyword === "base")?.value;
  const rows = root.datum.children();
  const baseRow = rows.find(({ label }) => base?.type === "Literal" && label === base.value);
  return [own, ...rows.map((datum) => ({ ...named, datum, isPartial: (baseRow ?? datum) !== datum }))];
}
