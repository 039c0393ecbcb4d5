import { type Expression, ungrouped } from "salt-codemod/internal";
import { FAR_FUTURE, type VersionTests } from "./versions.ts";

/** Why a test of the version does not do what it seems to, if it does not. */
export function trapIn(node: Expression, tests: VersionTests): string | undefined {
  if (node.type === "Item" && tests.grainOf(node.object) === "saltversioninfo") {
    if (node.key.type === "Literal" && Number(node.key.value) >= 2)
      return "`saltversioninfo` has only two items now, so comparing this one fails to render. Compare the whole list";
  }
  if (node.type === "Binary" && node.operator === "and" && restartsWithEachMajor(node, tests))
    return "this tests the two parts of the version apart, so it turns false again on each new major release, such as 3008.0. Compare the whole list, as in `>= [3006, 7]`";
  const [comparison] = node.type === "Compare" ? node.comparisons : [];
  if (node.type !== "Compare" || !comparison) return undefined;
  const sides = [node.left, comparison.right].map(ungrouped);
  const grain = sides.map((side) => tests.grainOf(side)).find(Boolean);
  const other = sides.find((side) => !tests.grainOf(side));
  if (!grain || !other || comparison.operator.endsWith("in")) return undefined;
  if (grain === "saltversion") {
    const hasMinor = other.type === "Literal" && /^\d+\.\d*[1-9]/.test(String(other.value));
    return hasMinor && /[<>]/.test(comparison.operator) && tests.outcomeOf(node) === undefined
      ? "`saltversion` compares as text, so '3006.10' comes before '3006.9'. Compare `saltversioninfo` with a list"
      : undefined;
  }
  if (other.type === "Tuple")
    return "`saltversioninfo` is a list, which equals no tuple and cannot be ordered against one. Write the version in `[ ]`";
  const [major] = other.type === "List" && other.items.length > 2 ? other.items : [];
  return major?.type === "Literal" && Number(major.value) >= tests.oldest
    ? "`saltversioninfo` has only two items now, and [3008, 0] comes before [3008, 0, 0]. Compare with two items"
    : undefined;
}

/** Whether, far past every release that it names, the minor version still decides a test. */
function restartsWithEachMajor(test: Expression, tests: VersionTests): boolean {
  if (!tests.readsVersion(test)) return false;
  const outcomes = tests
    .releasesFor(test)
    .filter(([major]) => major === FAR_FUTURE)
    .map((release) => tests.on(release, test));
  return outcomes.includes(false) && outcomes.includes(true);
}
