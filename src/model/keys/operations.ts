// What Jinja's filters, Python's methods and Salt's functions do with the keys of a mapping.
import { methodCall } from "../../jinja/access.ts";
import type { Expression } from "../../jinja/ast.ts";
import { saltFunctionOf } from "../../salt/salt-function.ts";

/** These test or change the grain at a path. `grains.setval` takes a single key. */
export const GRAIN_BY_PATH = /^grains\.(?:has_value|equals|set|append|remove|delkey|delval|get_or_set_hash)$/;

/** The functions that take a path: where it and its delimiter stand among the arguments. */
export const PATH_FUNCTIONS: readonly (readonly [
  RegExp,
  key: number,
  keyword: string,
  delimiter?: number,
])[] = [
  [/^pillar\.(?:get|fetch)$/, 0, "key", 4],
  [/^(?:config|grains)\.(?:get|fetch)$/, 0, "key", 2],
  [/^pillar\.keys$/, 0, "key", 1],
  [/^pillar\.filter_by$/, 1, "pillar", 9],
  [/^grains\.filter_by$/, 1, "grain", 9],
  [GRAIN_BY_PATH, 0, "key", 9],
  [/^(?:pillar\.raw|config\.(?:option|merge)|grains\.setval)$/, 0, "key"],
];
/** These give a mapping whose keys are the paths as they are written. */
export const KEYED_BY_PATH = /^(?:pillar\.(?:items?|data|obfuscate)|grains\.item)$/;
export const MERGES =
  /^(?:\|d|\|default|\|traverse|\.get|\.pop|\.update|\.setdefault|dict|odict|\w+\.(?:get|fetch|filter_by|merge|merge_all|update))$/;
/** What takes a default, and where that stands among the arguments. */
export const DEFAULTS: readonly (readonly [RegExp, position: number, keyword: string])[] = [
  [/^\|d(?:efault)?$/, 0, "default_value"],
  [/^(?:\|traverse|\.(?:get|setdefault)|(?:pillar|grains|config)\.(?:get|fetch|option))$/, 1, "default"],
];
/** The strategies of `slsutil.merge` that do not merge the mappings under a key. */
export const SHALLOW_STRATEGIES = /^(?:overwrite|list|aggregate)$/;
/** The interpreter keeps track of what these are given. */
export const FOLLOWED =
  /^(?:\|(?:json|tojson|yaml\w*|string|safe|indent|trim|load_yaml|load_json|first|last)|\.(?:values|itervalues|copy|append|extend|insert)|namespace|defaults\.deepcopy)$/;
export const READS_KEYS =
  /^(?:\|(?:items|dictsort|list|sort|unique|reverse|select|reject|selectattr|rejectattr|join)|\.(?:items|iteritems|keys|iterkeys|join))$/;
/** These sort the items of a list into groups, and read no key of theirs but an `attribute`. */
export const REGROUPS = /^\|(?:groupby|batch|slice)(?: |$)/;
/** These ask how much a value holds, or fail on a mapping. */
export const TESTS =
  /^(?:\|(?:length|count|bool|to_bool|int|float|is_list|is_iter)|\.(?:r?split|splitlines|[lr]?strip|startswith|endswith|lower|upper|replace))$/;

/** The operand of an expression that only lists its keys: `a.keys()`, `a | list`, or the path of `pillar.keys`. */
export function listedBy(node: Expression): Expression | undefined {
  if (node.type === "Filter") return node.name === "list" ? node.operand : undefined;
  if (node.type === "Call" && saltFunctionOf(node) === "pillar.keys") return node.args[0]?.value;
  const method = methodCall(node);
  return method?.name === "keys" ? method.object : undefined;
}
