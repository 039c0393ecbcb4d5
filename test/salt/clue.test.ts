import { expect, test } from "vitest";
import { openTree, planRun } from "../../src/index.ts";
import { clue, defineTransform, edit } from "../../src/transform/index.ts";
import { scratch } from "../support/scratch.ts";

test.each([
  [clue.text("a.b", "?env="), ["xa.by", "s?env=d"], ["axb", "env="]],
  [clue.word("git"), ["git.latest", "- git"], ["digit", "git-core", "no_git"]],
  [clue.word(), [], ["", "a"]],
  [clue.key("user"), ["- user: a", '{"user" : a}'], ["- superuser: a", "- user"]],
  [clue.topKey("peer"), ["peer:", "a: 1\n'peer':", "\ufeffpeer:"], ["  peer:", "#peer:", "peer_run:"]],
  [clue.value(/\d/, "mode"), ["- mode:  644", '"mode": 1'], ["- mode: keep", "- order: 1"]],
  [clue.value(/(?!keep)/, "mode"), ["- mode:   644"], ["- mode:   keep"]],
  [clue.call("pip"), ["  pip.installed:", "  pip:\n", "a: pip.{{ f }}"], ["- pip: a", "python-pip:", "pip"]],
  [
    clue.call("cmd.wait"),
    ["cmd.wait:", "cmd.{{ f }}:", "cmd:\n  - wait\r\n", "cmd: [{a: 1}, 'wait']", "cmd:\n  - wait # why"],
    ["cmd.wait_script:", "cmd:\n  - run", "- wait: 3"],
  ],
  [
    clue.call("cmd.wait"),
    ["cmd:\n  - {% if a %}wait{% endif %}", "cmd:\n  - a: 1\n  - {{ f }}", "{% if a %}cmd{% endif %}.wait:"],
    ["cmd:\n  - run\n  - name: {{ a }}", "- cmd: a\n- {{ b }}"],
  ],
  [clue.all(clue.key("a"), clue.topKey("b")), ["b:\n  a: 1", "a: 1\nb: 2"], ["a:\n  b: 1", "b: 1"]],
  [clue.any(clue.text("x"), clue.all(/a/, /b/)), ["x", "b\na"], ["a", "b"]],
])("%s", (search, matching, others) => {
  // Its pattern says the same as its own quicker test.
  for (const each of [search, new RegExp(search.source, search.flags)])
    expect([...matching, ...others].filter((text) => each.test(text))).toEqual(matching);
});

test("a search of the disk sees what earlier steps wrote", async () => {
  const cwd = scratch({
    "a.sls": "",
    "one.conf": "peer: 1\n",
    "two.conf": "other: 1\n",
    "three.conf": "#peer:\n",
  });
  const step = (plan) => ({ transform: defineTransform({ name: "demo", summary: "Demonstrate", plan }) });
  const found = [];
  const search = step((_, { tree }) => found.push(tree.search(clue.topKey("peer"), () => true)));
  const write = step((_, { tree, change }) => {
    change("add a key", edit.addTopLevelEntry(tree.document("two.conf").roots()[0], "peer", "2"));
    change("drop a file", edit.deleteFile("one.conf"));
    change("add a file", edit.createFile("four.conf", "peer: 4\n"));
  });
  await planRun({ store: openTree({ cwd, paths: [] }), steps: [search, write, search] });
  expect(found).toEqual([["one.conf"], ["four.conf", "two.conf"]]);
});
