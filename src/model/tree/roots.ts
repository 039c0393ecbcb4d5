import { posix } from "node:path";
import { UNCACHED } from "../../base/queries.ts";
import { foldersOf, isUnder } from "../../salt/paths.ts";
import { RootEvidence } from "./root-evidence.ts";
import type { TreeSettings } from "./settings.ts";
import type { SaltTree } from "./tree.ts";

/** What the rules know of one file. */
interface Question {
  /** The folders above it, nearest first. */
  readonly folders: readonly string[];
  /** The nearest with a top file, and the outermost with a name such as `pillar`. */
  readonly top: string | undefined;
  readonly named: string | undefined;
  readonly given: { readonly state: readonly string[]; readonly pillar: readonly string[] };
  readonly evidence: RootEvidence;
  isPillar(): boolean;
}

/** A rule's answer that the file has no root, so that no later rule is asked. */
const NONE = Symbol("no root");

interface Rule {
  readonly name: string;
  readonly reason: string;
  /** Gives nothing where the rule does not apply. */
  rootOf(question: Question): string | typeof NONE | undefined;
}

/** A file's root, and the rule that decided. */
export interface Verdict {
  readonly root: string | undefined;
  readonly rule: Pick<Rule, "name" | "reason"> | undefined;
}

const PILLAR_RULES: readonly Rule[] = [
  {
    name: "given",
    reason: "the roots were given",
    rootOf({ folders, given: { state, pillar } }) {
      const nearest = folders.find((folder) => pillar.includes(folder) || state.includes(folder));
      if (nearest && pillar.includes(nearest)) return nearest;
      return nearest || pillar.length > 0 ? NONE : undefined;
    },
  },
  {
    name: "master-config",
    reason: "a master config has the folder of its top file in `pillar_roots`, and not in `file_roots`",
    rootOf: ({ top, named, evidence }) =>
      top && !named && evidence.isConfigured(top, "pillar_roots") && !evidence.isConfigured(top, "file_roots")
        ? top
        : undefined,
  },
  {
    name: "environment",
    reason:
      "its folder stands beside one with a top file, as `pillar/dev/` does beside `pillar/base/top.sls`",
    rootOf: ({ folders, top, named, evidence }) =>
      named && !top && [...evidence.tops].some((other) => posix.dirname(other) === named)
        ? folders[folders.indexOf(named) - 1]
        : undefined,
  },
  {
    name: "top-file",
    reason: "its top file is in a folder that is named as pillar",
    rootOf: ({ top, named }) => (top && named && (top === named || isUnder(named, top)) ? top : undefined),
  },
  {
    name: "folder-name",
    // Under a state top file, `pillar/` may as well be a folder of states: each file's content decides.
    reason: "a folder is named as pillar, and no top file stands above that",
    rootOf: ({ top, named }) => (top ? undefined : named),
  },
];

const STATE_RULES: readonly Rule[] = [
  {
    name: "given",
    reason: "the roots were given",
    rootOf: ({ folders, given: { state } }) =>
      state.length > 0 ? (folders.find((folder) => state.includes(folder)) ?? NONE) : undefined,
  },
  {
    name: "pillar",
    reason: "it is under a pillar root",
    rootOf: ({ isPillar }) => (isPillar() ? NONE : undefined),
  },
  {
    name: "top-file",
    reason: "the folder has a top file or a `FORMULA`",
    rootOf: ({ folders, evidence }) =>
      folders.find((folder) => evidence.tops.has(folder) || evidence.isFormula(folder)),
  },
  {
    name: "environment",
    reason: "the top file in `base/` names the folder beside it as an environment",
    rootOf: ({ folders, evidence }) => folders.find((folder) => evidence.isEnvironmentBesideBase(folder)),
  },
  {
    name: "custom-modules",
    reason: "the folder has `_modules`, `_states` or the like",
    rootOf: ({ folders, evidence }) => folders.find((folder) => evidence.hasLoaderFiles(folder)),
  },
  {
    name: "references",
    reason: "a root must resolve over twice as many includes, imports and URLs as any other folder",
    rootOf({ folders, evidence }) {
      const [best, second] = folders
        .map((folder) => ({ folder, votes: evidence.votesFor(folder) }))
        .sort((a, b) => b.votes - a.votes);
      if (!best?.votes) return undefined;
      return best.votes > 2 * (second?.votes ?? 0) ? best.folder : NONE;
    },
  },
  {
    name: "usual-place",
    reason: "the folder is in a master config's `file_roots`, is `srv/salt`, or is `salt` beside `pillar`",
    rootOf: ({ folders, evidence }) =>
      folders.findLast(
        (folder) => evidence.isConfigured(folder, "file_roots") || evidence.isConventional(folder),
      ),
  },
];

type Kind = "state" | "pillar";

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

/** Works out which folders Salt is given as `file_roots` and `pillar_roots`. The first rule that applies decides. */
export class Roots {
  readonly #given: Question["given"];
  readonly #evidence: RootEvidence;
  readonly #rootOf: Record<Kind, (folder: string) => string | undefined>;

  constructor(tree: SaltTree, { stateRoots = [], pillarRoots = [], queries = UNCACHED }: TreeSettings) {
    const tidy = (root: string): string => posix.normalize(root).replace(/\/$/, "");
    this.#given = { state: stateRoots.map(tidy), pillar: pillarRoots.map(tidy) };
    this.#evidence = new RootEvidence(tree, (path) => this.pillarRootOf(path) !== undefined, queries);
    this.#rootOf = {
      state: queries.define("state root", (folder) => this.verdictOn(folder, "state").root),
      pillar: queries.define("pillar root", (folder) => this.verdictOn(folder, "pillar").root),
    };
  }

  pillarRootOf(path: string): string | undefined {
    return this.#rootOf.pillar(folderOf(path));
  }

  /** Absent where the evidence is too thin: a wrong root would break every import that is written. */
  stateRootOf(path: string): string | undefined {
    return this.#rootOf.state(folderOf(path));
  }

  /** Salt searches the given roots in their order, and one may hold nothing but templates. */
  all(paths: readonly string[], kind: Kind): string[] {
    const found = paths.flatMap((path) =>
      path.endsWith(".sls") ? (this.#rootOf[kind](folderOf(path)) ?? []) : [],
    );
    return [...new Set([...this.#given[kind], ...found.sort()])];
  }

  verdictOn(path: string, kind: Kind): Verdict {
    return this.#decide(kind === "state" ? STATE_RULES : PILLAR_RULES, folderOf(path));
  }

  #decide(rules: readonly Rule[], folder: string): Verdict {
    const evidence = this.#evidence;
    const folders = foldersOf(folder);
    const top = folders.find((each) => evidence.tops.has(each));
    const named = folders.findLast((each) => evidence.isNamedAsPillar(each, top));
    const isPillar = (): boolean => this.pillarRootOf(folder) !== undefined;
    for (const rule of rules) {
      const root = rule.rootOf({ folders, top, named, given: this.#given, evidence, isPillar });
      if (root !== undefined) return { root: root === NONE ? undefined : root, rule };
    }
    return { root: undefined, rule: undefined };
  }
}
