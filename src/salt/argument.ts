import { canCoexist, covers } from "../document/logic.ts";
import type { Scalar, YamlNode } from "../document/node.ts";
import { ROOT, refusal } from "../edit/operation.ts";
import { readsAsString, yamlString } from "../edit/quote.ts";
import { entrySnippet, itemSnippet, parseValue } from "../edit/snippet.ts";
import { styleOf } from "../edit/style.ts";
import type { StateCall } from "./call.ts";
import { type Edit, edit, editAt, insertion, type Owner } from "./edit.ts";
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

  /** For one that is written outside its call: every call that it is printed into. */
  readonly #users: (() => readonly Owner[]) | undefined;

  constructor(call: StateCall, item: YamlNode, node: YamlNode, users?: () => readonly Owner[]) {
    this.#users = users;
    this.call = call;
    this.item = item;
    this.node = node;
    this.name = node.key?.text ?? "";
  }

  /** Whether it is written outside its call, as in a macro. An edit to it is made only if all its users ask for it. */
  get isPrinted(): boolean {
    return this.#users !== undefined;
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
    return sameValue(this.node, parseValue(value));
  }

  /** The items of its list that are `value`. */
  itemsEqualTo(value: string): YamlNode[] {
    return this.node.items.filter((item) => sameValue(item, parseValue(value)));
  }

  /** A place in its list where Jinja could print `value`, though it is not written there. */
  placeThatCouldPrint(value: string): YamlNode | Scalar | undefined {
    const wanted = parseValue(value);
    const isTemplated = ({ literal }: Scalar): boolean => literal === undefined;
    const couldBe = (item: YamlNode): boolean => !sameValue(item, wanted) && couldPrintAs(item, wanted);
    return (
      this.node.holes[0] ??
      this.node.scalars.find((scalar) => isTemplated(scalar) && !this.is(value)) ??
      this.node.items.find(couldBe)
    );
  }

  /** @internal Marks an edit as one that each call which shares this argument must ask for. */
  shared(made: Edit): Edit {
    const placeOf = ({ path, start }: Owner): Owner => ({ path, start });
    const owners = (this.#users?.() ?? this.call.sharersOf(this.item)).map(placeOf);
    const sharing = { owner: placeOf(this.call), owners, isPrinted: this.isPrinted };
    return owners.length > 1 || this.isPrinted ? { ...made, sharing } : made;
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
      ? insertion(parent, yaml, value, { beside: item })
      : editAt(
          item,
          () => ({ kind: "insert", parent: ROOT, anchor: item.id, first: false, yaml: yaml() }),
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
    return this.own({ ...edit.remove(this.#whole), start: this.start });
  }

  rename(to: string): Edit {
    const { key, name } = this.node;
    const made =
      key && name !== undefined
        ? edit.replaceText(this.node, key, name, to)
        : editAt(this.node, () => refusal("templated", "Jinja prints part of the argument's name"));
    return this.own(made, to);
  }

  setValue(value: string): Edit {
    return this.own(edit.setValue(this.node, value));
  }

  /** Puts another argument in its place. */
  replace(name: string, value: string): Edit {
    const entry = argumentYaml(this.node, name, value);
    const whole = this.item.entries.length === 1 ? this.item : this.node;
    return this.own(edit.replace(whole, whole === this.item ? itemSnippet(entry) : entry), name);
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
    return this.own(
      isSingle
        ? edit.makeList(node, value, position)
        : edit.addItem(node, value, { first: position === "first" }),
    );
  }

  /** Removes items of its list, or the whole argument if they are all it has. */
  removeItems(items: readonly YamlNode[]): Edit[] {
    if (this.node.scalars.length === 0 && this.node.children.every((child) => items.includes(child)))
      return [this.remove()];
    const lists = this.call.args(this.name).map(({ node }) => node);
    const elsewhere = refusal(
      "shared-arguments",
      "in another Jinja branch the item belongs to another argument",
    );
    return items.map((item) =>
      this.own(
        item.parents.every((list) => lists.includes(list))
          ? edit.remove(item)
          : editAt(item, () => elsewhere),
      ),
    );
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
