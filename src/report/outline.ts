import type { FoundMatch } from "../run/search.ts";
import type { FoundCall, InspectedFile } from "../run/survey.ts";
import type { Paint, TextStyle } from "./paint.ts";
import { visible } from "./words.ts";

/** One line a call, as `grep -n` gives. */
export function renderCalls(calls: readonly FoundCall[], { paint, shown }: TextStyle): string {
  return calls
    .map(
      (call) =>
        `${paint("bold", `${visible(shown(call.path))}:${call.line}:${call.column}:`)} ${label(call, paint)}\n`,
    )
    .join("");
}

/** One line a match, and one more for each capture. */
export function renderMatches(matches: readonly FoundMatch[], { paint, shown }: TextStyle): string {
  return matches
    .flatMap(({ path, line, column, text, captures }) => [
      `${paint("bold", `${visible(shown(path))}:${line}:${column}:`)} ${oneLine(text)}\n`,
      ...Object.entries(captures).map(
        ([name, value]) => `    ${paint("dim", `${name} =`)} ${oneLine(value.trim())}\n`,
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
