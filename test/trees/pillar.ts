import { stringify } from "yaml";
import { textOf } from "./sls.ts";

/** Ways to lay out one key's data. Each gives the top file's entry, and texts by path. */
const LAYOUTS = [
  { weight: 8, files: (key, data) => [key, { [`${key}.sls`]: data }] },
  { weight: 3, files: (key, data) => [key, { [`${key}/init.sls`]: data }] },
  { weight: 2, files: (key, data) => [`services.${key}`, { [`services/${key}.sls`]: data }] },
  ...[false, true].map((isAbsolute) => ({
    weight: 3,
    files: (key, data) => [
      key,
      {
        [`${key}/init.sls`]: textOf(["include:", `  - ${isAbsolute ? key : ""}.settings`]),
        [`${key}/settings.sls`]: data,
      },
    ],
  })),
  {
    // The later file's port wins.
    weight: 2,
    files: (key, data) => [
      `${key}.*`,
      { [`${key}/base.sls`]: data, [`${key}/site.sls`]: stringify({ [key]: { port: 8443 } }) },
    ],
  },
  {
    weight: 1,
    files: (key, data) => [
      key,
      {
        [`${key}/init.sls`]: textOf(["include:", `  - ${key}.limits:`, `      key: ${key}:limits`]) + data,
        [`${key}/limits.sls`]: textOf(["files: 1024"]),
      },
    ],
  },
  {
    weight: 2,
    files: (key, data, random) => [
      key,
      {
        [`${key}/init.sls`]: textOf([
          `{% import_yaml ${random.pick([`"${key}/data.yaml"`, `tpldir ~ "/data.yaml"`])} as data %}`,
          `${key}: {{ data.${key} | json }}`,
        ]),
        [`${key}/data.yaml`]: data,
      },
    ],
  },
];

/** Writes the pillar files, and returns their top file's entries by target. `roles` has each minion's, if any. */
export function writePillar({ random, files, formulas }, roles) {
  const top = { "*": [], "db*": [], "web*": [] };
  const write = (path, text) => {
    files[`pillar/${path}`] = text;
  };
  for (const { key, pillar } of formulas) {
    const [entry, texts] = random.weighted(LAYOUTS).files(key, stringify({ [key]: pillar }), random);
    for (const [path, text] of Object.entries(texts)) write(path, text);
    top[random.chance(0.8) ? "*" : random.pick(["db*", "web*"])].push(entry);
  }
  if (random.chance(0.6)) {
    write("secrets.sls", textOf(["password: only-for-db1"]));
    top["db*"].push("secrets");
  }
  if (roles) {
    for (const [minion, list] of Object.entries(roles))
      write(`hosts/${minion}.sls`, stringify({ roles: list }));
    if (random.chance(0.4)) top["*"].push("hosts.{{ grains['id'] }}");
    else for (const minion of Object.keys(roles)) top[minion] = [`hosts.${minion}`];
  }
  return top;
}
