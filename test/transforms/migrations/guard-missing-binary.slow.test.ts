import { chmodSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../support/scratch.ts";
import { masterless, migrated } from "./support.ts";

// Salt looks in these whatever the PATH is, so a binary cannot be hidden from it.
const FOLDERS = [
  ...process.env.PATH.split(delimiter),
  "/sbin",
  "/bin",
  "/usr/sbin",
  "/usr/bin",
  "/usr/local/bin",
];
const missing = [
  ["raid", "mdadm"],
  ["at", "at"],
  ["rabbitmq_user", "rabbitmqctl"],
].find(([, binary]) => !FOLDERS.some((folder) => existsSync(join(folder, binary))));

test("states that failed for want of a binary are skipped, and run where it is", async ({ skip }) => {
  skip(!missing, "this machine has every binary that the test could do without");
  const [module, binary] = missing;
  const before = {
    "salt/host.sls": `whole: ${module}.absent

{% for n in range(2) %}
looped-{{ n }}:
  ${module}.absent: []
{% endfor %}

mixed:
  test.nop: []
  ${module}.absent: []

last:
  test.nop:
    - require:
      - mixed
`,
  };
  const { files: after } = await migrated("guard-missing-binary", before, { module });
  const stubs = scratch({ [binary]: "#!/bin/sh\n" });
  chmodSync(join(stubs, binary), 0o755);

  const [[failed], [clean], [withBinary]] = masterless([
    { root: scratch(before), calls: [["state.apply", ["host"], {}]] },
    { root: scratch(after), calls: [["state.apply", ["host"], {}]] },
    { root: scratch(after), path: [stubs], calls: [["state.apply", ["host"], { test: true }]] },
  ]).map((results) => results.map(Object.values));
  const notFound = (states) =>
    states.filter(({ comment }) => comment.includes(`State '${module}.absent' was not found`));
  expect(notFound(failed).map(({ result }) => result)).toEqual([false, false, false, false]);
  expect(clean.map(({ __id__, result }) => [__id__, result])).toEqual([
    ["mixed", true],
    ["last", true],
  ]);
  expect(withBinary).toHaveLength(6);
  expect(notFound(withBinary)).toEqual([]);
});
