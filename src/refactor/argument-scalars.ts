import { addTo, once } from "../base/maps.ts";
import { lineageOf } from "../document/lineage.ts";
import type { Scalar, YamlNode } from "../document/node.ts";
import { refusal } from "../edit/operation.ts";
import { replaceText, respellValue } from "../edit/replace.ts";
import { locator } from "../jinja/source.ts";
import { type ArgumentPath, positionsIn, positionsUnder, usedAsData } from "../model/states/positions.ts";
import type { State } from "../model/states/states.ts";
import { wholeCall } from "../model/states/whole-call.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { patternOf, type Site } from "../model/values/text.ts";
import type { StateCall } from "../salt/call.ts";
import type { SaltDocument } from "../salt/document.ts";
import { type Edit, edit, editAt } from "../salt/edit.ts";

export interface ScalarQuery {
  /** Matches the text of each state, macro or fragment that could have one. */
  readonly prefilter: RegExp;
  /** Whether a key or value needs an edit, going by how it is written. */
  isCandidate(scalar: Scalar, node: YamlNode): boolean;
  /** Whether the edit is right at one of the places where it ends up. */
  accepts(position: ArgumentPath): boolean;
}

/** A key or a value that ends up in the arguments of states. Its edits are refused unless they are right for all. */
export interface ArgumentScalar {
  readonly node: YamlNode;
  readonly scalar: Scalar;
  /** The call that it is written in, or else the first state that gets it. */
  readonly owner: StateCall | State;
  readonly positions: readonly ArgumentPath[];
  /** The names of the other arguments that a state may get together with the one that it is in. */
  neighbours(): string[];
  /** Marks an edit to it with its intent, which may concern other arguments too. */
  own(made: Edit, ...names: readonly string[]): Edit;
  replaceText(from: string, to: string): Edit;
  /** Puts other YAML, of one line, in the place of a value. */
  respell(yaml: string): Edit;
}

/** Whether a file holds states, or could print a part of one. */
export function mayPrintArguments(path: string, tree: SaltTree): boolean {
  if (!path.endsWith(".sls")) return tree.isImportedByStates(path);
  return (
    tree.holdsStates(path) || (tree.roleOf(path) === "data" && tree.index.loads.slsLoadersOf(path).length > 0)
  );
}

/** Finds scalars where a file has them: in a call, under an anchor, or in a macro or fragment that prints into calls. */
export function scalarsInArguments(
  document: SaltDocument,
  { tree, isIgnored }: { readonly tree: SaltTree; isIgnored(at: Site): boolean },
  { prefilter, isCandidate, accepts }: ScalarQuery,
): ArgumentScalar[] {
  const candidatesIn = (node: YamlNode): Scalar[] =>
    [...(node.key ? [node.key] : []), ...node.scalars].filter((scalar) => isCandidate(scalar, node));
  const printed = once(() => positionsIn(document.path, tree));
  const direct = new Map<Scalar, ArgumentScalar[]>();
  const settled = new Set<Scalar>();

  for (const call of tree.holdsStates(document.path) ? document.callsMentioning(prefilter) : []) {
    const args = [call, ...call.namesEntries].flatMap((each) => each.args());
    const module = call.module.includes("{") ? undefined : call.module;
    const positions = positionsUnder(
      call.args().map(({ node }) => node),
      module,
    );
    for (const { node, holder, position } of positions) {
      const argument = args.find((each) => each.node === holder);
      for (const scalar of candidatesIn(node)) {
        const isShared = module === undefined || lineageOf(node).some(hasAnchor);
        if (!argument || (isShared && printed().has(scalar.start))) continue;
        settled.add(scalar);
        if (!accepts(position)) continue;
        const neighbours = (): string[] =>
          wholeCall(argument.call, tree)
            .args()
            .filter((other) => other.node !== holder && (other.isPrinted || other.coexistsWith(argument)))
            .map(({ name }) => name);
        const own: ArgumentScalar["own"] = (made, ...names) => argument.own(made, ...names);
        addTo(
          direct,
          scalar,
          withEdits({ node, scalar, owner: argument.call, positions: [position], neighbours, own }),
        );
      }
    }
  }

  const elsewhere = (node: YamlNode, scalar: Scalar): ArgumentScalar[] => {
    const all = printed().get(scalar.start) ?? [];
    const wanted = all.filter(({ position, state }) => accepts(position) && !isIgnored(state));
    const [first] = wanted;
    if (!first) return [];
    const rival = all.find((each) => !wanted.includes(each))?.state ?? usedAsData(scalar, node.body, tree);
    const own: ArgumentScalar["own"] = (made, ...others) => {
      if (rival) {
        const place = `${rival.path}:${locator(tree.read(rival.path))(rival.start).line}`;
        const reason = `the same text is also used at ${place}, which would change too`;
        return editAt(node, () => refusal("shared-arguments", reason), undefined, []);
      }
      const intents = wanted.flatMap(({ state, position }) =>
        (state.id?.texts ?? []).map((id) => ({
          kind: "arguments" as const,
          id: patternOf(id),
          function: state.function ?? state.module ?? "",
          names: [position.argument, ...others],
        })),
      );
      return edit.intending(made, ...intents);
    };
    const positions = wanted.map(({ position }) => position);
    const neighbours = (): string[] => wanted.flatMap((each) => each.neighbours());
    // Every alias of it is among those who want the edit, so its anchors are no obstacle.
    return [withEdits({ node, scalar, owner: first.state, positions, neighbours, own }, [])];
  };
  const nodes = document.outline.bodies
    .flatMap((body) => document.roots(body, prefilter))
    .flatMap((root) => root.descendants());
  return [...new Set(nodes)].flatMap((node) =>
    candidatesIn(node).flatMap((scalar) =>
      settled.has(scalar) ? (direct.get(scalar) ?? []) : elsewhere(node, scalar),
    ),
  );
}

const hasAnchor = ({ occurrences }: YamlNode): boolean => occurrences.some(({ syntax }) => syntax.anchor);

function withEdits(
  found: Omit<ArgumentScalar, "replaceText" | "respell">,
  holders = lineageOf(found.node),
): ArgumentScalar {
  const { node, scalar, own } = found;
  return {
    ...found,
    replaceText: (from, to) => ({
      ...own(
        editAt(node, () => replaceText(scalar, from, to), undefined, holders),
        ...(scalar === node.key ? [to] : []),
      ),
      start: scalar.start,
    }),
    respell: (yaml) => own(editAt(node, () => respellValue(node, scalar, yaml), yaml, holders)),
  };
}
