import {
  canCoexist,
  type Edit,
  type Note,
  preview,
  requisitesOf,
  type SaltTree,
  type State,
} from "salt-codemod/internal";
import type { Move } from "./move.ts";

const idOf = ({ id }: State): string => id?.source ?? "a state";

const loopsOf = ({ context }: State): unknown[] => {
  const loops: unknown[] = [];
  for (let at = context; at.parent; at = at.parent) if (at.fork?.branch.type === "For") loops.push(at);
  return loops;
};

/** Salt runs what a file includes before the file's own states. `includes` are the edits that add the other file there. */
export function orderNotes({ index }: SaltTree, move: Move, includes: readonly Edit[]): Note[] {
  const isOrdered = (state: State, other: State): boolean =>
    requisitesOf(state).some(
      (use) =>
        /^(?:require|watch|onchanges|onfail)/.test(use.via) &&
        use.node?.context === state.context &&
        index.definitionsOf(use).certain.includes(other),
    );
  const { from, name, path, moved, staying, isUpward } = move;
  const { states, uses } = index.loads.renderer.of(from.path);
  const places = new Map(states.map((state, place) => [state, place]));
  const note = (at: State, other: string, relation = isUpward ? "after" : "before"): Note[] => {
    const message = `${idOf(at)} now runs ${relation} ${other}, unless a requisite or \`order\` says otherwise. If that matters, add a \`require\``;
    return [{ at, severity: "warning", code: "changed-order", message }];
  };
  for (const state of moved) {
    const loops = loopsOf(state);
    const isPassed = (other: State): boolean =>
      loopsOf(other).some((loop) => loops.includes(loop)) ||
      ((places.get(other) ?? 0) < (places.get(state) ?? 0) !== isUpward &&
        canCoexist(state.context, other.context));
    const passed = staying.find(
      (other) => isPassed(other) && !isOrdered(state, other) && !isOrdered(other, state),
    );
    if (passed) return note(state, idOf(passed));
  }
  const [first] = moved;
  if (!first) return [];
  const [own] = move.present;
  if (isUpward) return own ? note(first, idOf(own)) : [];
  const [added, ...more] = includes;
  if (added) {
    const { after, moves } = preview(from, [{ description: "", edits: [added, ...more] }]);
    const lists = after.roots(after.main, /include/).filter((root) => root.name === "include");
    const later = lists
      .flatMap(({ children }) => children.slice(-1))
      .find(({ start }) => !moves.isWritten(start));
    return later ? note(first, `the states of ${later.scalar?.text ?? "the last include"}`) : [];
  }
  const last = uses.findLast(({ via }) => via === "include");
  const isLast = last && index.filesOf(last).certain.at(-1) === path;
  return isLast ? [] : note(first, `what is included after ${name}`);
}

/** Says so if the other file comes to need states that it does not bring in. */
export function missingIncludeNotes(
  { index }: SaltTree,
  { from, name, path, moved, isUpward }: Move,
): Note[] {
  const [leaving, had, has] = [new Set(moved), index.runs.below(from.path), index.runs.below(path)];
  const use = moved.flatMap(requisitesOf).find((each) => {
    const targets = index.definitionsOf(each).certain.filter(({ render }) => had.has(render.path));
    return (
      targets.length > 0 && !targets.some((target) => leaving.has(target) || has.has(target.render.path))
    );
  });
  if (!use || isUpward) return [];
  const message = `${name} cannot be applied without ${from.path}, since this \`${use.via}\` names ${use.at.source}`;
  return [{ at: use.at, severity: "info", code: "needs-origin", message }];
}
