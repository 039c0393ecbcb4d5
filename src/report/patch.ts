import { formatPatch } from "diff";
import type { PlannedFile } from "../run/plan.ts";
import { hunks } from "./hunks.ts";

/** A patch for `git apply` at the tree's root. */
export function renderPatch(files: readonly PlannedFile[]): string {
  return files.map(filePatch).join("");
}

function filePatch({ path, from = path, kind, before, splices }: PlannedFile): string {
  const changed = hunks(before, splices);
  // Git rejects a header that announces nothing.
  if (kind === "edit" && changed.length === 0) return "";
  return formatPatch({
    isGit: true,
    isCreate: kind === "create",
    isDelete: kind === "delete",
    isRename: kind === "rename",
    oldFileName: kind === "create" ? "/dev/null" : `a/${from}`,
    newFileName: kind === "delete" ? "/dev/null" : `b/${path}`,
    oldHeader: undefined,
    newHeader: undefined,
    hunks: changed,
  });
}
