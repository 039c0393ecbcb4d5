import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Command, Option } from "commander";
import { count, visible } from "../report/words.ts";
import { realPaths } from "../run/disk/root.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { holdingSignals } from "./exit.ts";
import { print, styleFor, table, tell } from "./terminal.ts";

export function registerUndo(program: Command): void {
  program
    .command("undo")
    .summary("take back the last apply in this tree")
    .description("Take back the last apply in this tree. Run it again for the one before. It needs no git.")
    .argument("[path]", "a folder in the tree", ".")
    .option("--keep-edited", "leave each change that touches a file edited since, and take back the rest")
    .addOption(
      new Option("--list", "show the runs that can be taken back").conflicts(["keepEdited", "forget"]),
    )
    .addOption(
      new Option("--forget", "delete the tree's journals, and restore nothing").conflicts("keepEdited"),
    )
    .action(run);
}

async function run(
  path: string,
  flags: { keepEdited?: boolean; forget?: boolean; list?: boolean },
): Promise<void> {
  const { forget, lastWrittenTree, runsOf, undo } = await import("../run/write/undo.ts");
  const folder = realPaths(process.cwd(), [path])[0] as string;
  const nothing = new UsageError(
    `there is nothing to undo in ${folder}: this user has no journal for it. If apply wrote to another folder, name that one`,
  );
  const root = await lastWrittenTree(folder);
  if (flags.list) {
    const runs = root === undefined ? [] : await runsOf(root);
    print(
      table(runs.map((run) => [run.started, run.transforms.join(", "), count(run.files, "file"), run.state])),
    );
    return tell(`${count(runs.length, "run")} to take back in ${visible(root ?? folder)}, latest first.\n`);
  }
  if (root === undefined) throw nothing;
  if (flags.forget) {
    await forget(root);
    return tell(`Deleted the journals of ${visible(root)}. Its files stay as they are.\n`);
  }

  const { shown } = styleFor(process.stderr, root);
  // An undo that has begun is quickest and safest to finish.
  const undone = await holdingSignals(() => undo(root, flags));
  if (!undone) throw nothing;
  const { transforms, started, restored, kept, held } = undone;
  const isPartial = kept.length + held.length > 0;
  const run = `${transforms.join(", ")} of ${started}`;
  if (restored.length === 0 && !isPartial)
    return tell(
      `${visible(`Nothing to restore in ${root}: the files are already as they were before ${run}.`)}\nThat run is off the list. \`salt-codemod undo --list\` shows those that are left.\n`,
    );
  const lines = [
    ...restored.map((each) => `  ${existsSync(join(root, each)) ? "restored" : "removed "} ${shown(each)}`),
    ...kept.map((each) => `  kept     ${shown(each)} (edited since)`),
    ...held.map((each) => `  kept     ${shown(each)} (what stays needs it)`),
    `Took back ${isPartial ? "what could go of " : ""}${run}: ${count(restored.length, "file")} restored in ${root}.`,
    ...(isPartial
      ? ["The journal keeps the old text of the rest. Take your edits back, and undo again to restore it."]
      : []),
  ];
  tell(`${lines.map(visible).join("\n")}\n`);
}
