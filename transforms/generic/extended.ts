import {
  addTo,
  clue,
  couldPrint,
  type Pattern,
  perTree,
  type SaltTree,
  type StateCall,
  type TransformContext,
} from "salt-codemod/internal";

/** The only lists that an `extend` adds to. It replaces any other. */
export const APPENDED_BY_EXTEND =
  /^(?:(?:require|watch|onchanges|onfail)(?:_any)?|onfail_all|prereq|listen)$/;

/** A state under one of the things that an `extend` can know it by: its ID, or else its `name`. */
interface Base {
  readonly text: string;
  readonly pattern: Pattern;
  readonly id: string;
  readonly path: string;
  readonly function: string;
  readonly args: readonly string[];
}

interface Bases {
  readonly byText: Map<string, Base[]>;
  readonly literal: Base[];
  readonly templated: Base[];
}

const basesByWord = perTree(() => new Map<string, Bases>());

function basesIn(call: StateCall): Base[] {
  if (call.inExtend) return [];
  const { id, path, idPattern } = call;
  const state = { id, path, function: call.function, args: call.args().map(({ name }) => name) };
  const names = call.args("name").flatMap(({ node }) => node.scalars);
  return [{ text: id, pattern: idPattern }, ...names].map(({ text, pattern }) => ({
    ...state,
    text,
    pattern,
  }));
}

function basesMentioning(word: string, tree: SaltTree): Bases {
  const bases: Bases = { byText: new Map(), literal: [], templated: [] };
  for (const base of tree.fromCalls(clue.text(word), basesIn)) {
    addTo(bases.byText, base.text, base);
    bases[base.pattern.length === 1 ? "literal" : "templated"].push(base);
  }
  return bases;
}

/** The states that `call` could extend, of those whose source has `word`. */
function basesOf(call: StateCall, word: string, tree: SaltTree): Base[] {
  if (!call.inExtend) return [];
  const byWord = basesByWord(tree);
  const bases = byWord.get(word) ?? basesMentioning(word, tree);
  byWord.set(word, bases);
  // Text that is all Jinja could be anything, which says nothing.
  const couldBe = (pattern: Pattern, text: string): boolean =>
    pattern.some(Boolean) && couldPrint(pattern, text);
  const printed =
    call.idPattern.length === 1
      ? bases.templated.filter(({ pattern }) => couldBe(pattern, call.id))
      : bases.literal.filter(({ text }) => couldBe(call.idPattern, text));
  return [...(bases.byText.get(call.id) ?? []), ...printed].filter((base) =>
    base.function.startsWith(`${call.module}.`),
  );
}

/** Whether a state that `call` extends has an argument. Setting it in the `extend` would override that. */
export function baseHas(call: StateCall, name: string, tree: SaltTree): boolean {
  return basesOf(call, name, tree).some(({ args }) => args.includes(name));
}

/** Says so if the state that `call` extends gets the same requisite in this run, so that both would give it twice. */
export function leavesToBase(
  call: StateCall,
  {
    options: { arg, where },
    tree,
    isTarget,
    info,
  }: TransformContext<{ arg: string; where: readonly string[] }>,
): boolean {
  if (call.has(arg) || !APPENDED_BY_EXTEND.test(arg) || where.length > 0) return false;
  const bases = basesOf(call, call.function.split(".").at(-1) ?? "", tree);
  const isPickedToo = (base: Base): boolean =>
    base.id === call.id && base.function === call.function && isTarget(base.path);
  if (bases.length === 0 || !bases.every(isPickedToo)) return false;
  info(
    call,
    "set-by-base",
    `the edit goes to the state that ${call.id} extends, as Salt joins their \`${arg}\``,
  );
  return true;
}
