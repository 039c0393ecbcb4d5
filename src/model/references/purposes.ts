// Which of the model's renders Salt surely makes, and what it does with each. The model renders more, to find every reference.
import { closure, groupBy } from "../../base/maps.ts";
import { searchableText } from "../../salt/files.ts";
import { callsKnownModule } from "../../salt/modules.ts";
import type { Render } from "../render/render.ts";
import type { SaltTree } from "../tree/tree.ts";
import { isKnown } from "../values/text.ts";

const REACTION = /^(?:local|runner|wheel|caller|cmd)\.\w+\./;

/** Whether Salt renders an entry: an SLS that is not just copied to minions, or a state's template. */
export function isRenderedBySalt({ index }: SaltTree, { path, entry }: Render): boolean {
  if (entry.macro !== undefined) return false;
  if (path.endsWith(".sls")) return !index.isCopied(path) || index.runs.isNamed(path);
  return entry.kind === "top"
    ? path.endsWith(".top")
    : index
        .fetchesOf(path)
        .some(({ isJinja, isGuess, mayBeSkipped }) => isJinja && !isGuess && !mayBeSkipped);
}

/** Whether a file's root has nothing like a state function, so that it is pillar under another name. */
function isInTopOfData(tree: SaltTree, path: string): boolean {
  const root = tree.stateRootOf(path) ?? ".";
  return !tree
    .pathsUnder(root)
    .some(
      (each) => each.endsWith(".sls") && /\b[a-z_]+\.[a-z_]+(?::|\s*$)/m.test(searchableText(tree, each)),
    );
}

/** An SLS that looks like data is still compiled as states if a top file or an include brings it in. */
export function asApplied(tree: SaltTree, render: Render): Render {
  const { index } = tree;
  const { entry, path } = render;
  const isApplied =
    entry.kind === "data" && !entry.isPillar && index.runs.isNamed(path) && !isInTopOfData(tree, path);
  return isApplied ? index.loads.renderer.render({ ...entry, kind: "states" }) : render;
}

/** With `extends` under an `if`, or blocks that are no YAML alone, the model cannot tell just what is printed. */
export const inheritsUnseen = ({ trace }: Render): boolean =>
  trace.blindSpots.length > 0 && trace.loads.some(({ tag }) => tag === "extends");

/** Whether Salt's loader reads what a render prints. */
export function isLoadedAsYaml({ index }: SaltTree, render: Render): boolean {
  const { path, entry } = render;
  return (
    entry.kind !== "text" &&
    !inheritsUnseen(render) &&
    /\.(?:sls|top)$/.test(path) &&
    (!index.printsText(path) || index.runs.isNamed(path))
  );
}

/** Whether a render calls `local.`, `runner.` or the like, as a reactor does. */
export const isReaction = ({ roots }: Render): boolean =>
  roots.some(({ nested, written }) =>
    [...nested.map(({ key }) => key), ...written].some((at) => REACTION.test(at?.source ?? "")),
  );

/** Whether a render has `salt.state` or its kin, which run on the master. */
export const isOrchestration = ({ states }: Render): boolean =>
  states.some(({ module }) => module === "salt");

/** Whether Salt compiles what a render prints as states, and does not take it for a reaction or other data. */
export function isCompiled(tree: SaltTree, render: Render): boolean {
  const { path, entry, trace } = render;
  if (entry.kind !== "states" || !isLoadedAsYaml(tree, render)) return false;
  const looksLikeStates =
    !isReaction(render) &&
    (entry.location !== undefined ||
      [...trace.files].some((file) => callsKnownModule(searchableText(tree, file))));
  return looksLikeStates || tree.index.runs.isNamed(path);
}

/** The files of a render, but for those that a load whose name is known only in part was followed into. */
export function surelyRendered({ path, trace }: Render): Set<string> {
  const loads = groupBy(
    trace.loads.filter(({ at, isDead }) => !isDead && at.texts.every(isKnown)),
    ({ at }) => at.path,
  );
  return closure([path], (each) => loads.get(each)?.flatMap(({ files }) => files));
}

/** The files that a render imports as YAML. */
export const importedData = ({ trace }: Render): string[] =>
  trace.loads.flatMap(({ tag, files, at, isDead }) =>
    tag === "import_yaml" && !isDead && at.texts.every(isKnown) ? files : [],
  );

/** Whether something hands variables to an SLS, or to one that includes it. */
export function mayBeGivenVariables({ index }: SaltTree, path: string): boolean {
  return [...index.runs.includersOf(path)].some((each) => index.handedVariables.has(each));
}
