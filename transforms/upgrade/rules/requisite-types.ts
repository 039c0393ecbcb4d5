import { defineTransform, isRequisiteKeyword, prefilter, type ScalarQuery } from "salt-codemod/internal";
import { eachScalar, ownerOf } from "../argument-rule.ts";

const DOTTED: ScalarQuery = {
  prefilter: prefilter.value(/(?!\[|\{\}|#|\{%)\S/, /\.[a-z_]+/),
  isCandidate: (scalar, { key, name = "", scalars }) =>
    scalar === key && /^[^.]+\./.test(name) && scalars.length > 0,
  accepts: ({ argument, depth }) => depth === 1 && isRequisiteKeyword(argument),
};

export default defineTransform({
  name: "requisite-types",
  summary: "Drop the function from a requisite's type",
  description:
    "A requisite names a state's module alone. With `pkg.installed: nginx` in one, nothing compiles.",
  example: {
    command: "salt-codemod apply requisite-types",
    before: "nginx:\n  service.running:\n    - require:\n      - pkg.installed: nginx\n",
    after: "nginx:\n  service.running:\n    - require:\n      - pkg: nginx\n",
  },
  ...eachScalar(DOTTED, (found, { change }) => {
    const { text } = found.scalar;
    const [module = ""] = text.split(".");
    change(
      `turn the requisite type ${text} into ${module} in ${ownerOf(found)}`,
      found.replaceText(text, module),
    );
  }),
});
