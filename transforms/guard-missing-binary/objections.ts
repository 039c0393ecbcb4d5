import { addTo, couldName, isGlob, type Phrase, type StateCall } from "salt-codemod/internal";
import type { Candidate, Objection } from "./candidates.ts";
import { conditionOf } from "./modules.ts";
import { keyOf, type Link, type Survey } from "./survey.ts";

/** Finds what would break if candidates vanished, and adds it to their objections. */
export class Consequences {
  /** For each candidate, those that name it and so must vanish with it. */
  readonly dependents = new Map<Candidate, Candidate[]>();
  readonly #survey: Survey;
  readonly #guards: ReadonlyMap<string, string>;
  readonly #candidates: ReadonlyMap<string, Candidate>;
  readonly #byOwner = new Map<string, Link[]>();
  /** Links by the name that they spell out. Those that spell out none are under `undefined`. */
  readonly #byTarget = new Map<string | undefined, Link[]>();
  readonly #toSls: Link[] = [];

  /** `guards` has the condition of each call that is guarded already, by `keyOf`. */
  constructor(survey: Survey, candidates: readonly Candidate[], guards: ReadonlyMap<string, string>) {
    this.#survey = survey;
    this.#guards = guards;
    this.#candidates = new Map(
      candidates.flatMap((candidate) =>
        candidate.calls.map(({ start }) => [keyOf(candidate.path, start), candidate]),
      ),
    );
    for (const link of survey.links) {
      const { value } = link.target;
      addTo(this.#byOwner, link.from, link);
      if (link.module === "sls") this.#toSls.push(link);
      else addTo(this.#byTarget, value === undefined || isGlob(value) ? undefined : value, link);
    }
    for (const candidate of candidates) {
      const found = [
        this.#installer(candidate),
        this.#own(candidate),
        this.#named(candidate),
        this.#emptied(candidate),
      ];
      const distinct = new Map(found.flat().map((each) => [`${each.at.path} ${each.at.start}`, each]));
      candidate.objections.push(...distinct.values());
    }
  }

  #linksOf({ path, calls }: Candidate): Link[] {
    return calls.flatMap(({ start }) => this.#byOwner.get(keyOf(path, start)) ?? []);
  }

  #installer(candidate: Candidate): Objection[] {
    const required = this.#linksOf(candidate).filter(
      ({ module, keyword }) => module === "pkg" && !keyword.endsWith("_in"),
    );
    const isNeeded = ({ patterns }: Phrase): boolean =>
      patterns.some(([name = "", ...rest]) => rest.length === 0 && candidate.needs.packages.includes(name));
    const at = [...this.#survey.packagesWith(candidate.path), ...required.map(({ target }) => target)].find(
      isNeeded,
    );
    const message =
      "the same run installs its binary here, and a guard would skip it until the next run. " +
      "Have it `require` the package instead";
    return at ? [{ at, code: "installed-here", message }] : [];
  }

  /** A state of its own module cannot run without the binary anyway. */
  #own(candidate: Candidate): Objection[] {
    const modules = candidate.calls.map(({ names }) => names.module);
    return this.#linksOf(candidate)
      .filter(({ keyword, module }) => keyword.endsWith("_in") && !modules.includes(module))
      .map(({ keyword, target }) => ({
        at: target,
        code: "has-dependents",
        message: `its \`${keyword}\` would vanish with it, and ${target.text} would go on without it`,
      }));
  }

  #named(candidate: Candidate): Objection[] {
    return candidate.calls.flatMap(({ names }) => {
      const values = [...names.ids, ...names.names].map(({ value }) => value);
      const keys = values.includes(undefined) ? this.#byTarget.keys() : [undefined, ...values];
      return [...keys]
        .flatMap((key) => this.#byTarget.get(key) ?? [])
        .flatMap((link): Objection[] => {
          const isExtend = link.keyword === "extend";
          const naming = couldName(
            isExtend && candidate.isWholeId ? { ...link, module: undefined } : link,
            names,
          );
          const isUntyped = link.module === undefined;
          if (
            !naming ||
            (!naming.isCertain && this.#survey.resolves(isExtend ? { ...link, module: "" } : link))
          )
            return [];
          if ((isUntyped && naming.by === "id" && !candidate.isWholeId) || this.#goesWith(link, candidate))
            return [];
          const message = `this \`${link.keyword}\` ${naming.isCertain ? "names" : "could name"} it, and would be left dangling`;
          const isDoubt = !naming.isCertain && (isUntyped || link.module !== names.module);
          return [{ at: link.target, code: "referenced", message, isDoubt }];
        });
    });
  }

  #emptied(candidate: Candidate): Objection[] {
    const { path, start } = candidate;
    const vanishes = (call: StateCall): boolean => this.#candidates.has(keyOf(call.path, call.start));
    return this.#survey.printersOf(path).flatMap((sls) => {
      const links = this.#toSls.filter(({ target }) => this.#survey.namesSls(target, sls));
      if (links.length === 0 || !this.#survey.couldEmpty(sls, vanishes, path, start)) return [];
      return links
        .filter((link) => !this.#goesWith(link, candidate))
        .map(({ keyword, target }) => ({
          at: target,
          code: "empty-sls",
          message: `this \`${keyword}\` names ${sls}, which could be left with no state`,
          isDoubt: target.value === undefined,
        }));
    });
  }

  /** Whether the call that has a link vanishes whenever the candidate does. */
  #goesWith({ from }: Link, candidate: Candidate): boolean {
    const owner = this.#candidates.get(from);
    if ((owner ? conditionOf(owner.needs) : this.#guards.get(from)) !== conditionOf(candidate.needs))
      return false;
    if (owner && owner !== candidate) addTo(this.dependents, candidate, owner);
    return true;
  }
}
