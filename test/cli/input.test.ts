import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { snapshot } from "../support/plans.ts";
import { scratch } from "../support/scratch.ts";
import { ADD, edited, state, tree } from "./support.ts";

/** Each way of saving a file, by the name that it is saved under. */
const FORMS = {
  "crlf.sls": (text) => text.replaceAll("\n", "\r\n"),
  "mixed.sls": (text) => text.replace("\n", "\r\n"),
  "bom.sls": (text) => `\ufeff${text}`,
  "no-final-newline.sls": (text) => text.trimEnd(),
  "four-spaces.sls": (text) => text.replace(/^ +/gm, "$&$&"),
  "zero-indent.sls": (text) => text.replaceAll("    -", "  -"),
  "marker.sls": (text) => `---\n${text}`,
  "empty.sls": () => "",
  "é 日本/😀.sls": (text) => `# é 😀\n${text}`,
  'it\'s "[a]*" {b,c}.sls': (text) => text,
};

const saved = (text) => Object.fromEntries(Object.entries(FORMS).map(([path, form]) => [path, form(text)]));

test("however a file is saved or named, it gets the same edit, by apply and by git apply", () => {
  const { root, run } = tree(saved(state("a")));
  const patched = scratch(saved(state("a")));
  const { stdout } = run([...ADD, "-n", "--", ...Object.keys(FORMS)]);
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: patched, input: stdout });
  expect(run(ADD).status).toBe(0);
  const expected = snapshot(scratch(saved(edited("a"))));
  expect(snapshot(root)).toEqual(expected);
  expect(snapshot(patched)).toEqual(expected);
});

test("a tree that is too large for Node's heap is refused, with what to do", () => {
  const loop = `{% for n in [${[...Array(100).keys()]}] %}\ns{{ n }}:\n  file.managed:\n    - name: /{{ n }}\n{% endfor %}\n`;
  const place = tree(
    Object.fromEntries(Array.from({ length: 4000 }, (_, index) => [`salt/s${index}.sls`, loop])),
  );
  place.env.NODE_OPTIONS = "--max-old-space-size=500";
  const { status, stderr } = place.run(["check"]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/needs more memory .* NODE_OPTIONS=/)]);
});
