import type { YamlNode } from "../../document/node.ts";
import type { Expression } from "../../jinja/ast.ts";
import { ungrouped } from "../../jinja/walk.ts";
import { saltFunctionOf } from "../salt-function.ts";
import type { Site } from "./phrase.ts";

/** `sls` and `id` may be several names with commas between. `file` and `folder` are paths under the state root. */
export type Named = "sls" | "id" | "file" | "folder";

/** A value that is handed to Salt to say which states to run. */
interface Handed {
  readonly kind: Named;
  readonly site: Site;
}

const BY_SLS = "apply sls show_sls show_low_sls sls_exists orchestrate orch orchestrate_show_sls".split(" ");
/** The leading parameters of each function. */
const SIGNATURES = new Map<string, readonly string[]>([
  ...BY_SLS.map((name): [string, string[]] => [`state.${name}`, ["mods"]]),
  ["state.sls_id", ["id_", "mods"]],
  ["state.id_exists", ["ids", "mods"]],
  ["state.top", ["topfn"]],
  ["defaults.get", ["key"]],
]);
const PARAMETERS = new Map<string, Named>([
  ["mods", "sls"],
  ["exclude", "sls"],
  ["id_", "id"],
  ["ids", "id"],
  ["topfn", "file"],
]);
/** The arguments of states, and the settings, that name states themselves. */
const STATE_ARGUMENTS = new Map<string, Named>([
  ["sls", "sls"],
  ["exclude", "sls"],
  ["top", "file"],
]);
const SETTINGS = new Map<string, Named>([
  ["sls_list", "sls"],
  ["top_file", "file"],
  ["state_top", "file"],
]);
const RUNS_STATES = /^(?:salt(?:\.state)?|docker_image(?:\.present)?)$/;
const NAMES_FUNCTION = /^(?:name|function|func?)$/;
const HOLDS_ARGUMENTS = /^(?:(?:job_|m_)?(?:kw)?args?|salt\.(?:runner|function)|module\.(?:run|wait))$/;

/** Matches the source of anything that `handedIn` finds. */
export const HANDING = /\bstate\b|\bsalt:|docker_image|sls_list|top_file|state_top|defaults\.get/;

const kindOf = (called: string, parameter = ""): Named | undefined =>
  called === "defaults.get" && parameter === "key" ? "folder" : PARAMETERS.get(parameter);

/** In orchestrations, reactors, schedules, `module.run` and settings. */
export function handedIn(node: YamlNode): Handed[] {
  const { name = "" } = node;
  const setting = SETTINGS.get(name);
  if (setting) return node.entries.length > 0 ? [] : valuesIn(node, setting);
  if (RUNS_STATES.test(name)) {
    return node.items
      .flatMap(({ entries }) => entries)
      .flatMap((entry) => valuesIn(entry, STATE_ARGUMENTS.get(entry.name ?? "")));
  }
  const keyed = name.replace(/^(?:local|runner|caller|cmd)\./, "");
  if (SIGNATURES.has(keyed)) return argumentsIn(node, keyed);
  const called = NAMES_FUNCTION.test(name)
    ? node.scalars.find(({ text }) => SIGNATURES.has(text))
    : undefined;
  if (!called) return [];
  return node.parents
    .flatMap((parent) => (parent.kind === "item" && parent.entries.length === 1 ? parent.parents : [parent]))
    .flatMap((holder) => argumentsIn(holder, called.text));
}

function argumentsIn(holder: YamlNode, called: string): Handed[] {
  // In `module:` over `- run`, the bare item is no argument.
  const takesPositional = holder.name?.endsWith(called) || HOLDS_ARGUMENTS.test(holder.name ?? "");
  const positional = [holder, ...holder.items].filter(
    ({ scalars, items }, index) =>
      takesPositional && (scalars.some(({ text }) => !/^\w+=/.test(text)) || (index > 0 && items.length > 0)),
  );
  return [
    ...positional.flatMap((node, index) =>
      (node === holder ? scalarsOf : valuesIn)(node, kindOf(called, SIGNATURES.get(called)?.[index])),
    ),
    ...[holder, ...holder.items]
      .flatMap(({ entries }) => entries)
      .flatMap((entry) =>
        HOLDS_ARGUMENTS.test(entry.name ?? "")
          ? argumentsIn(entry, called)
          : valuesIn(entry, kindOf(called, entry.name)),
      ),
  ];
}

function scalarsOf(node: YamlNode, kind: Named | undefined): Handed[] {
  return kind ? node.scalars.map((scalar) => ({ kind, site: { node, scalar } })) : [];
}

function valuesIn(node: YamlNode, kind: Named | undefined): Handed[] {
  return kind ? node.descendants().flatMap((each) => scalarsOf(each, each.name === "id" ? "id" : kind)) : [];
}

/** In a Jinja call such as `salt['state.sls_id']('a', 'b')` or `salt.state.apply(mods='b')`. */
export function handedTo(call: Expression): Handed[] {
  if (call.type !== "Call") return [];
  const called = saltFunctionOf(call) ?? "";
  const signature = SIGNATURES.get(called);
  if (!signature) return [];
  return call.args.flatMap(({ keyword, value }, index) => {
    const kind = kindOf(called, keyword ?? signature[index]);
    return kind ? expressionsIn(value, kind) : [];
  });
}

function expressionsIn(value: Expression, kind: Named): Handed[] {
  const expression = ungrouped(value);
  if (expression.type === "List" || expression.type === "Tuple")
    return expression.items.flatMap((item) => expressionsIn(item, kind));
  if (expression.type !== "Dict") return [{ kind, site: { expression } }];
  return expression.pairs.flatMap(({ key, value: each }) =>
    expressionsIn(each, key.type === "Literal" && key.value === "id" ? "id" : kind),
  );
}
