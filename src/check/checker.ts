import { memoized, once } from "../base/maps.ts";
import { locator } from "../jinja/source.ts";
import { asApplied, isCompiled, isRenderedBySalt } from "../model/references/purposes.ts";
import type { Render } from "../model/render/render.ts";
import type { CheckSettings } from "../model/tree/settings.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { TreeIndex } from "../model/tree-index.ts";
import { searchableText } from "../salt/files.ts";
import { fnmatch } from "../salt/globs.ts";
import type { Release } from "../salt/releases.ts";
import { type Vocabulary, vocabularyOf } from "../salt/vocabulary.ts";
import type { Finding, Place } from "./finding.ts";

/** What the checkers of one tree have in common. */
export class CheckSession {
  readonly tree: SaltTree;
  readonly salt: Vocabulary;
  readonly external: readonly string[];
  readonly locatorOf = memoized((path: string) => locator(searchableText(this.tree, path)));
  /** A render as Salt uses it. Absent if Salt does not make it. */
  readonly asUsed = memoized((render: Render) =>
    isRenderedBySalt(this.tree, render) ? asApplied(this.tree, render) : undefined,
  );
  readonly shared = new Map<unknown, () => readonly Finding[]>();

  constructor(tree: SaltTree, { salt, external = [] }: CheckSettings) {
    this.tree = tree;
    this.salt = vocabularyOf(salt);
    this.external = external;
  }
}

/** What a rule is given to ask the model with, and to answer. */
export class Checker {
  readonly tree: SaltTree;
  readonly index: TreeIndex;
  readonly salt: Vocabulary;
  readonly findings: Finding[] = [];
  /** The renders of the SLS files, top files and templates that Salt makes. */
  readonly renders: readonly Render[];
  /** Those of them that Salt compiles as states. */
  readonly stateRenders: readonly Render[];
  readonly #session: CheckSession;

  constructor(session: CheckSession, renders: readonly Render[]) {
    const { tree } = session;
    this.#session = session;
    this.tree = tree;
    this.index = tree.index;
    this.salt = session.salt;
    this.renders = renders.flatMap((render) => session.asUsed(render) ?? []);
    this.stateRenders = this.renders.filter((render) => isCompiled(tree, render));
  }

  /** Checks something that many renders share, such as an imported file. `check` is run once for each `subject`. */
  checkShared(subject: unknown, check: (checker: Checker) => void): void {
    const { shared } = this.#session;
    const findings =
      shared.get(subject) ??
      once(() => {
        const checker = new Checker(this.#session, []);
        check(checker);
        return checker.findings;
      });
    shared.set(subject, findings);
    for (const finding of findings()) this.findings.push(finding);
  }

  /** "Salt", or "Salt 3008" where one release was chosen. */
  get saltName(): string {
    const [only, other] = this.salt.releases;
    return other ? "Salt" : `Salt ${only}`;
  }

  /** The severity of a mistake that fails from a release on. There is none if no chosen release is so late. */
  severityFrom(first: Release): Finding["severity"] | undefined {
    const failing = this.salt.releases.filter((release) => release >= first).length;
    return failing === 0 ? undefined : failing === this.salt.releases.length ? "error" : "warning";
  }

  report({ at: { path, start }, ...rest }: Finding, render?: Render): void {
    const finding = { ...rest, at: { path, start } };
    const isOwn = !render || render.path === path;
    // Other files may print the same line to another effect.
    this.findings.push(isOwn ? finding : { ...finding, entry: render.path, fix: undefined });
  }

  /** Whether the project file declares one of these names. */
  isExternal(...names: readonly string[]): boolean {
    return this.#session.external.some((glob) => names.some((name) => fnmatch(name, glob)));
  }

  /** `lack` is a sentence on what the tree does not have. `name` stands for all that is told in one warning. */
  reportExternal(at: Place, name: string, lack: string): void {
    const message = `${lack}. If it comes from elsewhere, add \`${name}\` to \`check: external:\` in the project file`;
    this.report({
      code: "external-name",
      severity: "warning",
      at,
      subject: name,
      nameInGroup: name,
      message,
    });
  }

  /** `path:line`. */
  place({ path, start }: Place): string {
    return `${path}:${this.#session.locatorOf(path)(start).line}`;
  }
}
