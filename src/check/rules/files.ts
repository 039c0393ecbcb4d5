// Includes, top file entries, imports and sources that name no file.
import { posix } from "node:path";
import { groupBy } from "../../base/maps.ts";
import { nearestNames } from "../../base/suggest.ts";
import { isRelativeLoad, locationOfUrl, locationsOf, slsNameAt } from "../../model/location.ts";
import { isCompiled } from "../../model/purposes.ts";
import { isKnown } from "../../model/text.ts";
import { isInOwnFolder, mustResolve } from "../../model/unresolved.ts";
import type { Use } from "../../model/uses.ts";
import { isGlob } from "../../salt/globs.ts";
import { isUnder } from "../../salt/paths.ts";
import { isRequisiteKeyword } from "../../salt/requisites.ts";
import type { Checker } from "../checker.ts";
import { didYouMean, respelling, severityIf } from "../finding.ts";

export function checkFiles(checker: Checker): void {
  for (const render of checker.renders()) {
    if (
      render.entry.location === undefined ||
      (render.entry.kind === "states" && !isCompiled(checker.tree, render))
    )
      continue;
    const uses = render.uses.filter((use) => use.kind !== "state" && !use.isDead && mustResolve(use));
    // Salt takes the first source that exists. Where Jinja picks among texts, the one that is missing may never be picked.
    for (const choices of groupBy(uses, (use) => listOf(use) ?? use.at).values()) {
      const [first] = choices as [Use];
      if (choices.every((use) => isMissing(checker, use)) && !hasOtherSources(first, choices))
        reportMissing(checker, first);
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

function isMissing({ tree, index }: Checker, use: Use): boolean {
  const { name, whole, via, owner, matcher, load, render } = use;
  if (!isKnown(whole) || index.filesOf(use).certain.length > 0) return false;
  if (via === "source" && (!whole.text.startsWith("salt://") || owner?.function === undefined)) return false;
  if (matcher?.items.some((item) => item.get("ignore_missing").length > 0)) return false;
  if (load && isRelativeLoad(name.text) && !render.path.endsWith(".sls")) return false;
  // A glob that matches nothing is passed over.
  if (use.kind === "sls" && isGlob(name.text) && use.inPillar) return false;
  const root = (use.inPillar ? tree.pillarRootOf(render.path) : tree.stateRootOf(render.path)) ?? ".";
  return !locationsMeantBy(tree.index, use).some((location) => {
    const path = posix.join(root, location);
    // A link out of the tree may have it, and a build may make it from a template.
    return (
      tree.unlisted.some((link) => link === path || isUnder(link, path)) ||
      (use.kind === "sls" && ["in", "j2", "jinja"].some((suffix) => tree.has(`${path}.${suffix}`))) ||
      (via === "source" && tree.stateRoots.some((each) => tree.fileServer.hasFolder(each, location)))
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

function reportMissing(checker: Checker, use: Use): void {
  const { name, render, via, kind } = use;
  const [location = ""] = locationsMeantBy(checker.index, use);
  const absolute = kind === "sls" ? (checker.index.slsNames.namesOf(use).at(-1) ?? "") : location;
  const [top = ""] = kind === "sls" ? absolute.split(/[./]/) : location.split("/");
  if (checker.isExternal(absolute, location, top)) return;
  const isRelative = name.text.startsWith(".");
  const isOwn = isRelative || isInOwnFolder(checker.tree, use, top);
  const near = nearestTo(checker, use, absolute, isOwn && !isRelative ? top : undefined);
  const what =
    kind === "sls"
      ? `${use.inPillar ? "pillar " : ""}SLS \`${absolute}\``
      : `file \`${via === "source" ? "salt://" : ""}${name.text.startsWith("/") ? name.text : location}\``;
  const isMalformed = via === "load" && /^(?:\/|salt:)/.test(name.text);
  if (!isOwn && !isMalformed && near.length === 0) {
    checker.reportExternal(use, top, `this tree has no ${what}`);
    return;
  }
  const isRequisite = isRequisiteKeyword(via);
  const reason =
    isRequisite && isRelative ? "a requisite takes no relative name" : `this tree has no ${what}`;
  const isCertain = isRelative || isMalformed || (isOwn && near.length > 0);
  const remedy = `Add it, or declare it in \`check: external:\` if it is made elsewhere`;
  const isSpelt = name.text === absolute || isRequisite;
  checker.report(
    {
      code: kind === "sls" ? "missing-sls" : "missing-file",
      severity: severityIf(
        isCertain && !use.environment?.match(/^(?!base$)/) && !/^(?:use|listen)|_in$/.test(via),
      ),
      at: use,
      message: `${reason}, so ${effectOf(use)}. ${didYouMean(near, remedy)}`,
      fix:
        via === "load" || !isSpelt
          ? undefined
          : respelling(
              use.at,
              name.text,
              near,
              isRequisite && isRelative
                ? undefined
                : "the name may be right, for a file that is made elsewhere",
            ),
    },
    render,
  );
}

/** The names that were most likely meant. `top` is the folder to look in. */
function nearestTo({ tree, index }: Checker, use: Use, absolute: string, top: string | undefined): string[] {
  const { kind, name, render, inPillar } = use;
  if (kind === "sls" && absolute.startsWith(".")) {
    const included = { ...use, via: "include" };
    return index.filesOf(included).certain.length > 0 ? index.slsNames.namesOf(included) : [];
  }
  const root = (inPillar ? tree.pillarRootOf(render.path) : tree.stateRootOf(render.path)) ?? ".";
  const locations = tree
    .pathsUnder(posix.join(root, top ?? ""))
    .map((path) => (root === "." ? path : path.slice(root.length + 1)));
  const folders = use.owner?.function === "file.recurse" ? locations.map(posix.dirname) : [];
  const known =
    kind === "sls"
      ? [
          ...locations.filter((each) => each.endsWith(".sls")).map(slsNameAt),
          ...(top && tree.has(posix.join(root, `${top}.sls`)) ? [top] : []),
        ]
      : [...locations, ...folders];
  const wanted = absolute.replace(/^salt:\/*/, "");
  if (kind === "sls" && known.includes(wanted.replace(/\.sls$/, ""))) return [wanted.replace(/\.sls$/, "")];
  const slips = nearestNames(wanted, known, top === undefined ? 1 : 2).filter(
    (each) => each.replace(/\d+/g, "") !== wanted.replace(/\d+/g, "") || each === wanted,
  );
  if (slips.length > 0 || kind === "sls") return slips;
  const folder = top ?? (name.text.includes("/") ? undefined : render.entry.location?.split("/")[0]);
  return known.filter(
    (each) =>
      folder !== undefined && isUnder(folder, each) && posix.basename(each) === posix.basename(wanted),
  );
}
