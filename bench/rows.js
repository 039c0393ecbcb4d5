import {
  addArg,
  astGrep,
  bareNode,
  certCaGate,
  check,
  checkAgain,
  checkUnchanged,
  lintFix,
  moveSls,
  readOnly,
  renameId,
  saltLint,
  search,
  upgrade,
} from "./commands.js";

const faster = (times) => ({ text: `${times}x faster`, holds: (ratio) => ratio <= 1 / times });
const within = (times) => ({ text: `within ${times}x`, holds: (ratio) => ratio <= times });
const anyFaster = { text: "faster", holds: (ratio) => ratio < 1 };
const level = { text: "level", holds: (ratio) => ratio <= 1 };

const tenfold = (name, tree) => ({
  name,
  ours: addArg(`${tree}-x10`),
  beside: addArg(tree),
  bar: within(12),
});

const fourfold = (name, command) => ({
  name,
  ours: command("sharing-x4"),
  beside: command("sharing"),
  bar: within(5),
});

/** Each compares two median times. The product must reach `bar`, and would like to reach `aim`. */
export const TIME_ROWS = [
  { name: "add-arg", ours: addArg("tree"), beside: saltLint, bar: faster(6), aim: faster(10) },
  { name: "add-arg", ours: addArg("tree"), beside: astGrep, aim: level },
  { name: "cert-ca-gate", ours: certCaGate, beside: readOnly, bar: within(2.5), aim: within(1.5) },
  { name: "lint-fix", ours: lintFix, beside: saltLint, bar: anyFaster, aim: faster(3) },
  { name: "check", ours: check, beside: saltLint, bar: faster(1.5), aim: faster(3) },
  { name: "check-again", ours: checkAgain, beside: saltLint, bar: faster(15) },
  { name: "check-unchanged", ours: checkUnchanged, beside: saltLint, aim: faster(15) },
  { name: "search", ours: search, beside: readOnly, bar: within(4) },
  { name: "upgrade", ours: upgrade, beside: saltLint, bar: faster(3) },
  { name: "small-file", ours: addArg("small"), beside: bareNode, bar: within(2.5), aim: within(1.7) },
  tenfold("more-files", "tree"),
  tenfold("longer-file", "long"),
  tenfold("longer-elif", "elif"),
  fourfold("move-sls", moveSls),
  fourfold("rename-id", renameId),
];

/** Each bounds the highest peak of some commands. */
export const MEMORY_ROWS = [
  { name: "memory", commands: [addArg("tree"), certCaGate, lintFix, check, upgrade], megabytes: 300 },
  { name: "memory-more-files", commands: [addArg("tree-x10")], megabytes: 1000 },
];
