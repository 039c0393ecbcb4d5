import { memoized } from "../base/maps.ts";
import { checkAliases } from "../document/aliases.ts";
import type { Body } from "../document/context.ts";
import type { Section } from "../document/section.ts";
import { type Templating, YamlTemplate } from "../document/template.ts";
import type { StateCall } from "./call.ts";
import { callsUnder } from "./calls.ts";
import { type Match, matchesIn } from "./patterns/matches.ts";
import { CodePattern } from "./patterns/pattern.ts";

/** A transform asks each file for the same few. */
const compile = memoized((pattern: string) => new CodePattern(pattern));

/** One file of a Salt tree, as a Jinja template that prints YAML. */
export class SaltDocument extends YamlTemplate {
  /** The calls that the running transform's `select` picks here. */
  selected: readonly StateCall[] = [];
  readonly #calls = new Map<Section, StateCall[]>();

  constructor(path: string, source: string, templating: Templating = {}) {
    super(path, source, templating);
    checkAliases(this);
  }

  /** Where a pattern of Jinja or YAML matches, in source order. `captures` narrows some of its variables. */
  find(pattern: string, captures?: Readonly<Record<string, RegExp>>): Match[] {
    const compiled = captures ? new CodePattern(pattern, captures) : compile(pattern);
    return matchesIn(
      this,
      compiled,
      () => /\.(?:sls|ya?ml)$/.test(this.path),
      undefined,
      (body) => isPrinted(body) && this.path.endsWith(".sls"),
    );
  }

  /** Every call that the file prints, in every branch, loop and macro. */
  get calls(): StateCall[] {
    return this.callsMentioning(undefined);
  }

  /** As `calls`, but it parses only the states whose source matches, which is much faster. */
  callsMentioning(mention: RegExp | undefined): StateCall[] {
    const calls = this.outline.bodies.filter(isPrinted).flatMap((body) => this.callsIn(body, mention));
    return calls.sort((a, b) => a.start - b.start);
  }

  /** The calls in one body, even if it is captured and not printed. */
  callsIn(body: Body, mention: RegExp | undefined): StateCall[] {
    return this.callsInSections(body, this.sections(body, mention));
  }

  /** @internal */
  callsInSections(body: Body, sections: readonly Section[]): StateCall[] {
    return sections.flatMap((section) => {
      const { roots } = section.content;
      const isFragment =
        body.scope !== undefined || !this.path.endsWith(".sls") || (roots[0]?.column ?? 0) > 0;
      const calls = this.#calls.get(section) ?? callsUnder(roots, isFragment);
      this.#calls.set(section, calls);
      return calls;
    });
  }
}

/** Whether a body reaches the output as it is written. What becomes of a captured one cannot be known. */
export function isPrinted({ scope }: Body): boolean {
  if (!scope || ["macro", "call", "block"].includes(scope.tag.name)) return true;
  const [filter] = scope.tag.expressions;
  return (
    scope.tag.name === "filter" && filter?.type === "Filter" && filter.name === "indent" && !filter.operand
  );
}
