import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { problemsInFile, problemsInTree } from "../../src/editor/problems.ts";
import { Workspace } from "../../src/editor/workspace.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { edited } from "../trees/edit.ts";
import { generateTree } from "../trees/generate.ts";
import { randomFrom } from "../trees/random.ts";

const [TREES, EDITS] = [Number(process.env.FUZZ_TREES ?? 8), 10];

function meaningOf(workspace) {
  const problems = [...problemsInTree(workspace)].sort().filter(([, findings]) => findings.length > 0);
  const { index } = workspace.tree;
  const renders = index.renders.map(({ path, states, uses, reads }) => ({
    path,
    states: states.map(({ id, function: called, start }) => [
      id?.texts.map(({ text }) => text),
      called,
      start,
    ]),
    uses: uses.map((use) => [use.via, use.name.text, use.start, index.filesOf(use).certain]),
    reads: reads.map(({ value }) => value.map((shape) => shape.text ?? shape.kind)),
  }));
  return JSON.parse(
    JSON.stringify({
      renders,
      problems: problems.map(([path, all]) => [
        path,
        all.map(({ code, at, message }) => [code, at.start, message]),
      ]),
    }),
  );
}

test.each(Array.from({ length: TREES }, (_, seed) => seed))(
  "after random edits, the model equals a fresh one: seed %i",
  (seed) => {
    const random = randomFrom(`workspace ${seed}`);
    const files = generateTree(random);
    const root = scratch(files);
    const workspace = new Workspace(root);
    const buffers = new Map();
    for (let count = 0; count < EDITS; count++) {
      const path = random.pick(Object.keys(files));
      files[path] = edited(files[path], Object.values(files), random);
      if (buffers.has(path) || random.chance(0.7)) {
        buffers.set(path, files[path]);
        workspace.setBuffer(path, files[path]);
        problemsInFile(workspace, path);
      } else {
        if (random.chance(0.3)) rmSync(join(root, path), { force: true });
        else writeFiles(root, { [path]: files[path] });
        workspace.reread([path]);
      }
      if (random.chance(0.3)) continue;
      const fresh = new Workspace(root);
      for (const [each, text] of buffers) fresh.setBuffer(each, text);
      expect(meaningOf(workspace)).toEqual(meaningOf(fresh));
    }
  },
);
