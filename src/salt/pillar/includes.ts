import type { Phrase, Reference } from "../../compat/phrase.ts";
import { References, type SlsReference } from "../../compat/references.ts";
import type { SaltTree } from "../../model/tree.ts";
import { searchableText } from "../files.ts";

/** The includes that put a whole pillar file under a key, such as `- db: {key: "a:b"}`. */
export function nestedIncludes(tree: SaltTree): { readonly sls: Phrase; readonly key: string }[] {
  return includers(tree)
    .flatMap((path) => includesOf(tree, path))
    .flatMap((include) => {
      const key = nestingKeyOf(include);
      return key === undefined ? [] : [{ sls: include.sls, key }];
    });
}

export function includers(tree: SaltTree): string[] {
  return tree.search(
    /^\ufeff?\s*include\s*:/m,
    (path) => path.endsWith(".sls") && tree.roleOf(path) === "pillar",
  );
}

export function includesOf(tree: SaltTree, path: string): SlsReference[] {
  if (!searchableText(tree, path).includes("include")) return [];
  return tree.tryDocument(path, (document) => References.of(document, tree).includes) ?? [];
}

export function nestingKeyOf({ site }: Reference): string | undefined {
  return "node" in site ? site.node.get("key")[0]?.scalar?.text : undefined;
}
