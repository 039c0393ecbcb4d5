import { filesNamedBy } from "../../compat/files.ts";
import type { YamlNode } from "../../document/node.ts";
import { tagsIn } from "../../edit/replace.ts";
import type { Expression } from "../../jinja/ast.ts";
import type { Flow, Held, Surroundings, Variables } from "./flow.ts";

/** Variables that one file gives to a template. */
interface Handoff {
  readonly template: string;
  readonly variables: Variables;
  /** The expression that prints them into a state's `context` or `defaults`. */
  readonly printer?: Expression;
}

export function handoffsOf(flow: Flow, around: Surroundings): Handoff[] {
  const { tree } = around;
  const { imports, document } = flow.references;
  const throughJinja = imports
    .filter(({ withContext }) => withContext)
    .flatMap(({ target }) =>
      filesNamedBy(tree, target).map((template) => ({ template, variables: flow.variablesAt(target.start) })),
    );
  return [...throughJinja, ...(tree.holdsStates(document.path) ? throughStates(flow, around) : [])];
}

function throughStates(flow: Flow, { tree, key }: Surroundings): Handoff[] {
  const { references } = flow;
  const printed = (node: YamlNode): [Expression, Held[]][] =>
    [...node.scalars.filter(({ expression }) => expression), ...node.holes]
      .flatMap((place) => tagsIn(place, place).flatMap(({ expressions }) => expressions))
      .map((printer) => [printer, flow.held(printer).map(({ depth, via }) => ({ depth, via }))]);

  return references.document.callsMentioning(/context|defaults/).flatMap((call) => {
    const given = [...call.args("context"), ...call.args("defaults")].flatMap(({ node }) => [
      // A whole mapping makes a variable of each of its keys.
      ...printed(node).flatMap(([printer, held]) =>
        held.map(({ depth, via }) => ({ printer, name: key[depth], held: [{ depth: depth + 1, via }] })),
      ),
      ...node.entries.flatMap((entry) =>
        printed(entry).map(([printer, held]) => ({ printer, name: entry.name, held })),
      ),
    ]);
    const sources = call.args("source").flatMap(({ node }) => [node, ...node.items]);
    const templates = given.some(({ held }) => held.length > 0)
      ? sources
          .flatMap((node) => references.valuesOf(node))
          .flatMap(({ target }) => filesNamedBy(tree, target))
      : [];
    return templates.flatMap((template) =>
      given.flatMap(({ printer, name, held }) =>
        name ? { template, variables: new Map([[name, held]]), printer } : [],
      ),
    );
  });
}
