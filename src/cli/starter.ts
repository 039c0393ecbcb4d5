const BEFORE = `/etc/motd:
  file.managed:
    - source: salt://motd
{%- if grains.os_family == "Debian" %}
    - group: adm
{%- endif %}
`;

/** What `new` writes: a transform that works, and a fixture that it passes. `name` needs no quoting. */
export function starterFiles(name: string): Record<string, string> {
  return {
    [`${name}.ts`]: `import { defineTransform, yamlString } from "salt-codemod/transform";

export default defineTransform({
  name: "${name}",
  summary: "Give every managed file an owner",
  options: {
    user: { type: "string", default: "root", description: "The owner to give" },
  },
  select: { function: "file.managed" },
  file(document, { change, options }) {
    for (const call of document.selected) {
      if (call.has("user")) continue;
      change(\`give \${call.id} to \${options.user}\`, call.addArg("user", yamlString(options.user)));
    }
  },
});
`,
    [`fixtures/${name}/basic/before/motd.sls`]: BEFORE,
    [`fixtures/${name}/basic/after/motd.sls`]: `${BEFORE}    - user: admin\n`,
    [`fixtures/${name}/basic/case.yaml`]: "options:\n  user: admin\n",
  };
}
