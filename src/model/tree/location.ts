import { posix } from "node:path";

/** `a/b.sls` and `a/b/init.sls` are both `a.b`. */
export const slsNameAt = (location: string): string =>
  location.replace(/(?:\/init)?\.sls$/, "").replaceAll("/", ".");

/** The files that an SLS name may mean, in the order that Salt tries them. */
export function locationsOf(name: string): [file: string, init: string] {
  const stem = name.replaceAll(".", "/");
  return [`${stem}.sls`, `${stem}/init.sls`];
}

/** The variables that describe the template in hand. An import has its own, unless it is `with context`. */
export function templateVariables(folder: string, tplfile: string): Record<string, string> {
  return { tplfile, tpldir: folder, tpldot: folder.replace(/^\.$/, "").replaceAll("/", ".") };
}

/** The variables that Salt gives an SLS, by its path under its root. */
export function slsVariables(location: string): Record<string, string> {
  const folder = posix.dirname(location).replace(/^\.$/, "");
  return {
    ...templateVariables(folder || ".", location),
    sls: slsNameAt(location),
    slspath: folder,
    sls_path: folder.replaceAll("/", "_"),
    slsdotpath: folder.replaceAll("/", "."),
    slscolonpath: folder.replaceAll("/", ":"),
  };
}

export const LOCATION_NAMES: ReadonlySet<string> = new Set(Object.keys(slsVariables("a.sls")));

export const isRelativeLoad = (name: string): boolean => /^\.\.?\//.test(name);

/**
 * What a name with leading dots means in the `include` of an SLS that was asked for as `asked`. Each dot drops one
 * part of that name, and `init.sls` counts as a part. In pillar only the first dot does. A name with more dots
 * than that has parts stays as it is, and Salt rejects it.
 */
export function absoluteInclude(name: string, asked: string, location: string, isPillar: boolean): string {
  const dots = isPillar ? Math.min(1, name.search(/[^.]|$/)) : name.search(/[^.]|$/);
  if (dots === 0) return name;
  const isInit = location.endsWith("/init.sls");
  const parts = [...asked.split("."), ...(isInit ? ["init"] : [])];
  return dots > parts.length ? name : [...parts.slice(0, -dots), name.slice(dots)].join(".");
}

/** The path under a root that the text after `salt://` names. Salt drops empty parts and `.`. */
export function locationOfUrl(path: string): string {
  return path
    .split("/")
    .filter((part) => part !== "" && part !== ".")
    .join("/");
}
