import {
  describePlace,
  findRejections,
  memoized,
  perTree,
  type TransformContext,
} from "salt-codemod/internal";

/** What makes Salt reject a whole SLS, though its Jinja renders. */
export const rejectionsIn = perTree((tree) =>
  memoized((path: string) => (path.endsWith(".sls") && tree.has(path) ? findRejections(tree, path) : [])),
);

/** A context that refuses to edit a file which Salt rejects: what such a file means is a guess. */
export function sparingRejected<Options>(context: TransformContext<Options>): TransformContext<Options> {
  return {
    ...context,
    change(description, edits, settings) {
      const { tree, refuse } = context;
      const [first] = [edits]
        .flat()
        .flatMap(({ path }) => (tree.roleOf(path) === "state" ? rejectionsIn(tree)(path) : []));
      if (!first) return context.change(description, edits, settings);
      const message = `the file was left alone, since Salt rejects it at ${describePlace(tree, first.at)}. Mend that, and run this again`;
      refuse({ path: first.at.path }, "rejected-file", message);
    },
  };
}
