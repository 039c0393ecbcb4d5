import type { Section } from "../../document/section.ts";
import type { Span, Template } from "../../jinja/ast.ts";
import { spanAt } from "../../jinja/source.ts";
import { walkNodes } from "../../jinja/walk.ts";
import type { Render } from "../../model/render/render.ts";
import type { DataNode } from "../../model/values/node.ts";
import type { SaltDocument } from "../../salt/document.ts";
import { searchableText } from "../../salt/files.ts";
import { prefilter } from "../../salt/prefilter.ts";
import type { Checker } from "../checker.ts";
import { severityIf } from "../finding.ts";

const CONTROL = /(?![\t\n\r\x85])\p{Cc}/gu;
/** A tag that may print whole lines, the margin of one, or a quote that opens a scalar. */
const PRINTS_SYNTAX = prefilter.any(
  /^[ \t]*(?:\{%[^%]*%\}[ \t]*)*(?:\{\{(?:(?!\}\}).)*(?:\}\}(?:-?[ \t]|\{[%#])|(?:\}\})?\r?$)|\{\{-)/m,
  /\{%[-+]?\s*(?:include|call|filter|print)\b|\|\s*indent\b|\{\{[^}]*(?:'["#]|"['#])/,
);
/** What `yaml` rejects and Salt's loader takes: a bare dash in brackets, a directive, an alias as a key, a block scalar at the margin, two tags. */
const ONLY_SALT_TAKES =
  /[[,]\s*-\s*[,\]]|^%(?:YAML|TAG)\b|(?:^|[\s{])\*[\w-]+:\s|^[|>][-+\d]*\r?$|!!(?:timestamp|binary)/m;
/** A tab that indents a line, or follows its dash. */
const TAB = /(?<=\n(?: *-)?)\t/g;
/** So many of a file's tabs are looked at. */
const MOST_TABS = 100;
const DOCUMENT_START = /(?<=^|\n|\ufeff)---(?=\s|$)/g;

type Report = (start: number, message: string, isCertain?: boolean) => void;

/** `nodes` are all that the render prints. */
export function checkYamlSyntax(checker: Checker, render: Render, nodes: readonly DataNode[]): void {
  const { path, entry, trace } = render;
  const { renderer } = checker.index.loads;
  const report: Report = (start, message, isCertain = true) =>
    checker.report({ code: "yaml-syntax", severity: severityIf(isCertain), at: { path, start }, message });
  if (trace.rejects(path)) return;
  const template = renderer.templateIn(entry, path);
  const isInvalid =
    (trace.blindSpots.length > 0 || template.source.includes("load_yaml")) &&
    checkSections(renderer.documentIn(entry, path), report);
  if (isInvalid) return;
  checkCharacters(
    template,
    trace.blindSpots.length > 0 ? undefined : nodes.filter((node) => node.path === path),
    report,
  );
  checkDocuments(checker, render);
  checkMargin(checker, render);
}

/** Reports the first section that is not valid, since one mistake can break all that follows it. Tells whether there is one. */
function checkSections(document: SaltDocument, report: Report): boolean {
  for (const body of document.outline.bodies.filter(
    ({ scope }) => !scope || scope.tag.name === "load_yaml",
  )) {
    const sections = document.sections(body);
    for (const [index, section] of sections.entries()) {
      const [unseen] = section.content.unseen;
      const text = unseen ? document.textOf(section) : "";
      if (!unseen || ONLY_SALT_TAKES.test(text) || mayBeCompleted(document, section, sections[index - 1]))
        continue;
      const start =
        unseen.reasonOffset +
        Math.max(0, document.source.slice(unseen.reasonOffset, section.end).search(/\S/));
      const reason = unseen.reason.replace(/^./, (first) => first.toLowerCase());
      const effect = /\{[{%]/.test(text)
        ? "no choice of Jinja branches makes this valid YAML"
        : "this is not valid YAML";
      const mayBeJinjas =
        /\{%[-+]?\s*(?:if|elif|else|for|end)/.test(text) && /\{[{%]/.test(lineAt(document.source, start));
      report(
        start,
        `${effect} (${reason}), so Salt rejects the file. ${adviceFor(unseen.reason)}`,
        !mayBeJinjas,
      );
      return true;
    }
  }
  return false;
}

/** Where a pattern matches the text that a template prints in place, outside its macros and blocks. */
function printedMatches({ source, body }: Template, pattern: RegExp): number[] {
  const matches = [...source.matchAll(pattern)].map(({ index }) => index);
  const printed: Span[] = [];
  if (matches.length > 0)
    walkNodes(body, (node) => (node.type === "Text" ? printed.push(node.printed) : node.type !== "Scope"));
  // Whitespace control may join a line to the one before.
  return matches.filter(
    (offset) => spanAt(printed, offset) && (source[offset - 1] !== "\n" || spanAt(printed, offset - 1)),
  );
}

/** `nodes` are absent if some cannot be seen. */
function checkCharacters(template: Template, nodes: readonly DataNode[] | undefined, report: Report): void {
  const [control] = printedMatches(template, CONTROL);
  if (control !== undefined)
    report(
      control,
      "YAML allows no control character, so Salt rejects the file. Remove it, or write it as an escape in double quotes",
    );
  const tabs = nodes ? printedMatches(template, TAB) : [];
  if (tabs.length === 0 || !nodes) return;
  const mayHold =
    (offset: number) =>
    (node: DataNode): boolean =>
      (node.summary?.opener !== undefined && node.start <= offset && offset < node.end) ||
      node.written.some(
        ({ start, end, style }) =>
          start <= offset &&
          offset < end &&
          (template.source[offset - 1] === "-" || style === "single" || style === "double"),
      );
  const tab = tabs.slice(0, MOST_TABS).find((offset) => !nodes.some(mayHold(offset)));
  if (tab !== undefined)
    report(tab, "YAML allows no tab here, so Salt rejects the file. Indent with spaces, Jinja's tags too");
}

/** Reports a `---` that comes after a key, in the file itself or at the top of one that it includes. */
function checkDocuments(checker: Checker, render: Render): void {
  const { path, entry, roots, trace } = render;
  const first = roots.find(
    (root) =>
      root.path === path && root.key && !root.context.fork && !root.isDead && root.printedBy.length === 0,
  );
  if (!first) return;
  const startsIn = (file: string): number[] =>
    trace.blindSpots.some((spot) => spot.path === file && spot.end === 0)
      ? []
      : printedMatches(checker.index.loads.renderer.templateIn(entry, file), DOCUMENT_START);
  const message =
    "Salt loads one YAML document, and this `---` starts a second, so it rejects the file. Remove it";
  const report = (file: string, start: number | undefined): void => {
    if (start !== undefined)
      checker.report({ code: "yaml-syntax", severity: "error", at: { path: file, start }, message }, render);
  };
  report(
    path,
    startsIn(path).find((start) => start > first.start),
  );
  for (const { tag, at, files, isText, isDead } of trace.loads) {
    const isPrintedAfter =
      tag === "include" &&
      !isText &&
      !isDead &&
      at.path === path &&
      at.start > first.start &&
      at.known !== undefined;
    const isAtTop = (file: string): boolean => roots.some((root) => root.path === file);
    for (const file of isPrintedAfter ? files.filter(isAtTop) : []) report(file, startsIn(file)[0]);
  }
}

/** Checks the files that `import_json` loads, where they have no Jinja. */
export function checkJson(checker: Checker): void {
  const loads = checker.renders.flatMap(({ trace }) =>
    trace.loads.filter(({ tag, at, isDead }) => tag === "import_json" && !isDead && at.known !== undefined),
  );
  for (const path of new Set(loads.flatMap(({ files }) => files))) {
    const text = searchableText(checker.tree, path).replace(/^\ufeff/, " ");
    try {
      // Python's parser takes `NaN` and `Infinity` too.
      if (text && !/\{[{%#]|\b(?:NaN|Infinity)\b/.test(text)) JSON.parse(text);
    } catch (error) {
      const start = Number(/position (\d+)/.exec(String(error))?.[1] ?? 0);
      const message =
        "this is not valid JSON, so the file that imports it does not render. Check its commas and quotes";
      checker.report({ code: "yaml-syntax", severity: "error", at: { path, start }, message });
    }
  }
}

const lineAt = (source: string, offset: number): string =>
  source.slice(source.lastIndexOf("\n", offset) + 1).split("\n", 1)[0] ?? "";

/** Whether lines that Jinja prints, in a section or just above it, may make it valid. */
function mayBeCompleted({ source }: SaltDocument, section: Section, above: Section | undefined): boolean {
  const lineStart = source.lastIndexOf("\n", section.start) + 1;
  const isIndented = /^[ \t]/.test(source.slice(lineStart, lineStart + 1));
  return PRINTS_SYNTAX.test(source.slice(isIndented ? (above?.start ?? 0) : lineStart, section.end));
}

function adviceFor(reason: string): string {
  if (/tab/i.test(reason)) return "Indent with spaces";
  if (/escape/i.test(reason)) return "Write two backslashes, or use single quotes";
  if (/quote/i.test(reason)) return "Close the quotes";
  if (/second YAML document/.test(reason)) return "Remove the `---`";
  if (/Implicit|no mapping/i.test(reason))
    return "Look for a missing colon, or a line that is indented wrongly";
  if (/compact|reserved|cannot start|alias/i.test(reason))
    return "Put the value in quotes, or mend the indentation";
  return "Check the indentation, colons and quotes here";
}

/** Sections are parsed one at a time, so nothing else sees that they do not line up. */
function checkMargin(checker: Checker, render: Render): void {
  const always = render.roots.filter(
    (root) => root.path === render.path && !root.isDead && root.printedBy.length === 0 && !root.context.fork,
  );
  const [first] = always;
  if (!first || first !== render.roots[0] || !render.isWhole) return;
  const stray = always.find(
    ({ column, kind }) => column < first.column || (column === first.column && kind !== first.kind),
  );
  if (!stray) return;
  checker.report({
    code: "yaml-syntax",
    severity: "error",
    at: stray,
    message: `this does not line up with the top level that ${checker.place(first)} starts, so Salt rejects the file. Make both keys, in one column`,
  });
}
