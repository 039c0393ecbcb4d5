import { ANYTHING, either } from "./compare.ts";
import { mapStates, mapValues } from "./states.ts";

const isMapping = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** The top-level pillar keys that belong to a formula. */
const formulasIn = ({ minions }) =>
  Object.values(minions).flatMap(({ pillar }) => Object.keys(pillar).filter((key) => pillar[key]?.port));

/** Expects `change` in the pillar mapping that the path's first part names. */
const inPillar = (minion, { key }, change) =>
  mapValues(minion.pillar, (value, name) =>
    name === key.split(":")[0] && isMapping(value) ? change(value) : value,
  );

/** The port is printed into a template's variables and its text, and decides nothing else. */
const withAnyPort = (minion) =>
  mapStates(minion, (state) =>
    state.args.template
      ? { ...mapValues(state, () => ANYTHING), id: state.id, requisites: state.requisites }
      : state,
  );

function pickFormula({ random, before }, last, more) {
  const formula = random.pick(formulasIn(before));
  return formula && { key: `${formula}:${last}`, ...more };
}

export const KEYS = [
  {
    name: "set-key, a new key",
    transform: "set-key",
    weight: 1,
    pick: (given) => pickFormula(given, "tls", { value: "verify: yes\nciphers: [a, b]" }),
    expected: (minion, options) => ({
      ...minion,
      pillar: inPillar(minion, options, (data) => ({ ...data, tls: { verify: true, ciphers: ["a", "b"] } })),
    }),
  },
  {
    name: "set-key, a key that is read",
    transform: "set-key",
    weight: 1,
    pick: (given) => pickFormula(given, "port", { value: "9090" }),
    expected: (minion, options) => ({
      ...withAnyPort(minion),
      pillar: inPillar(minion, options, (data) => ({ ...data, port: 9090 })),
    }),
  },
  {
    name: "set-key, in an argument",
    transform: "set-key",
    weight: 1,
    pick: ({ random }) => ({ key: `${random.pick(["context", "defaults"])}:unread`, value: "[a, b]" }),
    expected: (minion) => minion,
  },
  {
    // No state may change, unless a warning says that the key is still read.
    transform: "remove-key",
    weight: 2,
    pick: (given) => pickFormula(given, given.random.pick(["port", "limits:files"])),
    expected: (minion, options) => ({
      ...minion,
      pillar: inPillar(minion, options, ({ port, limits, ...rest }) =>
        options.key.endsWith(":port")
          ? { ...rest, ...(limits && { limits }) }
          : { ...rest, port, ...(limits && { limits: either({}, undefined) }) },
      ),
    }),
  },
];
