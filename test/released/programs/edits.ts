// Makes each kind of edit to SOURCE. A case is the edits, a text that they replace, and what replaces it.
import type { Branch, Edit, Intent, SaltDocument, SaltTree, Splice } from "salt-codemod/transform";
import {
  addSharedEntry,
  Enclosure,
  edit,
  foldsIn,
  indentUnder,
  JinjaCode,
  padTag,
  trimLines,
} from "salt-codemod/transform";

const RUN = "run:\n  cmd.run:\n    - env:\n      A: b\n";
const IF = `{% if old %}\n${RUN}{% endif %}\n`;
export const SOURCE = `motd:
  file.managed:
    - user: root
    - mode: {{mode}}
    - names:
      - a
      - b
    - context:
        x: 1 \n${IF}`;

type Case = [edits: Edit | Edit[], from: string, to: string];

export function cases(file: SaltDocument, tree: SaltTree, { only, defined }: Checks): Case[] {
  const [call, run, motd] = [defined(file.calls[0]), defined(file.calls[1]), defined(file.roots()[0])];
  const [user, names] = [only(call.args("user")), only(call.args("names"))];
  const [context, b] = [only(call.args("context")).node, only(names.itemsEqualTo("b"))];
  const mode = defined(only(call.args("mode")).node.scalar?.expression);
  const branch: Branch = only(file.template.body.filter((node): node is Branch => node.type === "If"));
  const splice = (from: string, text: string): Splice[] => {
    const start = SOURCE.indexOf(from);
    return [{ start, end: start + from.length, text }];
  };
  const intent: Intent = { kind: "arguments", id: call.idPattern, function: call.function, names: ["user"] };
  const state = SOURCE.replace(IF, "");
  return [
    [run.addArg("cwd", "/"), "A: b\n", "A: b\n    - cwd: /\n"],
    [run.addList("unless", "ls", only(run.args("env"))), "A: b\n", "A: b\n    - unless:\n      - ls\n"],
    [call.rename("file.exists"), "file.managed", "file.exists"],
    [user.remove(), "    - user: root\n", ""],
    [user.rename("group"), "user", "group"],
    [user.setValue("www"), "root", "www"],
    [user.replace("group", "www"), "user: root", "group: www"],
    [names.addItem("c", "first"), "- a", "- c\n      - a"],
    [names.removeItems([b]), "      - b\n", ""],
    [names.own(edit.addItem(names.node, "c", { first: true })), "- a", "- c\n      - a"],
    [edit.addEntry(context, "w", "2", { first: true }), "x: 1", "w: 2\n        x: 1"],
    [addSharedEntry(context, "w", "2"), "x: 1 \n", "x: 1 \n        w: 2\n"],
    [edit.addTopLevelEntry(motd, "vim", "pkg.installed"), "{% if", "vim: pkg.installed\n{% if"],
    [edit.remove(b), "      - b\n", ""],
    [edit.replace(b, "- c"), "- b", "- c"],
    [edit.intending(edit.setValue(user.node, "www"), intent), "root", "www"],
    [edit.replaceText(user.node, defined(user.node.scalar), "oo", "a"), "root", "rat"],
    [edit.makeList(user.node, "www", "last"), "user: root", "user:\n      - root\n      - www"],
    [edit.nest(context, "web"), "x: 1", "web:\n          x: 1"],
    [edit.guard(file, motd, motd.context, "on"), state, `{% if on %}\n${state}{% endif %}\n`],
    [Enclosure.around(motd).guard("on"), state, `{% if on %}\n${state}{% endif %}\n`],
    [edit.fold(file, branch, [true]), IF, RUN],
    [[...foldsIn(file, tree, new Map([[branch, [false]]])).values()], IF, ""],
    [edit.replaceExpression(file, mode, "web.mode"), "{{mode", "{{web.mode"],
    [JinjaCode.of(file).replaceValue(mode, "web.mode"), "{{mode", "{{web.mode"],
    [edit.prependStatement(file, "set old = 1"), "motd:", "{% set old = 1 %}\n\nmotd:"],
    [edit.appendStatements(file, "{% set done = 1 %}"), IF, `${IF}{% set done = 1 %}\n`],
    [edit.reformatTags(file, splice("old", "(old)")), "old", "(old)"],
    [edit.reformatYaml(file, splice("root", "'root'")), "root", "'root'"],
    [edit.raw(file, splice("root", "www")), "root", "www"],
    [defined(indentUnder(only(run.args("env")).node)), "A: b", "  A: b"],
    [padTag(file, defined(file.template.tags[0])), "{{mode}}", "{{ mode }}"],
    [defined(only(trimLines(file, tree)).trim), "1 \n", "1\n"],
  ];
}
