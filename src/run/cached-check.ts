import { createHash } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { memoized } from "../base/maps.ts";
import { CachedQueries } from "../base/queries.ts";
import type { PackedGraph } from "../base/query-graph.ts";
import { SourceError } from "../jinja/source.ts";
import type { Known } from "./baseline.ts";
import { type Checked, checkTree } from "./check.ts";
import { CacheFile } from "./disk/cache.ts";
import { treeOf } from "./planner.ts";
import type { SurveySettings } from "./survey.ts";

export interface Cache {
  readonly folder: string;
  /** Differs between any two programs that could give other results. */
  readonly program: string;
}

/** As `checkTree`. It repeats only the work that rests on a file which has changed since the last such run. */
export function checkWithCache(settings: SurveySettings, baseline: readonly Known[], cache: Cache): Checked {
  const { store, stateRoots, pillarRoots, check } = settings;
  // Each file is read once, so that its digest is of the text that was checked.
  const contentOf = memoized((path: string): string | SourceError => {
    try {
      return store.read(path);
    } catch (error) {
      if (error instanceof SourceError) return error;
      throw error;
    }
  });
  const read = (path: string): string => {
    const content = contentOf(path);
    if (content instanceof SourceError) throw content;
    return content;
  };
  const digestOf = (path: string): string => {
    const content = contentOf(path);
    return content instanceof SourceError
      ? content.message
      : createHash("sha256").update(content).digest("base64");
  };
  const steady = { ...store, read };
  const { jinja } = treeOf(steady, settings);
  const file = new CacheFile(
    cache.folder,
    JSON.stringify([store.root, stateRoots, pillarRoots, check?.salt]),
    JSON.stringify([
      cache.program,
      store.root,
      stateRoots,
      pillarRoots,
      check?.salt,
      check?.external,
      jinja,
      store.paths,
      [...store.links],
      store.unlisted,
    ]),
  );
  const saved = file.load();
  const queries = new CachedQueries(digestOf, saved && (deserialize(saved) as PackedGraph));
  const checked = checkTree({ ...settings, store: steady, jinja, queries }, baseline);
  if (queries.hasChanged) file.save(serialize(queries.save()));
  return checked;
}
