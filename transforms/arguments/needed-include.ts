// `add-item --include`: the include that a new requisite needs.
import {
  includeEdits,
  knownText,
  parseValue,
  refusal,
  type SaltDocument,
  type TransformContext,
} from "salt-codemod/internal";

/** The SLS files that have what a requisite names, each with its name. */
function homesOf(
  { tree, index }: TransformContext<unknown>,
  from: string,
  value: string,
): Map<string, string | undefined> {
  const {
    scalar,
    entries: [entry],
  } = parseValue(value);
  const [module, target] = [entry?.name, (entry?.scalar ?? scalar)?.text ?? ""];
  if (module === "sls") return new Map([[tree.resolveSls(from, target) ?? target, target]]);
  const paths = index.states
    .labelled(knownText(target))
    .certain.filter(
      (state) =>
        !state.inExtend &&
        !state.isDead &&
        (module === undefined || module === "id" || state.module === module),
    )
    .map(({ render }) => render.path);
  return new Map(paths.map((path) => [path, tree.slsNameOf(path)]));
}

/** Offers that include for a file, and gives the keys that the changes to the file must name in `needs`. */
export function offerInclude(
  context: TransformContext<unknown>,
  document: SaltDocument,
  value: string,
): string[] {
  const { tree, index, change } = context;
  const { path } = document;
  const homes = homesOf(context, path, value);
  const renders = index.rendersOf(path);
  const isMet =
    renders.length > 0 &&
    renders.every((render) => [...homes.keys()].some((home) => index.runs.includes(render.path, home)));
  if (isMet) return [];
  // An overlay may have its own file under the same name.
  const [[first = "", name] = []] = homes;
  const hasRival = [...homes].some(
    ([home, each]) => home !== first && (each !== name || !index.runs.areTwins(first, home)),
  );
  const lacking = name === undefined ? undefined : tree.environmentLackingSls(path, name);
  const why = hasRival
    ? `${[...homes.keys()].slice(0, 2).join(" and ")} both have it`
    : "no SLS of the tree is seen to have it";
  const edits =
    name === undefined || hasRival
      ? [{ path, start: 0, operation: refusal("no-home", `${why}, so choose one with add-include`) }]
      : includeEdits(tree, document, [name]);
  const key = `include for ${path}`;
  change(`include the SLS that has ${value.trim()}`, edits, {
    key,
    supporting: true,
    unsafe:
      lacking && tree.has(first) ? `the environment ${lacking} has this file, and no ${name}` : undefined,
  });
  return edits.length > 0 ? [key] : [];
}
