import { memoized } from "../base/maps.ts";
import { locator } from "../jinja/source.ts";
import type { TreeIndex } from "../model/index.ts";
import { asApplied, isCompiled, isRenderedBySalt } from "../model/purposes.ts";
import type { Render } from "../model/render.ts";
import type { CheckSettings, SaltTree } from "../model/tree.ts";
import { searchableText } from "../salt/files.ts";
import { fnmatch } from "../salt/globs.ts";
import type { Release } from "../salt/releases.ts";
import { type Vocabulary, vocabularyOf } from "../salt/vocabulary.ts";
import type { Finding, Place } from "./finding.ts";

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
  readonly #external: readonly string[];

  constructor(tree: SaltTree, { salt, external = [] }: CheckSettings, renders = tree.index.renders) {
    this.tree = tree;
    this.index = tree.index;
    this.salt = vocabularyOf(salt);
    this.#external = external;
    this.renders = renders
      .filter((render) => isRenderedBySalt(tree, render))
      .map((render) => asApplied(tree, render));
    this.stateRenders = this.renders.filter((render) => isCompiled(tree, render));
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

  report(finding: Finding, render?: Render): void {
    const isOwn = !render || render.path === finding.at.path;
    // Other files may print the same line to another effect.
    this.findings.push(isOwn ? finding : { ...finding, entry: render.path, fix: undefined });
  }

  /** Whether the project file declares one of these names. */
  isExternal(...names: readonly string[]): boolean {
    return this.#external.some((glob) => names.some((name) => fnmatch(name, glob)));
  }

  /** `lack` is a sentence on what the tree does not have. `name` stands for all that is told in one warning. */
  reportExternal(at: Place, name: string, lack: string): void {
    const message = `${lack}. If it comes from elsewhere, add \`${name}\` to \`check: external:\` in the project file`;
    this.report({ code: "external-name", severity: "warning", at, subject: name, inCrowd: name, message });
  }

  readonly #locator = memoized((path: string) => locator(searchableText(this.tree, path)));

  /** `path:line`. */
  place({ path, start }: Place): string {
    return `${path}:${this.#locator(path)(start).line}`;
  }
}
