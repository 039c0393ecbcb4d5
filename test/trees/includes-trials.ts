import { ANYTHING, either } from "./compare.ts";
import { mapStates } from "./states.ts";

const slsPaths = (tree) =>
  Object.keys(tree).filter((path) => /^salt\/.*\.sls$/.test(path) && !path.startsWith("salt/top"));
const nameOf = (path) => path.replace(/^salt\/|(\/init)?\.sls$/g, "").replaceAll("/", ".");

/** Adds a file that nothing names, so that what Salt compiled still holds. */
function addUnused({ tree, before }, path, text) {
  tree[path] = text;
  before.paths[path] = true;
}

/** On 3008 an `sls:` requisite covers what that SLS includes. */
const withAnyRequisites = (state) => ({ ...state, requisites: ANYTHING });

export const INCLUDES = [
  {
    transform: "add-include",
    weight: 2,
    pick(given) {
      const sls = given.random.pick(["audit", "motd", "zone"]);
      addUnused(given, `salt/${sls}.sls`, "added: test.nop\n");
      return { sls };
    },
    expected(minion) {
      const added = {
        id: "added",
        function: "test.nop",
        name: "added",
        args: {},
        requisites: {},
        source: null,
      };
      const gains = (state) => ({ ...state, requisites: { ...state.requisites, ...onAdded } });
      const onAdded = Object.fromEntries(
        ["require", "watch", "onchanges"].map((kind) => [`${kind} added`, either(true, undefined)]),
      );
      return { ...minion, states: { ...mapStates(minion, gains).states, added }, order: ANYTHING };
    },
  },
  {
    transform: "remove-include",
    weight: 2,
    pick({ random, tree }) {
      const lists = Object.values(tree).flatMap((text) => /^include:\n(?: {2}- .*\n)+/m.exec(text) ?? []);
      const isIncluded = (name) => lists.some((list) => list.includes(`${name.split(".").at(-1)}\n`));
      const sls = random.pick(slsPaths(tree).map(nameOf).filter(isIncluded));
      return sls && { sls };
    },
    // Any state may go, and the arguments that an `extend` gave with it. What is left must compile.
    expected: (minion) => ({
      ...mapStates(minion, (state) =>
        either(undefined, { ...withAnyRequisites(state), args: ANYTHING, source: ANYTHING }),
      ),
      order: ANYTHING,
    }),
  },
  {
    transform: "replace-include",
    weight: 2,
    pick(given) {
      const { random, tree } = given;
      const path = random.pick(slsPaths(tree));
      // A glob would take in the copy, and `sls` would give it other IDs.
      if (Object.values(tree).some((text) => /- .*[./]\*/.test(text)) || /\{\{ sls \}\}/.test(tree[path]))
        return undefined;
      const copy = path.replace(/[^/]*$/, "successor.sls");
      addUnused(given, copy, tree[path]);
      return { from: nameOf(path), to: nameOf(copy) };
    },
    expected: (minion) => ({ ...minion, pillar: ANYTHING }),
  },
];
