import { describe, expect, test } from "vitest";
import { lines, planned, RELEASES, sls } from "./support.ts";

const nop = (id, ...args) => [id, "test.nop", ...args];
const args = (id, ...names) => ({ kind: "arguments", id: id.split("*"), function: "test.nop", names });
const rename = (from, to) => ({ kind: "rename-id", from, to, paths: [] });

/** Each case is a file or a few of its own, so that one run of Salt serves them all. */
function together(cases, options) {
  const files = (side) => Object.assign({}, ...cases.map((each) => each[side]));
  return planned(
    files(0),
    files(1),
    cases.flatMap((each) => each[2] ?? []),
    options,
  );
}
const edit = (name, before, after, ...intents) => [
  { [`salt/${name}.sls`]: before },
  { [`salt/${name}.sls`]: after },
  intents,
];
const still = (files) => [files, {}];

describe.each(RELEASES)("on Salt %s", (release) => {
  test("accepts what the intents claim, and all that it spreads to", async () => {
    const report = await together(
      [
        edit(
          "loop",
          `{% for n in [1, 2] %}\n${sls(nop("n{{ n }}"))}{% endfor %}`,
          `{% for n in [1, 2] %}\n${sls(nop("n{{ n }}", "a: 1"))}{% endfor %}`,
          args("n*", "a"),
        ),
        edit(
          "names",
          sls(nop("many", "names: [x, y]")),
          sls(nop("many", "names: [x, y]", "a: 1")),
          args("many", "a"),
        ),
        edit(
          "use",
          sls(nop("lender"), nop("user", "use: [test: lender]")),
          sls(nop("lender", "a: 1"), nop("user", "use: [test: lender]")),
          args("lender", "a"),
        ),
        edit(
          "in",
          sls(nop("source"), nop("sink")),
          sls(nop("source", "watch_in: [test: sink]"), nop("sink")),
          args("source", "watch_in"),
        ),
        edit("extended", sls(nop("base")), sls(nop("base", "a: 1")), args("base", "a")),
        still({ "salt/extends.sls": "include: [extended]\nextend: {base: {test.fail_without_changes: []}}" }),
        edit(
          "function",
          sls(["f", "cmd.wait"], nop("g", "require: [f]")),
          sls(["f", "test.nop"], nop("g", "require: [f]")),
          { kind: "function", id: ["f"], from: "cmd.wait", to: "test.nop" },
        ),
        edit("state", sls(nop("kept")), sls(nop("fresh"), nop("kept")), { kind: "state", id: ["fresh"] }),
        edit(
          "branch",
          `{% if false %}\n${sls(nop("hidden"))}{% endif %}`,
          `{% if false %}\n${sls(nop("hidden", "a: 1"))}{% endif %}`,
          args("hidden", "a"),
        ),
        edit(
          "rename",
          sls(nop("old"), nop("needs", "require: [test: old]")),
          sls(nop("new", "name: old"), nop("needs", "require: [test: new]")),
          rename("old", "new"),
        ),
        [
          {
            "salt/from/init.sls": sls(nop("mover")),
            "salt/from/f.txt": Buffer.from([255]),
            "salt/client.sls": `include: [from]\n${sls(["c", "file.managed", "source: salt://from/f.txt", "require: [sls: from]"], ["o", "salt.state", "sls: [from]"])}`,
          },
          {
            "salt/to/x/init.sls": { from: "salt/from/init.sls" },
            "salt/to/x/f.txt": { from: "salt/from/f.txt" },
            "salt/client.sls": `include: [to.x]\n${sls(["c", "file.managed", "source: salt://to/x/f.txt", "require: [sls: to.x]"], ["o", "salt.state", "sls: [to.x]"])}`,
          },
          [{ kind: "move-sls", from: "from", to: "to.x", folder: true, pillar: false }],
        ],
        [
          {
            "pillar/top.sls": "base: {'*': [p]}",
            "pillar/p.sls": "a: {b: 1}",
            "salt/item.sls": sls(nop("item", "v: {{ pillar['a'].b }}")),
            "salt/get.sls": sls(nop("get", "v: {{ pillar.get('a').b }}")),
            "salt/call.sls": sls(nop("call", "v: {{ salt.pillar.get('a:b') }}")),
          },
          { "pillar/p.sls": "a: {b: 2}" },
          [{ kind: "pillar", key: "a:b" }],
        ],
      ],
      { release, derive: false },
    );
    expect(lines(report)).toEqual([
      "added fresh",
      "argument base a",
      "argument base a",
      "argument c source",
      "argument call v",
      "argument get v",
      "argument item v",
      "argument lender a",
      "argument many a",
      "argument many a",
      "argument n1 a",
      "argument n2 a",
      "argument o sls",
      "argument user a",
      "function f",
      "id new",
      "pillar a:b",
      "requisite sink watch",
      "sls mover",
    ]);
    expect(report.outcome).toBe("claimed");
    expect(report.changedStates).toEqual({ compiled: 11, total: 12 });
  });

  test("refuses what they do not claim", async () => {
    const report = await together(
      [
        edit(
          "other",
          sls(nop("meant"), nop("bystander")),
          sls(nop("meant", "a: 1", "b: 1"), nop("bystander", "a: 1")),
          args("meant", "a"),
        ),
        edit("dangling", sls(nop("d")), sls(nop("d", "require: [pkg: nowhere]")), args("d", "require")),
        edit("swap", sls(nop("s1"), nop("s2")), sls(nop("s2"), nop("s1"))),
        edit("nameless", sls(["/a", "file.absent"]), sls(["/b", "file.absent"]), rename("/a", "/b")),
        edit(
          "glob",
          sls(nop("g1", "name: x"), nop("g2"), nop("all", "require: [test: g*]")),
          sls(nop("h1", "name: x"), nop("g2"), nop("all", "require: [test: g*]")),
          rename("g1", "h1"),
        ),
        edit(
          "silent",
          sls(nop("pusher", "require_in: [q1]"), nop("q1", "name: y")),
          sls(nop("pusher", "require_in: [q1]"), nop("q2", "name: y")),
          rename("q1", "q2"),
        ),
        edit("far", sls(nop("far1", "name: z")), sls(nop("far2", "name: z")), rename("far1", "far2")),
        still({
          "salt/leans.sls": sls(
            nop("leaner", "require: [test: far1]"),
            nop("always", "require: [test: absent]"),
          ),
        }),
        [
          {
            "pillar/top.sls": "base: {'*': [p]}",
            "pillar/p.sls": "{a: 1, b: 1}",
            "salt/b.sls": sls(nop("reads-b", "v: {{ pillar.b }}")),
          },
          { "pillar/p.sls": "{a: 2, b: 2}" },
          [{ kind: "pillar", key: "a" }],
        ],
      ],
      { release },
    );
    expect(lines(report).filter((line) => line.startsWith("!"))).toEqual([
      "!argument /b name",
      "!argument bystander a",
      "!argument meant b",
      "!argument reads-b v",
      "!order s2",
      "!pillar b",
      "!requisite all require",
      "!requisite q2 require",
      "!unresolved d require",
      "!unresolved leaner require",
    ]);
    expect(report.outcome).toBe("different");
  });
});

test("a plan whose states were all left out by Jinja is not verified", async () => {
  const file = (...more) => `${sls(nop("shown"))}{% if false %}\n${sls(nop("{{ id }}", ...more))}{% endif %}`;
  const report = await together([edit("a", file(), file("b: 1"), args("*", "b"))], { derive: false });
  expect(report.outcome).toBe("nothing-verified");
  expect(report.changedStates).toEqual({ compiled: 0, total: 1 });
});
