// The least that any tool in Node must do: find the SLS files under the working folder, and read them.
import { readFileSync } from "node:fs";
import glob from "fast-glob";

let characters = 0;
for (const path of glob.sync("**/*.sls", { dot: true, followSymbolicLinks: false }))
  characters += readFileSync(path, "utf8").length;
console.log(characters);
