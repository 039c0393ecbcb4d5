import { namedBy, parametersOf, type ReferenceKind } from "../../salt/invocations.ts";
import { isRequisiteKeyword } from "../../salt/requisites.ts";
import type { NameValue } from "../values/name-value.ts";
import type { DataNode } from "../values/node.ts";

/** A value that is handed to Salt to say which states to run. */
interface ReferenceArgument {
  readonly named: ReferenceKind;
  readonly at: NameValue;
  readonly node: DataNode;
}

/** The arguments of states, and the settings, that name states themselves. */
const STATE_ARGUMENTS = new Map<string, ReferenceKind>([
  ["sls", "sls"],
  ["exclude", "sls"],
  ["top", "file"],
]);
const SETTINGS = new Map<string, ReferenceKind>([
  ["sls_list", "sls"],
  ["top_file", "file"],
  ["state_top", "file"],
]);
const RUNS_STATES = /^(?:salt(?:\.state)?|docker_image(?:\.present)?)$/;
const NAMES_FUNCTION = /^(?:name|function|func?)$/;
const HOLDS_ARGUMENTS = /^(?:(?:job_|m_)?(?:kw)?args?|salt\.(?:runner|function)|module\.(?:run|wait))$/;

/** Whether an argument may name a state, an SLS or a file, or be what a reference knows its state by. */
export const mayBearOnReferences = (argument: string): boolean =>
  isRequisiteKeyword(argument) ||
  STATE_ARGUMENTS.has(argument) ||
  NAMES_FUNCTION.test(argument) ||
  HOLDS_ARGUMENTS.test(argument) ||
  /^(?:names|sources?)$|\./.test(argument);

/** In orchestrations, reactors, schedules, `module.run` and settings. */
export function referenceArgumentsIn(node: DataNode): ReferenceArgument[] {
  const name = node.key?.source;
  if (name === undefined) return [];
  const setting = SETTINGS.get(name);
  if (setting) return node.entries.length > 0 ? [] : valuesIn(node, setting);
  if (RUNS_STATES.test(name))
    return node.items
      .flatMap(({ entries }) => entries)
      .flatMap((entry) => valuesIn(entry, STATE_ARGUMENTS.get(entry.name ?? "")));
  const keyed = name.replace(/^(?:local|runner|caller|cmd)\./, "");
  if (parametersOf(keyed)) return argumentsIn(node, keyed);
  const called = NAMES_FUNCTION.test(name)
    ? node.written.find(({ source }) => parametersOf(source))
    : undefined;
  const { parent } = node;
  const holder = parent?.kind === "item" && parent.entries.length === 1 ? parent.parent : parent;
  return called && holder ? argumentsIn(holder, called.source) : [];
}

function argumentsIn(holder: DataNode, called: string): ReferenceArgument[] {
  // In `module:` over `- run`, the bare item is no argument.
  const takesPositional = holder.name?.endsWith(called) || HOLDS_ARGUMENTS.test(holder.name ?? "");
  const positional = [holder, ...holder.items].filter(
    ({ scalars, items }, index) =>
      takesPositional &&
      (scalars.some(({ source }) => !/^\w+=/.test(source)) || (index > 0 && items.length > 0)),
  );
  return [
    ...positional.flatMap((node, index) =>
      (node === holder ? scalarsOf : valuesIn)(node, namedBy(called, index)),
    ),
    ...[holder, ...holder.items]
      .flatMap(({ entries }) => entries)
      .flatMap((entry) =>
        HOLDS_ARGUMENTS.test(entry.name ?? "")
          ? argumentsIn(entry, called)
          : valuesIn(entry, namedBy(called, entry.name ?? "")),
      ),
  ];
}

function scalarsOf(node: DataNode, named: ReferenceKind | undefined): ReferenceArgument[] {
  return named ? node.scalars.map((at) => ({ named, at, node })) : [];
}

function valuesIn(node: DataNode, named: ReferenceKind | undefined): ReferenceArgument[] {
  return named
    ? node.descendants().flatMap((each) => scalarsOf(each, each.name === "id" ? "id" : named))
    : [];
}
