import { groupBy } from "../base/maps.ts";
import { refusal } from "../edit/operation.ts";
import { readerElsewhere } from "../model/readers/variable-readers.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import type { SaltDocument } from "../salt/document.ts";
import type { Edit } from "../salt/edit.ts";
import type { Match } from "../salt/patterns/matches.ts";
import { describePlace } from "../transform/reading.ts";
import type { Place } from "../transform/transform.ts";
import type { Proposal } from "./preview.ts";
import { brief } from "./submit.ts";

/** The changes that make each match of a file the template. */
export function rewritesOf(
  tree: SaltTree,
  document: SaltDocument,
  matches: readonly Match[],
  template: string,
  isIgnored: (at: Place) => boolean,
): Proposal[] {
  const verb = template.trim() === "" ? "delete" : "rewrite";
  const proposals = matches.flatMap((match): Proposal[] => {
    const [first, ...more] = match.replace(template);
    if (!first) return [];
    const description = `${verb} ${brief(match.text)}`;
    for (const binding of first.operation.kind === "refusal" ? [] : match.unbinds) {
      const reader = readerElsewhere(tree, document, binding);
      if (!reader) continue;
      const operation = refusal(
        "cannot-rewrite",
        `${describePlace(tree, reader)} may still read \`${binding.name}\``,
      );
      return [{ description, edits: [{ ...first, operation }] }];
    }
    return [{ description, edits: [{ ...first, start: match.start }, ...more], unsafe: match.doubts[0] }];
  });
  // Removals from one list or mapping are placed together, since the last one leaves it empty.
  const parentOf = ({ operation }: Edit): unknown =>
    operation.kind === "remove" && (document.node(operation.nodes[0] ?? 0).parents[0] ?? document);
  const together = groupBy(
    proposals,
    (each) => (verb === "delete" && !isIgnored(each.edits[0]) && parentOf(each.edits[0])) || each,
  );
  return [...together.values()].map(([first, ...more]) => {
    const { description, edits } = first as Proposal;
    const unsafe = [first, ...more].find((each) => each?.unsafe)?.unsafe;
    return more.length === 0
      ? { description, edits, unsafe }
      : {
          description: `${description} and ${more.length} more`,
          edits: [...edits, ...more.flatMap((each) => each.edits)],
          unsafe,
        };
  });
}
