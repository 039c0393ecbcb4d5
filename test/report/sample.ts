import { excerpts } from "../../src/report/excerpt.ts";
import { planned, planOf } from "../support/plans.ts";

export const MARKUP = `<img src=x onerror="document.title='ran'"></style><script>document.title='ran'</script>`;
export const ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\r\u202e";

const SOURCE = "\ufeffweb:\r\n  cmd.run:\r\n    - user: www\r\n";

/** A small plan with one diagnostic of each severity. `odd` goes into every name and text. */
export function sample(odd = "") {
  const path = `salt/web${odd}.sls`;
  const at = { path, line: 2, column: 3, transform: "demo" };
  const diagnostics = [
    { ...at, severity: "error", code: "refused", message: `cannot edit {{ x }}${odd}` },
    { ...at, path: ".", severity: "warning", code: "restart", message: `restart the master${odd}` },
    { ...at, line: 3, column: 7, severity: "info", code: "left", message: "left alone" },
  ];
  const before = SOURCE.replace("run:", `run:${odd}`);
  const plan = planOf(
    "/srv/fleet",
    [planned("edit", path, before, before.replace("user", `runas${odd}`))],
    diagnostics,
  );
  return { plan, sources: excerpts(diagnostics, { read: (asked) => (asked === path ? before : "") }) };
}
