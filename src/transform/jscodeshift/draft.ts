import type { Operation } from "../../edit/operation.ts";
import { placeAndProve } from "../../edit/place-and-prove.ts";
import { valueProblem } from "../../edit/snippet.ts";
import { applySplices, sorted } from "../../edit/splice.ts";
import type { Argument } from "../../salt/argument.ts";
import type { StateCall } from "../../salt/call.ts";
import type { SaltDocument } from "../../salt/document.ts";
import type { Edit } from "../../salt/edit.ts";
import { labelOf } from "../reading.ts";
import { type ArgumentNode, added, type CallNode, callNode, type FileNode, fileNode } from "./nodes.ts";

/** All that is asked of one call. */
interface CallChange {
  readonly call: StateCall;
  readonly description: string;
  readonly edits: readonly Edit[];
}

interface Printed {
  readonly text: string;
  readonly changes: readonly CallChange[];
  /** Those of `changes` that are not in the text, with why. */
  readonly refused: readonly (CallChange & { readonly code: string; readonly reason: string })[];
}

type Wish = readonly [words: string, edits: Edit | readonly Edit[]];

const SHARED = {
  kind: "refusal",
  code: "shared-arguments",
  reason: "another function, in another Jinja branch, shares these lines and would change too",
} as const;

/** A file as nodes that a transform changes in place, and the edits that those changes amount to. */
export class Draft {
  readonly root: FileNode;
  readonly document: SaltDocument;
  /** One for each call of `print`. */
  readonly printed: Printed[] = [];
  readonly #calls: ReadonlyMap<CallNode, StateCall>;
  readonly #arguments = new Map<CallNode, Map<ArgumentNode, Argument>>();
  readonly #outline: string;

  constructor(document: SaltDocument, calls: readonly StateCall[]) {
    this.document = document;
    this.#calls = new Map(calls.map((call) => [callNode(call), call]));
    for (const [node, call] of this.#calls)
      this.#arguments.set(
        node,
        new Map(node.arguments.map((each, index) => [each, call.args()[index] as Argument])),
      );
    this.root = fileNode(document.path, this.#calls);
    this.#outline = outlineOf(this.root);
  }

  get changes(): CallChange[] {
    const { states } = this.root;
    if (
      outlineOf(this.root) !== this.#outline ||
      !states.every(({ calls }) => calls.every((call) => this.#calls.has(call)))
    )
      throw new Error(
        "only a call's function and its arguments can be changed here, and not states, calls or IDs",
      );
    return [...this.#calls].flatMap(([node, call]) => {
      const wishes = wishesOf(node, call, this.#arguments.get(node) ?? new Map());
      const description = `${wishes.map(([words]) => words).join(", ")} in ${labelOf(call)}`;
      return wishes.length > 0 ? [{ call, description, edits: wishes.flatMap(([, edits]) => edits) }] : [];
    });
  }

  /** The source with every change that can be proved. */
  print(): string {
    const { changes, document } = this;
    const request = (owner: number | undefined, { operation }: Edit): string =>
      `${owner} ${JSON.stringify(operation)}`;
    const asked = new Set(
      changes.flatMap(({ edits }) => edits.map((each) => request(each.sharing?.owner.start, each))),
    );
    const operationOf = (each: Edit): Operation =>
      each.sharing?.owners.some((owner) => !asked.has(request(owner.start, each)))
        ? SHARED
        : (each.operation as Operation);
    const outcomes = placeAndProve(
      document,
      changes.map(({ edits }) => edits.map(operationOf)),
    );

    const splices = new Set(
      outcomes.flatMap((outcome) => (outcome.kind === "proved" ? outcome.splices : [])),
    );
    const refused = changes.flatMap((change, index) => {
      const outcome = outcomes[index];
      if (outcome?.kind === "deferred")
        return [
          { ...change, code: "collision", reason: "it collides with another change to the same lines" },
        ];
      return outcome?.kind === "refusal" ? [{ ...change, code: outcome.code, reason: outcome.reason }] : [];
    });
    const text = applySplices(document.source, sorted([...splices]));
    this.printed.push({ text, changes, refused });
    return text;
  }
}

/** The fields that no edit can change. */
function outlineOf({ path, states }: FileNode): string {
  return JSON.stringify([
    path,
    states.map(({ id, calls }) => [id, calls?.map((call) => [call.id, call.module])]),
  ]);
}

function wishesOf(node: CallNode, call: StateCall, originals: ReadonlyMap<ArgumentNode, Argument>): Wish[] {
  const wishes: Wish[] = [];
  if (node.function !== call.function) {
    if (!/^\w+\.\w+$/.test(node.function)) throw new TypeError(`"${node.function}" is not module.function`);
    wishes.push([`call ${node.function}`, call.rename(node.function)]);
  }
  const kept = new Set(node.arguments);
  for (const [each, argument] of originals)
    if (!kept.has(each)) wishes.push([`remove ${argument.name}`, argument.remove()]);
  for (const each of kept) {
    const argument = originals.get(each);
    if (!argument && !added.has(each))
      throw new TypeError(
        "an argument cannot be inserted or replaced as a node: use addArg, rename or setValue",
      );
    if (![each.name, each.value, ...each.addedItems].every((text) => typeof text === "string"))
      throw new TypeError(
        `the name and value of ${each.name} must be strings of YAML, such as "True" or "'0644'"`,
      );
    for (const yaml of each.value === argument?.value ? each.addedItems : [each.value]) {
      const problem = valueProblem(yaml);
      if (problem) throw new TypeError(`"${yaml}", for ${each.name}, is not one YAML value: ${problem}`);
    }
    if (each.addedItems.length > 0 && each.value !== argument?.value)
      throw new TypeError(`${each.name} is given both a value and items: put the items in the value`);
    if (argument) wishes.push(...argumentWishes(each, argument));
    else wishes.push([`add ${each.name}`, call.addArg(each.name, each.value)]);
  }
  return wishes;
}

function argumentWishes({ name, value, addedItems }: ArgumentNode, argument: Argument): Wish[] {
  const isRenamed = name !== argument.name;
  if (value !== argument.value && !argument.is(value)) {
    return [
      isRenamed
        ? [`replace ${argument.name} with ${name}`, argument.replace(name, value)]
        : [`set ${name}`, argument.setValue(value)],
    ];
  }
  const items = [...new Set(addedItems)].filter(
    (item) => !argument.is(item) && argument.itemsEqualTo(item).length === 0,
  );
  const wishes = items.map((item): Wish => [`add ${item} to ${name}`, argument.addItem(item)]);
  return isRenamed ? [[`rename ${argument.name} to ${name}`, argument.rename(name)], ...wishes] : wishes;
}
