// What an import does, apart from the names that it binds.
import { closure, memoized } from "../../base/maps.ts";
import { actsOutside, mutationsIn } from "../readers/mutations.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { Site } from "../values/text.ts";
import { jinjaFiles } from "./files.ts";

/** Whether files are known to import one for its names, and nothing takes what it prints. */
export function isOnlyImported(tree: SaltTree, path: string): boolean {
  const loaders = jinjaFiles(tree).loadersOf(path);
  return (
    !path.endsWith(".sls") &&
    loaders.length > 0 &&
    loaders.every(({ node }) => /^(?:from|import)$/.test(node.tag.name))
  );
}

/** Whether the tag at a place loads a file that cannot be read, runs a command, fails on purpose, or changes what others hold. */
export function importMayHaveEffect(tree: SaltTree, { path, start }: Pick<Site, "path" | "start">): boolean {
  const { byPath } = jinjaFiles(tree);
  const own = byPath.get(path)?.loads.filter((load) => load.start === start) ?? [];
  const loads = [...closure(own, ({ files }) => files.flatMap((file) => byPath.get(file)?.loads ?? []))];
  return loads.some(({ missing, files }) => missing.length > 0 || files.some(actsWhenLoaded(tree)));
}

const actsWhenLoaded = perTree((tree) =>
  memoized((path: string): boolean => {
    const acts = tree.tryDocument(path, (document) => {
      const { template, bindings } = document;
      const isRun = (offset: number): boolean => !bindings.scopes.searchedFor("", offset).isLate;
      const isShared = ({ name, start }: { name: string; start: number }): boolean => {
        const held = bindings.at(name, start).bindings;
        return held.length === 0
          ? name !== "salt"
          : held.some(({ node }) => node.type === "Import" && !node.tag.name.startsWith("import_"));
      };
      // A macro counts only if the file may call it.
      const isCalled = bindings.names.some(
        (name) =>
          bindings.of(name).some(({ node }) => node.type === "Scope" && node.tag.name === "macro") &&
          bindings.readsOf(name).some(({ start }) => isRun(start)),
      );
      return (
        template.tags.some((tag) => (isCalled || isRun(tag.start)) && actsOutside(tag)) ||
        mutationsIn(tree, document).some(
          ({ tag, changed }) => (isCalled || isRun(tag.start)) && changed.some(isShared),
        )
      );
    });
    return acts ?? true;
  }),
);
