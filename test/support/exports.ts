import { readFileSync } from "node:fs";

/** From the source, since types are not there to be listed at run time. */
export function exportsOf(path) {
  const source = readFileSync(path, "utf8");
  const captures = (pattern) => [...source.matchAll(pattern)].map(([, captured]) => captured);
  return [
    ...captures(/^export (?:type )?\{([^}]*)\}/gm).flatMap((list) => list.match(/\w+(?=\s*(?:,|$))/g) ?? []),
    ...captures(/^export (?:async )?(?:function|const|class|interface|type) (\w+)/gm),
  ];
}
