// The patterns that a project has ruled out.
import { formatOf, printsStates, printsYaml } from "../../model/tree/formats.ts";
import type { HouseRule } from "../../model/tree/settings.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import { matchesIn } from "../../salt/patterns/matches.ts";
import type { Finding } from "../finding.ts";

export function breachesOf(tree: SaltTree, { name, pattern, message, severity, to }: HouseRule): Finding[] {
  const advice = to === undefined ? "" : "\n`salt-codemod apply check-fix` mends it";
  return tree
    .search(pattern.prefilter, () => true)
    .flatMap((path) => {
      const format = formatOf(tree, path);
      const isYamlPattern = pattern.parsed.kind === "yaml";
      if (isYamlPattern ? format?.language !== "yaml" : format?.jinja !== true) return [];
      const matches = tree.tryDocument(path, (document) =>
        matchesIn(
          document,
          pattern,
          () => isYamlPattern,
          ({ start }) => !isYamlPattern || printsYaml(tree, document, document.bodyAt(start)),
          (body) => printsStates(tree, path, body),
        ),
      );
      return (matches ?? []).map(({ start }) => ({
        code: name,
        severity,
        at: { path, start },
        message: message + advice,
      }));
    });
}
