import {
  addTo,
  defineTransform,
  findMistakes,
  locator,
  memoized,
  type Place,
  perTree,
  RELEASES,
  type TransformContext,
  withWarningsGrouped,
} from "salt-codemod/internal";
import { releaseOption } from "../release.ts";

/** By path, the offsets that other rules have edited or reported. */
const toldPlaces = perTree(() => new Map<string, number[]>());

/** A context that notes where its rule speaks, so that no line is told of twice. */
export function noting<Options>(context: TransformContext<Options>): TransformContext<Options> {
  const note = ({ path, start = 0 }: Place): void => addTo(toldPlaces(context.tree), path, start);
  return {
    ...context,
    change(description, edits, settings) {
      [edits].flat().forEach(note);
      context.change(description, edits, settings);
    },
    refuse(at, ...rest) {
      note(at);
      context.refuse(at, ...rest);
    },
    warn(at, ...rest) {
      note(at);
      context.warn(at, ...rest);
    },
  };
}

export default defineTransform({
  name: "check-findings",
  summary: "Report what `check` finds for the release",
  description:
    "Each finding of [`check`](../check.md) is a warning here, under its own code. It leaves out the lines " +
    "that another rule edits or reports, and names from outside the tree.",
  options: { to: releaseOption },
  plan(_, { tree, options, isTarget, warn }) {
    const settings = { ...tree.checkSettings, salt: RELEASES.find((each) => each === options.to) };
    const toldLines = memoized((path: string) => {
      const starts = toldPlaces(tree).get(path) ?? [];
      const locate = locator(starts.length > 0 ? tree.read(path) : "");
      const lines = new Set(starts.map((start) => locate(start).line));
      return (start: number): boolean => lines.has(locate(start).line);
    });
    for (const { at, code, message } of withWarningsGrouped(
      findMistakes(tree, settings, ({ at }) => isTarget(at.path)),
    )) {
      // `unreadable-files` reports each SLS that does not parse.
      const isUnreadable =
        at.path.endsWith(".sls") &&
        (/^(?:jinja-syntax|not-checked)$/.test(code) ||
          (code === "yaml-syntax" && toldPlaces(tree).has(at.path)));
      if (code !== "external-name" && !isUnreadable && !toldLines(at.path)(at.start)) warn(at, code, message);
    }
  },
});
