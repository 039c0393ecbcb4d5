import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { BIN, tree } from "../cli/support.ts";
import { scratch } from "../support/scratch.ts";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const hasNewLsp = (nvim) =>
  spawnSync(nvim, ["--clean", "--headless", "+lua os.exit(vim.lsp.enable and 0 or 1)"]).status === 0;
const NVIM = [here("../../.venv/nvim/bin/nvim"), "nvim"].find(hasNewLsp);

test.skipIf(!NVIM)("serves real Neovim, set up as the manual says", () => {
  const { root, env, read } = tree({
    "salt/top.sls": "base:\n  '*':\n    - site\n",
    "salt/web.sls": "# The server\nnginx:\n  pkg.installed:\n    - name: nginx-full\n",
    "salt/site.sls":
      "include:\n  - web\n\nsite:\n  cmd.rnu:\n    - require: [{id: é😀}, {pkg: nginx}]\n\né😀:\n  test.nop\n",
  });
  const home = scratch({
    "init.lua": /```lua\n(.*?)```/s.exec(readFileSync(here("../../docs/editors.md"), "utf8"))[1],
    "salt-codemod": `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`,
  });
  chmodSync(join(home, "salt-codemod"), 0o755);
  const { stdout, stderr } = spawnSync(
    NVIM,
    ["--headless", "-u", join(home, "init.lua"), "-S", here("neovim.lua"), "+cquit"],
    {
      cwd: root,
      env: { ...env, PATH: `${home}:${env.PATH}` },
      encoding: "utf8",
      timeout: 150_000,
    },
  );
  expect(stdout, stderr).toMatch(/^\{/);
  expect(JSON.parse(stdout)).toEqual({
    diagnostics: [[5, "unknown-function"]],
    definition: ["salt/web.sls", 2],
    completions: expect.arrayContaining(["refresh", "require"]),
  });
  expect(read("salt/site.sls")).toContain("[{id: é😀}, {pkg: server}]");
  expect(read("salt/web.sls")).toContain("\nserver:\n");
});
