// The text that states write into files, and what that loads if Salt renders it a second time.
import { posix } from "node:path";
import { closure } from "../../base/maps.ts";
import { GAP } from "../../salt/globs.ts";
import { couldPrint } from "../../salt/intent.ts";
import { isRelativeLoad } from "../tree/location.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { partsOf } from "../values/fingerprint.ts";
import { type PartialString, patternOf, type Site, saysSomething } from "../values/text.ts";
import { argumentsOf } from "./printed-lines.ts";
import { linksOf } from "./state-links.ts";
import type { State } from "./states.ts";

export interface Contents {
  readonly state: State;
  /** The argument's value. For `contents_pillar`, that is the key. */
  readonly at: Site;
  readonly text: PartialString;
}

const WRITTEN = /^(?:contents?|text|repl|dataset)$/;
const FROM_PILLAR = /^(?:contents|dataset)_pillar$/;

export const contentsIn = perTree(({ index }): Contents[] => {
  const inPillar = ({ text }: PartialString): PartialString[] =>
    [
      ...closure(
        index.pillar(text.split(":").map((part) => (part.includes(GAP) ? undefined : part))),
        (shape) => (shape.kind === "text" ? [] : partsOf(shape).flat()),
      ),
    ].filter((shape) => shape.kind === "text");
  return index.renders
    .flatMap(({ states }) => states.filter(({ module }) => (module ?? "file") === "file"))
    .flatMap((state) =>
      argumentsOf(state).flatMap((argument) => {
        const isKey = FROM_PILLAR.test(argument.name ?? "");
        return (isKey || WRITTEN.test(argument.name ?? "") ? argument.descendants() : [])
          .flatMap(({ scalars }) => scalars)
          .flatMap((at) =>
            (isKey ? at.texts.flatMap(inPillar) : at.texts).map((text) => ({ state, at, text })),
          );
      }),
    );
});

/** A tag that loads a file, in text that Salt renders again. */
export interface ContentsLoad {
  readonly at: Site;
  /** The SLS whose render has the state. */
  readonly entry: string;
  /** All of the text that has the tag. */
  readonly text: string;
  /** The files that it may load. */
  readonly files: readonly string[];
}

const LOAD = /\{%[-+]?\s*(?:from|import\w*|include|extends)\b(.*?)%\}/gs;

export const loadsInContents = perTree((tree): ContentsLoad[] =>
  contentsIn(tree).flatMap(({ state, at, text: { text } }) => {
    const tags = [...text.matchAll(LOAD)];
    if (tags.length === 0 || !isTemplated(tree, state)) return [];
    const patterns = tags.flatMap(([, code = ""]) => namesIn(code)).map((name) => patternOf({ text: name }));
    const files = tree.paths.filter((path) => {
      const location = tree.pillarRootOf(path) === undefined ? tree.locationOf(path) : undefined;
      return location !== undefined && patterns.some((pattern) => couldPrint(pattern, location));
    });
    return { at, entry: state.render.path, text, files };
  }),
);

/** The names that the strings of a tag may give, with a gap for what is joined to them. */
function namesIn(code: string): string[] {
  return [...code.matchAll(/([~+]\s*)?(["'])(.*?)\2(?=(\s*[~+])?)/g)]
    .map(({ 1: before, 3: text = "", 4: after }) => {
      const name = isRelativeLoad(text) ? GAP + posix.normalize(text).replace(/^(?:\.\.\/)+/, "") : text;
      return (before ? GAP : "") + name + (after ? GAP : "");
    })
    .filter((text) => saysSomething({ text }));
}

/** Its `template` may come from another state, by `extend` or `use`. */
function isTemplated(tree: SaltTree, state: State): boolean {
  return [
    ...closure([state], (each) => linksOf(each, tree).flatMap(({ giver, taker }) => [giver, taker])),
  ].some(
    (each) => each.hiddenArguments.length > 0 || argumentsOf(each).some(({ name }) => name === "template"),
  );
}
