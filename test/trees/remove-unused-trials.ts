import { either } from "./compare.ts";

/** Dead code: an SLS, what it includes, imports and copies, and a pillar file. */
const LEFTOVERS = {
  "salt/retired/init.sls":
    "{% from 'retired/map.jinja' import place %}\ninclude:\n  - .more\n{{ place }}:\n  file.managed:\n    - source: salt://retired/old.conf\n",
  "salt/retired/more.sls": "retired-more: test.nop\n",
  "salt/retired/map.jinja": "{% set place = '/etc/old.conf' %}\n",
  "salt/retired/old.conf": "old\n",
  "salt/stray/notes.conf": "notes\n",
  "pillar/retired.sls": "retired: true\n",
};

export const REMOVE_UNUSED = [
  {
    transform: "remove-unused",
    weight: 2,
    // Deleting a file is always unsafe, and would never be tried without this.
    unsafe: true,
    pick({ random, tree, before }) {
      for (const [path, text] of Object.entries(LEFTOVERS)) {
        tree[path] = text;
        before.paths[path] = true;
      }
      return {
        kind: random.pick([
          ["sls", "file"],
          ["sls"],
          ["file"],
          ["sls", "file", "macro", "variable", "import"],
        ]),
      };
    },
    // The stray file must go. Any other may, if no minion notices.
    presence: (path, { kind }) =>
      path.includes("stray") ? (kind.includes("file") ? undefined : true) : either(true, undefined),
    expected: (minion) => minion,
  },
];
