import { extensions, type Place, removed, supplies, type TransformContext } from "salt-codemod/internal";

const NOUNS = {
  auth: "authentication module",
  beacons: "beacon",
  cache: "cache module",
  engines: "engine",
  fileserver: "file server",
  modules: "execution module",
  output: "outputter",
  pillar: "external pillar",
  proxy: "proxy module",
  renderers: "renderer",
  returners: "returner",
  roster: "roster",
  runners: "runner",
  sdb: "sdb driver",
  serializers: "serializer",
  states: "state module",
  tops: "master tops module",
  utils: "utility module",
} as const;

export type Loader = keyof typeof NOUNS;
type Kind = Loader | "grains" | "orphaned states" | "state functions" | "execution functions";
type Lists = Readonly<Record<string, Partial<Record<string, string>>>>;
export type ReleaseContext = Pick<TransformContext<{ readonly to: string }>, "tree" | "warn" | "options">;

export const REMOVED_MODULE = "removed-module";

export const isLoader = (name: string): name is Loader => Object.hasOwn(NOUNS, name);

const lists = (table: Lists, kind: Kind): [string, string[]][] =>
  Object.entries(table).map(([key, kinds]) => [key, kinds[kind]?.split(" ") ?? []]);

/** What of one kind has left Salt since 3006. */
export function leftSalt(kind: Kind): string[] {
  return lists(removed, kind).flatMap(([, names]) => names);
}

/** The release that dropped it, if that is `to` or an earlier one. */
export function releaseWithout(kind: Kind, name: string, to: string): string | undefined {
  return lists(removed, kind).find(([release, names]) => release <= to && names.includes(name))?.[0];
}

/** Warns if `name`, a module or one of its functions, has left Salt and the tree does not supply it. `user` needs it. */
export function warnIfGone(
  at: Place,
  loader: Loader,
  name: string | undefined,
  { tree, warn, options }: ReleaseContext,
  user = at.path,
): void {
  const [module = ""] = name?.split(".") ?? [];
  const gone = (kind: Kind, what: string): string | undefined => releaseWithout(kind, what, options.to);
  const [whole, orphan, single] = [
    gone(loader, module),
    loader === "states" && gone("orphaned states", module),
    (loader === "states" || loader === "modules") &&
      gone(loader === "states" ? "state functions" : "execution functions", name ?? ""),
  ];
  if (!(whole || orphan || single) || supplies(tree, loader, module)) return;
  const fact = whole
    ? `the ${NOUNS[loader]} \`${module}\` left Salt in ${whole}`
    : orphan
      ? `the state module \`${module}\` loads nowhere from Salt ${orphan} on, since the functions that it calls have left`
      : `the function \`${name}\` left Salt in ${single}`;
  const [extension] = lists(extensions, loader).find(([, names]) => names.includes(module)) ?? [];
  const remedy = extension
    ? `Install the extension ${extension}`
    : `No extension is known to have it: copy ${orphan ? "the execution module" : "it"} from an older Salt into \`_${orphan ? "modules" : loader}\``;
  warn(at, REMOVED_MODULE, `${fact}. ${remedy}`, {
    group: extension ?? `${NOUNS[loader]} ${module}`,
    item: user,
  });
}
