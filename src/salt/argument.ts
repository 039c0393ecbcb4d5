import { canCoexist, covers } from "../document/logic.ts";
import type { Scalar, YamlNode } from "../document/node.ts";
import { type Refusal, ROOT, refusal } from "../edit/operation.ts";
import { readsAsString, yamlString } from "../edit/quote.ts";
import { replaceText, setValue } from "../edit/replace.ts";
import { entrySnippet, itemSnippet, parseValue } from "../edit/snippet.ts";
import { styleOf } from "../edit/style.ts";
import { unaliased } from "./anchors.ts";
import type { StateCall } from "./call.ts";
import { addition, anchorsAbove, placeOf, refusalIfContinued, removal, sharedByUsers } from "./call-edits.ts";
import { type Edit, edit, editAt } from "./edit.ts";
import { couldPrint } from "./intent.ts";

/** `name: value`, laid out to follow a dash in the file of `near`. */
export function argumentYaml(near: YamlNode, name: string, value: string): string {
  return entrySnippet(yamlString(name), value, styleOf(near.file), true);
}

/** One `name: value` of one call. */
export class Argument {
  readonly call: StateCall;
  /** The list item that it is in, which may hold others too. */
  readonly item: YamlNode;
  /** Its own entry. */
  readonly node: YamlNode;
  /** With any Jinja as it is written. */
  readonly name: string;
  /** Whether it is written outside its call, as in a macro. An edit to it is made only if all its users ask for it. */
  readonly isPrinted: boolean;

  constructor(call: StateCall, item: YamlNode, node: YamlNode, isPrinted = false) {
    this.isPrinted = isPrinted;
    this.call = call;
    this.item = item;
    this.node = node;
    this.name = node.key?.text ?? "";
  }

  get path(): string {
    return this.node.path;
  }

  get start(): number {
    return this.node.start;
  }

  get end(): number {
    return this.node.end;
  }

  get conditions(): string[] {
    return this.node.conditions;
  }

  /** A scalar's text without quotes, or else the value's source. Jinja is as it is written. */
  get value(): string {
    return (
      this.node.scalar?.text ?? this.node.file.source.slice(this.node.indicatorEnd, this.node.end).trim()
    );
  }

  /** The value, where it is a scalar that Jinja has no say in. */
  get literal(): string | undefined {
    return this.node.scalar?.literal;
  }

  /** Whether its value is written as YAML's null. */
  get isNull(): boolean {
    const { scalar } = this.node;
    return scalar?.style === "plain" && /^(?:~|null|Null|NULL)$/.test(scalar.text);
  }

  /** Whether one render can print both. */
  coexistsWith(other: Argument): boolean {
    return canCoexist(this.node.context, other.node.context, this.call.name.context);
  }

  /** Whether every render that prints `other` prints this too. */
  accompanies(other: Argument): boolean {
    return covers([this.node.context], other.node.context, this.call.name.context);
  }

  /** Whether its value is `value`, spacing and needless quotes aside. */
  is(value: string): boolean {
    return sameValue(unaliased(this.node), parseValue(value));
  }

  /** The items of its list. In a whole call, also those that a macro, a fragment, an alias or the caller brings. */
  get items(): YamlNode[] {
    const { surroundings } = this.call;
    const own = this.node.items.filter((item) => !surroundings?.isForeign(item));
    return [...own, ...(surroundings?.printedItems(this.node) ?? [])];
  }

  /** The items of its list that are `value`. An entry of `names` counts whatever arguments it has. */
  itemsEqualTo(value: string): YamlNode[] {
    const wanted = parseValue(value);
    const isNamed = ({ entries: [entry] }: YamlNode): boolean =>
      this.name === "names" && entry !== undefined && entry.key?.text === wanted.scalar?.text;
    return this.items.filter((item) => sameValue(unaliased(item), wanted) || isNamed(item));
  }

  /** The lines of Jinja in its list whose output is not known. */
  get #holes(): YamlNode[] {
    return this.node.holes.filter((hole) => !this.call.surroundings?.sees(hole));
  }

  /** A place in its list where Jinja could print `value`, though it is not written there. */
  placeThatCouldPrint(value: string): YamlNode | Scalar | undefined {
    const wanted = parseValue(value);
    const node = this.call.surroundings ? unaliased(this.node) : this.node;
    const isTemplated = ({ literal }: Scalar): boolean => literal === undefined;
    const couldBe = (item: YamlNode): boolean => !sameValue(item, wanted) && couldPrintAs(item, wanted);
    return (
      this.#holes[0] ??
      node.scalars.find((scalar) => isTemplated(scalar) && !this.is(value)) ??
      this.node.items.map(unaliased).find(couldBe)
    );
  }

  /** @internal Marks an edit as one that each call which shares this argument must ask for. */
  shared(made: Edit): Edit {
    return this.inSharedBranches(sharedByUsers(this.call, this.node, made));
  }

  /** @internal As `shared`, for an edit beside this argument, which its aliases do not get. */
  inSharedBranches(made: Edit): Edit {
    if (made.sharing || this.isPrinted) return made;
    const owners = this.call.sharersOf(this.item).map(placeOf);
    return owners.length > 1 ? { ...made, sharing: { owner: placeOf(this.call), owners } } : made;
  }

  /** Marks an edit inside this argument with its intent, and with the calls that share it. */
  own(made: Edit, ...otherNames: readonly string[]): Edit {
    return this.shared(this.call.intending(made, this.name, ...otherNames));
  }

  /** The whole item where this is all there is in it. */
  get #whole(): YamlNode {
    const isAlone =
      this.item.scalars.length === 0 && this.item.entries.every(({ name }) => name === this.name);
    return isAlone ? this.item : this.node;
  }

  /** @internal Adds an argument just after this one, wherever that is written. */
  addSibling(name: string, value: string): Edit {
    const { item } = this;
    const yaml = (): string => itemSnippet(argumentYaml(item, name, value));
    const [parent] = item.parents;
    const made = parent
      ? addition(this.call, parent, yaml, value, { beside: item })
      : editAt(
          item,
          () =>
            refusalIfContinued(this.call, item) ?? {
              kind: "insert",
              parent: ROOT,
              anchor: item.id,
              first: false,
              yaml: yaml(),
            },
          value,
          [],
        );
    return this.shared(this.call.intending(made, name));
  }

  remove(): Edit {
    if (this.isPrinted && this.call.args().every(({ name }) => name === this.name))
      return editAt(this.node, () =>
        refusal(
          "empty-list",
          "it is all that is printed into the state, and Salt rejects a function with no list",
        ),
      );
    const leaving = this.call.args(this.name).map((each) => each.#whole);
    return this.own({ ...removal(this.call, this.#whole, leaving), start: this.start });
  }

  rename(to: string): Edit {
    const { node } = this;
    const { key, name } = node;
    if (!key || name === undefined)
      return this.own(
        editAt(node, () => refusal("templated", "Jinja prints part of the argument's name")),
        to,
      );
    const made = editAt(node, () => replaceText(key, name, to), undefined, anchorsAbove(this.call, node));
    return this.own({ ...made, start: key.start }, to);
  }

  setValue(value: string): Edit {
    const { call, node } = this;
    const holders = [node, ...anchorsAbove(call, node)];
    return this.own(
      editAt(node, () => refusalIfContinued(call, node) ?? setValue(node, value), value, holders),
    );
  }

  /** Puts another argument in its place. */
  replace(name: string, value: string): Edit {
    const entry = argumentYaml(this.node, name, value);
    const whole = this.item.entries.length === 1 ? this.item : this.node;
    return this.#ownIfInOnePiece(
      edit.replace(whole, whole === this.item ? itemSnippet(entry) : entry),
      whole,
      name,
    );
  }

  #ownIfInOnePiece(made: Edit, node: YamlNode, ...otherNames: readonly string[]): Edit {
    return this.own(
      { ...made, operation: refusalIfContinued(this.call, node) ?? made.operation },
      ...otherNames,
    );
  }

  /** Puts a list argument that has one item in its place. */
  replaceWithList(name: string, item: string): Edit {
    return this.replace(name, itemSnippet(item));
  }

  /** Whether its value is written in `[ ]`. */
  get isFlowList(): boolean {
    return this.node.occurrences.some(
      ({ syntax }) => syntax.flow?.opener === "[" && syntax.children.length > 0,
    );
  }

  /** Adds an item to its list. A value that is not a list becomes the list's other item. */
  addItem(value: string, position: "first" | "last" = "last"): Edit {
    const { node } = this;
    const [{ syntax }] = node.occurrences;
    if (this.isNull || (syntax.flow?.opener === "{" && node.children.length === 0))
      return this.setValue(itemSnippet(value));
    // A lone expression may print a list, so it cannot be made an item.
    const isSingle =
      node.entries.length > 0 ||
      syntax.flow?.opener === "{" ||
      node.scalar?.pattern.some(Boolean) ||
      (node.scalar && node.scalar.style !== "plain" && node.scalar.style !== "alias");
    if (isSingle) return this.#ownIfInOnePiece(edit.makeList(node, value, position), node);
    const list = this.call.surroundings && unaliased(node).items.length > 0 ? unaliased(node) : node;
    return this.own(
      addition(this.call, list, () => itemSnippet(value), value, { first: position === "first" }),
    );
  }

  /** Whether these are all the items that its list can have. */
  consistsOf(items: readonly YamlNode[]): boolean {
    const { scalars, entries } = unaliased(this.node);
    return (
      scalars.length + entries.length + this.#holes.length === 0 &&
      this.items.every((item) => items.includes(item))
    );
  }

  /** Removes items of its list, or the whole argument if they are all it has. */
  removeItems(items: readonly YamlNode[]): Edit[] {
    if (this.consistsOf(items)) return [this.remove()];
    const { call, node } = this;
    const lists = call.args(this.name).map((each) => each.node);
    const obstacleTo = (item: YamlNode): Refusal | false =>
      node.items.includes(item)
        ? !item.parents.every((list) => lists.includes(list)) &&
          refusal("shared-arguments", "in another Jinja branch the item belongs to another argument")
        : item.parents.length === 0 &&
          !call.surroundings?.keepsSome(item, items) &&
          refusal("could-be-empty", "that could leave a bare colon, which Salt rejects");
    return items.map((item) => {
      const obstacle = obstacleTo(item);
      const made = obstacle ? editAt(item, () => obstacle) : removal(call, item, items);
      return this.own(sharedByUsers(call, item, made));
    });
  }
}

function sameValue(a: YamlNode, b: YamlNode): boolean {
  const scalars = (node: YamlNode): string =>
    JSON.stringify(
      node.scalars.map(({ text, style, literal }) => [
        text.replace(/\{\{\s*|\s*\}\}/g, (mark) => mark.trim()),
        style === "plain" && (literal === undefined || !readsAsString(text)),
      ]),
    );
  const isEmpty = (node: YamlNode): string | undefined =>
    node.children.length === 0 ? node.occurrences[0].syntax.flow?.opener : undefined;
  return (
    scalars(a) === scalars(b) &&
    a.occurrences[0].syntax.tag === b.occurrences[0].syntax.tag &&
    isEmpty(a) === isEmpty(b) &&
    a.children.length === b.children.length &&
    a.children.every((child, index) => {
      const other = b.children[index] as YamlNode;
      const isAsConditional = (child.context === a.context) === (other.context === b.context);
      return (
        isAsConditional &&
        child.kind === other.kind &&
        child.key?.text === other.key?.text &&
        sameValue(child, other)
      );
    })
  );
}

function couldPrintAs(node: YamlNode, wanted: YamlNode): boolean {
  if (node.scalar?.expression || node.holes.length > 0) return true;
  const could = (scalar: Scalar | undefined, other: Scalar | undefined): boolean =>
    scalar && other ? couldPrint(scalar.pattern, other.text) : scalar === other;
  return (
    could(node.scalar, wanted.scalar) &&
    node.children.length === wanted.children.length &&
    node.children.every((child, index) => {
      const other = wanted.children[index] as YamlNode;
      return could(child.key, other.key) && couldPrintAs(child, other);
    })
  );
}
