import { addTo, type Diagnostic, type StepReport } from "salt-codemod/internal";
import { CHANGES_BEHAVIOUR } from "./behaviour.ts";
import { REMOVED_MODULE } from "./left-salt.ts";
import { NOT_FOLLOWED, NOT_YAML } from "./rules/unreadable-files.ts";

type Counted = Pick<Diagnostic, "transform" | "path">;

/** Salt does the same with or without the edits of these rules. */
const COSMETIC = new Set([
  "quote-file-modes",
  "formatter-to-serializer",
  "file-env-to-saltenv",
  "use-superseded",
]);
const BROKEN = "broken Jinja or YAML";
/** The heading under "Not looked at" for each code. */
const UNSEEN: Readonly<Record<string, string>> = {
  [NOT_YAML]: "other renderers",
  [NOT_FOLLOWED]: "links that dangle or leave the tree",
  "invalid-yaml": BROKEN,
  excluded: "excluded",
};
/** How many names a line lists before it counts the rest. */
const LISTED = 8;

/** The closing plan: what was fixed, what to install, what needs a person, and what was not looked at. */
export function readiness({ changes, diagnostics }: StepReport, release: string): string[] {
  const isUnseen = ({ code, transform, severity }: Diagnostic): boolean =>
    Object.hasOwn(UNSEEN, code) || (transform === "upgrade" && severity === "error");
  const grave = diagnostics.filter((each) => each.severity !== "info" && !isUnseen(each));
  const withCode = (wanted: string): Diagnostic[] => grave.filter(({ code }) => code === wanted);
  const open = grave.filter(({ code }) => ![CHANGES_BEHAVIOUR, "unsafe", REMOVED_MODULE].includes(code));
  const unseen = diagnostics.filter(isUnseen);
  const missing = withCode(REMOVED_MODULE).flatMap(({ topic }) => topic ?? []);
  const isExtension = ({ group }: { group: string }): boolean => group.startsWith("saltext.");
  const lines = [
    ...byRule(
      "Fixed",
      changes.filter(({ transform }) => !COSMETIC.has(transform)),
    ),
    ...byRule("Of those, changes in behaviour", [
      ...withCode(CHANGES_BEHAVIOUR),
      ...changes.filter(({ unsafe }) => unsafe),
    ]),
    ...byRule(
      "Tidied, with no effect on Salt",
      changes.filter(({ transform }) => COSMETIC.has(transform)),
    ),
    ...byRule("Optional, with --unsafe", withCode("unsafe")),
    ...byGroup("Install with `salt-pip install`, before you upgrade", missing.filter(isExtension)),
    ...byGroup(
      "Left Salt, and no extension is known to have it",
      missing.filter((each) => !isExtension(each)),
    ),
    ...byRule("Needs a person", open),
    ...byGroup(
      "Not looked at",
      unseen.map(({ code, path, line }) => ({
        group: UNSEEN[code] ?? BROKEN,
        item: line > 1 ? `${path}:${line}` : path,
      })),
    ),
  ];
  if (open.length + missing.length + unseen.length === 0)
    lines.push("  Nothing that these rules look for needs a person.");
  return [`Readiness for Salt ${release}`, ...lines];
}

const section = (title: string, rows: readonly string[]): string[] =>
  rows.length > 0 ? [`  ${title}:`, ...rows] : [];

/** The largest first. */
function grouped(pairs: readonly (readonly [string, string])[]): [string, string[]][] {
  const groups = new Map<string, string[]>();
  for (const [key, value] of pairs) addTo(groups, key, value);
  return [...groups].sort(([a, some], [b, others]) => others.length - some.length || a.localeCompare(b));
}

function byRule(title: string, found: readonly Counted[]): string[] {
  const rows = grouped(found.map(({ transform, path }) => [transform, path])).map(([rule, paths]) => {
    const files = new Set(paths).size;
    return `  ${String(paths.length).padStart(6)}  ${rule}, in ${files} ${files === 1 ? "file" : "files"}`;
  });
  return section(title, rows);
}

function byGroup(title: string, topics: readonly { group: string; item: string }[]): string[] {
  const rows = grouped(topics.map(({ group, item }) => [group, item])).flatMap(([group, all]) => {
    const items = [...new Set(all)];
    const rest = items.length > LISTED ? [`and ${items.length - LISTED} more`] : [];
    return [`    ${group}`, ...[...items.slice(0, LISTED), ...rest].map((item) => `      ${item}`)];
  });
  return section(title, rows);
}
