import { closure } from "../../base/maps.ts";
import { namedBy, type ReferenceKind } from "../../salt/invocations.ts";
import { isRequisiteKeyword } from "../../salt/requisites.ts";
import type { Load, Render } from "../render/render.ts";
import type { State } from "../states/states.ts";
import type { NameValue } from "../values/name-value.ts";
import type { DataNode } from "../values/node.ts";
import { type PartialString, type Site, slice } from "../values/text.ts";
import { rootsOf } from "../values/value.ts";
import { mayBeJoinedUrl } from "./built-paths.ts";
import { referenceArgumentsIn } from "./reference-arguments.ts";
import type { Via } from "./via.ts";

/** A reference to a state, an SLS or a file, with one of the texts that it may have. Its place is that of `at`. */
export interface Use extends Site {
  readonly kind: "state" | "sls" | "file";
  readonly via: Via;
  /** @internal */
  readonly render: Render;
  /** @internal */
  readonly at: NameValue;
  /** The name. It may be only a part of `whole`, as a URL's path is. */
  readonly name: PartialString;
  /** @internal */
  readonly whole: PartialString;
  /** @internal */
  readonly offset: number;
  readonly isDead: boolean;
  /** @internal Whether it names something under the pillar roots. */
  readonly inPillar: boolean;
  /** The state that has it. */
  readonly owner?: State | undefined;
  /** @internal The node whose value, or key, it is. */
  readonly node?: DataNode | undefined;
  /** As in `file: x`. */
  readonly module?: string | undefined;
  /** @internal */
  readonly environment?: string | undefined;
  /** @internal For a top file's entry, its target. */
  readonly matcher?: DataNode | undefined;
  /** @internal */
  readonly load?: Load | undefined;
  /** @internal What a function that is handed it takes it for. */
  readonly named?: ReferenceKind | undefined;
  /** @internal The folders that `files_switch` looks in. */
  readonly folders?: readonly string[] | undefined;
}

type Details = Pick<Use, "kind" | "via"> &
  Partial<
    Pick<
      Use,
      | "isDead"
      | "inPillar"
      | "owner"
      | "node"
      | "module"
      | "environment"
      | "matcher"
      | "load"
      | "named"
      | "folders"
    >
  >;

const URL_PATH = /(?<=salt:\/\/+\|?)[^\s/"'?,;|)\]][^\s"'?,;|)\]]*/g;
/** Where the URL is the whole value, its path may hold any character. */
const WHOLE_URL_PATH = /(?<=^salt:\/\/+\|?)[^/|?][^?\n]*?(?=\?|$)/g;
/** `file.recurse` can deliver the whole root. */
const ROOT_URL_PATH = /(?<=^salt:\/\/+)$/g;
const RETURN_ID = /(?<=^[^|]*_\|-).*?(?=_\|-)/g;
/** The targets in requisites that Jinja prints as text, such as `- file: a` or `a, sls: b`. */
const STATE_IN_ITEMS =
  /(?<=(?:^|[,\n[])\s*(?:- +)?(?:(?!sls:)[\w.]+: +)?["']?)(?![-\s["']|[\w.]+: )[^,\n\]"']*[^,\s\]"']/g;
const SLS_IN_ITEMS = /(?<=\bsls: +["']?)[^,\s\]"']+/g;
const PARTS: Partial<Record<ReferenceKind, RegExp>> = {
  sls: /[^,\s]+/g,
  id: /[^,]+/g,
  defaults: /^[^:]+/g,
  file: /^(?!salt:).+/g,
};
export const TOP_OPTIONS = new Set(["match", "order", "ignore_missing"]);

export function usesIn(render: Render): Use[] {
  const reader = new UseReader(render);
  const { kind } = render.entry;
  reader.readTrace();
  if (kind === "top") reader.readTop();
  if (kind === "states" || kind === "pillar" || kind === "top") reader.readDeclarations();
  for (const state of render.states) reader.readState(state);
  reader.readData();
  return reader.uses;
}

class UseReader {
  readonly uses: Use[] = [];
  readonly #render: Render;
  readonly #sources = new Set<NameValue>();

  constructor(render: Render) {
    this.#render = render;
  }

  /** `parts` finds the names in a text that has more than a name. */
  #add(at: NameValue, details: Details, parts?: RegExp): void {
    const { path, start, end } = at;
    const isDead = details.node?.isDead ?? false;
    for (const whole of at.texts) {
      const isAll = !parts || (parts === URL_PATH && mayBeJoinedUrl(whole));
      const found = isAll ? [{ index: 0, 0: whole.text }] : [...whole.text.matchAll(parts)];
      for (const { index: offset, 0: text } of found) {
        const name = slice(whole, offset, offset + text.length);
        const environment =
          details.environment ??
          /^\?(?:.*&)?(?:salt)?env=([\w-]+)/.exec(whole.text.slice(offset + text.length))?.[1];
        this.uses.push({
          path,
          start,
          end,
          render: this.#render,
          at,
          name,
          whole,
          offset,
          isDead,
          inPillar: false,
          ...details,
          environment,
        });
      }
    }
  }

  #addValues(node: DataNode, details: Details): void {
    for (const at of node.scalars) this.#add(at, { node, ...details });
  }

  #addNamed(at: NameValue, named: ReferenceKind, details: Pick<Details, "isDead" | "node">): void {
    const kind = named === "sls" ? "sls" : named === "id" ? "state" : "file";
    this.#add(
      at,
      {
        ...details,
        kind,
        named,
        via: named.endsWith("prefix") ? "prefix" : "invocation",
        inPillar: named === "pillar file",
      },
      PARTS[named],
    );
  }

  readTrace(): void {
    const { trace, entry } = this.#render;
    for (const load of trace.loads)
      this.#add(load.at, { kind: "file", via: "load", load, isDead: load.isDead, inPillar: entry.isPillar });
    const { parts } = trace;
    for (const { at, isDead } of parts.flatMap(({ strings }) => strings)) {
      this.#add(at, { kind: "file", via: "url", isDead }, URL_PATH);
      this.#add(at, { kind: "state", via: "return", isDead }, RETURN_ID);
    }
    for (const { at, folders, isDead } of parts.flatMap(({ switches }) => switches))
      this.#add(at, { kind: "file", via: "files_switch", folders, isDead });
    for (const { called, parameter, at, isDead } of parts.flatMap(({ invocations }) => invocations)) {
      const named = namedBy(called, parameter);
      if (named) this.#addNamed(at, named, { isDead });
    }
  }

  readTop(): void {
    const { roots, entry } = this.#render;
    for (const root of roots.filter(({ name }) => name !== "include")) {
      for (const matcher of root.entries) {
        const visit = (node: DataNode, environment: string | undefined): void => {
          this.#addValues(node, { kind: "sls", via: "top", inPillar: entry.isPillar, matcher, environment });
          for (const child of node.children)
            if (!TOP_OPTIONS.has(child.name ?? "")) visit(child, child.name ?? environment);
        };
        visit(matcher, root.name);
      }
    }
  }

  readDeclarations(): void {
    const { roots, entry } = this.#render;
    const include = { kind: "sls", via: "include", inPillar: entry.isPillar } as const;
    for (const list of roots.filter(({ key }) => key?.canBe("include"))) {
      for (const node of [list, ...list.items, ...list.holes]) {
        this.#addValues(node, include);
        // A mapping is `name: {key: ...}` in pillar, and `environment: name` in states.
        for (const inner of node.entries) {
          if (entry.isPillar && inner.key) this.#add(inner.key, { ...include, node: inner });
          else this.#addValues(inner, { ...include, environment: inner.name });
        }
      }
    }
    for (const list of entry.kind === "states" ? roots.filter(({ name }) => name === "exclude") : []) {
      for (const node of list.items.flatMap((item) => [item, ...item.entries]))
        this.#addValues(node, { kind: node.name === "id" ? "state" : "sls", via: "exclude" });
    }
  }

  readState(owner: State): void {
    const { id, module, isDead } = owner;
    if (owner.inExtend && id) this.#add(id, { kind: "state", via: "extend", owner, module, isDead });
    const nested = owner.namesEntries.flatMap(({ items }) => items.flatMap(({ entries }) => entries));
    for (const list of [...owner.args(), ...nested]) {
      const { name = "" } = list;
      if (isRequisiteKeyword(name)) this.#readRequisites(list, name, owner);
      else if (name === "source" || name === "sources")
        for (const node of list.descendants()) this.#readSource(node, owner);
    }
    const isScript =
      module === "cmd" && owner.function?.endsWith("script") && owner.args("source").length === 0;
    for (const at of isScript ? [...owner.names, ...(id ? [id] : [])] : []) {
      this.#sources.add(at);
      this.#add(at, { kind: "file", via: "source", owner, isDead }, URL_PATH);
    }
  }

  #readRequisites(list: DataNode, via: Via, owner: State): void {
    for (const node of [list, ...list.children, ...list.items.flatMap(({ entries }) => entries)]) {
      if ((node === list || node.kind !== "entry") && node.scalars.some(spellsItems)) {
        for (const at of node.scalars) {
          this.#add(at, { kind: "state", via, owner, node }, STATE_IN_ITEMS);
          this.#add(at, { kind: "sls", via, owner, node }, SLS_IN_ITEMS);
        }
        continue;
      }
      const type = node === list ? undefined : node.name?.split(".")[0];
      this.#addValues(node, {
        kind: type === "sls" ? "sls" : "state",
        via,
        owner,
        module: type === "id" || type === "sls" ? undefined : type,
      });
    }
  }

  #readSource(node: DataNode, owner: State): void {
    // An item may map a URL to its hash.
    for (const at of node.key?.source.startsWith("salt://") ? [node.key] : node.scalars) {
      this.#sources.add(at);
      const isWhole = at.texts.every(
        ({ text }) => !/\n| salt:/.test(text.trim()) && text.startsWith("salt://"),
      );
      this.#add(at, { kind: "file", via: "source", owner, node }, isWhole ? WHOLE_URL_PATH : URL_PATH);
      if (owner.function === "file.recurse")
        this.#add(at, { kind: "file", via: "source", owner, node }, ROOT_URL_PATH);
    }
  }

  /** Any string with `salt://` in it is taken for a reference, and so is what Salt's own functions are told to run. */
  readData(): void {
    const { roots, trace } = this.#render;
    for (const node of [
      ...referringNodes(roots),
      ...trace.parts.flatMap(({ data }) => referringNodes(data)),
    ]) {
      for (const at of node.key ? [node.key, ...node.written] : node.written)
        if ((holdsUrl(at) || printsUrl(node)) && !this.#sources.has(at))
          this.#add(at, { kind: "file", via: "url", node }, URL_PATH);
      for (const { at, named, node: holder } of referenceArgumentsIn(node))
        this.#addNamed(at, named, { node: holder });
      for (const inner of isReactor(node) ? node.descendants() : [])
        for (const at of inner.scalars)
          this.#add(at, { kind: "file", via: "reactor", node: inner }, /^\/.*/g);
    }
  }
}

/** Whether an expression prints text that YAML takes for items, and not for one name. */
const spellsItems = ({ printed, texts }: NameValue): boolean =>
  printed !== undefined && texts.some(({ text }) => /^\s*(?:- |\[)|^\s*[\w.]+: |, /.test(text));
const holdsUrl = ({ style, source }: NameValue): boolean => style !== "data" && source.includes("salt://");
/** Lines that Jinja puts together as text. A Jinja string that has the URL is a use itself. */
const printsUrl = ({ kind, written }: DataNode): boolean =>
  kind === "hole" &&
  written.some(({ texts }) =>
    texts.some(({ pieces }) => pieces.some(({ text, literal }) => !literal && text.includes("salt://"))),
  );
const isReactor = ({ key }: DataNode): boolean => key?.source === "reactor" || key?.source === "reactors";

/** Many renders share the data of one file. */
const referring = new WeakMap<readonly DataNode[], DataNode[]>();

function referringNodes(roots: readonly DataNode[]): DataNode[] {
  const printedBy = (at: NameValue): DataNode[] =>
    at.source.startsWith("{") ? rootsOf(at.printed ?? []) : [];
  const found =
    referring.get(roots) ??
    [
      ...closure(roots, ({ nested, written }) =>
        written.length > 0 ? [...nested, ...written.flatMap(printedBy)] : nested,
      ),
    ].filter(
      (node) =>
        node.written.some(holdsUrl) ||
        (node.key && holdsUrl(node.key)) ||
        printsUrl(node) ||
        isReactor(node) ||
        referenceArgumentsIn(node).length > 0,
    );
  referring.set(roots, found);
  return found;
}
