/** The lookup of the community formulas, cut down to its defaults. */
const FILES_SWITCH = [
  "{%- macro files_switch(source_files, lookup=None) %}",
  "{%- for switch in [grains['id'], grains['os_family'], 'default'] %}",
  "{%- for name in source_files %}",
  "      {{ ['- salt:/', tpldir.split('/')[0], 'files', switch, name.strip('/')] | join('/') }}",
  "{%- endfor %}",
  "{%- endfor %}",
  "{%- endmacro %}",
];

/** Ways to name a file other than by a plain URL. */
export const FILE_IDIOMS = [
  {
    name: "a source that files_switch finds",
    weight: 3,
    add(formula) {
      const { random, key, layout, folder } = formula;
      if (layout === "flat" || folder !== key) return;
      const sls = formula.someSls("switched");
      const isFolder = random.chance(0.3);
      const name = isFolder ? "parts" : random.pick(["limits.conf", "etc/limits.conf"]);
      for (const each of random.chance(0.3) ? ["default", "RedHat"] : ["default"])
        formula.write(`${key}/files/${each}/${name}${isFolder ? "/a.part" : ""}`, [`${key} for ${each}`]);
      sls.import(formula.write(`${key}/libtofs.jinja`, FILES_SWITCH), "files_switch");
      const args = [`- source: {{ files_switch(['${random.pick(["", "/"])}${name}'], lookup='limits') }}`];
      const fn = isFolder ? "file.recurse" : "file.managed";
      formula.state(sls, "limits", { fn, name: `/etc/${key}.limits`, args });
    },
  },
  {
    name: "a template whose import includes its neighbour",
    weight: 2,
    add(formula) {
      const { random, key, filesFolder } = formula;
      const sls = formula.someSls("site");
      const parts = `${filesFolder}/partials`;
      formula.write(`${parts}/sign.txt`, [`signed by ${key}`]);
      const sign = random.pick(['"./sign.txt"', 'tpldir ~ "/sign.txt"', `"${parts}/sign.txt"`]);
      const helper = formula.write(`${parts}/sign.jinja`, [`{% import_text ${sign} as sign %}`]);
      const template = formula.write(`${filesFolder}/site.conf`, [
        `{% from "${helper}" import sign %}`,
        "{{ sign }}",
      ]);
      const args = [`- source: ${sls.url(template)}`, "- template: jinja"];
      formula.state(sls, "site", { fn: "file.managed", name: `/etc/${key}.site`, args });
    },
  },
];
