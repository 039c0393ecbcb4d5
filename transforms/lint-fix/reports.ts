import { posix } from "node:path";
import type { SaltDocument } from "salt-codemod/internal";
import { JinjaCode, namePath, prefilter } from "salt-codemod/internal";
import { MODE_ARGUMENTS } from "../upgrade/rules/quote-file-modes.ts";
import { defineLintRule, type LintRule, SLS, SLS_OR_JINJA } from "./rule.ts";

/** Reports the first line of a file that `find`, or else the pattern, finds, and counts the others. */
function reported(
  id: string,
  name: string,
  reads: RegExp,
  suspect: RegExp,
  what: string,
  advice: string,
  find = ({ source }: SaltDocument): { start: number }[] =>
    [...source.matchAll(new RegExp(`${suspect.source}.*`, `g${suspect.flags}`))].map(({ index }) => ({
      start: index,
    })),
): LintRule {
  return defineLintRule({
    ids: [id],
    name,
    summary: `Report ${what}`,
    description: `It notes the first in each file, and changes nothing: ${advice}.`,
    reads,
    prefilter: suspect,
    file(document, { applies, info }) {
      const [first, ...more] = find(document)
        .map(({ start }) => ({ path: document.path, start }))
        .filter((place) => applies(id, place));
      const others = more.length > 0 ? ` and on ${more.length} more of this file's lines` : "";
      if (first) info(first, name, `left ${what} here${others} (${id}): ${advice}`);
    },
  });
}

export const tabs = reported(
  "203",
  "tabs",
  SLS,
  /\t/,
  "tabs",
  "in a value they are data, and elsewhere their width is a guess",
);

export const longLines = reported(
  "204",
  "long-lines",
  SLS_OR_JINJA,
  /^.{161}/mu,
  "lines of over 160 characters",
  "folding a line can change its value",
);

const mentionsZero = prefilter.value(/0\d+(?![\w.:-])/);

export const leadingZeros = reported(
  "210",
  "leading-zeros",
  SLS,
  mentionsZero,
  "numbers with a leading zero",
  "Salt reads 010 as ten, and quotes would make it text",
  (document) =>
    document.outline.bodies
      .flatMap((body) => document.roots(body, mentionsZero))
      .flatMap((root) => root.descendants())
      .filter(({ key, name = "" }) => key && !MODE_ARGUMENTS.includes(name))
      .flatMap(({ scalars }) => scalars)
      .filter(({ style, text }) => style === "plain" && /^0\d+$/.test(text)),
);

export const irregularSpaces = reported(
  "212",
  "irregular-spaces",
  SLS_OR_JINJA,
  /(?:[\v\f\x85\xa0\u1680\u180e\u2000-\u200b\u2028\u2029\u202f\u205f\u3000]|(?!^)\ufeff)/,
  "irregular spaces",
  "a plain space in the place of one changes a value, or turns it into a mapping",
);

export const subscriptedGet = defineLintRule({
  ids: ["211"],
  name: "subscripted-get",
  summary: "Report `pillar.get[...]` and `grains.get[...]`",
  description:
    "Square brackets after `get` look nothing up. A person must choose the call, since `pillar.get('a:b')` reads one key and `salt['pillar.get']('a:b')` a path.",
  reads: SLS_OR_JINJA,
  prefilter: /(?:pillar|grains)\.get\s*\[/,
  file(document, { applies, warn }) {
    const code = JinjaCode.of(document);
    for (const expression of code.expressions) {
      const name = expression.type === "Item" ? namePath(expression.object)?.join(".") : undefined;
      const at = code.placeOf(expression);
      if ((name !== "pillar.get" && name !== "grains.get") || !applies("211", at)) continue;
      const message = `\`${name}[...]\` looks nothing up. Write \`${name}('key')\` for one key, or \`salt['${name}']('a:b')\` for a path`;
      warn(at, "subscripted-get", message);
    }
  },
});

export const dottedNames = defineLintRule({
  ids: ["214"],
  name: "dotted-sls-names",
  summary: "Report SLS files with a dot in their name",
  description: "A dot in an SLS name means a folder, so no top file or `include` can name such a file.",
  reads: /\.[^/]*\.sls$/,
  file({ path }, { warn }) {
    const message = `no top file or \`include\` can name ${posix.basename(path)}, since a dot there means a folder. Rename it, unless only Jinja imports it`;
    warn({ path }, "dotted-sls-name", message);
  },
});
