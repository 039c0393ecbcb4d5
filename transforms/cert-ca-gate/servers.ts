import {
  type Argument,
  isKnown,
  type PartialString,
  type SaltTree,
  saysSomething,
  siteKey,
} from "salt-codemod/internal";
import { meansNoServer } from "./macro.ts";

/** Each text that a `ca_server` may have. There are none in a macro that nothing calls. */
export function serverTexts(server: Argument, { index }: SaltTree): PartialString[] {
  return index
    .statesAt(server.call)
    .flatMap((state) => state.args("ca_server"))
    .filter((node) => siteKey(node) === siteKey(server))
    .flatMap(({ scalars }) => scalars.flatMap(({ texts }) => texts));
}

/** Whether a server is taken to be set: each text names one, or it is a look-up with no default, which fails without one. */
export function isAlwaysSet(texts: readonly PartialString[]): boolean {
  const isLookUp = ({ pieces: [only, other] }: PartialString): boolean =>
    !other && ["pillar", "grains", "opts"].includes(only?.unknown?.kind ?? "");
  const isNamed = (each: PartialString): boolean => saysSomething(each) && !meansNoServer(each.text);
  return texts.length > 0 && (texts.every(isNamed) || texts.every(isLookUp));
}

/** The CAs that some texts name. `undefined` stands for any that the tree does not show. */
export function serverNames(texts: readonly PartialString[]): (string | undefined)[] {
  const names = texts
    .filter(({ text }) => !meansNoServer(text))
    .map((each) => (isKnown(each) ? each.text : undefined));
  return texts.length > 0 ? [...new Set(names)] : [undefined];
}

/** The server that a macro prints, where it is one string that the state's own lines pass to it. */
export function serverPassedBy(server: Argument, tree: SaltTree): string | undefined {
  const { document, path, start } = server.call;
  const limit = document.sectionAt(start)?.limit ?? start;
  const isPassed = ({ pieces }: PartialString): boolean =>
    pieces.every(({ literal }) => literal?.path === path && literal.start > start && literal.end <= limit);
  const texts = server.isPrinted ? serverTexts(server, tree) : [];
  const [only, other] = new Set(texts.map(({ text }) => text));
  return other === undefined && texts.every(isPassed) ? only : undefined;
}
