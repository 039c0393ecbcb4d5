import { addHeader, defineTransform, headerLines, isSaltSource, UsageError } from "salt-codemod/internal";

export default defineTransform({
  name: "add-header",
  summary: "Put a comment at the top of each file",
  description:
    "It writes the text as a comment, below any renderer, `#jinja2:` or encoding line, in each file whose opening " +
    "comments do not have it yet. SLS files and imported YAML get `#` comments. Jinja files get a `{# #}` " +
    "comment that prints nothing, and so does an SLS that another file includes with Jinja, or whose first tag " +
    "would join the next line to a `#` comment. Jinja in the text stays text.",
  example: {
    command: "salt-codemod apply add-header --text 'SPDX-License-Identifier: MIT'",
    before: "#!jinja|yaml\nnginx:\n  pkg.installed\n",
    after: "#!jinja|yaml\n# SPDX-License-Identifier: MIT\n\nnginx:\n  pkg.installed\n",
  },
  limits: [
    "It takes SLS files, `.jinja`, `.jinja2` and `.j2` files, and YAML that `import_yaml` loads. It passes over any that some minion gets unrendered, or that a function such as `cp.get_file_str` reads.",
    "The header never reaches a minion: a template prints the same bytes as before.",
    "It does not replace an older header. `replace` does that.",
  ],
  options: {
    text: { type: "string", required: true, description: "The text of the comment, on one line or several" },
  },
  check({ text }) {
    if (!/[^\s#]/.test(text))
      throw new UsageError("add-header: --text is empty. Give the words of the comment");
    if (/(?![\t\r\n])\p{Cc}/u.test(text))
      throw new UsageError("add-header: --text has a control character, which YAML rejects. Take it out");
  },
  files: isSaltSource,
  file(document, { tree, options, change }) {
    const made = addHeader(document, tree, headerLines(options.text));
    if (made) change("add the header", made);
  },
});
