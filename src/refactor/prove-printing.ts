import type { NameValue } from "../model/name-value.ts";
import type { Render } from "../model/render.ts";
import { type PartialString, pieceAt, siteKey } from "../model/text.ts";
import type { Problem } from "./problem.ts";
import type { Snapshots } from "./snapshots.ts";

const ESCAPING_FILTER = /\|\s*(?:json|tojson|yaml\w*|indent)\b/;
/** What YAML does not take as text, in each style. */
const SYNTAX: Partial<Record<NameValue["style"], RegExp>> = {
  plain: /:(?=\s|$)|(?<=^|\s)#|\n|^[[\]{}&*!|>'"%@`,]|^[-?](?=\s)/g,
  single: /'|\n/g,
  double: /["\\\n]/g,
  block: /\n/g,
};

/** The first character that Jinja prints into a scalar, and that YAML would take for syntax. */
function syntaxIn(at: NameValue, whole: PartialString): string | undefined {
  for (const { index, 0: character } of whole.text.matchAll(SYNTAX[at.style] ?? /(?!)/g)) {
    const { literal, derivedFrom } = pieceAt(whole, index) ?? {};
    const isOwn = literal?.path === at.path && literal.start === at.start;
    if ((literal && !isOwn) || derivedFrom) return character;
  }
  return undefined;
}

function misprintedIn({ nodes }: Render): { at: NameValue; text: PartialString; character: string }[] {
  return nodes
    .flatMap(({ key, written, isDead }) => (isDead ? [] : key ? [key, ...written] : written))
    .filter(({ source }) => source.includes("{{") && !ESCAPING_FILTER.test(source))
    .flatMap((at) =>
      at.printed?.some(({ kind }) => kind === "list" || kind === "map" || kind === "yaml")
        ? []
        : at.texts.flatMap((text) => {
            const character = syntaxIn(at, text);
            return character === undefined ? [] : { at, text, character };
          }),
    );
}

/** The scalars into which Jinja would print text that YAML takes for syntax, and does not now. */
export function misprinted(snapshots: Snapshots, before: Render | undefined, after: Render): Problem[] {
  const found = misprintedIn(after);
  const already = new Set(
    (before && found.length > 0 ? misprintedIn(before) : []).map(({ at }) => siteKey(at)),
  );
  return found
    .filter(({ at }) => !already.has(siteKey(snapshots.oldPlace(at))))
    .map(({ at, text, character }) => ({
      at: snapshots.oldPlace(at),
      related: text.pieces.flatMap(({ literal }) => (literal ? snapshots.oldPlace(literal) : [])),
      code: "misprinted-value",
      reason: `Jinja would print text with ${character === "\n" ? "a line break" : `\`${character}\``} here, which YAML takes for syntax. Print it through \`| yaml_encode\`, without quotes`,
    }));
}
