import {
  daemonSettings,
  defineTransform,
  type Edit,
  edit,
  intendingFile,
  type YamlNode,
  yamlEntry,
} from "salt-codemod/internal";
import { booleanOf } from "../booleans.ts";

const ENVIRONMENTS = ["jinja_env", "jinja_sls_env"];

export default defineTransform({
  name: "jinja-environment-settings",
  summary: "Move jinja_trim_blocks and jinja_lstrip_blocks into the Jinja environments",
  description:
    "Both settings are deprecated. They apply to SLS files and to other templates, so this rule moves " +
    "them into both `jinja_env` and `jinja_sls_env`.",
  example: {
    command: "salt-codemod apply jinja-environment-settings",
    before: "jinja_trim_blocks: True\n",
    after: "jinja_env:\n  trim_blocks: True\njinja_sls_env:\n  trim_blocks: True\n",
  },
  limits: [
    "It only warns where Jinja decides the settings, or they are spread over several files: Salt does not merge those.",
  ],
  since: "2018.3",
  plan(_, { tree, isTarget, change, warn }) {
    const all = daemonSettings(tree, "jinja_trim_blocks", "jinja_lstrip_blocks", ...ENVIRONMENTS);
    const old = all.filter(({ name }) => !ENVIRONMENTS.includes(name ?? ""));
    for (const path of new Set(old.map((setting) => setting.path))) {
      const own = old.filter((setting) => setting.path === path);
      const related = all.filter((setting) => daemonOf(setting.path) === daemonOf(path));
      const environments = related.filter((setting) => !old.includes(setting));
      const isPlain =
        related.every((setting) => setting.path === path && setting.conditions.length === 0) &&
        own.every((setting) => booleanOf(setting) !== undefined) &&
        environments.every(({ scalars, holes }) => scalars.length + holes.length === 0);
      if (!isTarget(path)) continue;
      if (isPlain)
        change(
          "move the Jinja settings into jinja_env and jinja_sls_env",
          moved(own, environments).map(intendingFile),
        );
      else {
        for (const setting of own)
          warn(
            setting,
            "deprecated-setting",
            `\`${setting.name}\` is deprecated. Set \`${optionOf(setting)}\` in both \`jinja_env\` and \`jinja_sls_env\` instead`,
          );
      }
    }
  },
});

/** `etc/master` and all of `etc/master.d` configure one daemon. */
const daemonOf = (path: string): string => path.replace(/\.d\/[^/]+$/, "");
const optionOf = ({ name = "" }: YamlNode): string => name.replace("jinja_", "");

function moved(old: readonly YamlNode[], environments: readonly YamlNode[]): Edit[] {
  const options = [...new Set(old.filter(booleanOf).map(optionOf))];
  const added = environments.flatMap((environment) =>
    options.flatMap((option) => {
      const [entry] = environment.get(option);
      if (!entry) return edit.addEntry(environment, option, "True");
      return booleanOf(entry) ? [] : edit.setValue(entry, "True");
    }),
  );
  const created = ENVIRONMENTS.filter(
    (name) => options.length > 0 && !environments.some((each) => each.name === name),
  )
    .map((name) => yamlEntry(name, options.map((option) => `${option}: True`).join("\n")))
    .join("\n");
  return [
    ...old.map((setting, index) =>
      index === 0 && created ? edit.replace(setting, created) : edit.remove(setting),
    ),
    ...added,
  ];
}
