import type { Argument, YamlNode } from "salt-codemod/internal";
import { signatures } from "salt-codemod/internal";
import { takesTarget } from "./module-calls.ts";

/** What the state system keeps for itself, so that a legacy state spells these with `m_`. */
const PREFIXED = /^m_(?=(?:name|names|fun|state|saltenv)$)/;

/** One item of a new-style call: a value for `*args`, or an entry that is passed by the name `as`. */
export interface Passed {
  readonly node: YamlNode;
  readonly as?: string;
}

/** The parameter that an argument is meant for. Other rules mend the two old names in the same run. */
function parameterOf(name: string, argument: Argument): string {
  if (name === "mine.send" && argument.name === "func") return "name";
  if (takesTarget(name) && argument.name === "expr_form") return "tgt_type";
  return argument.name.replace(PREFIXED, "");
}

/** What the legacy style passes to a function under every signature that it has, or why that cannot be told. */
export function passedTo(name: string, given: readonly Argument[]): Passed[] | string {
  const variants = (signatures as Record<string, string | undefined>)[name];
  if (typeof variants !== "string")
    return `the signature of ${name} is not known, and the two styles pass arguments differently`;
  if (given.some((argument) => /^(?:fun|state)$/.test(argument.name)))
    return "`fun` and `state` need the prefix `m_`";
  // Where a required argument is missing, both styles fail.
  const names = given.map((argument) => parameterOf(name, argument));
  const results = variants
    .split("|")
    .map((signature) => signature.split(" "))
    .filter((parameters) => parameters.every((each) => !/^\w+$/.test(each) || names.includes(each)))
    .map((parameters) => passedUnder(name, parameters, given));
  const [first] = results;
  if (first === undefined) return `it lacks an argument that ${name} requires`;
  const shape = (result: Passed[] | string): string =>
    typeof result === "string" ? "" : result.map(({ node, as }) => `${node.id} ${as}`).join();
  return results.every((result) => shape(result) === shape(first))
    ? first
    : `the signature of ${name} differs between platforms or releases`;
}

function passedUnder(
  name: string,
  parameters: readonly string[],
  given: readonly Argument[],
): Passed[] | string {
  const named = parameters.filter((each) => /^\w/.test(each)).map((each) => each.replace("=", ""));
  const passed: Passed[] = [];
  for (const argument of given) {
    const { node } = argument;
    const parameter = parameterOf(name, argument);
    if (parameters.includes(`*${parameter}`)) {
      // The new style takes a mapping for a keyword, and puts named arguments after these.
      const areValues = node.children.every(
        ({ kind, scalar }) => kind === "item" && scalar && !(scalar.expression && scalar.style === "plain"),
      );
      if (named.length > 0 || node.scalars.length > 0 || !areValues)
        return `the new style would pass \`${argument.name}\` differently`;
      passed.push(...node.items.map((item) => ({ node: item })));
    } else if (parameters.includes(`**${parameter}`)) {
      const areKeywords = node.children.every(
        (entry) => entry.name && entry.name !== "<<" && !named.includes(entry.name),
      );
      if (node.scalars.length > 0 || !areKeywords)
        return `\`${argument.name}\` is not a plain mapping of further keywords`;
      passed.push(...node.entries.map((entry) => ({ node: entry, as: entry.name ?? "" })));
    } else if (
      parameters.includes(parameter) ||
      (parameters.includes(`${parameter}=`) && parameter !== "names")
    ) {
      passed.push({ node, as: parameter });
    } else {
      return `Salt never passes \`${argument.name}\` to ${name}, and the new style would. Remove it, or mend its name`;
    }
  }
  const names = passed.flatMap(({ as }) => as ?? []);
  return new Set(names).size === names.length ? passed : "it gives one parameter twice";
}
