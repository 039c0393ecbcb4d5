import {
  defineTransform,
  describePlace,
  Refactoring,
  UsageError,
  variablesNamed,
} from "salt-codemod/internal";
import { chooseVariables, parsePosition } from "./choose.ts";
import { checkNewName, checkOwnership, noteMentions, type Rename, renameAll } from "./rename.ts";

const IDENTIFIER = /^[\p{L}_][\p{L}\p{N}_]*$/u;
/** Jinja reads these as constants or operators, or as part of a tag where a name could stand. */
const KEYWORD = /^(?:[Tt]rue|[Ff]alse|[Nn]one|and|or|not|in|is|if|else|as|import|with|without|recursive)$/;

export default defineTransform({
  name: "rename-var",
  summary: "Rename a Jinja variable, macro or parameter, and every use of it",
  description: `Goes by Jinja's scopes and not by spelling: a loop variable or a parameter of the same name is another variable. All that one scope sets under a name is one variable.

| It follows | Into |
| --- | --- |
| A variable or a macro | \`from … import\`, \`m.name\` after \`import … as m\`, included files, imports \`with context\`, and both sides of \`extends\`. An alias keeps its own name |
| A parameter | Keyword arguments, in calls of its macro under any name, and of \`caller\` |
| A key of \`context\` or \`defaults\`, or an extra argument of \`file.managed\` | The state's templates and all that they load, and the other states that render those. So it does for \`defaults\` in a pillar \`include\` |

Where several variables have the name, the paths that you give choose the one that is defined in them. \`--at\` chooses the one on a line, and \`--all\` takes every one in the paths. Its uses are renamed anywhere in the tree.

The change is unsafe where the name may be used in a way that cannot be followed: by an included file or a template that is not in the tree, through \`**\`, through a whole import that is handed on, by an import in \`contents\` that Salt renders again, or by a \`context\` that Jinja prints. Each such place gets a warning.`,
  example: {
    command: "salt-codemod apply rename-var --from p --to package",
    before:
      "{% for p in ['git', 'vim'] %}\ninstall-{{ p }}:\n  pkg.installed:\n    - name: {{ p }}\n{% endfor %}\n",
    after:
      "{% for package in ['git', 'vim'] %}\ninstall-{{ package }}:\n  pkg.installed:\n    - name: {{ package }}\n{% endfor %}\n",
  },
  limits: [
    "It refuses a new name that would hide another variable, or be hidden by one, where either is read.",
    "It refuses the names that Salt and Jinja give, and a variable that is imported from outside the tree.",
    "It refuses a leading `_` for a name that is imported, since Jinja does not export those.",
    "It does not rename the keys of a mapping, or the attributes of a `namespace()`.",
    "It cannot see another repository that imports the name, or that overrides a template.",
  ],
  options: {
    from: { type: "string", required: true, placeholder: "NAME", description: "The name as it is now" },
    to: { type: "string", required: true, placeholder: "NAME", description: "The new name" },
    at: {
      type: "path",
      placeholder: "PATH:LINE",
      description: "A line that defines or uses the one to rename. `:COLUMN` may follow",
    },
    all: { type: "boolean", description: "Rename each of several variables that have the name" },
  },
  check({ from, to, at }) {
    if (from === to) throw new UsageError("--from and --to are the same name");
    for (const name of [from, to])
      if (!IDENTIFIER.test(name))
        throw new UsageError(
          `${JSON.stringify(name)} cannot be a Jinja name. Use letters, digits and \`_\`, and no digit first`,
        );
    if (KEYWORD.test(to)) throw new UsageError(`\`${to}\` is a word of Jinja's own. Choose another name`);
    if (at !== undefined) parsePosition(at);
  },
  plan(_, context) {
    const { tree, options } = context;
    const { from, to, at, all } = options;
    const symbols = chooseVariables(context, from, at);
    const [first] = symbols.flatMap(({ definitions, occurrences }) => definitions[0] ?? occurrences[0] ?? []);
    if (!first) {
      const done = chooseVariables(context, to, at)[0]?.definitions[0];
      if (done) return context.info(done, "already-done", `\`${to}\` is defined, and \`${from}\` is not`);
      const elsewhere = variablesNamed(tree, from).flatMap(({ definitions }) => definitions)[0];
      const hint = elsewhere
        ? `One is defined at ${describePlace(tree, elsewhere)}`
        : "Check its spelling, and that Jinja accepts its file";
      throw new UsageError(
        `no variable, macro or parameter ${at ? `at ${at}` : "in the paths given"} is named \`${from}\`. ${hint}`,
      );
    }
    const draft = new Refactoring(context);
    const rename: Rename = { from, to, tree, draft, symbols };
    if (symbols.length > 1 && !all && first.role === "definition") {
      const message = `${symbols.length} variables are named \`${from}\`. Choose one with a path or --at PATH:LINE${at ? ":COLUMN" : ""}, or pass --all`;
      for (const { definitions } of symbols) draft.refuse(definitions[0] ?? first, "ambiguous-name", message);
      return;
    }
    if (!checkOwnership(rename)) return;
    checkNewName(rename);
    renameAll(rename);
    noteMentions(rename);
    const hasKeys = symbols.some(({ definitions }) => definitions.some(({ kind }) => kind === "key"));
    draft.submit(
      `rename ${from} to ${to}`,
      first.path,
      ...(hasKeys ? [{ kind: "rename-var", from, to } as const] : []),
    );
  },
});
