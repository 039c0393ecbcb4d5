import { createHash } from "node:crypto";

/** Random choices that depend only on a seed, which may be any text. */
export function randomFrom(seed) {
  let count = 0;
  const fraction = () => createHash("sha256").update(`${seed}/${count++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit) => Math.floor(fraction() * limit);
  return {
    between: (least, most) => least + below(most - least + 1),
    chance: (probability) => fraction() < probability,
    pick: (choices) => choices[below(choices.length)],
    shuffled: (items) =>
      items
        .map((item) => ({ item, key: fraction() }))
        .sort((a, b) => a.key - b.key)
        .map(({ item }) => item),
    /** One of the objects, in proportion to its `weight`. */
    weighted(choices) {
      const tickets = choices.flatMap((choice) => Array(choice.weight).fill(choice));
      return tickets[below(tickets.length)];
    },
  };
}
