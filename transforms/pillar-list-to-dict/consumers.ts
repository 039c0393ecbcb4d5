import {
  couldPrint,
  DICT_METHODS,
  dataLoadsIn,
  type Edit,
  edit,
  followPillarKey,
  jinjaString,
  type MapExport,
  type Pattern,
  patternOf,
  placesNamingKey,
  prefilter,
  type SaltTree,
  type Site,
  siteKey,
  type TransformContext,
} from "salt-codemod/internal";

const FLATTEN = "dictsort|map('last')|select|sum(start=[])";

interface Adaptation {
  readonly edits: readonly Edit[];
  /** Why some consumer may still get a mapping. */
  readonly unsafe: string | undefined;
}

/** Makes the consumers of a key accept both forms, and refuses those that cannot. */
export function adaptConsumers(
  key: readonly string[],
  converted: ReadonlySet<string>,
  areReady: boolean,
  context: TransformContext,
): Adaptation {
  const { tree, refuse, warn } = context;
  const name = key.join(":");
  const { uses, maps, broken } = followPillarKey(tree, key);
  const reads = uses.filter(({ kind }) => kind === "read");
  const isDirect = ({ routes }: (typeof uses)[number]): boolean => routes.includes(undefined);

  const escapes = areReady ? [] : uses.filter((use) => use.kind === "escape" && isDirect(use));
  for (const use of escapes)
    warn(
      use,
      "unfollowed-value",
      `\`${use.code}\` may carry ${name} to a consumer that expects a list. Check what becomes of it`,
    );
  for (const use of uses) {
    if (use.kind === "index")
      refuse(
        use,
        "indexed-list",
        `\`${use.code}\` picks rows of ${name} by position, which merging does not keep. Loop over the rows instead`,
      );
    if (use.kind === "join")
      refuse(
        use,
        "joined-list",
        `this joins ${name} to another list, which it would not do with a mapping. Flatten it by hand first`,
      );
  }
  for (const change of uses.filter((use) => use.kind === "change" && isDirect(use) && !use.isTested)) {
    // Each read joins the groups into a list of its own. A variable keeps that list, but no other read sees it.
    const isKept =
      reads.length === 1 &&
      !reads.some(({ path, start }) => path === change.path && change.start <= start && start < change.end);
    if (!isKept)
      refuse(
        change,
        "changed-list",
        `\`${change.code}\` changes ${name} in place, which would be lost once each read joins the groups anew. Read the list into one variable, and use only that`,
      );
  }
  const unreachable = areReady
    ? []
    : [
        ...broken.map((path) => ({ path })),
        ...namedInPython(tree, key).map((path) => ({ path })),
        ...placesNamingKey(tree, key),
        ...loadersOf(tree, converted, key),
      ];
  const remedy = "Make it accept a mapping of lists by hand, then pass --consumer-ready";
  for (const place of unreachable)
    refuse(place, "unadapted-consumer", `this may read ${name}, in a way that cannot be adapted. ${remedy}`);
  if (!areReady && reads.length + unreachable.length === 0 && !uses.some(({ kind }) => kind === "index"))
    refuse(
      { path: "." },
      "no-consumer",
      `no consumer of ${name} was found, and one that expects a list would misread a mapping. ${remedy}`,
    );

  const direct = reads.filter((read) => isDirect(read) && !read.isTested);
  const outermost = direct.filter((read, index) => {
    const previous = direct[index - 1];
    return previous?.path !== read.path || previous.end <= read.start;
  });
  const unflattened = maps.filter((map) => !flattens(tree, map));
  return {
    edits: [
      ...outermost.map((read) =>
        edit.replaceExpression(
          tree.document(read.path),
          read,
          `${read.code}|${FLATTEN} if ${read.code} is mapping else ${read.code}`,
        ),
      ),
      ...[...new Set(unflattened.map(({ path }) => path))].map((path) => {
        const blocks = unflattened.filter((map) => map.path === path).map(flattening);
        return edit.appendStatements(tree.document(path), `\n{# ${EXPLANATION} #}\n${blocks.join("\n")}`);
      }),
    ],
    unsafe: escapes.length > 0 ? "the value goes where it cannot be followed" : undefined,
  };
}

const EXPLANATION =
  "Pillar may give named lists, which merge across files: join them in the order of their names";

/** The expressions from a map's variable down to the list. */
function chainOf({ name, rest }: MapExport): string[] {
  const chain = [name];
  for (const key of rest)
    chain.push(
      chain.at(-1) +
        (/^[a-z]\w*$/i.test(key) && !DICT_METHODS.has(key) ? `.${key}` : `[${jinjaString(key)}]`),
    );
  return chain;
}

function flattening(map: MapExport): string {
  const chain = chainOf(map);
  const tests = chain.slice(map.isCertain ? 1 : 0).map((each) => `${each} is mapping`);
  const update = `${chain.at(-2)}.update({${jinjaString(map.rest.at(-1) ?? "")}: ${chain.at(-1)}|${FLATTEN}})`;
  return `{% if ${tests.join(" and ")} %}\n  {% do ${update} %}\n{% endif %}`;
}

function flattens(tree: SaltTree, map: MapExport): boolean {
  const document = tree.document(map.path);
  const test = `${chainOf(map).at(-1)} is mapping`;
  return document.template.body.some((node) => {
    const text = node.type === "If" ? document.textOf(node) : "";
    return text.includes(test) && text.includes(".update(");
  });
}

/** The Python files that name the key, or a mapping above it. The model does not read Python. */
function namedInPython(tree: SaltTree, key: readonly string[]): string[] {
  const paths = key.map((_, at) => prefilter.text(key.slice(0, at + 1).join(":")).source);
  return tree.search(
    RegExp(`pillar.*["'](?:(?:${paths.join("|")})["']|${paths.at(-1)}:)`),
    (path) => /(?:^|\/)_\w+\/.*\.py$/.test(path) || (path.endsWith(".sls") && tree.roleOf(path) === "other"),
  );
}

/** Where Jinja loads a converted file as data, past the pillar, in a render that mentions the list. */
function loadersOf(tree: SaltTree, converted: ReadonlySet<string>, key: readonly string[]): Site[] {
  const { index } = tree;
  const mentioning = new Set(tree.search(prefilter.text(key.at(-1) ?? "")));
  // The name may be a deployed path, of which only the last folder and the file can be compared.
  const isConverted = ([head = "", ...rest]: Pattern): boolean => {
    const end = `/${head.split("/").slice(-2).join("/")}`;
    return [...converted].some((path) => couldPrint(["", end, ...rest], `/${path}`));
  };
  // A converted file always mentions the list, so it does not count for those that load it.
  const loaders = index.renders
    .filter(({ trace, path: own }) =>
      [...trace.files].some((path) => mentioning.has(path) && (path === own || !converted.has(path))),
    )
    .flatMap((render) => dataLoadsIn(render, index))
    .filter(
      ({ names, files }) =>
        files.some((path) => converted.has(path)) ||
        names.some((name) => name.text.endsWith(".sls") && isConverted(patternOf(name))),
    );
  return [...new Map(loaders.map((load) => [siteKey(load), load])).values()];
}
