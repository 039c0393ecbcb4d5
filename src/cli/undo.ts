import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Command, Option } from "commander";
import { count, visible } from "../report/words.ts";
import { realPaths } from "../run/disk/root.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { holdingSignals } from "./exit.ts";
import { styleFor, tell } from "./terminal.ts";

export function registerUndo(program: Command): void {
  program
    .command("undo")
    .summary("take back the last apply in this tree")
    .description("Take back the last apply in this tree, or one that was cut short. It needs no git.")
    .argument("[path]", "a folder in the tree", ".")
    .option("--keep-edited", "leave the files that were edited since, and restore the rest")
    .addOption(
      new Option("--forget", "delete the tree's journal, and restore nothing").conflicts("keepEdited"),
    )
    .action(run);
}

async function run(path: string, flags: { keepEdited?: boolean; forget?: boolean }): Promise<void> {
  const { forget, lastWrittenTree, undo } = await import("../run/write/undo.ts");
  const folder = realPaths(process.cwd(), [path])[0] as string;
  const nothing = new UsageError(
    `there is nothing to undo in ${folder}: this user has no journal for it. If apply wrote to another folder, name that one`,
  );
  const root = await lastWrittenTree(folder);
  if (root === undefined) throw nothing;
  if (flags.forget) {
    await forget(root);
    return tell(`Deleted the journal of ${visible(root)}. Its files stay as they are.\n`);
  }

  const { shown } = styleFor(process.stderr, root);
  // An undo that has begun is quickest and safest to finish.
  const undone = await holdingSignals(() => undo(root, flags));
  if (!undone) throw nothing;
  const { transforms, started, restored, kept } = undone;
  const lines = [
    ...restored.map((each) => `  ${existsSync(join(root, each)) ? "restored" : "removed "} ${shown(each)}`),
    ...kept.map((each) => `  kept     ${shown(each)} (edited since)`),
    `Took back ${transforms.join(", ")} of ${started}: ${count(restored.length, "file")} restored in ${root}.`,
  ];
  tell(`${lines.map(visible).join("\n")}\n`);
}
