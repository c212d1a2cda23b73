// Runs Python on Pyodide at export time:  node node.mjs PYODIDE STDLIB CODE [PLACE FOLDER]...
// Each FOLDER of this machine appears to the code at its PLACE.
import { pathToFileURL } from "node:url";

const [home, stdLibURL, code, ...mounts] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${home}/pyodide.mjs`));
// Bytecode without column numbers is a fifth smaller.
const env = { PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" };
const pyodide = await loadPyodide({ stdLibURL, env });
while (mounts.length) pyodide.mountNodeFS(mounts.shift(), mounts.shift());
try {
  await pyodide.runPythonAsync(code);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
