import { locator } from "../../jinja/source.ts";
import { isTopFile } from "../../salt/paths.ts";
import { mayHaveEffect, namesAt } from "../readers/mutations.ts";
import type { SaltTree } from "../tree/tree.ts";
import { contextProvidersIn } from "../variables/context-providers.ts";
import { unseenReaders } from "../variables/doubts.ts";
import { jinjaFiles } from "../variables/files.ts";
import { namesakesIn } from "../variables/namesakes.ts";
import { type BoundWord, bySite, isExported } from "../variables/words.ts";
import type { Unused, UnusedKind } from "./unused.ts";

/** The macros, `set` variables and imports that nothing reads. One that is imported counts as read. */
export function unusedVariables(tree: SaltTree): Unused[] {
  const hasTop = tree.paths.some((path) => isTopFile(path) && !/(?:^|\/)tests?\//.test(path));
  // By custom, `_` takes the result of a call that is made for its effect.
  const names = [...jinjaFiles(tree).names].filter((name) => !/^_+$/.test(name));
  return names
    .flatMap((name) => {
      const namesakes = namesakesIn(tree)(name);
      return namesakes.words.flatMap((word): Unused[] => {
        const kind = word.kind === "bound" ? kindOf(word) : undefined;
        if (!kind || word.kind !== "bound" || namesakes.usesOf(word).length > 0) return [];
        const { path, start, end } = word;
        const doubt = doubtAbout(tree, word, hasTop);
        return [{ kind, name, path, start, end, ...(doubt && { doubt }) }];
      });
    })
    .sort(bySite);
}

function kindOf({ via, binding: { node } }: BoundWord): UnusedKind | undefined {
  if (node.type === "Import") return "import";
  if (via === "macro") return "macro";
  // One part of `set a, b = pair` has to be there.
  const isAlone = node.type === "Set" ? node.target.type === "Name" : node.type === "Scope" && node.name;
  return isAlone && /^(?:set|load_)/.test(via) ? "variable" : undefined;
}

function doubtAbout(tree: SaltTree, word: BoundWord, hasTop: boolean): string | undefined {
  const { path, binding, via } = word;
  const files = jinjaFiles(tree);
  const [reader] = unseenReaders(tree, word);
  if (reader) return `${reader.path}:${locator(tree.read(reader.path))(reader.start).line}: ${reader.reason}`;
  if (contextProvidersIn(tree).isCopied(path)) return "a state copies its file as it is";
  const bindings = files.byPath.get(path)?.bindings;
  if (
    via !== "macro" &&
    bindings &&
    mayHaveEffect(binding.node, bindings, (read) => !isOnlyRead(tree, { ...read, path }))
  )
    return "it may be set for the sake of what its call does";
  const isLibrary = !path.endsWith(".sls") && contextProvidersIn(tree).ofTemplate(path).length === 0;
  if (!isLibrary || !isExported(word)) return undefined;
  if (files.loadersOf(path).length === 0)
    return "nothing in the tree loads its file, so another tree may import it";
  return hasTop ? undefined : "a tree with no top file is a formula, whose users may import it";
}

/** Whether a name is the one read of data that its own file writes out or loads, so that no other name holds that. */
function isOnlyRead(
  tree: SaltTree,
  { name, path, start }: Pick<BoundWord, "name" | "path" | "start">,
): boolean {
  const held = jinjaFiles(tree).byPath.get(path)?.bindings.at(name, start);
  const namesakes = namesakesIn(tree)(name);
  const isPrivate = (word: BoundWord): boolean =>
    (word.binding.value ? namesAt([word.binding.value]).length === 0 : /^(?:import|load)_/.test(word.via)) &&
    namesakes.usesOf(word).every((use) => use.path === path && use.start === start) &&
    unseenReaders(tree, word).length === 0;
  return (
    held?.isCertain === true &&
    held.bindings.every((binding) =>
      namesakes.words.some((word) => word.kind === "bound" && word.binding === binding && isPrivate(word)),
    )
  );
}
