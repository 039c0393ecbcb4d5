import { tree } from "../cli/support.ts";

/** Runs a transform on some files of a state root, whose top file applies `a`. */
export function applied(files, command) {
  const all = { "top.sls": "base:\n  '*': [a]\n", ...files };
  const { run, read } = tree(
    Object.fromEntries(Object.entries(all).map(([path, text]) => [`salt/${path}`, text])),
  );
  const { status, stderr } = run(["apply", ...command.split(/ (?=--)|(?<=--\w+) /)]);
  return {
    status,
    codes: stderr.match(/(?<=\[)[a-z-]+(?=\]$)/gm) ?? [],
    read: (path) => read(`salt/${path}`),
  };
}
