import { defineTransform, labelOf, prefilter } from "salt-codemod/internal";
import { argumentSharing } from "../argument-sharing.ts";
import { renameArgument } from "../renaming.ts";

export default defineTransform({
  name: "formatter-to-serializer",
  summary: "Give file.serialize its serializer by the newer name",
  description:
    "`serializer` has been the name of `formatter` since 3002. Both work, but giving both is an error.",
  example: {
    command: "salt-codemod apply formatter-to-serializer",
    before: "/etc/app.json:\n  file.serialize:\n    - formatter: json\n",
    after: "/etc/app.json:\n  file.serialize:\n    - serializer: json\n",
  },
  limits: ["It leaves a state that `extend` or `use` could reach, since that could end up with both names."],
  since: "3002",
  select: { function: "file.serialize", arg: "formatter", whole: true },
  prefilter: prefilter.key("formatter"),
  file(document, context) {
    for (const call of document.selected) {
      const sharing = argumentSharing(call, context.tree);
      if (sharing)
        context.info(
          call,
          "not-converted",
          `${labelOf(call)} keeps \`formatter\`, which still works: ${sharing}`,
        );
      else renameArgument(call, { from: "formatter", to: "serializer", conflicts: true }, context);
    }
  },
});
