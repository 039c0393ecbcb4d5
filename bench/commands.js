// The processes that are timed. Each has the tree that it runs in, a `line` that installs what it needs and
// gives the command, and a `fault` that says why a run is no fair figure. `prepare` comes before each run, and
// one that `warmsUp` has a first run that is not timed.
import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { installSalt, run } from "../scripts/setup.js";
import { slsFiles } from "./trees.js";

const AST_GREP_VERSION = "0.51.3";

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

const unexpected = (status, expected) => (expected.includes(status) ? undefined : `exited with ${status}`);

/** Exit code 3 is a finished run with some refusals, which most real trees give. */
function productFault({ status, stdout }) {
  return unexpected(status, [0, 3]) ?? (stdout.startsWith("diff --git ") ? undefined : "edited nothing");
}

function product(tree, transform, ...options) {
  return {
    name: tree === "tree" ? transform : `${transform} (${tree})`,
    tree,
    line: () => [
      process.execPath,
      resolve("bin/salt-codemod.js"),
      "apply",
      transform,
      "--dry-run",
      ...options,
    ],
    fault: productFault,
  };
}

export const addArg = (tree) =>
  product(tree, "add-arg", "--function", "file.managed", "--arg", "backup", "--value", "minion");
export const moveSls = (tree) => product(tree, "move-sls", "--from", "common", "--to", "base");
export const renameId = (tree) =>
  product(tree, "rename-id", "--from", "common_package", "--to", "base_package");
export const certCaGate = product("tree", "cert-ca-gate");
export const lintFix = product("tree", "lint-fix");
const checking = {
  line: () => [process.execPath, resolve("bin/salt-codemod.js"), "check", "--format", "json"],
  fault: ({ status }) => unexpected(status, [0, 1]),
};
export const check = {
  ...checking,
  name: "check",
  tree: "tree",
  prepare: ({ cache }) => rmSync(cache, { recursive: true, force: true }),
};
export const checkUnchanged = { ...checking, name: "check again, unchanged", tree: "tree", warmsUp: true };
/** What an edit costs depends on the file, so each round edits several, spread over the tree. */
export const checkAgain = {
  ...checking,
  name: "check again",
  tree: "edited",
  warmsUp: true,
  perRound: 7,
  prepare({ cwd, count }) {
    const paths = slsFiles(cwd)
      .sort()
      .filter((path) => /^ +file\.managed:/m.test(readFileSync(join(cwd, path), "utf8")));
    const path = paths[Math.floor(((count * GOLDEN_RATIO) % 1) * paths.length)];
    appendFileSync(join(cwd, path), `\nadded-${count}:\n  pkg.installed: []\n`);
  },
};
export const search = {
  name: "search",
  tree: "tree",
  line: () => [process.execPath, resolve("bin/salt-codemod.js"), "search", "salt['pillar.get']($$$A)"],
  fault: ({ status, stdout }) => unexpected(status, [0, 3]) ?? (stdout ? undefined : "found nothing"),
};
export const upgrade = product("tree", "upgrade", "--to", "3008");

export const saltLint = {
  name: "salt-lint",
  tree: "tree",
  line(root) {
    installSalt("3008");
    return [resolve(".venv/3008/bin/salt-lint"), ...slsFiles(root)];
  },
  // It exits with 2 for findings, which it prints, and for bad usage.
  fault: ({ status, stdout }) => unexpected(status, /^\[\d+\] /m.test(stdout) ? [2] : [0]),
};

export const astGrep = {
  name: "ast-grep",
  tree: "tree",
  line() {
    const prefix = resolve(`bench/.tools/ast-grep-${AST_GREP_VERSION}`);
    const binary = `${prefix}/node_modules/.bin/ast-grep`;
    // Its install script puts the native program in place of a launcher, whose start-up would be timed too.
    const flags = ["--prefix", prefix, "--ignore-scripts=false", "--no-audit", "--no-fund", "--silent"];
    if (!existsSync(binary)) run("npm", ["install", ...flags, `@ast-grep/cli@${AST_GREP_VERSION}`]);
    const config = resolve("bench/ast-grep/sgconfig.yml");
    return [binary, "scan", "--config", config, "--globs", "*.sls", "--no-ignore", "hidden", "."];
  },
  fault: ({ status, stdout }) => unexpected(status, [0]) ?? (stdout ? undefined : "matched nothing"),
};

export const readOnly = {
  name: "read-only script",
  tree: "tree",
  line: () => [process.execPath, resolve("bench/read-only.js")],
  fault: ({ status }) => unexpected(status, [0]),
};

export const bareNode = {
  name: "node -e 0",
  tree: "small",
  line: () => [process.execPath, "-e", "0"],
  fault: ({ status }) => unexpected(status, [0]),
};
