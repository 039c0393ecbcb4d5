import { WriteError } from "./error.ts";
import { deleteJournal, finishJournal, type Journal, readJournal } from "./journal.ts";
import { pathsThatAre, restore, type Standing, survey } from "./restore.ts";

const ADVICE =
  "Run `salt-codemod undo` there to restore the tree, or `salt-codemod undo --forget` to keep it as it is";

/** What to tell someone who only reads a tree that is half written. Changes nothing. */
export async function noteCutShort(root: string): Promise<string | undefined> {
  // A dry run must work for a user who has no state folder, as in many CI containers.
  const journal = await readJournal(root, "pending").catch(() => undefined);
  return (
    journal &&
    `${account(journal, await survey(journal), "has not finished")}. If it was cut short: ${ADVICE}`
  );
}

/**
 * Deals with a run that was cut short, before another one writes. If that left the tree wholly old or wholly
 * new, this tidies up and says so. A mixed tree is for a person to decide. The caller holds the lock.
 */
export async function settleCutShort(root: string): Promise<string | undefined> {
  const journal = await readJournal(root, "pending");
  if (!journal) return undefined;
  const standings = await survey(journal);
  const said = account(journal, standings, "was cut short");
  if (standings.every(({ state }) => state === "old")) {
    await restore(journal, standings);
    await deleteJournal(root, "pending");
  } else if (standings.every(({ state }) => state === "new")) await finishJournal(root);
  else throw new WriteError(`${said}. ${ADVICE}`);
  return `${said}, so there is nothing to repair`;
}

function account(
  { transforms, started, root }: Journal,
  standings: readonly Standing[],
  fate: string,
): string {
  const edited = pathsThatAre("edited", standings).length;
  return (
    `the run of ${transforms.join(", ")} that began at ${started} in ${root} ${fate}: ` +
    `${pathsThatAre("new", standings).length} of its ${standings.length} files are written` +
    (edited > 0 ? `, and ${edited} edited since` : "")
  );
}
