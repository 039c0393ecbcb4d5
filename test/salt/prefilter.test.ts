import { expect, test } from "vitest";
import { openTree, planRun } from "../../src/index.ts";
import { defineTransform, edit, prefilter } from "../../src/transform/index.ts";
import { scratch } from "../support/scratch.ts";

test.each([
  [prefilter.text("a.b", "?env="), ["xa.by", "s?env=d"], ["axb", "env="]],
  [prefilter.word("git"), ["git.latest", "- git"], ["digit", "git-core", "no_git"]],
  [prefilter.word(), [], ["", "a"]],
  [prefilter.key("user"), ["- user: a", '{"user" : a}'], ["- superuser: a", "- user"]],
  [prefilter.topKey("peer"), ["peer:", "a: 1\n'peer':", "\ufeffpeer:"], ["  peer:", "#peer:", "peer_run:"]],
  [prefilter.value(/\d/, "mode"), ["- mode:  644", '"mode": 1'], ["- mode: keep", "- order: 1"]],
  [prefilter.value(/(?!keep)/, "mode"), ["- mode:   644"], ["- mode:   keep"]],
  [
    prefilter.call("pip"),
    ["  pip.installed:", "  pip:\n", "a: pip.{{ f }}"],
    ["- pip: a", "python-pip:", "pip"],
  ],
  [
    prefilter.call("cmd.wait"),
    ["cmd.wait:", "cmd.{{ f }}:", "cmd:\n  - wait\r\n", "cmd: [{a: 1}, 'wait']", "cmd:\n  - wait # why"],
    ["cmd.wait_script:", "cmd:\n  - run", "- wait: 3"],
  ],
  [
    prefilter.call("cmd.wait"),
    ["cmd:\n  - {% if a %}wait{% endif %}", "cmd:\n  - a: 1\n  - {{ f }}", "{% if a %}cmd{% endif %}.wait:"],
    ["cmd:\n  - run\n  - name: {{ a }}", "- cmd: a\n- {{ b }}"],
  ],
  [
    prefilter.all(prefilter.key("a"), prefilter.topKey("b")),
    ["b:\n  a: 1", "a: 1\nb: 2"],
    ["a:\n  b: 1", "b: 1"],
  ],
  [prefilter.any(prefilter.text("x"), prefilter.all(/a/, /b/)), ["x", "b\na"], ["a", "b"]],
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
  const search = step((_, { tree }) => found.push(tree.search(prefilter.topKey("peer"), () => true)));
  const write = step((_, { tree, change }) => {
    change("add a key", edit.addTopLevelEntry(tree.document("two.conf").roots()[0], "peer", "2"));
    change("drop a file", edit.deleteFile("one.conf"));
    change("add a file", edit.createFile("four.conf", "peer: 4\n"));
  });
  await planRun({ store: openTree({ cwd, paths: [] }), steps: [search, write, search] });
  expect(found).toEqual([["one.conf"], ["four.conf", "two.conf"]]);
});
