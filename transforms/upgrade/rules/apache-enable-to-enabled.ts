import { defineTransform, labelOf, prefilter } from "salt-codemod/internal";

export default defineTransform({
  name: "apache-enable-to-enabled",
  summary: "Call the Apache states enabled and disabled",
  description: "`apache_module`, `apache_conf` and `apache_site` lost `enable` and `disable` in 2017.7.",
  example: {
    command: "salt-codemod apply apache-enable-to-enabled",
    before: "rewrite:\n  apache_module.enable\n",
    after: "rewrite:\n  apache_module.enabled\n",
  },
  since: "2017.7",
  select: { function: "apache_{module,conf,site}.{enable,disable}" },
  prefilter: prefilter.call(
    ...["module", "conf", "site"].flatMap((kind) => [`apache_${kind}.enable`, `apache_${kind}.disable`]),
  ),
  file(document, { change }) {
    for (const call of document.selected)
      change(`turn ${labelOf(call)} into ${call.function}d`, call.rename(`${call.function}d`));
  },
});
