import { addTo } from "../base/maps.ts";
import type { Difference, ProfileReport, StateName, Verification } from "../verify/report.ts";
import { slsName } from "../verify/side.ts";
import type { Paint, TextStyle } from "./paint.ts";
import { count, visible } from "./words.ts";

const MAX_NAMES = 5;

/** With `judged`, what the plan does not account for is marked. */
export function renderVerification(
  report: Verification,
  judged: boolean,
  { paint, shown }: TextStyle,
): string {
  const lines = [
    ...report.profiles.flatMap((profile) => profileLines(profile, report.salt, judged, paint)),
    ...report.notVerified.map(
      ({ path, reason }) => `${paint("yellow", "not verified:")} ${visible(`${shown(path)}: ${reason}`)}`,
    ),
    paint("bold", summary(report, judged)),
  ];
  return `${lines.join("\n")}\n`;
}

function profileLines(profile: ProfileReport, salt: string, judged: boolean, paint: Paint): string[] {
  const { name, slsFiles, differences, answered, pillarError } = profile;
  const lines = [
    visible(
      `Salt ${salt} compiled ${slsFiles.compiled} of ${count(slsFiles.total, "SLS file")} for ${name}.`,
    ),
  ];
  if (pillarError) lines.push(`${paint("yellow", "The pillar is incomplete:")} ${visible(pillarError)}`);
  if (answered.length > 0)
    lines.push(visible(`Not run: ${answered.map((answer) => `${answer.call} (${answer.with})`).join(", ")}`));
  const groups = new Map<string, string[]>();
  const repeats = new Map<string, number>();
  for (const difference of differences) {
    const [title, own] = [visible(heading(difference)), details(difference, paint)];
    if (judged && !difference.claimed && !/broken|unresolved/.test(difference.kind))
      own[0] += paint("red", "  <- no change accounts for this");
    const text = own.map((line) => `  ${line}`).join("\n");
    // Masking can give two states one title. The same difference twice tells them apart.
    const repeat = repeats.get(title + text) ?? 0;
    repeats.set(title + text, repeat + 1);
    if (!groups.has(`${repeat} ${title}`)) addTo(groups, `${repeat} ${title}`, `\n${paint("bold", title)}`);
    addTo(groups, `${repeat} ${title}`, text);
  }
  return [...lines, ...[...groups.values()].flat(), ""];
}

const describe = ({ sls, id, function: called, name }: StateName): string =>
  `${sls}: ${id} (${called}${name === undefined ? "" : ` ${name}`})`;

function heading({ state, applying }: Difference): string {
  if (applying.length === 0) return "pillar";
  const more = applying.length > MAX_NAMES ? ` and ${applying.length - MAX_NAMES} more` : "";
  const names = applying.slice(0, MAX_NAMES).join(", ") + more;
  if (!state) return names;
  return applying.includes(slsName(state.sls))
    ? describe(state)
    : `${describe(state)}, when applying ${names}`;
}

function details({ kind, name, before, after }: Difference, paint: Paint): string[] {
  const signed = (sign: "-" | "+", text: string): string =>
    paint(sign === "-" ? "red" : "green", visible(`${sign} ${text}`));
  const value = (sign: "-" | "+", key: string | undefined, data: unknown): string[] =>
    data === undefined ? [] : [signed(sign, `${key}: ${JSON.stringify(data)}`)];
  switch (kind) {
    case "added":
    case "removed": {
      const entries = Object.entries((after ?? before) as object);
      return [kind, ...entries.flatMap(([key, data]) => value(kind === "added" ? "+" : "-", key, data))];
    }
    case "id":
    case "sls":
    case "function":
      return [visible(`${kind} was ${before}`)];
    case "argument":
    case "pillar":
      return [...value("-", name, before), ...value("+", name, after)];
    case "requisite":
      return [
        ...(before as string[]).map((target) => signed("-", `${name} ${target}`)),
        ...(after as string[]).map((target) => signed("+", `${name} ${target}`)),
      ];
    case "order":
      return [visible(`order: now ${after === undefined ? "first" : `after ${after}`}`)];
    case "unresolved":
      return [paint("red", visible(`does not resolve: ${name} ${after}`))];
    case "broken":
      return [paint("red", visible(`does not compile: ${after}`))];
  }
}

function summary({ outcome, profiles, changedFiles, changedStates }: Verification, judged: boolean): string {
  const differences = profiles.flatMap((profile) => profile.differences);
  const unclaimed = differences.filter(({ claimed }) => !claimed).length;
  const found = count(differences.length, "difference");
  const verdict = {
    same: "No differences",
    claimed: `${found}, all accounted for`,
    different: judged ? `${found}, ${unclaimed} not accounted for` : found,
    "nothing-verified": "Nothing was verified",
  }[outcome];
  const states = changedStates?.total
    ? `${changedStates.compiled} of ${count(changedStates.total, "changed state")} and `
    : "";
  return `${verdict}. Seen compiled: ${states}${changedFiles.compiled} of ${count(changedFiles.total, "changed file")}.`;
}
