import { canCoexist } from "../document/logic.ts";
import type { Scalar, YamlNode } from "../document/node.ts";
import { type CallParts, StateCall } from "./call.ts";
import { isKnownModule } from "./modules.ts";

const FUNCTION = /^[A-Za-z_][\w-]*\.[A-Za-z_]\w*$/;
const WORD = /^[A-Za-z_][\w-]*$/;
const DECLARATIONS = new Set(["include", "exclude"]);

/** Whether a scalar matches, with a letter in the place of each thing that Jinja prints. */
const fits = (shape: RegExp, scalar: Scalar): boolean =>
  scalar.style !== "alias" && shape.test(scalar.literal ?? scalar.pattern.join("x"));

/** The calls under the top-level nodes of one section. In a fragment, a call may come without its ID. */
export function callsUnder(roots: readonly YamlNode[], isFragment: boolean): StateCall[] {
  const found = new Map<number, CallParts & { idNodes: YamlNode[] }>();
  const add = (parts: Omit<CallParts, "idNodes">, idNode: YamlNode | undefined): void => {
    const { form, node, name, holder, inExtend } = parts;
    const call = found.get(name.start) ?? { form, node, name, holder, inExtend, idNodes: [] };
    found.set(name.start, call);
    if (idNode && call.idNodes.at(-1) !== idNode) call.idNodes.push(idNode);
  };

  function declaration(node: YamlNode, idNode: YamlNode | undefined, inExtend: boolean): void {
    const { key } = node;
    if (!key || (node.entries.length > 0 && node.items.length === 0)) return;
    if (fits(FUNCTION, key)) add({ form: "entry", node, name: key, holder: node, inExtend }, idNode);
    if (!fits(WORD, key) || node.items.length === 0) return;
    const names = node.items.flatMap((holder) =>
      holder.scalars.filter((name) => fits(WORD, name)).map((name) => ({ holder, name })),
    );
    const spelt = names.filter(({ name }) => name.pattern.some(Boolean));
    for (const { holder, name } of spelt.length > 0 ? spelt : names)
      add({ form: "split", node, name, holder, inExtend }, idNode);
    if (names.length === 0) add({ form: "module", node, name: key, holder: node, inExtend }, idNode);
  }

  function state(idNode: YamlNode, inExtend: boolean): void {
    // First, since the same text may be a key with arguments in one branch and stand alone in another.
    for (const entry of idNode.entries) declaration(entry, idNode, inExtend);
    for (const name of idNode.scalars) {
      if (fits(FUNCTION, name)) add({ form: "short", node: idNode, name, holder: idNode, inExtend }, idNode);
    }
  }

  for (const root of roots) {
    if (root.kind !== "entry" || DECLARATIONS.has(root.name ?? "")) continue;
    if (root.key?.varies ? root.key.variants.includes("extend") : root.name === "extend")
      for (const idNode of root.entries) state(idNode, true);
    else if (isFragment && lacksId(root)) declaration(root, undefined, false);
    else state(root, false);
  }
  const calls: StateCall[] = [...found.values()].map((parts) => new StateCall(parts, () => calls));
  return calls.sort((a, b) => a.start - b.start);
}

function lacksId({ key, items }: YamlNode): boolean {
  if (!key || !fits(FUNCTION, key) || items.length === 0) return false;
  return isKnownModule(key.text.split(".")[0] ?? "") || items.every((item) => item.entries.length > 0);
}

/** Whether Salt would reject a top-level entry as a state, whatever Jinja prints. */
export function cannotBeState(root: YamlNode): boolean {
  if (root.kind !== "entry" || DECLARATIONS.has(root.name ?? "") || root.name === "extend") return false;
  const isLiteral = ({ literal }: Scalar): boolean => literal !== undefined;
  if (root.items.length > 0) return !lacksId(root);
  return (
    root.scalars.some((scalar) => isLiteral(scalar) && !fits(FUNCTION, scalar)) ||
    root.entries.some((entry) => {
      const words = entry.items.flatMap(({ scalars }) => scalars.filter(isLiteral));
      const isDotted = entry.key?.text.includes(".");
      // As in a top file: `'web*':`, or several names in one list.
      const isOddKey = entry.name !== undefined && entry.name !== "<<" && !/^[\w.-]+$/.test(entry.name);
      if (
        isOddKey ||
        words.some(
          (word, index) => index > 0 && canCoexist(word.context, (words[index - 1] as Scalar).context),
        )
      )
        return true;
      return (
        entry.entries.length > 0 ||
        entry.scalars.some(isLiteral) ||
        (isDotted ? words.length > 0 : !words.every((word) => fits(WORD, word)))
      );
    })
  );
}
