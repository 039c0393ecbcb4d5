import { canCoexist } from "../document/logic.ts";
import type { YamlNode } from "../document/node.ts";
import type { YamlTemplate } from "../document/template.ts";
import { fnmatch, isGlob, overlap, widenGlob } from "./globs.ts";
import { type Hole, topLevelHoles } from "./top-level-holes.ts";

/** What is known of a condition: `undefined` where it takes more than a minion's ID to tell. */
type Known = boolean | undefined;

const ENGINES: Readonly<Record<string, string>> = {
  glob: "",
  pcre: "E@",
  list: "L@",
  grain: "G@",
  grain_pcre: "P@",
  pillar: "I@",
  pillar_pcre: "J@",
  ipcidr: "S@",
};
const ENGINE = /^(?:[GPIJ].?|[LNSERTM])@/;
const OPERATOR = /^(?:and|or|not|[()])$/;
/** Syntax that Python and JavaScript read differently. */
const PYTHON_ONLY = /\(\?|\\[^\WdDwWsSbB]|\{,|\[\^?\]/;

/** One target of a top file: the minions that it picks, over the list of what they get. */
export class Target {
  readonly node: YamlNode;
  readonly environment: YamlNode;
  /** With any Jinja as it is written. */
  readonly text: string;
  /** Its `match:` entries. */
  readonly matchEntries: readonly YamlNode[];

  constructor(node: YamlNode, environment: YamlNode) {
    this.node = node;
    this.environment = environment;
    this.text = node.key?.text ?? "";
    this.matchEntries = node.items.flatMap((item) => item.get("match"));
  }

  /** Absent where Jinja, or an alias, has a say in it. */
  get matcher(): string | undefined {
    const { node, matchEntries } = this;
    const [entry, second] = matchEntries;
    if (second || node.holes.length > 0 || node.scalars.length > 0) return undefined;
    if (!entry) return "compound";
    return entry.context === node.context ? entry.scalar?.literal : undefined;
  }

  /** The words of a compound target that picks the same minions, if there is one. */
  get compound(): string[] | undefined {
    const { matcher } = this;
    const text = this.node.name;
    if (text === undefined || matcher === undefined) return undefined;
    if (matcher === "compound") return text.trim().split(/\s+/);
    const isMisread =
      /\s|^$/.test(text) || (matcher === "glob" && (ENGINE.test(text) || OPERATOR.test(text)));
    return isMisread || !Object.hasOwn(ENGINES, matcher) ? undefined : [ENGINES[matcher] + text];
  }

  /** The only minions that it can pick, where it names them one by one. */
  get minions(): string[] | undefined {
    const words = this.compound?.filter((word) => !/^(?:and|or|[()])$/.test(word));
    const isOpen = (word: string): boolean =>
      !word.startsWith("L@") && (word === "not" || ENGINE.test(word) || isGlob(word));
    if (!words || words.some(isOpen)) return undefined;
    return words.flatMap((word) => (word.startsWith("L@") ? word.slice(2).split(",") : word));
  }

  /** Whether one minion could match both. */
  couldMeet(other: Target): boolean {
    const [mine, theirs] = [this, other].map(({ compound: [word = "*", more] = [] }) =>
      widenGlob([more || ENGINE.test(word) ? "*" : word]),
    );
    return canCoexist(this.node.context, other.node.context) && overlap(mine ?? [], theirs ?? []);
  }

  /** Whether it picks the minion with this ID, or `undefined` where that depends on more than the ID. */
  matches(id: string): Known {
    const words = this.compound;
    return words && evaluate(words, (word) => matchesWord(word, id));
  }
}

/** The targets of a top file, in every environment and Jinja branch. */
export function targetsIn(top: YamlTemplate): Target[] {
  return top
    .roots()
    .filter(({ name }) => name !== "include")
    .flatMap((environment) => environment.entries.map((node) => new Target(node, environment)));
}

/** Where a top file brings in targets that cannot be seen. */
export function hiddenTargetsIn(top: YamlTemplate): Hole[] {
  const printed = top
    .roots()
    .flatMap((root): Hole[] =>
      root.name === "include" ? [root] : root.key ? [...root.holes, ...root.scalars] : [],
    );
  return [...topLevelHoles(top), ...printed];
}

function matchesWord(word: string, id: string): Known {
  if (word.startsWith("L@")) return word.slice(2).split(",").includes(id);
  if (!word.startsWith("E@")) return ENGINE.test(word) ? undefined : fnmatch(id, word);
  try {
    return PYTHON_ONLY.test(word) ? undefined : new RegExp(word.slice(2), "y").test(id);
  } catch {
    return undefined;
  }
}

/** Salt evaluates the words as Python would, with `and` implied before a `not` that follows an operand. */
function evaluate(words: readonly string[], test: (word: string) => Known): Known {
  let at = 0;
  const take = (word: string): boolean => words[at] === word && ++at > 0;
  const decided = (values: readonly Known[], decider: boolean): Known =>
    values.includes(decider) ? decider : values.includes(undefined) ? undefined : !decider;
  function operand(): Known {
    if (take("not")) {
      const value = operand();
      return value === undefined ? undefined : !value;
    }
    if (!take("(")) return test(words[at++] ?? "");
    const value = either();
    return take(")") ? value : undefined;
  }
  function both(): Known {
    const values = [operand()];
    while (take("and") || words[at] === "not") values.push(operand());
    return decided(values, false);
  }
  function either(): Known {
    const values = [both()];
    while (take("or")) values.push(both());
    return decided(values, true);
  }
  const value = either();
  // Salt matches nothing with a target that it cannot read, and it takes `not not` for `not and not`.
  return at === words.length && !` ${words.join(" ")} `.includes(" not not ") && value;
}
