import type { Context } from "../../document/context.ts";
import { covers } from "../../document/logic.ts";
import { isKnownModule } from "../../salt/modules.ts";
import type { Render } from "../render/render.ts";
import type { NameValue } from "../values/name-value.ts";
import type { Condition, DataNode } from "../values/node.ts";
import { isKnown, type Site } from "../values/text.ts";

/** The top-level keys that are not IDs. */
const DECLARATIONS = new Set(["include", "exclude", "extend"]);

/** One state function under one ID, as one render prints it. Its place is where the function is named. */
export class State implements Site, Condition {
  /** @internal */
  readonly render: Render;
  readonly path: string;
  readonly start: number;
  readonly end: number;
  readonly context: Context;
  readonly isDead: boolean;
  /** Absent in a macro or fragment that nothing prints, where the caller would give it. */
  readonly id: NameValue | undefined;
  /** @internal The arms that lead to its ID. Where an `if` picks the ID, those differ from its own. */
  readonly idContext: Context;
  /** Absent where Jinja prints it. An `extend` may name a module and no function. */
  readonly module: string | undefined;
  readonly function: string | undefined;
  readonly inExtend: boolean;
  /** @internal The items of its argument list, wherever each is written. */
  readonly #items: readonly DataNode[];
  /** @internal */
  readonly #list: DataNode | undefined;
  #args: readonly DataNode[] | undefined;

  /** @internal */
  constructor(
    render: Render,
    id: DataNode | undefined,
    name: NameValue,
    list: DataNode,
    written: readonly string[],
    inExtend: boolean,
    items: readonly DataNode[],
  ) {
    this.render = render;
    ({ path: this.path, start: this.start, end: this.end } = name);
    ({ context: this.context, isDead: this.isDead } = list);
    this.id = id?.key;
    this.idContext = (id ?? list).context;
    const agreed = (texts: readonly string[]): string | undefined =>
      texts.every((text) => text === texts[0] && !text.includes("\0")) ? texts[0] : undefined;
    this.module = agreed(written.map((text) => text.split(".")[0] ?? ""));
    this.function = written.every((text) => text.includes(".")) ? agreed(written) : undefined;
    this.inExtend = inExtend;
    this.#items = items;
    this.#list = list.kind === "item" ? list.parent : list;
  }

  /** Its own arguments, from macros, fragments and aliases too, or only those with one name. */
  args(name?: string): DataNode[] {
    this.#args ??= this.#items.flatMap((item) => item.entries);
    return this.#args.filter(({ key }) => name === undefined || key?.canBe(name));
  }

  /** @internal Whether a node is printed into its list, and is not brought there by an alias. */
  holds(node: DataNode): boolean {
    for (let at: DataNode | undefined = node; at; at = at.parent)
      if (this.#items.includes(at)) return at.parent === this.#list;
    return false;
  }

  /** Whether every render that prints it gives it this argument. */
  alwaysHas(name: string): boolean {
    return covers(
      this.args(name).flatMap(({ context, isDead }) => (isDead ? [] : context)),
      this.context,
    );
  }

  /** The places where Jinja may give it arguments that cannot be seen. */
  get hiddenArguments(): Site[] {
    return this.#items.flatMap((item): Site[] => {
      if (item.isDead) return [];
      const printed = [...item.scalars, ...item.entries.flatMap(({ key }) => key ?? [])];
      return item.kind === "hole" ? [item] : printed.filter(({ texts }) => !texts.every(isKnown));
    });
  }

  /** @internal The entries of its `names` that have arguments of their own. */
  get namesEntries(): DataNode[] {
    return this.args("names").flatMap(({ items }) => items.flatMap(({ entries }) => entries));
  }

  /** Its `name` or, where it has `names`, those. */
  get names(): NameValue[] {
    const listed = this.args("names").flatMap((list) => [list, ...list.children]);
    const given = listed.length > 0 && this.alwaysHas("names") ? listed : [...this.args("name"), ...listed];
    return [...given.flatMap(({ scalars }) => scalars), ...this.namesEntries.flatMap(({ key }) => key ?? [])];
  }

  /** Whether the ID stands in for its name in some branch: where there is none, or it is not a string. */
  get isNamedById(): boolean {
    return !(this.alwaysHas("name") || this.alwaysHas("names")) || this.emptyNames.length > 0;
  }

  /** @internal Where its `name` or `names` is seen to be empty in some branch, or not a string. */
  get emptyNames(): DataNode[] {
    const isText = ({ texts, style }: NameValue): boolean =>
      texts.every(
        ({ text }) =>
          text !== "" &&
          !(style === "plain" && /^(?:null|~|true|false|yes|no|on|off|-?[1-9]\d*|0)$/i.test(text)),
      );
    // Bare, Jinja prints `None`, which is a string. A serializer prints `null`.
    const printsNull = ({ printed, source }: NameValue): boolean =>
      /json|yaml/.test(source) &&
      (printed ?? []).some((shape) => shape.kind === "constant" && shape.value === null);
    const printsNoItems = ({ printed }: NameValue): boolean =>
      (printed ?? []).some(
        (shape) => shape.kind === "list" && shape.items.length + shape.merged.length === 0,
      );
    const isEmptyName = ({ scalars }: DataNode): boolean =>
      scalars.length === 0 || !scalars.every(isText) || scalars.some(printsNull);
    const isEmptyList = ({ children, scalars, written }: DataNode): boolean =>
      (children.every(({ isDead }) => isDead) && scalars.length === 0) ||
      written.some((at) => printsNoItems(at) || printsNull(at));
    const lists = this.args("names");
    return (lists.length > 0 ? lists.filter(isEmptyList) : this.args("name").filter(isEmptyName)).filter(
      ({ isDead }) => !isDead,
    );
  }
}

const FUNCTION = /^[\w\0-]+(?:\.[\w\0]+)?$/;
const spellingsOf = (name: NameValue): string[] => name.texts.map(({ text }) => text);

/** Reads the states out of what a render prints. */
export function statesIn(render: Render): State[] {
  const states: State[] = [];
  function readFunction(list: DataNode, id: DataNode | undefined, inExtend: boolean): void {
    const { key, children } = list;
    const written = key ? spellingsOf(key) : [];
    if (!key || !written.every((text) => FUNCTION.test(text))) return;
    const items = [...children, ...(list.scalars.length > 0 ? [list] : [])];
    // In `file:` over `- managed`, a bare word names the function.
    const words = written.some((text) => text.includes("."))
      ? []
      : list.items.filter((item) => item.entries.length === 0 && item.scalars.length > 0);
    const args = items.filter((item) => !words.includes(item));
    for (const word of words) {
      for (const name of word.scalars) {
        const joined = written.flatMap((module) => spellingsOf(name).map((text) => `${module}.${text}`));
        states.push(new State(render, id, name, word, joined, inExtend, args));
      }
    }
    if (words.length === 0) states.push(new State(render, id, key, list, written, inExtend, args));
  }
  function readId(node: DataNode, inExtend: boolean): void {
    for (const list of node.entries) readFunction(list, node, inExtend);
    for (const name of node.scalars) {
      const written = spellingsOf(name);
      if (written.every((text) => FUNCTION.test(text)))
        states.push(new State(render, node, name, node, written, inExtend, []));
    }
  }
  for (const root of render.roots.filter(({ kind }) => kind === "entry")) {
    const isDeclaration = root.key?.texts.some(({ text }) => DECLARATIONS.has(text));
    const lacksId =
      root.items.length > 0 && isKnownModule(root.name?.split(".")[0] ?? "") && root.name?.includes(".");
    if (root.key?.canBe("extend")) for (const node of root.entries) readId(node, true);
    else if (lacksId) readFunction(root, undefined, false);
    else if (!isDeclaration) readId(root, false);
  }
  return states;
}
