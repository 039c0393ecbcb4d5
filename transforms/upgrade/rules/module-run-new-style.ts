import {
  type Argument,
  covers,
  defineTransform,
  type Edit,
  edit,
  isRequisiteKeyword,
  labelOf,
  portableYaml,
  prefilter,
  type SaltTree,
  type StateCall,
  supplies,
  yamlItem,
} from "salt-codemod/internal";
import { argumentSharing } from "../argument-sharing.ts";
import { type Passed, passedTo } from "../legacy-arguments.ts";
import { legacyFunction, MODULE_STATES, newStyleCalls } from "../module-calls.ts";

/** What the state system takes besides requisites, in 3006 and 3008 alike. They all stay at the outer level. */
const STATE_KEYWORD =
  /^(?:name|onfail_stop|check_cmd|creates|failhard|fire_event|onlyif|order|parallel|reload_(?:grains|modules|pillar)|retry|runas|runas_password|saltenv|umask|unless)$/;

export default defineTransform({
  name: "module-run-new-style",
  summary: "Write module.run and module.wait in the new style",
  description:
    "Since 3005 Salt takes both styles, state by state. This rule moves a function's arguments under the " +
    "function's name, and leaves requisites and other state keywords outside. It keeps `name`, which " +
    "requisites may refer to. The change is unsafe: the state's `changes` are keyed by the function, and no longer by `ret`.",
  example: {
    command: "salt-codemod apply module-run-new-style --unsafe",
    before: "restart:\n  module.run:\n    - name: service.restart\n    - m_name: nginx\n",
    after:
      "restart:\n  module.run:\n    - name: service.restart\n    - service.restart:\n      - name: nginx\n",
  },
  limits: [
    "It converts a call with arguments only where it knows the signature: that of a common function of Salt's own.",
    "It leaves a state with an argument that the legacy style never passes, or with `returner`.",
    "It leaves a state whose arguments are under Jinja conditions, have comments, or are shared by `extend` or `use`.",
  ],
  since: "3005",
  select: { function: MODULE_STATES },
  prefilter: prefilter.call("module"),
  file(document, { tree, change, info }) {
    for (const call of document.selected.filter((each) => newStyleCalls(each).length === 0)) {
      const edits = argumentSharing(call, tree) ?? conversion(call, tree);
      if (typeof edits === "string") {
        info(call, "not-converted", `${labelOf(call)} keeps the legacy style, which still works: ${edits}`);
        continue;
      }
      const unsafe = "its `changes` would be keyed by the function, and no longer by `ret`";
      change(`write ${labelOf(call)} in the new style`, edits, { unsafe });
    }
  },
});

/** The edits, or why there are none. */
function conversion(call: StateCall, tree: SaltTree): Edit[] | string {
  const name = legacyFunction(call)?.literal ?? "";
  const [, module] = /^(\w+)\.\w+$/.exec(name) ?? [];
  if (!module) return "it does not spell out one function";
  if (call.has("returner")) return "the new style cannot take `returner`";
  if (call.args().some(({ item }) => call.sharersOf(item).length > 1))
    return "another function shares its arguments";
  const given = call
    .args()
    .filter((each) => !STATE_KEYWORD.test(each.name) && !isRequisiteKeyword(each.name));
  const [first, ...rest] = given;
  if (!first) return [addCall(call, name)];
  if (supplies(tree, "modules", module))
    return `the tree has its own ${module} module, whose signatures are not known`;
  if (!given.every(({ node }) => covers([node.context], call.name.context) && portableYaml(node)))
    return "Jinja or a comment among its arguments could not be moved";
  const passed = passedTo(name, given);
  if (typeof passed === "string") return passed;
  const items = passed.map(itemOf);
  if (items.includes(undefined) || hasCommentInside(given, passed))
    return "Jinja or a comment among its arguments could not be moved";
  return [first.replace(name, items.join("\n") || "[]"), ...rest.map((argument) => argument.remove())];
}

function addCall(call: StateCall, name: string): Edit {
  const [handle] = call.args("name");
  const yaml = handle?.item.entries.length === 1 && !handle.node.inFlow && handle.item.source;
  return yaml
    ? call.intending(edit.replace(handle.item, `${yaml}\n- ${name}: []`), name)
    : call.addArg(name, "[]");
}

function itemOf({ node, as }: Passed): string | undefined {
  const yaml = portableYaml(node);
  if (yaml === undefined) return undefined;
  if (as === undefined) return node.inFlow ? `- ${yaml}` : yaml;
  return yamlItem(as === node.name ? yaml : yaml.replace(node.key?.source ?? "", () => as));
}

/** Whether a comment stands between the parts of an `args` or `kwargs` that is taken apart. */
function hasCommentInside(given: readonly Argument[], passed: readonly Passed[]): boolean {
  const hashes = (nodes: readonly { source: string }[]): number =>
    nodes
      .map(({ source }) => source)
      .join()
      .split("#").length;
  return hashes(given.map(({ node }) => node)) > hashes(passed.map(({ node }) => node));
}
