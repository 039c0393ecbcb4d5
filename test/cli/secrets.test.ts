import { expect, test } from "vitest";
import { tree } from "./support.ts";

const FILES = {
  "pillar/top.sls": "base:\n  '*': [p]\n",
  "pillar/p.sls": "app:\n  port: hunter2\n  listen: hunter2\nstale: hunter2\n",
  "salt/top.sls": "base:\n  '*': [a]\n",
  "salt/a.sls":
    "s:\n  salt.state:\n    - tgt: {{ pillar.app | json }}\n    - pillar: {app: {listen: hunter2}}\n",
};

test.each(
  ["text", "html"].flatMap((format) => [
    ["rename-key --from app:port --to app:listen", format],
    ["remove-unused --kind key", format],
    ["set-key pillar --key app:port:tcp --value 1", format],
  ]),
)("the diagnostics of %s show no value of pillar, as %s", (command, format) => {
  const { stdout, stderr } = tree(FILES).run(["apply", ...command.split(" "), "--format", format]);
  expect(stdout + stderr).toContain("p.sls");
  expect(stdout + stderr).not.toContain("hunter2");
});
