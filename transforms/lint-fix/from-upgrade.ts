import { labelOf, PRINTS_LINES, prefilter, type Transform, wholeCall } from "salt-codemod/internal";
import cmdQuietToLoglevel from "../upgrade/rules/cmd-quiet-to-loglevel.ts";
import cmdWaitToOnchanges from "../upgrade/rules/cmd-wait-to-onchanges.ts";
import oldDockerStates from "../upgrade/rules/old-docker-states.ts";
import { callsIn, defineLintRule, type LintRule, SLS } from "./rule.ts";

/** Runs a rule of `upgrade` on the state functions that salt-lint has a number for. */
function onCalls(
  rule: Pick<Transform, "name" | "summary" | "description" | "file">,
  suspect: RegExp,
  functions: Readonly<Record<number, string>>,
  /** Whether it is about arguments. `# noqa` then counts on any line of the state, and `names` entries are taken too. */
  readsWholeState = false,
): LintRule {
  const ids = new Map(Object.entries(functions).map(([id, name]) => [name, id]));
  return defineLintRule({
    ids: [...ids.values()],
    name: rule.name,
    summary: rule.summary,
    description: rule.description ?? rule.summary,
    reads: SLS,
    prefilter: suspect,
    file(document, context) {
      const { tree, applies } = context;
      const calls = callsIn(document, tree, suspect).filter((call) => {
        const { path, start, end, idNodes } = call;
        const [base] = call.form === "module" ? tree.index.arguments.basesOf(call) : [];
        const id = ids.get(base?.function ?? call.function);
        const lines = readsWholeState ? { path, start: idNodes[0]?.start ?? start, end } : { path, start };
        return id && applies(id, lines);
      });
      document.selected = readsWholeState
        ? calls.map((call) => wholeCall(call, tree)).flatMap((call) => [call, ...call.namesEntries])
        : calls;
      rule.file?.(document, context);
    },
  });
}

export const cmdWait = onCalls(cmdWaitToOnchanges, prefilter.call("cmd.wait"), { 213: "cmd.wait" });

const MAY_BE_QUIET = prefilter.any(
  prefilter.key("quiet"),
  prefilter.all(prefilter.call("cmd"), PRINTS_LINES),
);

export const cmdQuiet = onCalls(cmdQuietToLoglevel, MAY_BE_QUIET, { 901: "cmd.run" }, true);

export const deprecatedStates = onCalls(
  {
    name: "deprecated-states",
    summary: "Report the deprecated elasticsearch and virt states",
    description: "Salt 3008 ships neither module, so these states must be rewritten for an extension.",
    file({ selected }, { warn }) {
      for (const call of selected) {
        const message = `${labelOf(call)} is deprecated, and Salt 3008 does not ship its module. Rewrite it with the states of the ${call.module.split("_")[0]} extension`;
        warn(call, "removed-state", message);
      }
    },
  },
  prefilter.call("elasticsearch_index", "virt"),
  { 902: "elasticsearch_index.absent", 903: "virt.reverted", 904: "virt.saved", 905: "virt.unpowered" },
);

export const dockerStates = onCalls(oldDockerStates, prefilter.call("docker"), {
  906: "docker.absent",
  907: "docker.image_absent",
  908: "docker.image_present",
  909: "docker.mod_watch",
  910: "docker.network_absent",
  911: "docker.network_present",
  912: "docker.running",
  913: "docker.stopped",
  914: "docker.volume_absent",
  915: "docker.volume_present",
});
