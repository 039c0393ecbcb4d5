import { addTo } from "../base/maps.ts";
import type { Difference, NotVerified, ProfileReport, StateName, Verification } from "../verify/report.ts";
import { slsName } from "../verify/side.ts";
import { isMapping } from "../verify/states.ts";
import type { Paint, TextStyle } from "./paint.ts";
import { count, visible } from "./words.ts";

const MAX_NAMES = 5;
const MAX_VALUE = 100;

/** With `judged`, what the plan does not account for is marked. */
export function renderVerification(
  report: Verification,
  judged: boolean,
  { paint, shown }: TextStyle,
): string {
  const lines = [
    ...report.profiles.flatMap((profile) => {
      const isRepeat = profile.derived && profile.pillarError === report.profiles[0]?.pillarError;
      return profileLines(
        isRepeat ? { ...profile, pillarError: undefined } : profile,
        report.salt,
        judged,
        paint,
      );
    }),
    ...report.notVerified.map(
      (each) =>
        `${paint("yellow", "not verified:")} ${visible(`${shown(each.path)}${rangeOf(each)}: ${each.reason}`)}`,
    ),
    paint("bold", summary(report, judged)),
  ];
  return `${lines.join("\n")}\n`;
}

function rangeOf({ line, endLine, removed }: NotVerified): string {
  if (line === undefined) return "";
  return `:${line}${endLine === line ? "" : `-${endLine}`}${removed ? " (removed)" : ""}`;
}

const some = (items: readonly string[]): string =>
  items.slice(0, MAX_NAMES).join(", ") +
  (items.length > MAX_NAMES ? ` and ${items.length - MAX_NAMES} more` : "");

/** `a:b=1` for each leaf. */
function settingsIn(data: unknown, keys: readonly string[] = []): string[] {
  if (isMapping(data))
    return Object.entries(data).flatMap(([key, value]) => settingsIn(value, [...keys, key]));
  return [keys.length === 0 ? String(data) : `${keys.join(":")}=${JSON.stringify(data)}`];
}

function madeUpLines({ derived = {}, standIns = [] }: ProfileReport): string[] {
  const { minion, grains = [], pillar = [], assume = {} } = derived;
  const assumed = Object.entries(assume).flatMap(([path, tests]) =>
    Object.entries(tests).map(([test, holds]) => `\`${test}\` is ${holds} in ${path}`),
  );
  const parts = {
    "Made-up minion": minion === undefined ? [] : [minion],
    "Made-up grains": [grains].flat().flatMap((each) => settingsIn(each)),
    "Made-up pillar": [pillar].flat().flatMap((each) => settingsIn(each)),
    Assumed: assumed,
    "Missing, and stood in for": standIns,
  };
  return Object.entries(parts).flatMap(([title, items]) =>
    items.length > 0 ? visible(`${title}: ${some(items)}`) : [],
  );
}

function profileLines(profile: ProfileReport, salt: string, judged: boolean, paint: Paint): string[] {
  const { name, slsFiles, differences, answered, pillarError } = profile;
  const lines = [
    visible(
      `Salt ${salt} compiled ${slsFiles.compiled} of ${count(slsFiles.total, "SLS file")} for ${name}.`,
    ),
    ...madeUpLines(profile),
  ];
  // A derived profile is made to reach one line, and may well fail elsewhere.
  const failed = profile.derived ? [] : (profile.notCompiled ?? []);
  for (const { sls, reason } of failed.slice(0, MAX_NAMES))
    lines.push(visible(`Not compiled: ${sls}: ${reason}`));
  if (failed.length > MAX_NAMES)
    lines.push(`Not compiled: ${failed.length - MAX_NAMES} more, which --format json lists`);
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
  const names = some(applying);
  if (!state) return names;
  return applying.includes(slsName(state.sls))
    ? describe(state)
    : `${describe(state)}, when applying ${names}`;
}

interface Part {
  readonly key: string | undefined;
  readonly before: unknown;
  readonly after: unknown;
}

/** A value that differs, whole. Of a mapping that is too long to compare by eye, only the entries that differ. */
function changedParts(key: string | undefined, before: unknown, after: unknown): Part[] {
  const whole = [{ key, before, after }];
  if (!isMapping(before) || !isMapping(after) || JSON.stringify([before, after]).length <= 2 * MAX_VALUE)
    return whole;
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const parts = [...new Set([...old.keys(), ...now.keys()])]
    .filter((each) => JSON.stringify(old.get(each)) !== JSON.stringify(now.get(each)))
    .flatMap((each) => changedParts(`${key}:${each}`, old.get(each), now.get(each)));
  // Order and masking can each make a difference that no entry shows.
  return parts.length > 0 ? parts : whole;
}

function details({ kind, state, name, before, after, diff = [] }: Difference, paint: Paint): string[] {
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
      return changedParts(name, before, after).flatMap((part) => [
        ...value("-", part.key, part.before),
        ...value("+", part.key, part.after),
      ]);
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
      return [paint("red", visible(`${state ? `${name} does not render` : "does not compile"}: ${after}`))];
    case "file":
      return [
        visible(`from ${name}:`),
        ...diff.map(
          (line) =>
            `  ${/^[-+]/.test(line) ? paint(line[0] === "-" ? "red" : "green", visible(line)) : visible(line)}`,
        ),
      ];
  }
}

function summary(
  { outcome, profiles, notVerified, changedFiles, changedLines }: Verification,
  judged: boolean,
): string {
  const differences = profiles.flatMap((profile) => profile.differences);
  const unclaimed = differences.filter(({ claimed }) => !claimed).length;
  const found = count(differences.length, "difference");
  const verdict = {
    same: notVerified.length > 0 ? "No differences in what was verified" : "No differences",
    claimed: `${found}, all accounted for`,
    different: judged ? `${found}, ${unclaimed} not accounted for` : found,
    "nothing-verified": "Nothing was verified",
  }[outcome];
  const files = `${changedFiles.compiled.toLocaleString("en")} of ${count(changedFiles.total, "changed file")}`;
  const lines = `${changedLines.rendered.toLocaleString("en")} of ${count(changedLines.total, "changed line")}`;
  return `${verdict}. Salt rendered ${lines}, in ${files}.`;
}
