import { macroAt } from "../jinja/conditions.ts";
import { spanAt } from "../jinja/source.ts";
import { subjectAt } from "../model/occurrences/subjects.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { searchableText } from "../salt/files.ts";
import { describePlace } from "../transform/reading.ts";
import { signatureOf } from "./signatures.ts";

const MOST_PLACES = 8;

const NOUNS = {
  id: "State",
  sls: "SLS",
  "pillar-sls": "Pillar SLS",
  key: "Pillar key",
  grain: "Grain",
  file: "File",
  var: "Variable",
};

/** Plain text on what is at an offset: a signature, or where it is defined. It never has a value, which may be pillar's. */
export function hoverAt(tree: SaltTree, path: string, offset: number): string | undefined {
  const source = searchableText(tree, path);
  const called = [...source.matchAll(/(?<!\w)(?!salt\.\w+\.)\w+\.\w+/g)].find(
    ({ 0: text, index }) => index <= offset && offset <= index + text.length,
  );
  const isInTag = tree.tryDocument(path, ({ template }) => spanAt(template.tags, offset)) !== undefined;
  const isCall = called && (!isInTag || /salt(?:\.|\[['"])$/.test(source.slice(0, called.index).slice(-7)));
  const signature = isCall && signatureOf(tree, isInTag ? "modules" : "states", called[0]);
  if (called && signature) {
    const { names, required, takesAny } = signature;
    const parameters = [
      ...names.map((name) => (required.includes(name) ? name : `${name}=`)),
      ...(takesAny ? ["**kwargs"] : []),
    ];
    return `${called[0]}(${parameters.join(", ")})`;
  }
  const subject = subjectAt(tree, path, offset);
  if (!subject) return undefined;
  const { kind, definitions } = subject;
  const name = subject.isFromPillar ? source.slice(subject.start, subject.end) : subject.name;
  const [first] = definitions;
  const macro =
    first && kind === "var" && tree.tryDocument(first.path, ({ template }) => macroAt(template, first.start));
  const title =
    macro && macro.name === name ? `Macro ${name}(${macro.parameters.join(", ")})` : `${NOUNS[kind]} ${name}`;
  const places = [...new Set(definitions.map((each) => describePlace(tree, each)))];
  const more = places.length > MOST_PLACES ? [`and ${places.length - MOST_PLACES} more`] : [];
  return [
    places.length > 0 ? `${title}, defined at` : `${title}, which the tree does not define`,
    ...places.slice(0, MOST_PLACES),
    ...more,
  ].join("\n");
}
