import { clue, labelOf, matchesGlob, type TransformContext } from "salt-codemod/internal";
import { gatesOf } from "./gate.ts";

export const X509 = "x509.certificate_managed";

/** The functions to gate, as one glob. */
export const gatedFunctions = (more: readonly string[]): string =>
  more.length > 0 ? `{${X509},${more.join()}}` : X509;

/** These hand their keys to a template, and not to a function that signs. */
const TEMPLATE_DATA = new Set(["context", "defaults", "dataset"]);

/** Warns of each call that names a CA and gets no gate: a custom state, or `module.run` of a function that signs. */
export function reportOtherFunctions({
  tree,
  options,
  isTarget,
  warn,
}: TransformContext<{ readonly function: readonly string[] }>): void {
  const isGated = matchesGlob(gatedFunctions(options.function));
  for (const call of tree.fromCalls(clue.key("ca_server"), (each) => (isTarget(each.path) ? [each] : []))) {
    const isOwn = call.has("ca_server");
    const isNested = call
      .args()
      .some(
        ({ name, node }) =>
          !TEMPLATE_DATA.has(name) && node.descendants().some((each) => each.name === "ca_server"),
      );
    if (!isNested || (isOwn && isGated(call.function)) || gatesOf(call).length > 0) continue;
    const remedy =
      isOwn && call.form !== "module" && call.module !== "module"
        ? `If its \`name\` is the file that it keeps, --function ${call.function} gates it`
        : "Gate it by hand";
    warn(
      call,
      "other-function",
      `${labelOf(call)} has a ca_server, and was not gated: it still fails while the CA is down. ${remedy}`,
    );
  }
}
