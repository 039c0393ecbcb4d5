import {
  couldCall,
  labelOf,
  matchesGlob,
  prefilter,
  type SaltTree,
  type StateCall,
  siteKey,
  type TransformContext,
  wholeCall,
} from "salt-codemod/internal";
import { gatesOf } from "./gate.ts";

export const X509 = "x509.certificate_managed";

/** The functions to gate, as one glob. */
export const gatedFunctions = (more: readonly string[]): string =>
  more.length > 0 ? `{${X509},${more.join()}}` : X509;

/** These hand their keys to a template, and not to a function that signs. */
const TEMPLATE_DATA = new Set(["context", "defaults", "dataset"]);

const CA_SERVER = prefilter.key("ca_server");

type Context = TransformContext<{ readonly function: readonly string[] }>;

/** The calls that have `ca_server` in their lines, or are given one by a macro, a fragment or an alias. */
function callsNearServers(tree: SaltTree): StateCall[] {
  const calls = new Map(tree.fromCalls(CA_SERVER, (call) => [[siteKey(call), call] as const]));
  for (const state of tree.index.statesNear(CA_SERVER).all) {
    if (calls.has(siteKey(state)) || state.args("ca_server").length === 0) continue;
    const call = tree.tryDocument(state.path, ({ calls }) =>
      calls.find(({ start }) => start === state.start),
    );
    if (call) calls.set(siteKey(call), call);
  }
  return [...calls.values()].map((call) => wholeCall(call, tree));
}

/** Warns of each call that names a CA and gets no gate: a custom state, or `module.run` of a function that signs. */
export function reportOtherFunctions({ tree, options, isTarget, warn }: Context): void {
  const gated = gatedFunctions(options.function);
  for (const call of callsNearServers(tree).filter(({ path }) => isTarget(path))) {
    const isOwn = call.has("ca_server");
    const isTemplated = call.functionPattern.length > 1;
    const isNested = call
      .args()
      .some(
        ({ name, node }) =>
          !TEMPLATE_DATA.has(name) && node.descendants().some((each) => each.name === "ca_server"),
      );
    // The selector has picked these, or has warned that it cannot tell.
    const isSelected = (): boolean =>
      (isTemplated || (isOwn && call.form !== "module")) && couldCall(tree, call, gated);
    if (!isNested || isSelected() || gatesOf(call).length > 0) continue;
    const remedy =
      isOwn && !isTemplated && call.form !== "module" && call.module !== "module"
        ? `If its \`name\` is the file that it keeps, --function ${call.function} gates it`
        : "Gate it by hand";
    warn(
      call,
      "other-function",
      `${labelOf(call)} has a ca_server, and was not gated: it still fails while the CA is down. ${remedy}`,
    );
  }
}

/** Warns of each SLS that names a CA and is not YAML, such as one in Python. */
export function reportOtherRenderers({ tree, options, isTarget, warn }: Context): void {
  const mention = /^[^#\n]*?\bca_server\b/m;
  const gated = gatedFunctions(options.function);
  for (const path of tree.search(prefilter.text("ca_server"))) {
    if (
      !path.endsWith(".sls") ||
      !isTarget(path) ||
      tree.roleOf(path) !== "other" ||
      tree.pillarRootOf(path) !== undefined
    )
      continue;
    // Where its text reads as a call all the same, the selector has warned of it.
    const isReported = tree.tryDocument(path, ({ calls }) =>
      calls.some((call) => matchesGlob(gated)(call.function)),
    );
    const found = isReported ? null : mention.exec(tree.read(path));
    if (found)
      warn(
        { path, start: found.index },
        "other-renderer",
        "this file names a ca_server, and its renderer line does not give plain YAML states. Gate it by hand, or it still fails while the CA is down",
      );
  }
}
