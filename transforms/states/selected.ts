import {
  aliasesOf,
  callAt,
  describePlace,
  groupBy,
  labelOf,
  mutationsIn,
  printingMutates,
  reachesPast,
  type SaltDocument,
  type Site,
  siteKey,
  type TransformContext,
} from "salt-codemod/internal";
import { Picked, type Piece, type ReasonToSkip } from "./pieces.ts";

export type CallPlace = Pick<Site, "path" | "start">;

/** Where the selected calls of a target file are. */
export function selectedIn(document: SaltDocument, context: TransformContext, verb: string): CallPlace[] {
  const { isTarget, isIgnored, info, refuse } = context;
  return (isTarget(document.path) ? document.selected : []).flatMap((call) => {
    if (call.parent) {
      if (!document.selected.includes(call.parent))
        refuse(
          call,
          "names-differ",
          `cannot ${verb} ${labelOf(call)}: it is one of several \`names\`. Edit it by hand`,
        );
    } else if (isIgnored(call))
      info(call, "ignored", `did not ${verb} ${labelOf(call)}: an ignore comment covers it`);
    else return [{ path: call.path, start: call.start }];
    return [];
  });
}

/** The pieces that some calls make, with what speaks against cutting each out of its file. */
export function piecesToCut(places: readonly CallPlace[], { tree, index }: TransformContext): Piece[] {
  return [...groupBy(places, ({ path }) => path).values()].flatMap((own) => {
    const calls = own.flatMap((place) => callAt(tree, place) ?? []);
    const pieces = new Picked(new Map(calls.map((call) => [call, ""]))).pieces(index.arguments.lines);
    const leaving = new Set(
      pieces.flatMap(({ nodes }) => nodes.flatMap((node) => node.descendants().map(siteKey))),
    );
    const mutations = mutationsIn(tree, tree.document(own[0]?.path ?? "")).filter(
      ({ tag }) => tag.kind === "output",
    );
    return pieces.map((piece) => {
      const alias = piece.nodes
        .flatMap((node) => node.descendants().flatMap(aliasesOf))
        .find((each) => !leaving.has(siteKey(each)));
      const changing = piece.nodes.find(
        (node) =>
          printingMutates(node) || mutations.some((each) => reachesPast(piece.call.document, each, node)),
      );
      // Statements among its lines stay where they are, and an alias may leave with its anchor.
      const objections = piece.objections.filter(
        ({ code }) => code !== "side-effect" && code !== "anchor-in-use",
      );
      if (alias)
        objections.push({ at: alias, code: "anchor-in-use", message: "this alias would lose its anchor" });
      if (changing)
        objections.push({
          at: changing,
          code: "side-effect",
          message: "its Jinja changes a variable that may be read later",
        });
      return { ...piece, objections };
    });
  });
}

export function explain(
  { message, at }: Pick<ReasonToSkip, "message" | "at">,
  { tree }: TransformContext,
): string {
  return `${message} (${describePlace(tree, at)})`;
}

/** Refuses a piece if an objection is firm, and says whether it did. */
export function refuses(
  piece: Piece,
  objections: readonly ReasonToSkip[],
  verb: string,
  context: TransformContext,
): boolean {
  const firm = new Map(
    objections.flatMap((each) => (each.isDoubt ? [] : [[explain(each, context), each.code] as const])),
  );
  for (const [reason, code] of firm)
    context.refuse(piece.call, code, `cannot ${verb} ${piece.label}: ${reason}`);
  return firm.size > 0;
}
