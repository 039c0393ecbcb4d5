import { posix } from "node:path";
import { parse } from "yaml";
import { ANYTHING, either } from "./compare.ts";
import { INCLUDES } from "./includes-trials.ts";
import { KEYS } from "./keys-trials.ts";
import { LAYOUT } from "./layout-trials.ts";
import { MOVE_FILE } from "./move-file-trials.ts";
import { REMOVE_UNUSED } from "./remove-unused-trials.ts";
import { RENAME_KEY } from "./rename-key-trials.ts";
import { RENAME_VAR } from "./rename-var-trials.ts";
import { isWrittenOut, mapStates, mapValues, moduleOf, statesOf, withArg } from "./states.ts";
import { STATES } from "./states-trials.ts";

/** Arguments to edit, with a value for each. No template reads them. */
const ARGUMENTS = {
  "file.managed": { mode: "'0644'", user: "admin", group: "staff", makedirs: "True", backup: "minion" },
  "file.directory": { mode: "'0755'", user: "admin" },
  "pkg.installed": { refresh: "False" },
  "service.running": { enable: "False", reload: "True" },
  "cmd.run": { cwd: "/srv", runas: "admin" },
};

const NEW_FUNCTIONS = {
  "pkg.installed": "pkg.latest",
  "service.running": "service.enabled",
  "cmd.run": "cmd.wait",
  "file.managed": "file.append",
  "file.directory": "test.nop",
};

/** Whether a requisite or an `extend` goes by this name. */
const isReferredTo = (name, tree) =>
  Object.values(tree).some(
    (text) => text.includes(`\n  ${name}:\n`) || text.replaceAll("- name: ", "=").includes(` ${name}\n`),
  );

/** `--function` for one of the states, and sometimes `--id`. */
function pickSelector({ random, tree }, states) {
  const state = random.pick(states);
  if (!state) return undefined;
  const id = isWrittenOut(state.id, tree) && random.chance(0.3) ? { id: state.id } : {};
  return { state, selector: { function: state.function, ...id } };
}

function pickArgument(given, { mustHave = false } = {}) {
  const namesFor = (state) =>
    Object.keys(ARGUMENTS[state.function] ?? {}).filter((name) => !mustHave || name in state.args);
  const picked = pickSelector(
    given,
    statesOf(given.before).filter((state) => namesFor(state).length > 0),
  );
  if (!picked) return undefined;
  const arg = given.random.pick(namesFor(picked.state));
  return { ...picked.selector, arg, ...(mustHave ? {} : { value: ARGUMENTS[picked.state.function][arg] }) };
}

const isSelected = (state, options) =>
  state.function === options.function && (options.id ?? state.id) === state.id;

/** Expects `change` in each selected state. One that inherits from such a state by `use` may follow it. */
const inSelectedAndUsers = (change) => (minion, options) =>
  mapStates(minion, (state) => {
    if (isSelected(state, options)) return change(state, options);
    const inherits = Object.entries(minion.states).some(
      ([label, other]) => state.requisites[`use ${label}`] && isSelected(other, options),
    );
    return inherits ? either(state, change(state, options)) : state;
  });

/** Lets each text in pillar stay or become `renamed(text)`, since pillar may hold IDs, SLS names and URLs. */
function mayRename(value, renamed) {
  if (typeof value === "string") return either(value, renamed(value));
  if (Array.isArray(value)) return value.map((item) => mayRename(item, renamed));
  return typeof value === "object" && value ? mapValues(value, (item) => mayRename(item, renamed)) : value;
}

const slashed = (name) => name.replaceAll(".", "/");

/** An SLS file or a folder under `root`, and a name for it that is free. */
function pickMove({ random, tree }, root) {
  const stems = Object.keys(tree)
    .filter((path) => path.startsWith(`${root}/`) && path.endsWith(".sls") && path !== `${root}/top.sls`)
    .map((path) => path.slice(root.length + 1).replace(/(\/init)?\.sls$/, ""));
  const folders = stems.map((stem) => posix.dirname(stem)).filter((folder) => folder !== ".");
  const from = random.pick(folders.length > 0 && random.chance(0.25) ? folders : stems);
  // A name that another folder has too can capture a relative reference.
  const word = random.chance(0.25)
    ? posix.basename(random.pick(stems))
    : random.pick(["alpha", "core", "main", "secrets", "standard", "zone"]);
  const [beside, name] = [posix.join(posix.dirname(from), word), posix.basename(from)];
  const to = random.pick([
    beside,
    beside,
    beside,
    word,
    `${word}/${name}`,
    `${random.pick(folders) ?? "x"}/${word}`,
  ]);
  const isTaken = stems.some((stem) => `${to}/`.startsWith(`${stem}/`) && `${root}/${stem}.sls` in tree);
  if (isTaken || stems.includes(to) || folders.includes(to) || to.startsWith(`${from}/`)) return undefined;
  return { from: from.replaceAll("/", "."), to: to.replaceAll("/", ".") };
}

function movedPath(path, root, options) {
  const [from, to] = [options.from, options.to].map((name) => `${root}/${slashed(name)}`);
  return path === `${from}.sls` || path.startsWith(`${from}/`) ? to + path.slice(from.length) : path;
}

/**
 * The refactorings to try. Each has:
 * - `transform` and `weight`, and a `name` if two share a transform.
 * - `pick({ random, tree, before })`: its options, or undefined if this attempt found none.
 * - `expected(minion, options)`: what one minion's compiled result should become.
 * - `path(path, options)`, if it moves files: where each should be.
 */
export const REFACTORINGS = [
  {
    transform: "rename-id",
    weight: 5,
    pick({ random, tree, before }) {
      const states = statesOf(before);
      const written = states.filter(({ id }) => isWrittenOut(id, tree));
      const from = random.pick(written.length > 0 && random.chance(0.8) ? written : states).id;
      const other = random.pick(states);
      // Another state's name can capture a reference, and a similar ID can match a glob.
      const named = states.filter(({ id, name }) => id !== name && isReferredTo(name, tree));
      const to = random.chance(0.7)
        ? "renamed"
        : random.pick([(random.pick(named) ?? other).name, `${other.id}-new`]);
      return states.some(({ id }) => id === to) ? undefined : { from, to };
    },
    expected: (minion, { from, to }) => ({
      ...mapStates(minion, (state) => (state.id === from ? { ...state, id: to } : state)),
      pillar: mayRename(minion.pillar, (text) => (text === from ? to : text)),
    }),
  },
  {
    transform: "move-sls",
    weight: 6,
    pick: (given) => pickMove(given, "salt"),
    path: (path, options) => movedPath(path, "salt", options),
    // An ID that is built from `sls` or `tpldir` may change, if all that refers to it follows.
    expected: (minion, { from, to }) => ({
      ...mapStates(minion, (state) => ({ ...state, id: ANYTHING })),
      pillar: mayRename(minion.pillar, (text) =>
        text.startsWith("salt://")
          ? text.replace(`//${slashed(from)}/`, `//${slashed(to)}/`)
          : from === `roles.${text}`
            ? to.replace(/^roles\./, "")
            : text.replace(new RegExp(`^${from}\\b`), to),
      ),
    }),
  },
  {
    name: "move-sls --pillar",
    transform: "move-sls",
    weight: 3,
    pick(given) {
      const move = pickMove(given, "pillar");
      return move && { pillar: true, ...move };
    },
    path: (path, options) => movedPath(path, "pillar", options),
    expected: (minion) => minion,
  },
  {
    transform: "add-arg",
    weight: 2,
    pick: pickArgument,
    expected: inSelectedAndUsers((state, { arg, value }) =>
      arg in state.args ? state : withArg(state, arg, parse(value)),
    ),
  },
  {
    transform: "set-arg",
    weight: 2,
    pick: pickArgument,
    expected: inSelectedAndUsers((state, { arg, value }) => withArg(state, arg, parse(value))),
  },
  {
    transform: "remove-arg",
    weight: 2,
    pick: (given) => pickArgument(given, { mustHave: true }),
    expected: inSelectedAndUsers((state, { arg }) => withArg(state, arg, undefined)),
  },
  {
    transform: "add-item",
    weight: 2,
    pick(given) {
      const { random, before } = given;
      const states = statesOf(before);
      const { selector } = pickSelector(given, states);
      // Mostly a state that runs first, as a user would choose. Any other may make a cycle, or be missing.
      const target = random.chance(0.7) ? states[0] : random.pick(states);
      if (selector.function === target.function && random.chance(0.7)) return undefined;
      const arg = random.pick(["require", "require", "require", "watch", "onchanges"]);
      return { ...selector, arg, value: `${moduleOf(target)}: ${target.id}` };
    },
    expected(minion, options) {
      const [[module, id]] = Object.entries(parse(options.value));
      const targets = Object.entries(minion.states).filter(
        ([, state]) => moduleOf(state) === module && [state.id, state.name].includes(id),
      );
      const added = Object.fromEntries(targets.map(([label]) => [`${options.arg} ${label}`, true]));
      const gains = (state) => isSelected(state, options) && !targets.some(([, target]) => target === state);
      return {
        ...mapStates(minion, (state) =>
          gains(state) ? { ...state, requisites: { ...state.requisites, ...added } } : state,
        ),
        order: ANYTHING,
      };
    },
  },
  {
    transform: "rename-function",
    weight: 1,
    pick(given) {
      const states = statesOf(given.before).filter((state) => state.function in NEW_FUNCTIONS);
      const { state, selector } = pickSelector(given, states);
      return { ...selector, to: NEW_FUNCTIONS[state.function] };
    },
    expected: (minion, options) =>
      mapStates(minion, (state) => (isSelected(state, options) ? { ...state, function: options.to } : state)),
  },
  ...KEYS,
  ...INCLUDES,
  ...LAYOUT,
  ...STATES,
  ...REMOVE_UNUSED,
  ...MOVE_FILE,
  ...RENAME_VAR,
  ...RENAME_KEY,
].map((each) => ({ name: each.transform, path: (path) => path, presence: () => true, ...each }));

/** What a whole compiled tree should become. */
export const expectedAfter = (refactoring, options, { paths, minions }) => ({
  paths: Object.fromEntries(
    Object.keys(paths).map((path) => [refactoring.path(path, options), refactoring.presence(path, options)]),
  ),
  minions: mapValues(minions, (minion) => refactoring.expected(minion, options)),
});
