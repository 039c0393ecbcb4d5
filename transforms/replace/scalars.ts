import {
  branchTexts,
  editAt,
  lineageOf,
  mappedText,
  type SaltDocument,
  type SaltTree,
  type Scalar,
  substitute,
  type YamlNode,
} from "salt-codemod/internal";
import { hasTags, type Kind, NO_JINJA, type TextPlace } from "./place.ts";
import { escapingBraces } from "./text.ts";

/** The keys and values of some YAML nodes. With `isLimited`, an edit must not reach further through an alias. */
export function scalarPlaces(
  tree: SaltTree,
  document: SaltDocument,
  nodes: readonly YamlNode[],
  isLimited: boolean,
): TextPlace[] {
  const placeOf = (node: YamlNode, scalar: Scalar): TextPlace => ({
    start: scalar.start,
    end: scalar.end,
    isString: true,
    kind: () => kindOf(tree, node, scalar),
    texts: [...new Set([...branchTexts(scalar), ...(scalar.varies ? [mappedText(scalar).text] : [])])],
    key:
      scalar === node.key && !(node.isRoot && tree.holdsStates(node.path) && !node.body.scope)
        ? scalar.literal
        : undefined,
    replace(find) {
      const isJinja = branchTexts(scalar).some((text) => find(text).some(({ pieces }) => hasTags(pieces)));
      const { operation, quotesJinja } = substitute(
        scalar,
        node.inFlow,
        document.templating ? escapingBraces(find) : find,
      );
      const own =
        isJinja && !document.templating
          ? NO_JINJA
          : isLimited
            ? editAt(node, () => operation).operation
            : operation;
      const hasBraces = branchTexts(scalar).some((text) =>
        find(text).some(({ pieces }) =>
          pieces.some((piece) => typeof piece === "string" && /\{[{%#]/.test(piece)),
        ),
      );
      const unsafe = quotesJinja
        ? "it needs quotes, which would also be around what Jinja prints there"
        : hasBraces && isRenderedAgain(node)
          ? "the state renders this text as a template, and would take the braces for a tag"
          : undefined;
      return [
        {
          start: scalar.start,
          end: scalar.end,
          old: scalar.text,
          operation: own as typeof operation,
          unsafe,
        },
      ];
    },
  });
  const seen = new Set<number>();
  return nodes.flatMap((node) =>
    [...(node.key ? [node.key] : []), ...node.scalars].flatMap((scalar) =>
      node.kind === "hole" ||
      scalar.style === "alias" ||
      scalar.source === "<<" ||
      seen.has(scalar.start) ||
      !seen.add(scalar.start)
        ? []
        : placeOf(node, scalar),
    ),
  );
}

const isRenderedAgain = (node: YamlNode): boolean =>
  lineageOf(node).some(
    ({ name = "", parents }) =>
      /^(?:contents?|text)$/.test(name) &&
      parents.some((item) =>
        item.parents.some(({ items }) => items.some((each) => each.get("template").length > 0)),
      ),
  );

/** A reference is of the kind of what it names, so that the two change together. */
function kindOf({ index }: SaltTree, node: YamlNode, scalar: Scalar): Kind {
  const isHere = (site: { path: string; start: number } | undefined): boolean =>
    site?.path === node.path && site.start === scalar.start;
  const renders = index.rendersOf(node.path);
  const uses = renders.flatMap((render) => render.uses.filter(isHere));
  if (uses.some(({ kind, via }) => kind === "sls" && via !== "invocation")) return "includes";
  if (renders.some(({ states }) => states.some(({ id }) => isHere(id)))) return "ids";
  const namesId = uses.some(
    (use) =>
      use.kind === "state" && index.definitionsOf(use).certain.some(({ id }) => id?.canBe(use.name.text)),
  );
  return namesId ? "ids" : scalar === node.key ? "keys" : "values";
}
