import { isAccidentalComment, padTag, type Tag } from "salt-codemod/internal";
import { defineLintRule, type LintRule, SLS_OR_JINJA } from "./rule.ts";

function spacing(id: string, kind: Tag["kind"], example: string, suspect: RegExp): LintRule {
  return defineLintRule({
    ids: [id],
    name: `${kind}-spacing`,
    summary: `Put a space inside the delimiters of \`${example}\``,
    description:
      "It pads only real tags, so raw blocks and strings stay as they are. A `-` or `+` stays against its delimiter.",
    reads: SLS_OR_JINJA,
    isLayout: true,
    prefilter: suspect,
    file(document, { applies, change, warn }) {
      const { path, template } = document;
      for (const tag of template.tags) {
        const edits = tag.kind === kind ? padTag(document, tag).filter((made) => applies(id, made)) : [];
        if (edits.length === 0) continue;
        if (isAccidentalComment(document, tag)) {
          const message =
            "Jinja takes this `{#` for a comment, and drops all up to the next `#}`. If it is meant as text, put it in `{% raw %}`";
          warn({ path, start: tag.start }, "accidental-comment", message);
        } else change(`put spaces inside ${example}`, edits);
      }
    },
  });
}

export const statementSpacing = spacing("202", "statement", "{% %}", /\{%(?![-+]? )|(?<! [-+]?)%\}/);
export const outputSpacing = spacing("206", "output", "{{ }}", /\{\{(?![-+]? )|(?<! -?)\}\}/);
export const commentSpacing = spacing("209", "comment", "{# #}", /\{#(?![-+]? )|(?<! [-+]?)#\}/);
