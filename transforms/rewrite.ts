import {
  asUsage,
  bulkOptions,
  captureOption,
  checkBulkOptions,
  compilePattern,
  defineTransform,
  rewritesOf,
  submit,
  visitMatches,
} from "salt-codemod/internal";

export default defineTransform({
  name: "rewrite",
  summary: "Rewrite Jinja or YAML that matches a pattern",
  description:
    "A pattern is an expression, a tag, a block, or an entry or item of YAML, with `$X` for one node and `$$$X` for " +
    "any number. It works in every file that Jinja renders or loads. Captures keep their text, and get brackets where " +
    "precedence needs them. An empty `--to` deletes. `salt-codemod search` shows what a pattern matches, and the " +
    "manual's page on patterns has the rules and a cookbook.",
  example: {
    command: `salt-codemod apply rewrite --match 'salt.pillar.get($$$A)' --to 'salt["pillar.get"]($$$A)'`,
    before: "nginx:\n  pkg.installed:\n    - version: {{ salt.pillar.get('nginx:version', 'latest') }}\n",
    after: "nginx:\n  pkg.installed:\n    - version: {{ salt[\"pillar.get\"]('nginx:version', 'latest') }}\n",
  },
  limits: [
    "It matches how code is written: `a.b` does not match `a['b']`, nor a variable that holds it.",
    "A pattern in YAML matches only what is written in one place, and is printed in every branch that prints its first line.",
    "Moving a captured body needs `--unsafe` if whitespace that is printed around it would change, other than blank lines between YAML's nodes.",
  ],
  options: {
    match: { type: "string", required: true, placeholder: "PATTERN", description: "What to look for" },
    to: {
      type: "string",
      required: true,
      placeholder: "TEMPLATE",
      description: "What to write, with the pattern's captures",
    },
    capture: captureOption,
    ...bulkOptions,
  },
  check(options) {
    const pattern = compilePattern(options.match, options.capture, "--match");
    asUsage(() => pattern.template(options.to, "--to"));
    checkBulkOptions(options);
  },
  plan(_, context) {
    const { tree, options, isIgnored, info } = context;
    let isMatched = false;
    visitMatches(
      context,
      compilePattern(options.match, options.capture, "--match"),
      (document, matches, format) => {
        isMatched = true;
        submit(
          context,
          format.jinja ? document : undefined,
          format,
          rewritesOf(tree, document, matches, options.to, isIgnored),
        );
      },
    );
    if (!isMatched) info({ path: "." }, "no-match", `nothing matches ${options.match}`);
  },
});
