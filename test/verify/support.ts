import { openTree } from "../../src/run/disk/open.ts";
import { verifyAgainst, verifyPlan } from "../../src/verify/verify.ts";
import { saltBin } from "../support/python.ts";
import { scratch } from "../support/scratch.ts";

export const RELEASES = ["3008", "3006"];

export function optionsFor(root, { release = "3008", ...rest } = {}) {
  const store = openTree({ cwd: root, paths: ["."] });
  return {
    store,
    stateRoots: ["salt"],
    pillarRoots: ["pillar"],
    python: `${saltBin(release)}/python`,
    ...rest,
  };
}

/** Compares `files` with the same tree after `changes`, in which null deletes a file. */
export function against(files, changes, options = {}) {
  const after = Object.entries({ ...files, ...changes }).filter(([, text]) => text !== null);
  const root = scratch(Object.fromEntries(after));
  return verifyAgainst(scratch(files), root, optionsFor(root, options));
}

/** Verifies a plan that makes `changes` and claims `intents`. `{ from }` stands for a plain move. */
export function planned(files, changes, intents, options = {}) {
  const root = scratch(files);
  const changed = Object.entries(changes).map(([path, after]) =>
    after?.from
      ? { path, kind: "rename", from: after.from, before: "", after: "" }
      : {
          path,
          kind: after === null ? "delete" : path in files ? "edit" : "create",
          before: files[path],
          after,
        },
  );
  return verifyPlan({ root, files: changed, steps: [{ intents }] }, optionsFor(root, options));
}

/** One line for each difference. A `!` marks one that nothing accounts for. */
export function lines(report) {
  return report.profiles
    .flatMap((profile) => profile.differences)
    .map(({ claimed, kind, state, name, applying }) =>
      [`${claimed ? "" : "!"}${kind}`, state?.id ?? applying[0], name].filter(Boolean).join(" "),
    )
    .sort();
}

/** An SLS with one state for each `[id, function, ...arguments]`. */
export function sls(...states) {
  return states.map(([id, called, ...args]) => `${id}:\n  ${called}: [${args.join(", ")}]\n`).join("");
}
