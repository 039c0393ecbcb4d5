import { posix } from "node:path";
import { Sls, textOf } from "./sls.ts";

/** The states of one service: a package, its configuration and its daemon, in one file or several. */
export class Formula {
  /** The mapping under the formula's key in pillar. */
  pillar = { port: 8080 };
  /** The entries that its map file has for every minion, if it has a map file. */
  defaults = { port: 80 };

  /** `tree` holds `random`, `files` (texts by path), `slsFiles`, and the `formulas` made so far. */
  constructor(tree, key, program) {
    const { random } = tree;
    const layout = random.pick(["flat", "init", "init", "split", "split", "split"]);
    const folder = random.chance(0.12) ? `apps/${key}` : key;
    Object.assign(this, { tree, random, key, program, layout, folder, earlier: [...tree.formulas] });
    this.filesFolder = layout === "flat" ? `files/${key}` : `${folder}/files`;
    this.mapPath = layout !== "flat" && random.chance(0.6) ? `${folder}/map.jinja` : undefined;
    this.hasGlob = layout === "split" && random.chance(0.08);
    this.idStyle = random.pick(["key", "key", "key", "key", "name", "name", "tplroot", "sls"]);

    this.entry = this.#newSls(layout === "flat" ? `${folder}.sls` : `${folder}/init.sls`);
    /** The SLS names that apply the formula. */
    this.targets = [this.entry.name];
    if (this.hasGlob) this.entry.includeLines.push(`- ${this.entry.name}.*`);
    const [install, config, service] = ["install", "config", "service"].map((part) =>
      layout === "split" ? this.addSls(part) : this.entry,
    );
    config.include(install);
    service.include(config);
    this.pkg = this.#addPackage(install);
    this.conf = this.#addConfig(config);
    this.service = this.#addService(service);
    /** Where later states go. Every state so far is applied with it. */
    this.last = service;
  }

  #newSls(path, options) {
    const sls = new Sls(this.random, path, options);
    this.tree.slsFiles.push(sls);
    return sls;
  }

  /** A new file beside the others, which the entry includes. */
  addSls(part) {
    const sls = this.#newSls(`${this.folder}/${part}.sls`, {
      slashes: !this.hasGlob && this.random.chance(0.06),
    });
    if (!this.hasGlob) this.entry.include(sls);
    return sls;
  }

  /** A new file that is applied after the formula's own states, on the minions that meet `condition`. */
  addOverrides(part, condition) {
    if (this.layout === "split" && !condition) {
      const sls = this.addSls(part);
      sls.include(this.last);
      return sls;
    }
    const sls = this.#newSls(
      this.layout === "flat" ? `${this.key}_${part}.sls` : `${this.folder}/${part}.sls`,
    );
    if (condition) {
      // An `include` with no items is an error, so the list needs another.
      if (this.entry.includeLines.length === 0)
        this.entry.include(this.#newSls(sls.path.replace(part, "all")));
      this.entry.includeLines.push(`{%- if ${condition} %}`, `- ${sls.name}`, "{%- endif %}");
    } else {
      sls.include(this.entry);
      this.targets.push(sls.name);
    }
    return sls;
  }

  /** A file for more states: the last one, or a new one that includes it. */
  someSls(part) {
    if (this.layout !== "split" || this.random.chance(0.5)) return this.last;
    return this.addOverrides(part);
  }

  /** Writes a file under the root of the states, and returns its path from there. */
  write(path, lines) {
    this.tree.files[`salt/${path}`] = textOf(lines);
    return path;
  }

  /** Writes a Jinja file that is the formula's own or in a shared folder. */
  writeHelper(name, lines) {
    const isShared = this.layout === "flat" || this.random.chance(0.4);
    return this.write(isShared ? `lib/${this.key}_${name}` : `${this.folder}/${name}`, lines);
  }

  /** Adds a state whose ID ends in `suffix`, in the formula's style. */
  state(sls, suffix, fields) {
    let id = { id: `${this.key}-${suffix}` };
    if (this.idStyle === "sls") id = { id: `${sls.name}-${suffix}`, idText: `{{ sls }}-${suffix}` };
    if (this.idStyle === "tplroot" && sls.folder === this.key) id.idText = `${sls.tplroot()}-${suffix}`;
    if (this.idStyle === "name" && fields.name?.startsWith("/") && !fields.nameText)
      return sls.state({ ...fields, id: fields.name, name: undefined });
    return sls.state({ ...id, ...fields });
  }

  /** A Jinja expression for a setting: from the map file if there is one, or else from pillar. */
  setting(sls, name, value) {
    if (!this.mapPath) return `salt['pillar.get']('${this.key}:${name}', ${JSON.stringify(value)})`;
    this.defaults[name] = value;
    sls.import(this.mapPath, this.key);
    return `${this.key}.${name}`;
  }

  /** Some of the arguments that a file state often has. */
  ownership() {
    const args = ["- user: root", "- group: root", `- mode: '${this.random.pick(["0600", "0640"])}'`];
    return args.filter(() => this.random.chance(0.45));
  }

  #addPackage(sls) {
    const { random, program, key } = this;
    const fields = { fn: "pkg.installed", args: random.chance(0.3) ? ["- refresh: True"] : [] };
    if (this.idStyle === "name") {
      // Without the pillar key, `name` renders empty and Salt takes the ID.
      const nameText = random.chance(0.3) ? `{{ salt['pillar.get']('${key}:package', '') }}` : undefined;
      return sls.state({ ...fields, id: program, nameText });
    }
    if (random.chance(0.5)) return this.state(sls, "pkg", { ...fields, name: program });
    return this.state(sls, "pkg", { ...fields, nameText: `{{ ${this.setting(sls, "pkg", program)} }}` });
  }

  #addConfig(sls) {
    const args = [...this.#source(sls), ...this.ownership()];
    if (this.random.chance(0.15))
      args.push("{%- if grains['os_family'] == 'Debian' %}", "- makedirs: True", "{%- endif %}");
    const conf = this.state(sls, "conf", { fn: "file.managed", name: `/etc/${this.program}.conf`, args });
    const isBySls = sls !== this.pkg.sls && this.random.chance(0.25);
    conf.addRequisite("require", isBySls ? `- sls: ${this.pkg.sls.name}` : sls.reference(this.pkg));
    return conf;
  }

  #source(sls) {
    const { random, key, filesFolder, program } = this;
    const path = `${filesFolder}/${program}.conf`;
    if (random.chance(0.4)) {
      const url = sls.url(this.write(path, [`# ${key}: {{ not rendered }}`]));
      if (random.chance(0.75)) return [`- source: ${url}`];
      this.write(`${path}.db1`, [`# ${key} on db1`]);
      return ["- source:", `  - ${url}.{{ grains['id'] }}`, `  - ${url}`];
    }
    const lines = [`# ${key}`, "port {{ port }}"];
    const context = [`    port: {{ ${this.setting(sls, "port", 80)} }}`];
    if (this.mapPath && random.chance(0.4))
      lines.push(`{% from "${this.mapPath}" import ${key} with context %}`, `admin {{ ${key}.admin }}`);
    if (random.chance(0.25)) {
      const footer = this.write(`${filesFolder}/footer.txt`, [`# end of ${key}`]);
      const isByContext = sls.folder === this.folder && random.chance(0.4);
      if (isByContext) context.push("    folder: {{ tpldir }}");
      lines.push(`{% include ${isByContext ? `folder ~ "/files/footer.txt"` : `"${footer}"`} %}`);
    }
    const url = sls.url(this.write(`${path}${random.pick(["", ".j2", ".jinja"])}`, lines));
    return [
      `- source: ${url}`,
      "- template: jinja",
      `- ${random.pick(["context", "defaults"])}:`,
      ...context,
    ];
  }

  #addService(sls) {
    const { random, program, conf } = this;
    const fields = { fn: "service.running", args: random.chance(0.6) ? ["- enable: True"] : [] };
    const service =
      this.idStyle === "name"
        ? sls.state({ ...fields, id: `${program}d` })
        : this.state(sls, "service", { ...fields, name: `${program}d` });
    const kind = random.pick(["watch", "watch", "watch", "listen", "watch_any"]);
    if (kind !== "watch_any" && random.chance(0.25))
      conf.addRequisite(`${kind}_in`, `- service: ${service.id}`);
    else if (kind === "watch" && sls !== conf.sls && random.chance(0.3))
      service.addRequisite(kind, `- sls: ${conf.sls.name}`);
    else service.addRequisite(kind, sls.reference(conf));
    if (random.chance(0.4)) service.addRequisite("require", sls.reference(this.pkg));
    return service;
  }

  /** Writes the map file. Call it once every setting is known. */
  writeMap() {
    const { random, key, mapPath, folder } = this;
    if (!mapPath) return;
    const table = "'Debian': {'admin': 'adm'}, 'RedHat': {'admin': 'wheel'}";
    const merge = `merge=salt['pillar.get']('${key}', {})`;
    const entries = Object.entries(this.defaults).map(([name, value]) => [name, JSON.stringify(value)]);
    if (random.chance(0.5)) {
      const base = entries.map(([name, value]) => `'${name}': ${value}`).join(", ");
      this.write(mapPath, [
        `{% set ${key} = salt['grains.filter_by']({`,
        `    'common': {${base}},`,
        `    ${table},`,
        `}, ${merge}, base='common') %}`,
      ]);
      return;
    }
    const data = this.write(
      `${folder}/defaults.yaml`,
      entries.map(([name, value]) => `${name}: ${value}`),
    );
    // A template that imports the map file with its context has no `tpldir`.
    const isInTemplate = Object.values(this.tree.files).some((text) => text.includes(`"${mapPath}"`));
    const name = posix.basename(data);
    const paths = [`"${data}"`, `"${data}"`, `"./${name}"`, ...(isInTemplate ? [] : [`tpldir ~ "/${name}"`])];
    this.write(mapPath, [
      `{% import_yaml ${random.pick(paths)} as defaults %}`,
      `{% do defaults.update(salt['grains.filter_by']({${table}})) %}`,
      `{% set ${key} = salt['pillar.get']('${key}', default=defaults, merge=True) %}`,
    ]);
  }
}
