import type { FoundOccurrence, FoundUnused } from "../run/inquiry.ts";
import type { FoundMatch } from "../run/search.ts";
import type { FoundCall, InspectedFile } from "../run/survey.ts";
import type { Paint, TextStyle } from "./paint.ts";
import { visible } from "./words.ts";

/** One line a call, as `grep -n` gives. */
export function renderCalls(calls: readonly FoundCall[], style: TextStyle): string {
  return calls.map((call) => `${place(call, style)} ${label(call, style.paint)}\n`).join("");
}

/** One line a match, and one more for each capture. */
export function renderMatches(matches: readonly FoundMatch[], style: TextStyle): string {
  return matches
    .flatMap((match) => [
      `${place(match, style)} ${oneLine(match.text)}\n`,
      ...Object.entries(match.captures).map(
        ([name, value]) => `    ${style.paint("dim", `${name} =`)} ${oneLine(value.trim())}\n`,
      ),
    ])
    .join("");
}

/** Each file's role, and under it its calls with their arguments, or else its top-level keys. */
export function renderOutlines(files: readonly InspectedFile[], { paint, shown }: TextStyle): string {
  let text = "";
  for (const { path, role, sls, keys, calls } of files) {
    text += `${paint("bold", visible(shown(path)))}: ${role}${sls === undefined ? "" : ` (${visible(sls)})`}\n`;
    if (calls.length === 0 && keys.length > 0) text += `       keys: ${keys.map(oneLine).join(", ")}\n`;
    for (const call of calls) {
      text += `${String(call.line).padStart(5)}  ${label(call, paint)}\n`;
      for (const { name, line, conditions } of call.args) {
        const own = conditions.filter((condition) => !call.conditions.includes(condition));
        text += `${String(line).padStart(5)}    - ${oneLine(name)}${aside(own, paint)}\n`;
      }
    }
  }
  return text;
}

function label({ id, function: name, extend, macro, conditions }: FoundCall, paint: Paint): string {
  const places = [...(macro ? [`macro ${macro}`] : []), ...(extend ? ["extend"] : []), ...conditions];
  return `${oneLine(id)}: ${oneLine(name)}${aside(places, paint)}`;
}

function aside(places: readonly string[], paint: Paint): string {
  return places.length > 0 ? paint("dim", `  [${places.map(oneLine).join(" > ")}]`) : "";
}

function oneLine(text: string): string {
  return visible(text.replace(/\s+/g, " "));
}

/** One line for each definition and use. It quotes no source, which may hold a secret of pillar's. */
export function renderOccurrences(occurrences: readonly FoundOccurrence[], style: TextStyle): string {
  return occurrences
    .map((each) => {
      const mark = each.certain ? "" : style.paint("yellow", "possible ");
      return `${place(each, style)} ${mark}${each.role} (${oneLine(each.via)})\n`;
    })
    .join("");
}

/** What is surely unused, and then under a heading what may be in use, with the reason. */
export function renderUnused(unused: readonly FoundUnused[], style: TextStyle): string {
  const line = (each: FoundUnused): string =>
    `${place(each, style)} ${each.kind} ${oneLine(each.name)}${aside(each.doubt ? [each.doubt] : [], style.paint)}\n`;
  const sure = unused.filter(({ doubt }) => !doubt).map(line);
  const doubtful = unused.filter(({ doubt }) => doubt).map(line);
  const heading = `${sure.length > 0 ? "\n" : ""}${style.paint("bold", "Not sure:")}\n`;
  return [...sure, ...(doubtful.length > 0 ? [heading] : []), ...doubtful].join("");
}

function place(
  { path, line, column }: Pick<FoundCall, "path" | "line" | "column">,
  { paint, shown }: TextStyle,
): string {
  return paint("bold", `${visible(shown(path))}:${line}:${column}:`);
}
