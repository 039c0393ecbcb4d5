import { existsSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { UsageError } from "../transform/diagnostic.ts";

export const HOW_TO_GET_SALT =
  "Install Salt with `python3 -m venv salt-env && salt-env/bin/pip install salt` and pass " +
  "`--salt-python salt-env/bin/python`, or put the salt-call of a Salt package on PATH.";

/** Where a onedir install, a virtual environment and Salt for Windows keep Python, seen from salt-call. */
const NEIGHBOURS = ["bin/python3", "python3", "Scripts/python.exe", "python.exe"];

/** The Python that runs the first `salt-call` on the search path. */
export function findSaltPython(searchPath = process.env.PATH ?? ""): string {
  const launcher = searchPath
    .split(delimiter)
    .flatMap((folder) => [join(folder, "salt-call"), join(folder, "salt-call.exe")])
    .find((path) => existsSync(path));
  if (!launcher)
    throw new UsageError(`Verifying needs Salt, and salt-call is not on PATH. ${HOW_TO_GET_SALT}`);
  const real = realpathSync(launcher);
  const python =
    /^#! *(?:\S*\/env +)?(\S*python[\d.]*)\s/.exec(readFileSync(real, "utf8"))?.[1] ??
    NEIGHBOURS.map((path) => join(dirname(real), path)).find((path) => existsSync(path));
  if (!python) throw new UsageError(`Cannot tell which Python runs ${launcher}. Name it with --salt-python.`);
  return python;
}
