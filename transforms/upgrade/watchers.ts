import {
  clue,
  couldName,
  covers,
  type Edit,
  knownStates,
  perTree,
  References,
  type Requisite,
  type SaltTree,
  type StateCall,
} from "salt-codemod/internal";
import { byNames } from "./phrase-index.ts";
import type { Referrer } from "./referrers.ts";

export const WAITS = clue.call("cmd.wait", "cmd.watch", "cmd.wait_script");

/** The waiting commands, and every state that might share an ID or name with one. */
const namesakes = perTree((tree) => {
  const names = tree.fromCalls(WAITS, (call) => [call.id, ...call.args("name").map(({ value }) => value)]);
  const mention = clue.any(WAITS, clue.word(...new Set(names.filter(Boolean))));
  return byNames(knownStates(tree, tree.search(mention)));
});

/** The `watch_in` that a referrer stands for, if it names `wait` for certain and nothing else. */
export function soleWatchIn(referrer: Referrer, wait: StateCall, tree: SaltTree): Requisite | undefined {
  const { keyword, target } = referrer;
  if (keyword !== "watch_in") return undefined;
  const [named, another] = [...new Set(namesakes(tree).candidates([target]))].filter((names) => {
    const naming = couldName(referrer, names);
    return naming?.isCertain && !naming.isGlob;
  });
  if (another || named?.ids[0]?.path !== wait.path || named.ids[0].start !== wait.idNodes[0]?.key?.start)
    return undefined;
  const document = target.path === wait.path ? wait.document : tree.document(target.path);
  const [requisite, shared] = document
    .callsMentioning(clue.key("watch_in"))
    .filter(({ node }) => node.start <= target.start && target.start < node.end)
    .flatMap((call) => References.of(document, tree).requisitesOf(call))
    .filter((each) => each.target.start === target.start);
  return shared ? undefined : requisite;
}

/** Turns one target of a `watch_in` into one of `onchanges_in`, if that can be done in every branch. */
export function toOnchangesIn({ call, argument, list, item, site }: Requisite): Edit[] | undefined {
  if (call.inExtend || list !== argument.node) return undefined;
  const existing = call.args("onchanges_in").filter((other) => other.coexistsWith(argument));
  if (existing.length === 0 && list.children.length === 1 && list.scalars.length === 0)
    return [argument.rename("onchanges_in")];
  if (!covers([site.scalar.context], list.context) || site.node.source.includes("\n")) return undefined;
  const target = site.node.key ? site.node.source : site.scalar.source;
  const [other] = existing;
  if (other && !(other.accompanies(argument) && argument.accompanies(other))) return undefined;
  return [
    ...argument.removeItems([item]),
    other ? other.addItem(target) : call.addList("onchanges_in", target, argument),
  ];
}
