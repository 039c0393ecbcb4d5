import { readFileSync } from "node:fs";
import { join } from "node:path";

/** From the source, since types are not there to be listed at run time. */
export function exportsOf(path) {
  const source = readFileSync(path, "utf8");
  const captures = (pattern) => [...source.matchAll(pattern)].map(([, captured]) => captured);
  return [
    ...captures(/^export \* from "(.*)"/gm).flatMap((other) => exportsOf(join(path, "..", other))),
    ...captures(/^export (?:type )?\{([^}]*)\}/gm).flatMap((list) => list.match(/\w+(?=\s*(?:,|$))/g) ?? []),
    ...captures(/^export (?:async )?(?:function|const|class|interface|type) (\w+)/gm),
  ];
}
