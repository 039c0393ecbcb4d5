// Loads the command's chunks, each with the bytecode that the build saved beside it. Node 20 cannot do that itself.
const { readFileSync } = require("node:fs");
const { basename, dirname, resolve } = require("node:path");
const { Script } = require("node:vm");

const bytecodeFile = (file) => file.replace(/\.cjs$/, ".bytecode");

/** V8 passes over bytecode that another version of it made, and compiles the source. */
function compile(file, cachedData) {
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(file, "utf8")}\n})`;
  return new Script(source, { filename: `salt-codemod/${basename(file)}`, cachedData });
}

const loaded = new Map();

function load(file) {
  if (!loaded.has(file)) {
    const module = { exports: {} };
    loaded.set(file, module);
    const folder = dirname(file);
    const own = (name) => (name.startsWith("./") ? load(resolve(folder, name)) : require(name));
    compile(file, readFileSync(bytecodeFile(file))).runInThisContext()(
      module.exports,
      own,
      module,
      file,
      folder,
    );
  }
  return loaded.get(file).exports;
}

module.exports = { bytecodeFile, compile, load };
