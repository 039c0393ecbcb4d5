// What is valid to a YAML parser that reads one state at a time, and still makes Salt reject the whole file.
import {
  covers,
  describePlace,
  groupBy,
  labelOf,
  memoized,
  type Note,
  type Place,
  perTree,
  type SaltDocument,
  type SaltTree,
  type Transform,
  type TransformContext,
  type YamlNode,
} from "salt-codemod/internal";

/** A tag at the start of a line may print a key, which the lines after it then belong to. */
const MAY_PRINT_KEY = /^[ \t]*\{\{.*\}\}[ \t]*\r?$|\{%[-+]?\s*(?:include|call|filter)\b/m;

export function rejectionsOf(document: SaltDocument, tree: SaltTree): Note[] {
  const roots = document.roots(document.main);
  const nodes = roots.flatMap((root) => root.descendants());
  const siblings = [roots, ...nodes.map(({ children }) => children).filter(({ length }) => length > 1)];
  const notes = [
    // `yamlex` merges a repeated key.
    ...(/^\ufeff?#!.*yamlex/.test(document.source) ? [] : siblings.flatMap(repeatedKeys)),
    ...undefinedAliases(nodes, tree),
    ...(tree.holdsStates(document.path) ? repeatedModules(document) : []),
  ];
  // A file that reaches a minion as text need not be Salt's YAML.
  return notes.length > 0 && tree.index.printsText(document.path) ? [] : notes;
}

/** Where Salt is sure to reject an SLS. Text that is not YAML counts only where Jinja prints none of it. */
const rejectedAt = perTree((tree) =>
  memoized((path: string): Place | undefined => {
    if (!path.endsWith(".sls") || !tree.has(path) || tree.roleOf(path) !== "state") return undefined;
    return tree.tryDocument(path, (document) => {
      const invalid = document
        .sections(document.main, undefined)
        .flatMap((section) => (/\{[{%]/.test(document.textOf(section)) ? [] : section.content.unseen))
        .find(() => tree.index.loads.slsLoadersOf(path).length === 0 && !tree.index.printsText(path));
      return rejectionsOf(document, tree)[0]?.at ?? (invalid && { path, start: invalid.reasonOffset });
    });
  }),
);

/** The same rule, refusing to edit a file that Salt rejects: what such a file means is a guess. */
export function sparingRejected(rule: Transform): Transform {
  const sparing = <Options>(context: TransformContext<Options>): TransformContext<Options> => ({
    ...context,
    change(description, edits, settings) {
      const { tree, refuse } = context;
      const [at] = [edits].flat().flatMap(({ path }) => rejectedAt(tree)(path) ?? []);
      if (!at) return context.change(description, edits, settings);
      const message = `the file was left alone, since Salt rejects it at ${describePlace(tree, at)}. Mend that, and run this again`;
      refuse({ path: at.path }, "rejected-file", message);
    },
  });
  const { file, plan } = rule;
  return {
    ...rule,
    ...(file && { file: (document, context) => file(document, sparing(context)) }),
    ...(plan && { plan: (facts, context) => plan(facts, sparing(context)) }),
  };
}

function rejection({ path, start = 0 }: Place, reason: string, remedy: string): Note {
  const message = `Salt rejects this file, since ${reason}. ${remedy}`;
  return { at: { path, start }, severity: "warning", code: "rejected-file", message };
}

/** Whether two nodes are sure to be printed as siblings. Conditions that differ may exclude each other. */
function areTogether(first: YamlNode, second: YamlNode): boolean {
  if (first.parents.length > 1 || second.parents.length > 1) return false;
  if (first.parents.length > 0 && MAY_PRINT_KEY.test(first.file.source.slice(first.start, second.start)))
    return false;
  return covers([first.context], second.context) || covers([second.context], first.context);
}

function repeatedKeys(siblings: readonly YamlNode[]): Note[] {
  const keyed = siblings.filter(({ name }) => name !== undefined && name !== "<<");
  return [...groupBy(keyed, ({ name }) => name).values()].flatMap((same) =>
    same
      .filter((node, index) => same.slice(0, index).some((earlier) => areTogether(earlier, node)))
      .map((node) => rejection(node, `the key \`${node.name}\` is repeated`, "Join the two, or rename one")),
  );
}

function repeatedModules({ calls }: SaltDocument): Note[] {
  return calls.flatMap((call) => {
    if (call.inExtend || call.functionPattern.length > 1) return [];
    const earlier = call.neighbours.find(
      (other) =>
        other.start < call.start &&
        other.module === call.module &&
        other.node.name !== call.node.name &&
        areTogether(other.node, call.node),
    );
    const reason = `${labelOf(call)} is the second \`${call.module}\` function under its ID`;
    return earlier ? rejection(call, reason, "Give it an ID of its own") : [];
  });
}

function undefinedAliases(nodes: readonly YamlNode[], tree: SaltTree): Note[] {
  return nodes
    .flatMap(({ scalars }) => scalars)
    .filter(({ style, source }) => style === "alias" && /^\*[\w-]+$/.test(source))
    .filter(({ path, source }) => !mayHaveAnchor(path, source.slice(1), tree))
    .map((alias) =>
      rejection(alias, `no anchor defines \`${alias.source}\``, "Add the anchor, or write the value out"),
    );
}

/** An anchor may be in any file of the same render, and Jinja may print its name. */
function mayHaveAnchor(path: string, name: string, tree: SaltTree): boolean {
  const anchor = new RegExp(String.raw`&(?:${name}(?![\w-])|[\w-]*\{)`);
  if (anchor.test(tree.read(path))) return true;
  return tree.index
    .rendersOf(path)
    .some(
      ({ trace }) =>
        trace.blindSpots.some((spot) => spot.path !== path) ||
        trace.loads.some(({ files }) => files.length === 0) ||
        [...trace.files].some((file) => anchor.test(tree.read(file))),
    );
}
