// The selector and `--arg`: the parts of a tree that a search or a bulk change is limited to.
import { addTo } from "../base/maps.ts";
import { extentOf } from "../edit/lines.ts";
import type { Span } from "../jinja/ast.ts";
import { holds } from "../jinja/source.ts";
import type { Site } from "../model/values/text.ts";
import type { StateCall } from "../salt/call.ts";
import { searchableText } from "../salt/files.ts";
import { CompiledSelector } from "../salt/selector.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { labelOf } from "../transform/reading.ts";
import { select } from "../transform/selection.ts";
import { type SelectorValues, selectorFrom, selectorOptions } from "../transform/selector-options.ts";
import type { TransformContext } from "../transform/transform.ts";

export const limitOptions = {
  ...selectorOptions,
  function: { ...selectorOptions.function, description: "Only in calls of these state functions" },
  arg: { type: "string", placeholder: "NAME", description: "Only in the value of this argument" },
} as const;

export interface LimitValues extends SelectorValues {
  readonly arg: string | undefined;
}

export const NO_LIMITS: LimitValues = {
  function: undefined,
  id: undefined,
  arg: undefined,
  exceptId: [],
  where: [],
  whereLike: [],
};

export function checkLimits(options: LimitValues): void {
  if (options.arg === "") throw new UsageError("--arg is empty");
  selectorFrom(options);
}

export const isLimited = ({ function: name, id, exceptId, where, whereLike }: SelectorValues): boolean =>
  (name ?? id) !== undefined || exceptId.length + where.length + whereLike.length > 0;

export class Limits {
  /** Absent where there are no limits. */
  readonly #spans: Map<string, Span[]> | undefined;

  /** `mayMatch` tells the text that is worth a warning, where it cannot be told whether it is within the limits. */
  constructor(
    { options, tree, isTarget, warn }: TransformContext<LimitValues>,
    mayMatch: (text: string) => boolean,
  ) {
    if (!isLimited(options) && options.arg === undefined) return;
    const spans = new Map<string, Span[]>();
    this.#spans = spans;
    const selector = new CompiledSelector(selectorFrom(options, options.arg));
    const textOf = ({ path, start, end }: Site): string => tree.read(path).slice(start, end);
    for (const path of tree
      .search(selector.mention)
      .filter((each) => isTarget(each) && tree.holdsStates(each))) {
      tree.tryDocument(path, (document) => {
        const { calls, notes } = select(tree, document, selector, undefined);
        for (const { at, code, message, severity } of mayMatch(searchableText(tree, path)) ? notes : []) {
          const section = document.sectionAt(at.start ?? 0);
          if (severity !== "info" && section && mayMatch(document.textOf(section))) warn(at, code, message);
        }
        const picked = new Set(calls.map(({ node }) => node));
        for (const call of calls) {
          const isShared = call.neighbours.some(
            ({ node, holder }) => holder === call.holder && !picked.has(node),
          );
          for (const site of sitesOf(call, options)) {
            if (!isShared && !site.isPrinted) addTo(spans, path, site);
            else if (mayMatch(textOf(site)))
              warn(
                site,
                "shared-arguments",
                `these lines of ${labelOf(call)} were left alone, since other calls may have them too. Edit them by hand, or run again without the limits`,
              );
          }
        }
      });
    }
  }

  get exist(): boolean {
    return this.#spans !== undefined;
  }

  reach(path: string): boolean {
    return this.#spans?.has(path) ?? true;
  }

  hold(path: string, span: Span): boolean {
    return this.#spans ? (this.#spans.get(path) ?? []).some((each) => holds(each, span)) : true;
  }

  /** Also takes a span, such as a whole state, that has a part within the limits. */
  meet(path: string, span: Span): boolean {
    return this.hold(path, span) || (this.#spans?.get(path) ?? []).some((each) => holds(span, each));
  }
}

function sitesOf(call: StateCall, { function: name, arg }: LimitValues): (Site & { isPrinted: boolean })[] {
  const args = call
    .args(arg)
    .filter(({ isPrinted }) => isPrinted || arg !== undefined)
    .map(({ node, path, isPrinted }) => ({
      path,
      start: node.indicatorEnd,
      end: extentOf(node).end,
      isPrinted,
    }));
  const nodes = arg !== undefined ? [] : name === undefined ? call.idNodes : [call.node, call.holder];
  return [
    ...nodes.map((node) => ({ path: node.path, ...extentOf(node), isPrinted: node.path !== call.path })),
    ...args,
  ];
}
