import { Formula } from "./formula.ts";
import { IDIOMS } from "./idioms.ts";
import { writePillar } from "./pillar.ts";
import { indent, loop, textOf } from "./sls.ts";

/** The grains of the minions that every tree is compiled for. */
export const MINIONS = {
  web1: { kernel: "Linux", os: "Debian", os_family: "Debian" },
  db1: { kernel: "Linux", os: "Rocky", os_family: "RedHat" },
};

/** Each formula's name, and the program that it manages. */
const PROGRAMS = { web: "nginx", db: "mysql", ntp: "chrony", log: "rsyslog", mail: "exim", cache: "redis" };

/** Writes a top file under `root`. Sometimes the first target's entries are in a fragment. */
function writeTop({ random, files }, root, entries) {
  const targets = Object.entries(entries).filter(([, names]) => names.length > 0);
  const lines = targets.flatMap(([target, names], index) => {
    const items = names.map((name) => `    - ${name}`);
    if (index > 0 || !random.chance(0.08)) return [`  '${target}':`, ...items];
    const fragment = `top_common.${random.pick(["sls", "jinja"])}`;
    files[`${root}/${fragment}`] = textOf(items);
    return [`  '${target}':`, `{% include '${fragment}' %}`];
  });
  files[`${root}/top.sls`] = textOf(["base:", ...lines]);
}

/** Applies the first formula to both minions, and each other one to one or both. Returns any roles for pillar. */
function assign(tree) {
  const { random, files } = tree;
  const [first, ...others] = tree.formulas;
  const top = { "*": [...first.targets] };
  const roles = random.chance(0.2) ? { web1: [], db1: [] } : undefined;
  const targets = [
    { minions: ["web1"], target: random.pick(["web*", "G@os_family:Debian"]) },
    { minions: ["db1"], target: random.pick(["db*", "db1"]) },
    { minions: ["web1", "db1"], target: "*" },
  ];
  const prefix = random.pick(["", "roles."]);
  for (const formula of others) {
    const { minions, target } = random.pick(targets);
    if (!roles || random.chance(0.3)) {
      top[target] = [...(top[target] ?? []), ...formula.targets];
      continue;
    }
    const includes = ["include:", ...formula.targets.map((name) => `  - ${name}`)];
    if (prefix) files[`salt/roles/${formula.key}.sls`] = textOf(includes);
    for (const minion of minions) roles[minion].push(...(prefix ? [formula.key] : formula.targets));
  }
  if (roles) {
    const items = loop("role in pillar.get('roles', [])", [`- ${prefix}{{ role }}`]);
    files["salt/by_role.sls"] = textOf(["include:", ...indent([`- ${first.entry.name}`, ...items], 2)]);
    top["*"].push("by_role");
  }
  writeTop(tree, "salt", top);
  return roles;
}

/** A small repository with `salt/` and `pillar/`, as texts by path. Nearly every one compiles. */
export function generateTree(random) {
  const tree = { random, files: {}, slsFiles: [], formulas: [] };
  for (const [key, program] of random.shuffled(Object.entries(PROGRAMS)).slice(0, random.between(2, 3))) {
    const formula = new Formula(tree, key, program);
    const idioms = new Set(Array.from({ length: random.between(1, 3) }, () => random.weighted(IDIOMS)));
    for (const idiom of idioms) idiom.add(formula);
    formula.writeMap();
    tree.formulas.push(formula);
  }
  for (const sls of tree.slsFiles) tree.files[`salt/${sls.path}`] = sls.text;
  writeTop(tree, "pillar", writePillar(tree, assign(tree)));
  return Object.fromEntries(Object.entries(tree.files).sort(([a], [b]) => (a < b ? -1 : 1)));
}
