// Transforms as a user writes them. programs.test.ts holds what they must do.
import type {
  ChangeSettings,
  Diagnostic,
  Note,
  OptionSpec,
  OptionSpecs,
  OptionValues,
  Place,
  Selector,
  Severity,
  StepReport,
  Transform,
  TransformContext,
  Wish,
} from "salt-codemod/transform";
import {
  clue,
  Draft,
  defineTransform,
  edit,
  mentionsOf,
  References,
  readOrRefuse,
  rewrite,
  UsageError,
} from "salt-codemod/transform";

const to = {
  type: "string",
  description: "Where",
  default: "minion",
  placeholder: "place",
} satisfies OptionSpec;
const options = {
  to,
  ids: { type: "string", description: "Which", required: true },
} as const satisfies OptionSpecs;

export const backUp: Transform = defineTransform({
  name: "back-up",
  summary: "Back up managed files",
  description: "Adds `backup`, and a note for operators.",
  example: { command: "back-up --ids motd", before: "", after: "" },
  limits: ["Only file.managed"],
  since: "3006",
  unsafeIsOptional: true,
  mendsLegacyIntegers: false,
  options,
  check({ to }: OptionValues<typeof options>) {
    if (to !== "minion") throw new UsageError("Salt keeps backups only on the minion");
  },
  select: ({ ids }): Selector => ({ function: "file.managed", id: ids, arg: "source" }),
  mentions: clue.key("source"),
  file(document, { options, change, info }) {
    for (const call of document.selected) {
      if (call.has("backup")) continue;
      const note: Note = { at: call, severity: "info", code: "backed-up", message: "It uses more disk" };
      const unsafe = call.has("template") ? "each render may make a backup" : undefined;
      const settings: ChangeSettings = { unsafe, needs: ["notice"], notes: [note] };
      change(`back up ${call.id}`, call.addArg("backup", options.to), settings);
      change("add a notice", edit.createFile("BACKUPS", "On\n"), { key: "notice", supporting: true });
      if (unsafe) info(call, "templated", "It is a template");
    }
  },
  epilogue({ changes, diagnostics }: StepReport) {
    const severities: Severity[] = diagnostics.map(({ severity }: Diagnostic) => severity);
    return [
      changes
        .map(({ path }) => path)
        .sort()
        .join(),
      severities.sort().join(),
    ];
  },
});

export default backUp;

const wishesIn = ({ requisites, extends: extended }: References): Wish[] =>
  [...requisites, ...extended]
    .filter(({ target }) => target.value === "nginx")
    .map((reference) => ({ reference, become: () => ["httpd"] }));

export const renameNginx = defineTransform({
  name: "rename-nginx",
  summary: "Rename nginx to httpd",
  options: { caution: { type: "string", description: "What to raise", choices: ["doubt", "refuse"] } },
  scan: ({ path }): Place[] => [{ path }],
  plan(places, context) {
    const draft = new Draft(context);
    for (const { path } of places)
      readOrRefuse(path, context, (document) => {
        const references = References.of(document, context.tree);
        const wishes = wishesIn(references);
        for (const { target } of draft.rewrite(references, wishes).failed)
          draft.refuse(target, "built", "By hand");
        draft.settle(wishes.map(({ reference }) => reference));
        for (const node of document.roots())
          if (node.key?.literal === "nginx") draft.add(edit.replaceText(node, node.key, "nginx", "httpd"));
      });
    for (const mention of draft.unsettled(mentionsOf(context.tree, ["nginx"])))
      if (mention.path !== "salt/web/init.sls") draft.note(mention, "nginx");
    if (context.options.caution === "doubt") draft.doubt({ path: "roster" }, "doubted", "Check it");
    if (context.options.caution === "refuse") draft.refuse({ path: "roster" }, "refused", "By hand");
    draft.submit("rename nginx", "salt/web/init.sls", {
      kind: "rename-id",
      from: "nginx",
      to: "httpd",
      paths: [],
    });
  },
});

const retarget = defineTransform({
  name: "retarget",
  summary: "Extend httpd",
  files: (path, tree) => tree.slsNameOf(path) === "app",
  file(document, { tree, change }) {
    const references = References.of(document, tree);
    const { edits, failed } = rewrite(references, wishesIn(references));
    if (failed.length === 0) change("extend httpd", edits);
  },
});

const clearUp = defineTransform({
  name: "clear-up",
  summary: "Move and delete files",
  plan(_, { change, warn, refuse, isTarget }: TransformContext) {
    change("clear up", [edit.moveFile("salt/web/motd", "salt/motd"), edit.deleteFile("README.md")]);
    warn({ path: "roster", start: 6 }, "read-me", "Read it");
    if (!isTarget("etc/master")) refuse({ path: "etc/master" }, "no-target", "It is excluded");
  },
});

export const tidy = defineTransform({
  name: "tidy",
  summary: "Run the rules that are not skipped",
  options: { skip: { type: "list", description: "Rules to leave out" } },
  rules: [retarget, clearUp, renameNginx],
  usesRule: (rule, { skip }) => !skip.includes(rule.name),
});
