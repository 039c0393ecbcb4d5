import { suggestion } from "../../base/suggest.ts";
import { alternatives, CompiledSelector, matchesGlob } from "../../salt/selector.ts";
import { vocabularyOf } from "../../salt/vocabulary.ts";
import { customModules } from "./custom-modules.ts";
import type { SaltTree } from "./tree.ts";

/** Says so if a glob such as `cmd.{run,wiat}` names a state function that neither Salt nor the tree has. */
export function unknownFunction(tree: SaltTree, glob: string): string | undefined {
  const salt = vocabularyOf(undefined);
  if (salt.signatureOf(glob)) return undefined;
  const own = salt.functions("states");
  const custom = (): string[] =>
    customModules(tree).flatMap(({ loader, name, functions }) =>
      loader === "states" ? [...functions.keys()].map((each) => `${name}.${each}`) : [],
    );
  const unknown = alternatives(glob).find((choice) => {
    const matches = matchesGlob(choice.includes(".") || choice.includes("*") ? choice : `${choice}.*`);
    if (own.some(matches) || custom().some(matches)) return false;
    const { mention } = new CompiledSelector({ function: choice });
    return tree.fromCalls(mention, (call) => (matches(call.function) ? [call.start] : [])).length === 0;
  });
  if (unknown === undefined) return undefined;
  const known = [...own, ...custom()].map((name) =>
    unknown.endsWith(".*") ? name.replace(/\..*/, ".*") : name,
  );
  const advice = suggestion(unknown, known, "Check its spelling, unless an extension has it");
  return `neither Salt nor this tree has a state function \`${unknown}\`. ${advice}`;
}
