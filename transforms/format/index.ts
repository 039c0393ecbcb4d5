import {
  defineTransform,
  edit,
  formatLayout,
  isSaltSource,
  requoteTag,
  type Splice,
  spaceTag,
  type Tag,
} from "salt-codemod/internal";

/** The whitespace that keeps Salt from heeding a renderer line or a `#jinja2:` line. */
const ABOVE_IDLE_HEADER = /^\ufeff?(?:\s+(?=#!|#jinja2:)|#!.*\r?\n\s+(?=#jinja2:))/;

export default defineTransform({
  name: "format",
  summary: "Even out indentation, blank lines and the spacing inside tags",
  description:
    "It changes no loaded data in any Jinja branch and no byte that a template prints, and keeps every comment. " +
    "A second run changes nothing.\n\n" +
    "- Each level is indented by two spaces, and one space follows a dash. In states, the dashes under an " +
    "argument such as `- require:` line up with its name. Comments, statements and block scalars move with their lines.\n" +
    "- One blank line parts two states. A file has none at its start or end, and ends with a line break.\n" +
    "- Whitespace at the end of a line goes, as in `lint-fix`.\n" +
    "- A tag has a space inside each delimiter, after a comma, and around operators, `|` and the `=` of " +
    "`set`. It has none inside brackets. Spaces after `{%` or before the `=` of `set` stay, as they line code up.\n\n" +
    "`--check` exits with 1 if a file would change. For an editor, `--stdin-path salt/web.sls` formats standard " +
    "input as that file and prints it. The pre-commit hook is `salt-codemod-format`. The project file can hold " +
    "the options, under `options` and `format`. `# salt-codemod: ignore[format]` keeps a state as it is.",
  example: {
    command: "salt-codemod apply format",
    before:
      "nginx:\n    pkg.installed:\n    -   version: {{versions|first}}\n/etc/motd:\n  file.managed:\n    - require:\n        - pkg: nginx\n",
    after:
      "nginx:\n  pkg.installed:\n    - version: {{ versions | first }}\n\n/etc/motd:\n  file.managed:\n    - require:\n      - pkg: nginx\n",
  },
  limits: [
    "It takes SLS files, `.jinja`, `.jinja2` and `.j2` files, and YAML that `import_yaml` loads. It passes over any that some minion gets unrendered, or that a function such as `cp.get_file_str` reads.",
    "In macros, in files that Jinja includes and in templates of text, it leaves indentation, blank lines and `{%` alone, since other text depends on them.",
    "Where Jinja prints whole lines, as with a macro call or `| indent(8)`, the keys that they may go under keep their indentation. That is noted once for each file.",
    "A value from outside the tree that is printed in the middle of a line is taken to bring no indented lines of its own.",
    "`--trim-statements` leaves a block alone if one of its tags is inside a value, or if lines could be joined. If your master sets `trim_blocks` outside the tree, say so in the project file first.",
    "It does not move top-level keys, wrap lines, order keys, or change YAML's quotes or brackets.",
  ],
  options: {
    jinjaQuotes: {
      type: "string",
      choices: ["single", "double"],
      description: "The quotes for strings inside tags, unless they hold a quote",
    },
    trimStatements: { type: "boolean", description: "Write `{%-` where a statement starts a line" },
  },
  files: isSaltSource,
  file(document, { tree, options, isIgnored, change, info }) {
    const { path } = document;
    const shielded = ABOVE_IDLE_HEADER.exec(document.source)?.[0].length ?? 0;
    const { edits, kept } = formatLayout(document, tree, {
      trimsStatements: options.trimStatements,
      isIgnored: (start) => start < shielded || isIgnored({ path, start }),
    });
    if (edits.length > 0) change("even out the layout", edits);

    const inTags = (description: string, splicesOf: (tag: Tag) => Splice[]): void => {
      const splices = document.template.tags
        .filter(({ start }) => !isIgnored({ path, start }))
        .flatMap(splicesOf);
      if (splices.length > 0) change(description, edit.reformatTags(document, splices));
    };
    inTags("even out the spacing inside tags", (tag) => spaceTag(document, tag));
    const { jinjaQuotes } = options;
    if (jinjaQuotes)
      inTags(`put Jinja's strings in ${jinjaQuotes} quotes`, (tag) =>
        requoteTag(document, tag, jinjaQuotes === "single" ? "'" : '"'),
      );

    const [start, ...more] = kept;
    if (start === undefined) return;
    const where = more.length > 0 ? `here and in ${more.length} more of this file's entries` : "here";
    info(
      { path, start },
      "indentation-kept",
      `the indentation was kept ${where}: Jinja may print lines that depend on it, or it is not valid YAML`,
    );
  },
});
