import { builtIns } from "../../transforms/index.ts";
import { UsageError } from "../transform/diagnostic.ts";
import type { Transform } from "../transform/transform.ts";

export async function loadBuiltIn(name: string): Promise<Transform> {
  const load = Object.hasOwn(builtIns, name) ? builtIns[name] : undefined;
  if (load) return load();
  const { diffChars } = await import("diff");
  const [nearest] = Object.keys(builtIns)
    .map((known) => {
      const differing = diffChars(name, known).filter(({ added, removed }) => added || removed);
      return {
        known,
        distance: differing.reduce((sum, { count }) => sum + count, 0) / (name + known).length,
      };
    })
    .sort((a, b) => a.distance - b.distance);
  const guess = nearest && nearest.distance < 0.4 ? `Did you mean ${nearest.known}? ` : "";
  throw new UsageError(`there is no transform named ${name}. ${guess}\`salt-codemod list\` shows them all`);
}
