import { keyMove, type OptionValues, type Store, UsageError } from "salt-codemod/internal";
import { keyOptions, splitKey } from "../keys/options.ts";

export const options = {
  from: {
    type: "string",
    required: true,
    placeholder: "PATH",
    description: "The key as it is now, such as `a:b`, with `*` for one level",
  },
  to: { type: "string", required: true, placeholder: "PATH", description: "Its new path, in full" },
  grain: { type: "boolean", description: "It is a custom grain, and not a key of pillar" },
  delimiter: keyOptions.delimiter,
} as const;

export type Values = OptionValues<typeof options>;

export function keysOf({ from, to, grain, delimiter }: Values): {
  store: Store;
  from: string[];
  to: string[];
} {
  return {
    store: grain ? "grains" : "pillar",
    from: splitKey("--from", from, delimiter),
    to: splitKey("--to", to, delimiter),
  };
}

export function checkOptions(values: Values): void {
  const { store, from, to } = keysOf(values);
  if (values.from === values.to) throw new UsageError("--from and --to are the same key");
  if (/\{[{%#]|\p{Cc}/u.test(values.from + values.to))
    throw new UsageError("give the keys as Salt sees them, without Jinja or control characters");
  const move = keyMove(store, from, to);
  if (
    [...move.from, ...move.to, ...move.kept.filter((part) => part !== "*")].some((part) => part.includes("*"))
  )
    throw new UsageError(
      "`*` stands for a whole level that both keys start with, as in --from 'users:*:shell' --to 'users:*:login'",
    );
  if (move.to.length === 1 && move.to[0] === move.from[0])
    throw new UsageError(
      `\`${values.to}\` holds \`${values.from}\`, so the key cannot take its place. Move it to a new name`,
    );
  if (store === "pillar" && to[0] === "include")
    throw new UsageError("a pillar file takes `include` for a list of other files. Choose another name");
}
