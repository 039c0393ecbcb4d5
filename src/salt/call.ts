import { canBeTaken, canCoexist, covers } from "../document/logic.ts";
import { maySkip } from "../document/loop-control.ts";
import type { Scalar, YamlNode } from "../document/node.ts";
import { refusal } from "../edit/operation.ts";
import { yamlString } from "../edit/quote.ts";
import { scalarToEntry } from "../edit/replace.ts";
import { itemSnippet } from "../edit/snippet.ts";
import { unaliased } from "./anchors.ts";
import { Argument, argumentYaml } from "./argument.ts";
import { addition, sharedByUsers } from "./call-edits.ts";
import type { SaltDocument } from "./document.ts";
import { type Edit, edit, editAt } from "./edit.ts";
import type { Intent, Pattern } from "./intent.ts";
import type { Surroundings } from "./surroundings.ts";

/**
 * `entry`: `file.managed:` over a list. `short`: `id: file.managed`. `split`: `file:` over `- managed`.
 * `module`: `file:` over a list with no function, as `extend` allows.
 */
export type CallForm = "entry" | "short" | "split" | "module";

export interface CallParts {
  readonly form: CallForm;
  /** The entry whose value is the argument list. In the short form, the ID's. */
  readonly node: YamlNode;
  /** The text that names the function, and the node that it is the key or value of. */
  readonly name: Scalar;
  readonly holder: YamlNode;
  readonly idNodes: readonly YamlNode[];
  readonly inExtend: boolean;
  /** For an entry of `names`, the call that has it. Its own arguments replace that call's. */
  readonly parent?: StateCall | undefined;
}

/** One state function under one ID. */
export class StateCall implements CallParts {
  readonly form: CallForm;
  readonly node: YamlNode;
  readonly name: Scalar;
  readonly holder: YamlNode;
  /** The ID's entry. There are several where Jinja picks the ID line, and none where a macro's caller prints it. */
  readonly idNodes: readonly YamlNode[];
  readonly inExtend: boolean;
  readonly parent: StateCall | undefined;
  /** `module.function`, with any Jinja as it is written. */
  readonly function: string;
  /** The ID, with any Jinja as it is written. */
  readonly id: string;
  readonly #calls: () => readonly StateCall[];
  #arguments: Argument[] | undefined;
  #namesEntries: StateCall[] | undefined;
  #surroundings: Surroundings | undefined;

  /** `calls` gives all the calls that might share lines with this one. */
  constructor(parts: CallParts, calls: () => readonly StateCall[]) {
    ({
      form: this.form,
      node: this.node,
      name: this.name,
      holder: this.holder,
      idNodes: this.idNodes,
      inExtend: this.inExtend,
      parent: this.parent,
    } = parts);
    const written = parts.form === "split" ? `${parts.node.key?.text}.${parts.name.text}` : parts.name.text;
    this.function = parts.parent?.function ?? written;
    this.id = parts.idNodes[0]?.key?.text ?? "";
    this.#calls = calls;
  }

  /** @internal The same call, seen with what is printed into it from elsewhere. */
  within(surroundings: Surroundings): StateCall {
    const whole = new StateCall(this, () => this.#calls().map((call) => (call === this ? whole : call)));
    whole.#surroundings = surroundings;
    return whole;
  }

  /** @internal */
  get surroundings(): Surroundings | undefined {
    return this.#surroundings ?? this.parent?.surroundings;
  }

  get path(): string {
    return this.node.path;
  }

  get document(): SaltDocument {
    return this.node.file as SaltDocument;
  }

  get start(): number {
    return this.name.start;
  }

  get end(): number {
    return this.node.end;
  }

  get module(): string {
    return this.function.split(".")[0] ?? "";
  }

  /** The literal parts of `function`. There is one unless Jinja prints some of it. */
  get functionPattern(): Pattern {
    if (this.parent) return this.parent.functionPattern;
    if (this.form !== "split") return this.name.pattern;
    const [first = "", ...rest] = this.name.pattern;
    const module = this.node.key?.pattern ?? [""];
    return [...module.slice(0, -1), `${module.at(-1)}.${first}`, ...rest];
  }

  get idPattern(): Pattern {
    return (this.idNodes.length === 1 && this.idNodes[0]?.key?.pattern) || ["", ""];
  }

  get conditions(): string[] {
    return this.name.conditions;
  }

  /** The items of the argument list that can be printed together with this function. */
  get #children(): YamlNode[] {
    if (this.form === "short") return [];
    if (this.form !== "split") return this.node.children;
    return this.node.children.filter(
      (child) => child !== this.holder && canCoexist(child.context, this.holder.context),
    );
  }

  /** Every argument that some branch gives it, or only those with one name. */
  args(name?: string): Argument[] {
    if (!this.#arguments) {
      this.#arguments = [];
      for (const item of this.#children.filter((child) => !this.surroundings?.isForeign(child)))
        for (const entry of item.entries) this.#arguments.push(new Argument(this, item, entry));
      this.#arguments.push(...(this.surroundings?.printed(this) ?? []));
    }
    return name === undefined
      ? this.#arguments
      : this.#arguments.filter((argument) => argument.name === name);
  }

  /** The entries of its `names` that have arguments of their own, each as a call. */
  get namesEntries(): StateCall[] {
    const { idNodes, inExtend } = this;
    this.#namesEntries ??= (this.parent ? [] : this.args("names"))
      .flatMap(({ items }) => items.flatMap(({ entries }) => entries))
      .flatMap((node) => {
        if (!node.key) return [];
        const parts = {
          form: "entry",
          node,
          name: node.key,
          holder: node,
          idNodes,
          inExtend,
          parent: this,
        } as const;
        return new StateCall(parts, () => this.namesEntries);
      });
    return this.#namesEntries;
  }

  /** Whether some branch gives it this argument. */
  has(name: string): boolean {
    return this.args(name).length > 0;
  }

  /** Whether every branch gives it this argument. */
  alwaysHas(name: string): boolean {
    if (this.#surroundings && this.args(name).some(({ isPrinted }) => isPrinted))
      return this.#surroundings.alwaysHas(name);
    return covers(
      this.args(name).flatMap(({ item, node }) =>
        canBeTaken(item, this.name.context) || maySkip(item) ? [] : [node],
      ),
      this.name.context,
    );
  }

  /** The places where Jinja, or an alias, may give it arguments that cannot be seen. */
  get hiddenArguments(): (YamlNode | Scalar)[] {
    const own = this.#ownHiddenArguments;
    return this.#surroundings?.hidden(own) ?? own;
  }

  /** Whether an argument of this name could be among the hidden ones. */
  mayHide(name: string): boolean {
    return this.hiddenArguments.length > 0 && (this.#surroundings?.mayHide(name) ?? true);
  }

  get #ownHiddenArguments(): (YamlNode | Scalar)[] {
    if (this.form === "short") return [];
    const printed = this.#children.filter(
      (child) => child.kind === "hole" || child.scalars.some(({ literal }) => literal === undefined),
    );
    const keys = this.args().flatMap(({ node }) =>
      node.key && (node.name === undefined || node.name === "<<") ? [node.key] : [],
    );
    return [...this.node.scalars, ...printed, ...keys];
  }

  /** The calls that a line of this one's argument list belongs to, in one branch or another. */
  sharersOf(item: YamlNode): StateCall[] {
    if (item.parents.length === 1 && this.form === "entry") return [this];
    return this.#calls().filter(
      (call) => item.parents.includes(call.node) && (call === this || call.#children.includes(item)),
    );
  }

  /** Marks an edit as changing these arguments of this call. */
  intending(made: Edit, ...names: readonly string[]): Edit {
    const intent: Intent = { kind: "arguments", id: this.idPattern, function: this.function, names };
    return edit.intending(made, intent);
  }

  /** Adds `- name: value` after the last argument: in every branch, or in those that print `beside`. */
  addArg(name: string, value: string, beside?: Argument): Edit {
    const node = this.surroundings && this.form === "entry" ? unaliased(this.node) : this.node;
    const item = (): string => itemSnippet(argumentYaml(node, name, value));
    if (beside?.isPrinted) return beside.addSibling(name, value);
    const anchor = beside?.node ?? (this.form === "entry" ? node : this.holder);
    const blurred = this.args().find(({ node: { key } }) => key?.varies && key.variants.includes(name));
    if (blurred)
      return editAt(blurred.node, () =>
        refusal("templated", `in some Jinja branches this key is \`${name}\` already`),
      );
    const made =
      this.form === "short"
        ? editAt(node, () => scalarToEntry(node, this.name, item()), value)
        : addition(this, node, item, value, { beside: anchor });
    const marked = this.intending({ ...made, start: this.start }, name);
    if (this.parent) return sharedByUsers(this, this.node.parents[0] ?? node, marked);
    return beside ? beside.inSharedBranches(marked) : marked;
  }

  /** Adds a list argument that has one item. */
  addList(name: string, item: string, beside?: Argument): Edit {
    return this.addArg(name, itemSnippet(item), beside);
  }

  /** The other calls that one render can print under the same ID. */
  get neighbours(): StateCall[] {
    const sharesId = (other: StateCall): boolean =>
      other.idNodes.some((idNode) => this.idNodes.includes(idNode));
    return this.#calls().filter(
      (other) => other !== this && sharesId(other) && canCoexist(other.name.context, this.name.context),
    );
  }

  /** Renames the function. `to` is `module.function`. */
  rename(to: string): Edit[] {
    const intent: Intent = { kind: "function", id: this.idPattern, from: this.function, to };
    const replaced = (node: YamlNode, scalar: Scalar, text: string): Edit =>
      scalar.literal === undefined || yamlString(text) !== text
        ? editAt(node, () => refusal("templated-function", "Jinja prints part of the function's name"))
        : edit.replaceText(node, scalar, scalar.literal, text);
    const [module = "", name = ""] = to.split(".");
    if (this.form === "module" && this.surroundings)
      return module === this.module ? [] : [edit.intending(replaced(this.holder, this.name, module), intent)];
    if (this.form !== "split") return [edit.intending(replaced(this.holder, this.name, to), intent)];
    const edits = name === this.name.literal ? [] : [replaced(this.holder, this.name, name)];
    if (module !== this.module && this.node.key) {
      const owners = this.#calls().flatMap((call) =>
        call.node === this.node ? [{ path: call.path, start: call.start }] : [],
      );
      edits.push({
        ...replaced(this.node, this.node.key, module),
        sharing: { owner: { path: this.path, start: this.start }, owners },
      });
    }
    return edits.map((made) => edit.intending(made, intent));
  }
}
