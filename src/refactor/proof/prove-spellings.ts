// A render takes `sls` to be `a.b`, but Salt gives it the name as it was asked for, such as `a/b` or `a.b.init`.

import type { Use } from "../../model/references/uses.ts";
import type { Render } from "../../model/render/render.ts";
import { labelsOf } from "../../model/states/state-index.ts";
import { slsNameAt } from "../../model/tree/location.ts";
import type { SaltTree } from "../../model/tree/tree.ts";
import type { Site } from "../../model/values/text.ts";
import type { Problem } from "./problem.ts";
import type { Snapshots } from "./snapshots.ts";

const namesIn = ({ states, uses }: Render): string =>
  JSON.stringify([
    states.map(({ id }) => id?.known),
    uses.flatMap(({ kind, name }) => (kind === "state" ? name.text : [])),
  ]);

function firstReadOfSls({ index }: SaltTree, render: Render): Site | undefined {
  let read: Site | undefined;
  index.rerender(render, {
    observe(expression, _, { file: { path } }) {
      if (expression.type === "Name" && expression.name === "sls")
        read ??= { path, start: expression.start, end: expression.end };
    },
  });
  return read;
}

/** A rename or a move cannot be proved where it touches the IDs or requisites of a file that reads such an `sls`. */
export function unprovedSpellings({ before, after }: Snapshots, old: Render, now: Render): Problem[] {
  const own = slsNameAt(old.entry.location ?? old.path);
  const asked = before.index.slsNames.spellingsOf(old.path).find((name) => name !== own);
  if (asked === undefined) return [];
  const losesTarget = old.uses.some(({ kind, name }) => {
    const id = name.text.replace(own, () => asked);
    return kind === "state" && before.index.states.withId(id).length > after.index.states.withId(id).length;
  });
  const at = losesTarget || namesIn(old) !== namesIn(now) ? firstReadOfSls(before, old) : undefined;
  const reason = `${old.path} is applied as \`${asked}\`, and the IDs and requisites that it builds from this \`sls\` cannot be followed. Apply it as \`${own}\`, or check them by hand`;
  return at ? [{ at, related: [], code: "broken-reference", reason }] : [];
}

/** A new requisite that spells out the dotted form of an ID which is built from such an `sls`. */
export function misspeltTargets(snapshots: Snapshots, use: Use): Problem[] {
  const { index } = snapshots.after;
  const { name, render, kind } = use;
  if (kind !== "state" || index.slsNames.respell(name, render).length > 0) return [];
  const [id] = index
    .definitionsOf(use)
    .certain.flatMap((state) =>
      labelsOf(state).flatMap(({ text }) =>
        text.text === name.text ? index.slsNames.respell(text, state.render) : [],
      ),
    );
  if (id === undefined) return [];
  const reason = `\`${name.text}\` is built from \`sls\`, and is \`${id}\` as its file is applied. Name it so`;
  return [{ at: snapshots.oldPlace(use), related: [], code: "broken-reference", reason }];
}
