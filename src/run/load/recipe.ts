import { readSettings, type Setting } from "./settings-file.ts";

/** A recipe as it is written. Its transforms are not yet loaded. */
interface Recipe {
  readonly name: string | undefined;
  readonly description: string | undefined;
  readonly steps: readonly RecipeStep[];
}

interface RecipeStep {
  /** A built-in's name, or the path of a transform from the recipe's folder. */
  readonly what: string;
  readonly at: Setting;
  readonly options: Setting | undefined;
  readonly summary: string | undefined;
}

export function readRecipe(file: string, shown: string): Recipe {
  const top = readSettings(file, shown, "the recipe");
  const entries = top.entries(["version", "name", "description", "steps"]);
  const steps = entries.get("steps")?.items() ?? [];
  if (steps.length === 0)
    (entries.get("steps") ?? top).fail(
      "the recipe has no steps. List them under `steps:`, as in `- lint-fix`",
    );
  const description = entries.get("description");
  return {
    name: entries.get("name")?.text(),
    description: description?.isEmpty ? undefined : description?.text(),
    steps: steps.map(readStep),
  };
}

function readStep(step: Setting): RecipeStep {
  const unnamed = "a step must name a transform, as in `- lint-fix` or `- upgrade: { to: 3008 }`";
  if (step.isEmpty) step.fail(unnamed);
  if (!step.isMapping) return { what: step.text(), at: step, options: undefined, summary: undefined };

  const entries = step.entries();
  const summary = entries.get("summary");
  const [named = step.fail(unnamed), extra] = [...entries.values()].filter((entry) => entry !== summary);
  extra?.fail(
    `a step holds one transform and an optional summary, and this one has ${extra.name} beside ${named.name}. ` +
      "Indent it further if it is an option, or give it a dash if it is a step",
  );
  if (summary && !/^.+$/.test(summary.text().trim())) summary.fail("summary must be one line of text");
  return { what: named.name, at: named, options: named, summary: summary?.text().trim() };
}
