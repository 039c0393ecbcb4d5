import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { JinjaOptions } from "../jinja/ast.ts";
import { testsIn } from "../jinja/conditions.ts";
import { within } from "../run/disk/root.ts";
import type { Assumptions, Profile, ProfileData } from "../run/profile.ts";
import { isMasterConfig } from "../salt/settings.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { MASTER_SETTINGS } from "./coverage.ts";
import { type Compilation, type Job, runDriver } from "./run-driver.ts";
import type { Applicable, Side } from "./side.ts";

export interface Request
  extends Pick<Job, "python" | "trust" | "timeout" | "signal" | "texts" | "profileMoves" | "plannedMoves"> {
  /** The real tree, which a profile's paths start from. */
  readonly root: string;
  readonly profile: Profile;
  readonly units: readonly Applicable[];
  /** The files whose lines are counted. */
  readonly watched: Iterable<string>;
  /** A file's path on this side, given its path after the change. */
  readonly pathOf: (path: string) => string;
}

/** Has Salt compile one side for one profile. */
export function compile(
  side: Side,
  { root, watched, pathOf, profile, ...request }: Request,
): Promise<Compilation> {
  const { assume = {}, ...given } = profile;
  for (const key of ["grains", "pillar", "mocks", "config"] as const)
    given[key] = [profile[key] ?? []].flat().map((data): ProfileData => {
      if (typeof data !== "string") return data;
      const path = resolve(root, data);
      if (!existsSync(path)) throw new UsageError(`The ${key} file ${path} does not exist`);
      // A pillar file in the tree, such as a formula's example, may be part of the change.
      const inTree = key === "pillar" ? within(root, path) : undefined;
      return inTree && existsSync(join(side.folder, inTree)) ? join(side.folder, inTree) : path;
    });
  const assumed = new Map(
    Object.entries(assume)
      .map(([path, tests]) => [pathOf(path), tests] as const)
      .filter(([path]) => side.tree.has(path)),
  );
  const rootsOf = (kind: "state" | "pillar"): Job["fileRoots"] =>
    Object.fromEntries(
      side.environments[kind].map(({ name, roots }) => [
        name,
        roots.map((each) => resolve(side.folder, each)),
      ]),
    );
  const targetsOf = (isPillar: boolean): Assumptions[string] =>
    Object.fromEntries(
      [...assumed].flatMap(([path, tests]) =>
        side.tree.roleOf(path) === "top" && isPillar === (side.tree.pillarRootOf(path) !== undefined)
          ? Object.entries(tests)
          : [],
      ),
    );
  const { templates, sls } = side.tree.jinja;
  return runDriver({
    ...request,
    folder: side.folder,
    scratch: resolve(side.folder, ".."),
    fileRoots: rootsOf("state"),
    pillarRoots: rootsOf("pillar"),
    jinja: { jinja_env: jinjaEnv(templates), jinja_sls_env: jinjaEnv(sls) },
    masterConfigs: side.tree.paths.filter(isMasterConfig).map((path) => join(side.folder, path)),
    masterSettings: MASTER_SETTINGS,
    profile: given,
    watched: Object.fromEntries(
      [...watched, ...assumed.keys()].map((path) => [path, watchOf(side, path, assumed.get(path))]),
    ),
    assumedTargets: { state: targetsOf(false), pillar: targetsOf(true) },
  });
}

function watchOf(side: Side, path: string, assumed: Assumptions[string] = {}): Job["watched"][string] {
  const [template, probes] = [side.templateOf(path), side.probesOf(path)];
  if (!template || !probes) return { probes: 0, assumed: {} };
  const tests = testsIn(template).filter(({ text }) => Object.hasOwn(assumed, text));
  return {
    probes: probes.count,
    assumed: Object.fromEntries(
      tests.map(({ tag, expression, text }) => [
        probes.ofTest(tag, expression),
        { test: text, holds: assumed[text] === true },
      ]),
    ),
  };
}

function jinjaEnv({ trimBlocks = false, lstripBlocks = false }: JinjaOptions = {}): object {
  return { trim_blocks: trimBlocks, lstrip_blocks: lstripBlocks };
}
