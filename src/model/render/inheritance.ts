// Jinja's `extends`: a template puts its own `block`s in the place of those of its parent.
import type { Scope } from "../../jinja/ast.ts";
import { walkNodes } from "../../jinja/walk.ts";
import type { FileSummary } from "../tree/summary.ts";
import { type Macro, Variables } from "./frame.ts";

/** Each `block` of some templates that extend one another, by name. The first of a name is printed. */
export type Blocks = ReadonlyMap<string, readonly Pick<Macro, "block" | "file">[]>;

/** Adds the blocks of a file, after those of the templates that extend it. */
export function withBlocksOf(file: FileSummary, heirs: Blocks | undefined): Blocks {
  const blocks = new Map(heirs);
  walkNodes(file.template.body, (block) => {
    if (block.type === "Scope" && block.tag.name === "block" && block.name)
      blocks.set(block.name, [...(blocks.get(block.name) ?? []), { block, file }]);
  });
  return blocks;
}

/** What is printed for a block that several templates have: a macro, whose `super` is the next one's. */
export function overrideOf(
  block: Scope,
  blocks: Blocks | undefined,
  variables: Variables,
): Macro | undefined {
  const name = block.name ?? "";
  const chain = block.tag.name === "block" ? (blocks?.get(name) ?? []) : [];
  if (chain.length < 2) return undefined;
  return chain.reduceRight<Macro | undefined>(
    (parent, each) => ({
      kind: "macro",
      name,
      ...each,
      variables: new Variables(variables, parent ? [["super", [parent]]] : []),
    }),
    undefined,
  );
}
