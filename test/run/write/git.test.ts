import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { writePlan } from "../../../src/run/write/commit.ts";
import { commitSteps, requireTracked } from "../../../src/run/write/git.ts";
import { withLock } from "../../../src/run/write/lock.ts";
import { tree } from "../../cli/support.ts";
import { planned, planOf, snapshot } from "../../support/plans.ts";
import { writeFiles } from "../../support/scratch.ts";
import { BINARY, privateState } from "./support.ts";

/** A repository, and three steps for it, the second of them idle. */
function recipe() {
  privateState();
  const repository = tree({
    "a [1].sls": "1\n",
    logo: BINARY,
    gone: "x",
    secret: "",
    ".gitignore": "secret",
  });
  vi.stubEnv("HOME", repository.env.HOME);
  chmodSync(join(repository.root, "logo"), 0o755);
  repository.initGit();
  const moved = planned("rename", "img/logo", "", [], { from: "logo" });
  const deleted = planned("delete", "gone", "x", "");
  const step = (summary, ...files) => ({ transform: "demo", summary, files });
  const plan = {
    ...planOf(repository.root, [
      planned("edit", "a [1].sls", "1\n", "3\n"),
      deleted,
      moved,
      planned("create", "made", "", "b"),
    ]),
    steps: [
      step("First", planned("edit", "a [1].sls", "1\n", "2\n"), moved, planned("create", "made", "", "a")),
      step("Idle"),
      step("Last", planned("edit", "a [1].sls", "2\n", "3\n"), deleted, planned("edit", "made", "a", "b")),
    ],
  };
  return {
    ...repository,
    write: () => withLock(plan.root, () => writePlan(plan, undefined, () => commitSteps(plan))),
  };
}

test("each step that changes something is a commit of its own result", async () => {
  const { git, write } = recipe();
  await write();
  expect(git("log", "--format=%s")).toBe("Last\nFirst\nStart\n");
  expect(git("show", "HEAD~:a [1].sls") + git("show", "HEAD~:made")).toBe("2\na");
  expect(git("status", "--porcelain")).toBe("");
});

test("if a later commit fails, the earlier ones and the files are taken back", async () => {
  const { root, git, write } = recipe();
  writeFiles(root, { ".git/hooks/commit-msg": '#!/bin/sh\n! grep -q Last "$1"\n' });
  chmodSync(join(root, ".git/hooks/commit-msg"), 0o755);
  const original = snapshot(root);
  await expect(write()).rejects.toThrow("git commit failed");
  expect(git("log", "--format=%s") + git("status", "--porcelain")).toBe("Start\n");
  expect(snapshot(root)).toEqual(original);
});

test("an ignored file is never committed", () => {
  const plan = planOf(recipe().root, [planned("edit", "secret", "", "x")]);
  expect(() => requireTracked(plan)).toThrow("does not track secret");
});

test("a hook that edits a file and then fails leaves the tree as it was, and its version in git", async () => {
  const { root, git, write } = recipe();
  writeFiles(root, { ".git/hooks/pre-commit": "#!/bin/sh\necho formatted >> 'a [1].sls'; exit 1\n" });
  chmodSync(join(root, ".git/hooks/pre-commit"), 0o755);
  const original = snapshot(root);
  const { message } = await write().catch((error) => error);
  expect(snapshot(root)).toEqual(original);
  expect(git("show", /git show (\w+)` prints its a \[1\]/.exec(message)[1])).toBe("3\nformatted\n");
});

test("a file that cannot be put back is named", async () => {
  const { root, write } = recipe();
  writeFiles(root, { ".git/hooks/pre-commit": "#!/bin/sh\necho more >> img/logo; exit 1\n" });
  chmodSync(join(root, ".git/hooks/pre-commit"), 0o755);
  await expect(write()).rejects.toThrow("as it was, but for img/logo");
});
