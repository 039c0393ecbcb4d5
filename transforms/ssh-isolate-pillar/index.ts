import { defineTransform, Rosters, UsageError } from "salt-codemod/internal";
import { excludeInTop } from "./exclude.ts";
import { hostsIn } from "./hosts.ts";
import { isolate } from "./isolate.ts";

export default defineTransform({
  name: "ssh-isolate-pillar",
  summary: "Keep salt-ssh from picking up the target's own pillar",
  description: `On the target, salt-ssh runs with the default \`pillar_roots\`. A host that has a \`/srv/pillar\` of its
own, such as a master, compiles it and mixes it into the controller's pillar. Keys that only the target has then reach
states and templates. An empty \`pillar_roots\` in the host's \`minion_opts\` stops that, and the controller's pillar
still arrives. \`ssh_minion_opts\` and \`ssh_merge_pillar: False\` do not stop it.

A host's own \`minion_opts\` replace those in the master's \`roster_defaults\`, so these are copied to each host that
gets its own. A \`pillar_roots\` that is set already is reported and kept.

Rosters are found by name (\`roster\`, \`roster.yaml\`, \`roster.d/*\`), and through \`roster_file\` in a master config or a
\`Saltfile\`.

\`--exclude-in-top\` also rewrites each target of a top file that could match a roster host:

| Before | After |
| --- | --- |
| \`'*'\` | \`'* and not L@web1,db1'\` |
| \`'web*'\` | \`'web* and not L@web1'\` |
| \`'web* or app*'\` | \`'( web* or app* ) and not L@web1'\` |
| \`'kernel:Linux'\` with \`match: grain\` | \`'G@kernel:Linux and not L@web1,db1'\` with \`match: compound\` |

That alone does not stop the leak: any target that is added later lets it in again.`,
  example: {
    command: "salt-codemod apply ssh-isolate-pillar",
    before: "web1: 192.0.2.10\n",
    after: "web1:\n  host: 192.0.2.10\n  minion_opts:\n    pillar_roots:\n      base: []\n",
  },
  limits: [
    "A host that relies on its own `/srv/pillar` loses it. Leave it out with `--host` or an ignore comment.",
    "With `salt-ssh --relenv`, Salt 3008 replaces a host's `pillar_roots` with the controller's, so whatever the host has at those paths still leaks. `relenv: True` in the roster or in `roster_defaults` gets a warning.",
    "Only flat YAML rosters are read. Hosts and options that an expression, a macro or an `include` prints are refused.",
    "`web1: {{ value }}` is expanded only under `--unsafe`, since the value could be a mapping as well as an address.",
    "`--exclude-in-top` refuses nodegroup targets, targets that an expression prints or that another file shares, and values with a space, which a compound target cannot hold. It cannot exclude a host whose ID Jinja takes from anything but a literal.",
  ],
  options: {
    roster: { type: "path", description: "The roster, where it is not found by itself", placeholder: "FILE" },
    host: {
      type: "string",
      description: "Only the hosts whose ID matches, as salt-ssh would pick them",
      placeholder: "GLOB",
    },
    excludeInTop: {
      type: "path",
      description: "Also exclude the hosts from each target of this top file",
      placeholder: "FILE",
    },
  },
  plan(_, context) {
    const { tree, options, isTarget, warn, refuse } = context;
    const [given, top] = [options.roster, options.excludeInTop].map((path) => {
      if (path !== undefined && !tree.has(path))
        throw new UsageError(`ssh-isolate-pillar: the tree has no file ${path}`);
      return path && tree.find(path);
    });
    const rosters = new Rosters(tree);
    const paths = given ? [given] : rosters.paths.filter(isTarget);
    for (const setting of given ? [] : rosters.unresolved)
      warn(setting, "roster-not-found", `\`${setting.source}\` names no file here. Give it with --roster`);
    if (paths.length === 0) {
      const found = rosters.paths.join(", ");
      const reason = found ? `${found} is outside the given paths, or is excluded` : "no roster was found";
      refuse({ path: "." }, "no-roster", `${reason}. Name the roster with --roster`);
      return;
    }

    const hosts = paths.flatMap((path) => {
      const picked = hostsIn(path, options.host, context);
      const setup = { defaults: rosters.defaultsOf(path), isForEveryHost: options.host === undefined };
      for (const { node } of picked) isolate(node, setup, context);
      return picked;
    });
    if (hosts.length === 0 && options.host !== undefined)
      refuse({ path: paths[0] ?? "." }, "no-host", `no host's ID matches ${options.host}. Check --host`);
    if (top) excludeInTop(top, hosts, context);
  },
  epilogue: ({ changes }) =>
    changes.length > 0
      ? ["A host that relied on its own /srv/pillar now gets only the controller's pillar."]
      : [],
});
