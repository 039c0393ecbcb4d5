import { isKnown } from "../values/text.ts";
import { onlyText, type Value } from "../values/value.ts";

/** YAML's numbers are kept as text, so only words are compared. */
function wordOf(value: Value): string | undefined {
  const isWord = value.every(
    (shape) => shape.kind === "text" && isKnown(shape) && !/^[\d.+-]+$/.test(shape.text),
  );
  return isWord ? onlyText(value) : undefined;
}

function contains(whole: Value, word: string): boolean | undefined {
  const [list, other] = whole;
  if (list?.kind !== "list") return wordOf(whole)?.includes(word);
  const items = list.isExact && list.merged.length === 0 && !other ? list.items.map(wordOf) : [undefined];
  return items.includes(word) || (items.includes(undefined) ? undefined : false);
}

/** The outcome of a comparison, where the tree decides it. */
export function decide(operator: string, [left = [], right = []]: readonly Value[]): boolean | undefined {
  const word = wordOf(left);
  if (word === undefined) return undefined;
  if (operator === "==" || operator === "!=") {
    const other = wordOf(right);
    return other === undefined ? undefined : (word === other) === (operator === "==");
  }
  const isIn = operator === "in" || operator === "not in" ? contains(right, word) : undefined;
  return isIn === undefined ? undefined : isIn === (operator === "in");
}
