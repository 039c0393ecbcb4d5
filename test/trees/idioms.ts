import { FILE_IDIOMS } from "./file-idioms.ts";
import { indent, loop } from "./sls.ts";

const FORWARD = ["require", "require", "watch", "onchanges", "onchanges", "onfail"];
const RARE = ["require_any", "onchanges_any", "onfail_any", "onfail_all", "listen"];

const fileState = (id, args) => [`${id}:`, "  file.managed:", ...indent(args, 4)];
const macro = (signature, lines) => [`{%- macro ${signature} %}`, ...lines, "{%- endmacro %}"];

/** Makes a macro callable in `sls`: it is defined there, or imported. */
function provideMacro(formula, sls, name, parameters, lines) {
  const definition = macro(`${name}(${parameters})`, lines);
  if (formula.random.chance(0.4)) sls.add(...definition);
  else
    sls.import(
      formula.writeHelper(`${name}.${formula.random.pick(["jinja", "jinja", "sls"])}`, definition),
      name,
    );
}

/**
 * What a formula may have besides its three states. Each is used at most once in a formula.
 * A requisite points to an earlier state, or with `_in` to the service, so that few trees have a cycle.
 */
export const IDIOMS = [
  {
    name: "a command with a requisite",
    weight: 10,
    add(formula) {
      const { random, key, conf, pkg, service } = formula;
      const sls = formula.someSls("check");
      const args = ["- cwd: /tmp", "- runas: nobody"].filter(() => random.chance(0.4));
      const state = formula.state(sls, "check", { fn: "cmd.run", name: `${key}ctl check`, args });
      const kind = random.pick(random.chance(0.8) ? FORWARD : RARE);
      state.addRequisite(kind, sls.reference(random.pick([conf, pkg, service])));
    },
  },
  {
    name: "a reverse requisite",
    weight: 5,
    add(formula) {
      const { random, key, service } = formula;
      const sls = formula.someSls("data");
      const fields = { fn: "file.directory", name: `/var/lib/${key}`, args: formula.ownership() };
      const kind = random.pick([
        "require_in",
        "require_in",
        "watch_in",
        "onchanges_in",
        "onfail_in",
        "prereq",
      ]);
      formula.state(sls, "data", fields).addRequisite(kind, sls.reference(service));
    },
  },
  {
    name: "a requisite on another formula",
    weight: 10,
    add({ random, earlier, last, service }) {
      const other = random.pick(earlier);
      if (!other) return;
      // The first formula is applied to every minion, so it need not be included.
      if (other !== earlier[0] || random.chance(0.7)) last.include(other.entry);
      const target = random.pick([other.pkg, other.conf, other.service]);
      service.addRequisite(
        "require",
        random.chance(0.25) ? `- sls: ${target.sls.name}` : last.reference(target),
      );
    },
  },
  {
    name: "two modules under one ID",
    weight: 3,
    add(formula) {
      const { random, key, service } = formula;
      const id = `${key}-account`;
      const name = `    - name: ${key}-user`;
      const user = ["  user.present:", name, "    - require:", `      - group: ${id}`];
      formula.last.add(`${id}:`, "  group.present:", name, ...user);
      service.addRequisite("require", `- ${random.pick(["user", "group"])}: ${id}`);
    },
  },
  {
    name: "a folder of files",
    weight: 3,
    add(formula) {
      const { key, filesFolder } = formula;
      const sls = formula.someSls("assets");
      for (const name of ["a", "b"]) formula.write(`${filesFolder}/assets/${name}.txt`, [`${key} ${name}`]);
      const args = [`- source: ${sls.url(`${filesFolder}/assets`)}`];
      formula.state(sls, "assets", { fn: "file.recurse", name: `/srv/${key}`, args });
    },
  },
  {
    name: "a source that a setting names",
    weight: 2,
    add(formula) {
      const { random, key, filesFolder } = formula;
      const sls = formula.someSls("banner");
      const url = `salt://${formula.write(`${filesFolder}/banner`, [`welcome to ${key}`])}`;
      if (random.chance(0.5)) formula.pillar.banner = url;
      const args = [`- source: {{ ${formula.setting(sls, "banner", url)} }}`];
      formula.state(sls, "banner", { fn: "file.managed", name: `/etc/${key}.banner`, args });
    },
  },
  {
    name: "states in a loop",
    weight: 5,
    add(formula) {
      const { random, key, last, service } = formula;
      const sites = formula.setting(last, "sites", ["main"]);
      if (random.chance(0.6)) formula.pillar.sites = ["main", "blog"];
      const args = [`- name: /etc/${key}.d/{{ site }}`, "- contents: {{ site }}", ...formula.ownership()];
      last.add(...loop(`site in ${sites}`, fileState(`${key}-site-{{ site }}`, args)));
      const items = loop(`site in ${sites}`, [`- file: ${key}-site-{{ site }}`]);
      service.addRequisite("watch", ...random.pick([items, items, [`- file: /etc/${key}.d/*`]]));
    },
  },
  {
    name: "requisites built in a loop",
    weight: 2,
    add(formula) {
      const { random, key, last, service } = formula;
      const parts = ["tls", "log"];
      for (const part of parts) last.add(...fileState(`${key}-${part}`, [`- name: /etc/${key}.${part}`]));
      const list = random.chance(0.5) ? "['tls', 'log']" : formula.setting(last, "parts", parts);
      service.addRequisite("watch", ...loop(`part in ${list}`, [`- file: ${key}-{{ part }}`]));
    },
  },
  {
    name: "requisites from a list of IDs",
    weight: 2,
    add(formula) {
      const { random, key, conf } = formula;
      const sls = formula.someSls("notify");
      const isInPillar = random.chance(0.5);
      if (isInPillar) formula.pillar.triggers = [conf.id];
      const list = formula.setting(sls, "triggers", isInPillar ? [] : [conf.id]);
      const state = formula.state(sls, "notify", { fn: "cmd.run", name: `${key}ctl notify` });
      state.addRequisite(
        "onchanges",
        sls.reference(formula.pkg),
        ...loop(`id in ${list}`, ["- file: {{ id }}"]),
      );
    },
  },
  {
    name: "a glob in a requisite",
    weight: 2,
    add(formula) {
      const { random, key, last, service } = formula;
      for (const part of ["a", "b"])
        last.add(...fileState(`${key}-rule-${part}`, [`- name: /etc/${key}.${part}`]));
      service.addRequisite("require", `- file: ${key}-${random.pick(["rule-*", "*"])}`);
    },
  },
  {
    name: "names",
    weight: 4,
    add(formula) {
      const { random, key, service } = formula;
      const own = random.chance(0.4) ? [":", "    - mode: '0400'"] : [""];
      const names = ["- names:", `  - /etc/${key}.allow`, `  - /etc/${key}.deny${own[0]}`, ...own.slice(1)];
      const state = formula.state(formula.last, "lists", {
        fn: "file.managed",
        args: [...names, ...formula.ownership()],
      });
      if (random.chance(0.6))
        service.addRequisite("watch", `- file: ${random.pick([state.id, `/etc/${key}.allow`])}`);
    },
  },
  {
    name: "use",
    weight: 3,
    add(formula) {
      const { random, key } = formula;
      const sls = formula.someSls("keys");
      const add = (suffix, args) =>
        formula.state(sls, suffix, { fn: "file.managed", name: `/etc/${key}.${suffix}`, args });
      const [first, second] = [add("key", ["- mode: '0600'", "- user: daemon"]), add("oldkey", [])];
      if (random.chance(0.75)) second.addRequisite("use", `- file: ${first.id}`);
      else first.addRequisite("use_in", `- file: ${second.id}`);
    },
  },
  {
    name: "a YAML alias",
    weight: 2,
    add(formula) {
      const { random, key } = formula;
      const sls = formula.someSls("spool");
      const state = (name, ...lines) => [`/var/${key}/${name}:`, ...lines];
      const [anchor, alias] = random.pick([
        [["  file: &spool", "    - managed", "    - user: daemon", "    - mode: '0660'"], ["  file: *spool"]],
        [
          ["  file.managed:", "    - &spool", "      mode: '0660'"],
          ["  file.managed:", "    - *spool"],
        ],
        [
          ["  file.managed:", "    - user: &spool daemon"],
          ["  file.managed:", "    - group: *spool"],
        ],
      ]);
      sls.add(...state("in", ...anchor), ...state("out", ...alias));
    },
  },
  {
    name: "a macro that prints states",
    weight: 4,
    add(formula) {
      const { random, key, pkg, filesFolder, folder } = formula;
      const sls = formula.someSls("snippets");
      const base = sls.folder === folder && random.chance(0.4) ? "{{ slspath }}/files" : filesFolder;
      const args = [`- name: /etc/${key}/{{ part }}`, `- source: salt://${base}/{{ part }}.inc`];
      if (random.chance(0.5)) args.push("- require:", `  - pkg: ${pkg.id}`);
      provideMacro(
        formula,
        sls,
        "snippet",
        "part",
        fileState(`${key}-{{ part }}`, [...args, ...formula.ownership()]),
      );
      for (const part of ["gzip", "limits"]) {
        formula.write(`${filesFolder}/${part}.inc`, [`${key} ${part}`]);
        sls.add(`{{ snippet('${part}') }}`);
      }
    },
  },
  {
    name: "a macro that prints arguments",
    weight: 3,
    add(formula) {
      const { key } = formula;
      const sls = formula.someSls("certs");
      provideMacro(formula, sls, "private", "mode='0600'", [
        "    - user: daemon",
        "    - mode: '{{ mode }}'",
      ]);
      sls.add(...fileState(`${key}-cert`, [`- name: /etc/${key}.crt`]), "{{ private('0640') }}");
      sls.add(...fileState(`${key}-token`, [`- name: /etc/${key}.token`]), "{{ private() }}");
    },
  },
  {
    name: "a macro that prints requisites",
    weight: 2,
    add(formula) {
      const { random, key, conf } = formula;
      const sls = formula.someSls("reload");
      const [item, argument] = random.pick([
        ["{{ target }}", conf.id],
        conf.id.endsWith("-conf") ? ["{{ target }}-conf", conf.id.slice(0, -5)] : [conf.id, key],
      ]);
      provideMacro(formula, sls, "after", "target", ["    - require:", `      - file: ${item}`]);
      sls.add(`${key}-reload:`, "  cmd.run:", `    - name: ${key}ctl reload`, `{{ after('${argument}') }}`);
    },
  },
  {
    name: "a fragment that holds states",
    weight: 3,
    add(formula) {
      const { random, key, pkg } = formula;
      const sls = formula.someSls("cron");
      const args = [`- name: /etc/cron.d/${key}`, ...formula.ownership(), "- require:", `  - pkg: ${pkg.id}`];
      const path = formula.writeHelper(`job.${random.pick(["jinja", "inc"])}`, fileState(`${key}-job`, args));
      if (random.chance(0.2)) sls.add(`{% set fragment = "${path}" %}`, "{% include fragment %}");
      else sls.add(`{% include "${path}" %}`);
    },
  },
  {
    name: "a fragment that holds arguments",
    weight: 1,
    add(formula) {
      const { key } = formula;
      const path = formula.writeHelper("owner.jinja", ["    - user: daemon", "    - mode: '0400'"]);
      formula.last.add(...fileState(`${key}-seed`, [`- name: /etc/${key}.seed`]), `{% include "${path}" %}`);
    },
  },
  {
    name: "a fragment that holds a relative include",
    weight: 1,
    add(formula) {
      const { key, layout, pkg } = formula;
      if (layout !== "split" || pkg.sls.name.includes("/")) return;
      const sls = formula.addSls("tools");
      if (sls.name.includes("/")) sls.include(pkg.sls);
      else sls.add(`{% include "${formula.writeHelper("head.jinja", ["include:", "  - .install"])}" %}`);
      formula.state(sls, "tools", { fn: "pkg.installed", name: `${key}-utils` });
    },
  },
  {
    name: "a variable that an import takes from sls",
    weight: 1,
    add(formula) {
      const { key, layout, folder, last } = formula;
      if (layout === "flat" || folder !== key || last.name.includes("/")) return;
      formula.write(`${folder}/files/motd`, [`this is ${key}`]);
      last.import(formula.writeHelper("where.jinja", ["{% set here = sls.split('.')[0] %}"]), "here");
      last.add(...fileState(`/etc/motd.d/${key}`, ["- source: salt://{{ here }}/files/motd"]));
    },
  },
  {
    name: "extend",
    weight: 6,
    add(formula) {
      const { random, key, conf, service, pkg } = formula;
      const sls = formula.addOverrides("site");
      const extra = formula.state(sls, "local", { fn: "file.managed", name: `/etc/${key}.local` });
      const keyOf = (state) => (state.name && random.chance(0.3) ? state.name : state.id);
      const callOf = (state) => `  ${random.pick([state.module, state.fn])}:`;
      const watch = [`${keyOf(service)}:`, callOf(service), "    - watch:", `      - file: ${extra.id}`];
      const mode = [`${keyOf(conf)}:`, callOf(conf), "    - mode: '0444'"];
      const module = [`${pkg.id}:`, "  cmd.run:", `    - name: ${key}ctl init`];
      const extension = random.pick([watch, watch, mode, mode, module]);
      if (extension === module) extra.addRequisite("require", `- cmd: ${pkg.id}`);
      sls.add("extend:", ...indent(extension, 2));
    },
  },
  {
    name: "exclude",
    weight: 2,
    add(formula) {
      const { random, key } = formula;
      const unwanted = formula.addOverrides("debug");
      const state = formula.state(unwanted, "debug", { fn: "pkg.installed", name: `${key}-dbg` });
      const item = random.pick([`id: ${state.id}`, `sls: ${unwanted.name}`]);
      formula.addOverrides("slim").add("exclude:", `  - ${item}`);
    },
  },
  {
    name: "an include under a condition",
    weight: 2,
    add(formula) {
      const { key } = formula;
      const sls = formula.addOverrides("redhat", "grains['os_family'] == 'RedHat'");
      formula.state(sls, "selinux", { fn: "pkg.installed", name: `${key}-selinux` });
    },
  },
  ...FILE_IDIOMS,
];
