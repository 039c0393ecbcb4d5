import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { against, lines, RELEASES } from "./support.ts";

const printing = (name, expression, prelude = "") => ({
  [`salt/${name}.sls`]: `${prelude}\n${name}:\n  test.nop:\n    - value: {{ ${expression} }}\n`,
});
const printed = (report, id) =>
  report.profiles[0].differences.find(({ state }) => state?.id === id)?.after.value;
const reasonOf = (report, name) =>
  report.profiles[0].differences.find(({ kind, applying }) => kind === "broken" && applying.includes(name))
    ?.after;

async function listener() {
  const seen = { connections: 0, port: 0 };
  const server = createServer((socket) => {
    seen.connections++;
    socket.destroy();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  seen.port = server.address().port;
  return seen;
}

describe.each(RELEASES)("on Salt %s", (release) => {
  test("a render leaves no file and makes no connection", async () => {
    const [marks, server] = [scratch(), await listener()];
    const touch = (name) => `'touch ${marks}/${name}'`;
    const url = `'http://127.0.0.1:${server.port}/'`;
    const report = await against(
      {
        "pillar/top.sls": "base: {'*': [p]}",
        "pillar/p.sls": `p: {{ salt['cmd.run'](${touch("pillar")}) }}\nkey: sdb://vault/a`,
      },
      {
        ...printing("item", `salt['cmd.run'](${touch("item")})`),
        ...printing("dotted", `salt.cmd.shell(${touch("dotted")})`),
        ...printing("imported", "ran", "{% from 'lib.jinja' import ran %}"),
        "salt/lib.jinja": `{% set ran = salt['cmd.run'](${touch("import")}) %}`,
        ...printing("data", "data.a", "{% import_yaml 'data.yaml' as data %}"),
        "salt/data.yaml": `a: {{ salt['file.touch']('${marks}/data') }}`,
        ...printing("nested", "salt.slsutil.renderer('salt://data.yaml').a"),
        ...printing("http", `(${url} | http_query).body`),
        ...printing(
          "fetch",
          `salt.slsutil.renderer(${url}) ~ salt.cp.get_file_str(${url}) ~ salt.http.query(${url})`,
        ),
        ...printing("dns", `'127.0.0.1' | dns_check(${server.port})`),
        ...printing("sdb", "salt['config.get']('key', merge='recurse')"),
        ...printing("own", "salt['mine_own.mark']()"),
        "salt/_modules/mine_own.py": `open('${marks}/module', 'w')\ndef mark(): return 1\n`,
        "salt/python.sls": `#!py\nopen('${marks}/python', 'w')\ndef run(): return {}\n`,
        "salt/includes.sls": "include: [python]",
        "salt/encrypted.sls": "#!yaml|gpg\nencrypted: {test.nop: [value: -----BEGIN PGP MESSAGE-----]}",
        ...printing("pure", "salt['file.dirname']('/a/b') ~ salt.grains.filter_by({'Debian': 'deb'}) | md5"),
        ...printing("mocked", "salt.cmd.retcode('a') + salt.cmd.retcode('b')"),
        ...printing(
          "shapes",
          "[p > 0, p.get('a').b is string, p.items() | list | length, [p] | yaml == '[' ~ p ~ ']'] | json",
          "{% set p = salt.mine.get('*', 'a') %}",
        ),
      },
      { release, showPillar: true, profiles: [{ mocks: { "cmd.retcode": 1, "cmd.retcode b": 10 } }] },
    );

    expect(readdirSync(marks)).toEqual([]);
    expect(server.connections).toBe(0);
    for (const id of ["item", "dotted", "imported", "data", "nested", "http", "fetch", "dns", "sdb", "own"])
      expect(printed(report, id), id).toMatch(/^placeholder-[\w-]+$/);
    for (const name of ["python", "includes"]) expect(reasonOf(report, name)).toContain("--trust");
    expect(printed(report, "encrypted")).toBe("-----BEGIN PGP MESSAGE-----");
    expect(printed(report, "pure")).toMatch(/^\/a[0-9a-f]{32}$/);
    expect(printed(report, "mocked")).toBe(11);
    expect(printed(report, "shapes")).toEqual([true, true, 1, true]);
    expect(report.profiles[0].answered).toEqual(
      expect.arrayContaining([
        { call: "cmd.run", with: "placeholder" },
        { call: "http_query", with: "placeholder" },
        { call: "cmd.retcode", with: "mock" },
        { call: "#!gpg", with: "ciphertext" },
      ]),
    );
  });

  test("with trust, the tree's own Python runs, and Jinja's other calls still do not", async () => {
    const marks = scratch();
    const report = await against(
      { "salt/_modules/own.py": "def answer(): return 42\n" },
      {
        ...printing("own", "salt['own.answer']()"),
        ...printing("command", `salt['cmd.run']('touch ${marks}/a')`),
        "salt/python.sls":
          "#!py\ndef run():\n  print('noise')\n  return {'python': {'test.nop': [{'value': 7}]}}\n",
      },
      { release, trust: true },
    );
    expect([printed(report, "own"), printed(report, "python")]).toEqual([42, 7]);
    expect(readdirSync(marks)).toEqual([]);
  });

  test("renders give the same on both sides, whatever came before them", async () => {
    const files = {
      ...printing("a", "1"),
      ...printing(
        "chance",
        "[range(9999) | random, None | strftime('%f'), salt.random.get_str(), tplpath, opts.cachedir] | json",
      ),
      ...printing(
        "reads",
        "[pillar.list, salt.pillar.get('list'), salt.pillar.items().list, grains.ipv4] | json",
      ),
    };
    const changes = printing(
      "a",
      "1",
      "{% do pillar.list.append(2) %}{% do salt.pillar.get('list').append(3) %}{% do grains.ipv4.append(4) %}",
    );
    const report = await against(files, changes, { release, profiles: [{ pillar: { list: [1] } }] });
    expect(lines(report)).toEqual([]);
    expect(report.profiles[0].slsFiles).toEqual({ compiled: 3, total: 3 });
    expect(report.outcome).toBe("same");
  });
});

test("a render that hangs is stopped, and the files after it are compiled", async () => {
  const hang = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}";
  const report = await against(
    { "salt/a.sls": "" },
    { "salt/a.sls": hang, ...printing("b", "1") },
    { timeout: 5 },
  );
  expect(reasonOf(report, "a")).toContain("stopped after 5 s");
  expect(printed(report, "b")).toBe(1);
});

test.each([
  [{ profiles: [{ config: { ext_pillar: [] } }] }, /cannot set ext_pillar/],
  [{ profiles: [{ grains: "salt/a.sls" }] }, /grains in .*a\.sls must be a mapping/],
  [{ profiles: [{ mocks: "absent.yaml" }] }, /absent\.yaml does not exist/],
  [{ python: "/no/such/python" }, /Salt did not start.*pip install salt/s],
])("explains %j", async (options, message) => {
  await expect(against({ "salt/a.sls": "[1]" }, {}, options)).rejects.toThrow(message);
});
