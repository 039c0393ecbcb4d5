import {
  covers,
  defineTransform,
  type Edit,
  labelOf,
  portableYaml,
  prefilter,
  type SaltTree,
  type StateCall,
  saysSomething,
  type Use,
} from "salt-codemod/internal";
import { behaviourNote } from "../behaviour.ts";
import { printingsOf, reachedBy, usesOfCall } from "../in-model.ts";
import { soleWatchIn, toOnchangesIn } from "../watch-in.ts";

/** Beside `onchanges`, each of these means something other than it does beside `watch`. */
const OWN_OBSTACLES = ["onchanges", "onchanges_any", "watch_any", "listen", "prereq", "use", "names"];
/** Where another state names the command by one of these, that must be rewritten too, or the command stays. */
const REACHING = [
  "extend",
  "watch_in",
  "onchanges_in",
  "listen",
  "listen_in",
  "use_in",
  "require_any",
  "watch_any",
  "prereq",
  "prereq_in",
];

export default defineTransform({
  name: "cmd-wait-to-onchanges",
  summary: "Turn cmd.wait with watch into cmd.run with onchanges",
  description:
    "Salt's manual recommends `cmd.run` with `onchanges`, though `cmd.wait` still works. This rule changes " +
    "the function, its `watch`, and every `watch_in` in the tree that names the state, all or nothing. " +
    "The triggers join its `require`, so that it still fails when one of them does. " +
    "A `cmd.run` with no trigger runs every time, so it converts only a state that has one in every Jinja " +
    "branch of its own file. The change is unsafe: a `watch_in` outside the tree would be missed.",
  example: {
    command: "salt-codemod apply cmd-wait-to-onchanges --unsafe",
    before: "newaliases:\n  cmd.wait:\n    - watch:\n      - file: /etc/aliases\n",
    after:
      "newaliases:\n  cmd.run:\n    - onchanges:\n      - file: /etc/aliases\n    - require:\n      - file: /etc/aliases\n",
  },
  limits: [
    "It leaves a state whose ID Jinja prints, or that has `onchanges`, `listen`, `prereq`, `use` or `names`.",
    "It leaves a state that `extend`, `listen`, `listen_in`, `onchanges_in`, `prereq` or an `_any` requisite could reach.",
  ],
  select: { function: "cmd.{wait,watch,wait_script}" },
  prefilter: prefilter.call("cmd.wait", "cmd.watch", "cmd.wait_script"),
  file(document, { tree, change, info }) {
    for (const call of document.selected) {
      const to = call.function === "cmd.wait_script" ? "cmd.script" : "cmd.run";
      const uses = usesOfCall(call, tree.index, REACHING).filter((use) => !isWhollyUnknown(use, tree));
      const edits = obstacleIn(call, tree) ?? conversion(call, to, uses, tree);
      if (typeof edits === "string") {
        info(call, "not-converted", `${labelOf(call)} still works, and was left alone: ${edits}`);
        continue;
      }
      const unsafe = "a `watch_in` that this tree does not spell out would stop triggering it";
      const requiring = requireTriggers(call, tree);
      const isWatchedIn = uses.some(({ via }) => via === "watch_in");
      const message = `${labelOf(call)} no longer fails when a trigger does, so what requires it goes on. To keep that, list ${requiring ? "the states that have it in `onchanges_in`" : "its triggers"} under its \`require\` too`;
      const notes = requiring && !isWatchedIn ? [] : [behaviourNote(call, message)];
      change(`turn ${labelOf(call)} into ${to} with onchanges`, [...edits, ...(requiring ?? [])], {
        unsafe,
        notes,
      });
    }
  },
});

/** `watch_in: {{ x }}` could name any state. That is the risk which `--unsafe` accepts. */
function isWhollyUnknown(use: Use, { index }: SaltTree): boolean {
  return !use.module && !saysSomething(use.name) && index.definitionsOf(use).certain.length === 0;
}

/** `watch` also requires what it names, and `onchanges` does not. Absent where Jinja keeps the list from being copied. */
function requireTriggers(call: StateCall, { index }: SaltTree): Edit[] | undefined {
  const [watch, another] = call.args("watch");
  if (!watch) return [];
  const { items } = watch.node;
  const triggers = items.flatMap(
    (item) => (item.context === watch.node.context && !item.inFlow && portableYaml(item)) || [],
  );
  const [required, more] = call.args("require");
  const isPrinted = printingsOf(watch, index).some(({ children }) => children.length > items.length);
  if (another || more || isPrinted || triggers.length < items.length) return undefined;
  if (!required) return [call.addArg("require", triggers.join("\n"), watch)];
  if (!required.accompanies(watch) || !watch.accompanies(required)) return undefined;
  return triggers
    .map((item) => item.replace(/^-\s+/, ""))
    .flatMap((item) => (required.itemsEqualTo(item).length > 0 ? [] : required.addItem(item)));
}

function obstacleIn(call: StateCall, { index }: SaltTree): string | undefined {
  if (call.inExtend) return "it extends another state";
  if (call.idPattern.length > 1) return "Jinja prints its ID, so what refers to it cannot be told";
  if (call.hiddenArguments.length > 0 || index.arguments.printedFor(call).length > 0)
    return "Jinja or an alias gives it arguments that cannot be seen";
  const other = OWN_OBSTACLES.find((name) => call.has(name));
  if (other) return `it has \`${other}\`, which would mean something else beside \`onchanges\``;
  const mayBeEmpty = call.args("watch").some(({ node }) => !covers(node.items, node.context));
  return mayBeEmpty ? "its `watch` may be empty, and an empty `onchanges` always runs" : undefined;
}

/** The edits, or why there are none. */
function conversion(call: StateCall, to: string, uses: readonly Use[], tree: SaltTree): Edit[] | string {
  const watches = call.args("watch");
  const edits = [
    ...call.rename(to).map((made) => call.intending(made, "watch", "onchanges")),
    ...watches.map((watch) => watch.rename("onchanges")),
  ];
  const triggers = watches.map(({ node }) => node.context);
  for (const use of uses) {
    // A listener does not trigger the command, so one that only might name it is no obstacle.
    if (use.via === "listen" && use.at.known === undefined) continue;
    const watchIn = soleWatchIn(use, call, tree);
    const moved = watchIn && toOnchangesIn(watchIn);
    if (!moved) return reachedBy(use);
    edits.push(...moved);
    if (watchIn.node.body === call.node.body) triggers.push(watchIn.scalar.context);
  }
  return covers(triggers, call.name.context)
    ? edits
    : "its own file does not always give it a trigger, and without one `cmd.run` runs every time";
}
