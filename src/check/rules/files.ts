// Includes, top file entries, imports and sources that name no file.

import { posix } from "node:path";
import { groupBy, memoized } from "../../base/maps.ts";
import { nearestAmong } from "../../base/suggest.ts";
import { isCompiled } from "../../model/references/purposes.ts";
import { isInOwnFolder, isNamedByBuild, mustResolve } from "../../model/references/unresolved.ts";
import type { Use } from "../../model/references/uses.ts";
import { mayBeDead } from "../../model/render/fork.ts";
import { mayBeOverridden } from "../../model/states/amendments.ts";
import type { State } from "../../model/states/states.ts";
import { isRelativeLoad, locationOfUrl, locationsOf, slsNameAt } from "../../model/tree/location.ts";
import { perTree } from "../../model/tree/per-tree.ts";
import { isKnown } from "../../model/values/text.ts";
import { foldersOf, isUnder } from "../../salt/paths.ts";
import { isRequisiteKeyword } from "../../salt/requisites.ts";
import { managesFiles } from "../../salt/signature.ts";
import type { Checker } from "../checker.ts";
import { didYouMean, respelling, severityIf, withoutSeries } from "../finding.ts";

export function checkFiles(checker: Checker): void {
  for (const render of checker.renders) {
    if (
      render.entry.location === undefined ||
      (render.entry.isPillar && checker.tree.pillarRootOf(render.path) === undefined) ||
      (render.entry.kind === "states" && !isCompiled(checker.tree, render))
    )
      continue;
    const uses = render.uses.filter((use) => use.kind !== "state" && !use.isDead && mustResolve(use));
    // Salt takes the first source that exists. Where Jinja picks among texts, the one that is missing may never be picked.
    for (const choices of groupBy(uses, (use) => listOf(use) ?? use.at).values()) {
      const [first] = choices as [Use];
      const isLacking = choices.every((use) => isMissing(checker, use)) && !hasOtherSources(first, choices);
      if (isLacking && !(first.node && mayBeDead(first.node.context)))
        reportMissing(checker, missingName(checker, first));
    }
  }
}

function listOf({ via, node }: Use): Use["node"] {
  const item = node?.kind === "item" ? node : node?.parent;
  return via === "source" && item?.parent?.name === "source" ? item.parent : undefined;
}

function hasOtherSources(use: Use, choices: readonly Use[]): boolean {
  const list = listOf(use);
  const texts = list ? list.children.length : use.via === "source" ? use.at.texts.length : 0;
  return texts > choices.length;
}

/** Whether a source is a folder where a file is wanted, or the other way round. */
function isWrongKind({ tree }: Checker, { via, owner, name, render, environment }: Use): boolean {
  if (via !== "source" || !managesFiles(owner?.function)) return false;
  const isFile =
    tree.fileServer.served(render.path, [locationOfUrl(name.text)], false, environment) !== undefined;
  return isFile === (owner?.function === "file.recurse");
}

/** Whether a state's own source is from another environment, or gives way to that of an `extend` or of each of its `names`. */
function isReplaced({ tree }: Checker, state: State, { node }: Use): boolean {
  const { namesEntries } = state;
  const isOwn = state.args("source").some((list) => node && list.descendants().includes(node));
  const isUnused =
    isOwn &&
    namesEntries.length === state.names.length &&
    namesEntries.length > 0 &&
    namesEntries.every(({ items }) => items.some((item) => item.get("source").length > 0));
  return isUnused || state.args("saltenv").length > 0 || mayBeOverridden(tree, state, "source");
}

function isMissing(checker: Checker, use: Use): boolean {
  const { tree, index } = checker;
  const { name, whole, via, owner, matcher, load, render } = use;
  if (!isKnown(whole) || (index.filesOf(use).certain.length > 0 && !isWrongKind(checker, use))) return false;
  if (via === "source" && (!whole.text.startsWith("salt://") || owner?.function === undefined)) return false;
  if (matcher?.items.some((item) => item.get("ignore_missing").length > 0)) return false;
  if (load && isRelativeLoad(name.text) && !render.path.endsWith(".sls")) return false;
  // Another environment has roots of its own, which the tree may not show.
  if (
    use.environment !== undefined &&
    use.environment !== "base" &&
    !rootOf(checker, use).split("/").includes(use.environment)
  )
    return false;
  if (via === "source" && owner && isReplaced(checker, owner, use)) return false;
  const root = rootOf(checker, use);
  return !locationsMeantBy(tree.index, use).some((location) => {
    const path = posix.join(root, location);
    // A link out of the tree may have it, and a build may make it from a template.
    return (
      tree.unlisted.some((link) => link === path || isUnder(link, path)) ||
      (use.kind === "sls" && ["in", "j2", "jinja"].some((suffix) => tree.has(`${path}.${suffix}`))) ||
      (via === "source" &&
        owner?.function !== "file.managed" &&
        tree.stateRoots.some((each) => tree.fileServer.hasFolder(each, location)))
    );
  });
}

function locationsMeantBy(index: Checker["index"], use: Use): string[] {
  const { name, load } = use;
  if (use.kind === "sls") return locationsOf(index.slsNames.namesOf(use).at(-1) ?? "");
  return load && isRelativeLoad(name.text)
    ? load.bases.map((base) => posix.join(base, name.text))
    : [locationOfUrl(name.text)];
}

function effectOf({ via, inPillar }: Use): string {
  if (via === "load") return "the file does not render";
  return via === "source" ? "this state fails" : inPillar ? "pillar does not compile" : "nothing runs";
}

/** A name that the tree lacks. */
interface Missing {
  readonly use: Use;
  /** From the root: an SLS name, or a path. */
  readonly absolute: string;
  readonly location: string;
  /** Its first part. */
  readonly top: string;
}

function missingName({ index }: Checker, use: Use): Missing {
  const [location = ""] = locationsMeantBy(index, use);
  const absolute =
    use.kind === "sls" ? (index.slsNames.namesOf(use).at(-1) ?? "") : location.replace(/^salt:\//, "");
  return { use, absolute, location, top: absolute.split(use.kind === "sls" ? /[./]/ : "/")[0] ?? "" };
}

function reportMissing(checker: Checker, missing: Missing): void {
  const { use, absolute, location, top } = missing;
  const { name, render, via, kind, inPillar } = use;
  if (checker.isExternal(absolute, location, top)) return;
  if (isWrongKind(checker, use) && checker.index.filesOf(use).certain.length > 0) {
    const [found, fits] =
      use.owner?.function === "file.recurse" ? ["a file", "managed"] : ["a folder", "recurse"];
    const message = `\`salt://${location}\` is ${found}, so this state fails. Use \`file.${fits}\`, or name another source`;
    checker.report({ code: "missing-file", severity: "error", at: use, message }, render);
    return;
  }
  const isRelative = name.text.startsWith(".");
  const isOwn = isRelative || isInOwnFolder(checker.tree, use, top);
  const { near, isSlip } = likelyNames(checker, missing, isOwn);
  const written =
    via === "source" ? `salt://${location}` : kind === "sls" || isRelative ? absolute : name.text;
  const lack = `this tree has no ${kind === "file" ? "file" : inPillar ? "pillar SLS" : "SLS"} \`${written}\``;
  if (!isOwn && !isSlip) checker.reportExternal(use, top || absolute, lack);
  else {
    const isRelativeRequisite = isRelative && isRequisiteKeyword(via);
    // Secret pillar and built files often lie in another root, under the tree's own folders.
    const isBeside = isSlip && near[0]?.endsWith(`/${absolute}`) === true;
    const isCertain =
      isBeside ||
      isRelative ||
      (isOwn && (isSlip || (via !== "source" && !inPillar))) ||
      /^(?:\/|salt:)/.test(name.text);
    const mayBeBuilt = isCertain && !isSlip && isNamedByBuild(checker.tree, location);
    const remedy = didYouMean(near, "Add it, or declare it in `check: external:` if it is made elsewhere");
    const unsafe = isRelativeRequisite
      ? undefined
      : "the name may be right, for a file that is made elsewhere";
    checker.report(
      {
        code: kind === "sls" ? "missing-sls" : "missing-file",
        severity: severityIf(isCertain && !mayBeBuilt && !/^(?:use|listen)|_in$/.test(via)),
        at: use,
        via,
        nameInGroup: isSlip || (isCertain && !mayBeBuilt) ? undefined : absolute,
        message: `${isRelativeRequisite ? "a requisite takes no relative name" : lack}, so ${effectOf(use)}. ${remedy}`,
        fix:
          via !== "load" && (name.text === absolute || isRelativeRequisite)
            ? respelling(use.at, name.text, near, unsafe)
            : undefined,
      },
      render,
    );
  }
}

const rootOf = ({ tree }: Checker, { inPillar, render }: Use): string =>
  (inPillar ? tree.pillarRootOf(render.path) : tree.stateRootOf(render.path)) ?? ".";

/** The SLS names, files or folders under a root, or under one of its top folders. Many missing names are looked for in each. */
const namesServed = perTree((tree) =>
  memoized((key: string) => {
    const [root, top, kind] = JSON.parse(key) as [string, string | null, "sls" | "folder" | "file"];
    const paths =
      top === null
        ? tree.pathsUnder(root)
        : [
            ...tree.pathsUnder(posix.join(root, top)),
            ...[tree.find(posix.join(root, `${top}.sls`)) ?? []].flat(),
          ];
    const locations = paths.map((path) => (root === "." ? path : path.slice(root.length + 1)));
    const known = new Set(
      kind === "sls"
        ? locations.filter((each) => each.endsWith(".sls")).map(slsNameAt)
        : kind === "folder"
          ? locations.flatMap(foldersOf)
          : locations,
    );
    return {
      known,
      nearest: nearestAmong(known),
      byBasename: groupBy(known, (each) => posix.basename(each)),
    };
  }),
);

/** The names that were most likely meant. `isSlip` if little else could have been. */
function likelyNames(
  checker: Checker,
  missing: Missing,
  isOwn: boolean,
): { near: string[]; isSlip: boolean } {
  const { tree, index } = checker;
  const { use, absolute, top } = missing;
  if (use.kind === "sls" && absolute.startsWith(".")) {
    const included: Use = { ...use, via: "include" };
    return {
      near: index.filesOf(included).certain.length > 0 ? index.slsNames.namesOf(included) : [],
      isSlip: true,
    };
  }
  const root = rootOf(checker, use);
  const kind = use.kind === "sls" ? "sls" : use.owner?.function === "file.recurse" ? "folder" : "file";
  const { known, nearest, byBasename } = namesServed(tree)(JSON.stringify([root, isOwn ? top : null, kind]));
  const typed = use.kind === "sls" ? absolute.replace(/\.sls$/, "") : absolute;
  const slips = withoutSeries(typed, nearest(typed, isOwn ? 2 : 1));
  if (slips.length > 0 || use.kind === "sls") return { near: slips, isSlip: slips.length > 0 };
  // A name is taken from the root, and not from beside the file.
  const beside = posix.join(posix.dirname(use.render.entry.location ?? ""), absolute);
  if (known.has(beside)) return { near: [beside], isSlip: true };
  const namesakes = (isOwn && byBasename.get(posix.basename(absolute))) || [];
  return namesakes.length === 1
    ? { near: namesakes, isSlip: tree.fileServer.hasFolder(root, posix.dirname(absolute)) }
    : { near: [], isSlip: false };
}
