import {
  BUILT_NAME,
  definesKey,
  defineTransform,
  type Edit,
  EntryMover,
  isBorrowed,
  isSaltsKey,
  KEYED_BY_PATH,
  KeyEdits,
  type KeyReference,
  keyMove,
  LookUpMover,
  Refactoring,
  searchKey,
  UsageError,
} from "salt-codemod/internal";
import { checkOptions, keysOf, options } from "./options.ts";
import { reportCollisions, reportDoubts, reportParents, reportTwins } from "./reports.ts";

export default defineTransform({
  name: "rename-key",
  summary: "Rename or move a pillar key or a custom grain, and every read of it",
  pointsAtSecrets: true,
  description: `Changes the key where it is defined: in every pillar file, in \`pillar.example\`, in the \`pillar\` argument of an orchestration, and in the defaults and map files that are merged with it. Changes it where it is read: in Jinja, through variables, map files, loops, macros and \`context\`; in targets and slots; and in arguments such as \`contents_pillar\`. Keys of the same name elsewhere are left alone.

\`*\` stands for one level, a key or a list item, as in \`users:*:shell\`. The key need not be defined in the tree. A warning then says that its source must change too.

Each read keeps its style and its default. When the key moves to another parent, a read that allowed for a missing key allows for a missing parent too: \`pillar.app.get('port', 80)\` becomes \`pillar.get('db', {}).get('port', 80)\`. In what may be null or text, \`user.shell\` becomes \`(user.login | default({})).shell\`. A parent that loses its last key stays, as \`{}\`. A comment on the entry's lines moves with it.

Where a key such as \`keys\` or \`update\` is missing, Jinja finds the mapping's method of that name. So for such a new name, \`user.ssh_keys | default([])\` becomes \`user.get('keys', [])\`, and \`is defined\` becomes \`in\`. Any other read that allows for a missing key makes the change unsafe. A read into a variable counts as the variable's uses do.

The change is unsafe, with a warning at each place, if:

- a mapping that holds the key is printed whole, looped over, or given to a function;
- Jinja may compute the key, or one look-up serves this key and another;
- Jinja looks its name up in a value that cannot be followed, and that is named like its parent;
- a parent gets its data from another part of pillar that has the old or the new name;
- the new key is already defined or read;
- Python or a script reads it, or the tree defines it for a formula from outside;
- for a move, Jinja tests whether the old or the new parent is there or empty, or takes it out with \`pop\`, or pillar gives one a value other than a mapping;
- for a move, a parent comes whole from one source, so that a default would be hidden or come in: as with \`get('net', {'host': 'h'})\`, \`default\`, \`update\` and \`dict(a, **b)\`. A merge at every depth, or an empty default, is safe.

Its messages quote no source lines, since those may hold secrets.`,
  example: {
    command: "salt-codemod apply rename-key --from app:port --to app:listen",
    before:
      "{% set app = salt['pillar.get']('app', {'port': 80}, merge=True) %}\nopen:\n  cmd.run:\n    - name: ufw allow {{ app.port }}\n",
    after:
      "{% set app = salt['pillar.get']('app', {'listen': 80}, merge=True) %}\nopen:\n  cmd.run:\n    - name: ufw allow {{ app.listen }}\n",
  },
  limits: [
    "It refuses keys that Salt itself reads, such as `schedule` and `mine_functions`, and the grains that Salt sets.",
    "It always works on the whole tree, and edits no Python, scripts or documentation.",
    "Other look-ups in a value of unknown origin, or by a wholly unknown name, get one warning for the run. The change goes ahead.",
    "The dump that a formula's `_mapdata` state writes for its tests gets a warning, and does not make the change unsafe.",
    "Where a map merges `app:lookup` with `app`, one look-up reads the key under both. If the tree defines only one, the other gets a warning.",
    "A move keeps each entry in its file and its Jinja branch, and leaves the comment lines above it. An entry must be moved by hand if it holds Jinja blocks, has its new parent in another branch, would pass a `set` or an anchor that it may depend on, or is a default that is merged in below the levels that change.",
    "A move rewrites a read through a variable only if that is always the old parent, and one in a filter such as `selectattr` only if the key gets no new parent.",
    "`*` may stand only in the levels that stay as they are.",
  ],
  options,
  check: checkOptions,
  plan(_, context) {
    const { tree, options: given } = context;
    const { store, from, to } = keysOf(given);
    const owned = [given.from, given.to].find((_, at) => isSaltsKey(store, at === 0 ? from : to));
    if (owned)
      return context.refuse(
        { path: "." },
        "salt-key",
        `Salt itself ${given.grain ? "sets" : "reads"} \`${owned}\`, so its name is not the tree's to choose`,
      );
    const [found, taken] = [searchKey(tree, store, from), searchKey(tree, store, to)];
    const { references } = found;
    const [first] = references;
    if (!first && taken.references[0] && !found.leftovers.some(({ kind }) => kind !== "prose"))
      return context.info(
        taken.references[0].at,
        "already-done",
        `the tree has \`${given.to}\`, and not \`${given.from}\``,
      );
    const draft = new Refactoring(context);
    reportDoubts(context, draft, found);
    if (!first && draft.hasDoubts)
      return draft.refuse(
        { path: "." },
        "no-match",
        `only the places in the warnings may have \`${given.from}\`. Change them by hand`,
      );
    if (!first)
      throw new UsageError(
        `nothing in the tree defines or reads \`${given.from}\`. Check the path, and --delimiter`,
      );

    const move = keyMove(store, from, to);
    const isMove = move.from.length > 1 || move.to.length > 1;
    const edits = new KeyEdits(tree);
    const [lookUps, entries] = [new LookUpMover(tree, move, edits), new EntryMover(tree, move)];
    const moved: Edit[] = [];
    /** Returns why a reference cannot be rewritten, if it cannot. */
    const rewrite = (reference: KeyReference): string | undefined => {
      const { step, spelling } = reference;
      if (!isMove) return edits.rename(reference, from.at(-1) ?? "", to.at(-1) ?? "");
      if (step) return lookUps.move(step);
      const made = spelling ? entries.move(spelling.literal) : BUILT_NAME;
      if (typeof made === "string") return made;
      moved.push(...made);
      return undefined;
    };
    const byHand = (reason: string): string =>
      `\`${given.from}\` cannot be rewritten here: ${reason}. Change it by hand`;
    for (const reference of references) {
      const { at, via } = reference;
      const isLent = isBorrowed(tree, reference, references);
      const obstacle = isLent ? undefined : rewrite(reference);
      if (isLent)
        draft.doubt(
          at,
          "computed-key",
          `the name of \`${given.from}\` comes here from text that is used for more. Change it by hand`,
        );
      else if (obstacle) draft.doubt(at, "unwritable-key", byHand(obstacle));
      else if (KEYED_BY_PATH.test(via))
        draft.doubt(
          at,
          "keyed-result",
          `\`${via}\` has the path as a key of its result. Check what reads that`,
        );
    }
    const written = edits.write();
    const all = [...moved, ...written.edits];
    for (const made of all) draft.add(made);
    if (all.length === 0)
      draft.refuse(first.at, "unwritable-key", `no place that has \`${given.from}\` can be rewritten`);
    for (const at of written.failed)
      draft.doubt(at, "unwritable-key", byHand("the new name cannot be spelt in this text"));
    reportTwins(context, draft, found, isMove);
    // A key that goes under itself takes along all that could be in its way.
    const isNesting = move.from.every((part, at) => part === move.to[at]);
    if (!isNesting) reportCollisions(context, draft, found, taken);
    if (isMove && !isNesting) reportParents(context, draft, move, found, taken);
    if (!references.some(({ via }) => [store, "include", "grains.present"].includes(via)))
      context.warn(
        { path: "." },
        "defined-elsewhere",
        `nothing in the tree sets \`${given.from}\` in ${store === "pillar" ? "pillar" : "the grains"}. If something else does, rename it there too`,
      );
    else if (references.every(definesKey))
      context.warn(
        { path: "." },
        "read-elsewhere",
        `nothing in the tree reads \`${given.from}\` by name. If something outside it does, rename it there too`,
      );
    draft.submit(`rename ${given.from} to ${given.to}`, first.at.path, {
      kind: "rename-key",
      from,
      to,
      grain: store === "grains",
    });
  },
});
