import { covers } from "../../document/logic.ts";
import type { Render } from "../render/render.ts";
import type { State } from "../states/states.ts";
import { filesMeantBy } from "../tree/catalogue.ts";
import { locationOfUrl } from "../tree/location.ts";
import { perLayout } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import type { NameValue } from "../values/name-value.ts";
import type { DataNode } from "../values/node.ts";
import { isKnown, patternOf } from "../values/text.ts";

/** A file that a state gets from the file server. */
export interface Fetch {
  readonly path: string;
  readonly state: State;
  /** False where the file is copied, or rendered by another language. Absent where the state does not show it. */
  readonly isJinja: boolean | undefined;
  /** Only its folder is spelt out, so it may as well be another file there. */
  readonly isGuess: boolean;
  /** All of its name is known. */
  readonly isExact: boolean;
  /** An earlier source always exists, or the state takes only some files of the folder. */
  readonly mayBeSkipped: boolean;
}

const PICKING = ["include_pat", "exclude_pat", "maxdepth"];

const knownIn = perLayout(() => new WeakMap<Render, readonly Fetch[]>());

export function fetchesIn(render: Render, tree: SaltTree): readonly Fetch[] {
  const fetches = knownIn(tree).get(render) ?? findFetches(render, tree);
  knownIn(tree).set(render, fetches);
  return fetches;
}

function findFetches(render: Render, tree: SaltTree): Fetch[] {
  const resolved = new Set<State>();
  const served = new Set<State>();
  const fetches: Fetch[] = [];
  const add = (state: State, name: readonly string[]): void => {
    const isGuess = name.length > 1 && !name.at(-1)?.includes("/");
    const mayBeSkipped = served.has(state) || PICKING.some((argument) => state.args(argument).length > 0);
    for (const path of filesMeantBy(tree, render.path, name, state.function === "file.recurse")) {
      fetches.push({
        path,
        state,
        isJinja: rendersWithJinja(state),
        isGuess,
        isExact: name.length === 1,
        mayBeSkipped,
      });
      resolved.add(state);
    }
  };
  for (const { via, owner, name, node, at } of render.uses) {
    if (via !== "source" || !owner) continue;
    const count = fetches.length;
    add(
      owner,
      isKnown(name) ? [locationOfUrl(name.text)] : patternOf({ text: name.text.replace(/^\.\/|\/$/g, "") }),
    );
    // Where only some branches give `template` as `jinja`, the others copy it.
    const languages = owner.args("template");
    if (
      (node && languages.length > 0 && !covers(languages, node.context)) ||
      languages.some((each) => mayBeOther(tree, each))
    )
      for (const fetch of fetches.slice(count)) if (fetch.isJinja) fetches.push({ ...fetch, isJinja: false });
    const isAlwaysListed =
      node?.kind === "item" && node.context === owner.context && node.parent?.name === "source";
    if (
      fetches.length > count &&
      at.known !== undefined &&
      isAlwaysListed &&
      owner.args("source").includes(node.parent as DataNode)
    )
      served.add(owner);
  }
  for (const state of render.states.filter((each) => !resolved.has(each))) {
    // As in `files_switch(['a.conf'])`, whose macro builds the URLs in ways that are not followed.
    const code = state
      .args("source")
      .flatMap(({ written }) => written.filter(({ source }) => source.startsWith("{{")));
    for (const [, , text = ""] of code.flatMap(({ source }) => [
      ...source.matchAll(/(?<=[[,~]\s*)(["'])([^"']*[^"'/])\1/g),
    ]))
      add(state, ["", text.replace(/^(?:salt:)?\/*/, "/")]);
  }
  return fetches;
}

/** Whether some branch is seen to give `template` no value, or one other than `jinja`. */
function mayBeOther(tree: SaltTree, { path, start, scalars }: DataNode): boolean {
  const isOther = ({ source, texts, printed }: NameValue): boolean =>
    texts.some((each) => isKnown(each) && each.text !== "jinja") ||
    (/\bif\b/.test(source) && (printed ?? []).some(({ kind }) => kind === "undefined"));
  if (scalars.some(isOther)) return true;
  const [first] = scalars;
  if (first?.path !== path || !tree.read(path).slice(start, first.start).includes("{%")) return false;
  const nodes = tree.tryDocument(path, (document) => document.sectionAt(start)?.content.nodes.values());
  return [...(nodes ?? [])].some(
    (node) => node.kind === "entry" && node.start === start && !covers(node.scalars, node.context),
  );
}

function rendersWithJinja(state: State): boolean | undefined {
  const languages = state.args("template").flatMap(({ scalars }) => scalars.flatMap(({ texts }) => texts));
  if (languages.some(({ text }) => text === "jinja")) return true;
  // These render with Jinja unless they are told otherwise.
  if (languages.length === 0 && /^file\.(?:append|prepend|blockreplace)$/.test(state.function ?? ""))
    return true;
  const isHidden = state.inExtend || state.args("use").length > 0 || state.hiddenArguments.length > 0;
  return isHidden || !languages.every(isKnown) ? undefined : false;
}
