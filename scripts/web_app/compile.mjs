// Compiles Python with the Pyodide that will run it: node compile.mjs FOLDER
// The folder holds Pyodide and `sources.zip`, and gets `compiled.zip`.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const folder = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")).href);
// With a fixed seed the same sources give the same bytes, so an update fetches only what changed.
// Tracebacks keep their lines, but not their columns, which would add a fifth to the download.
const env = { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" };
const pyodide = await loadPyodide({ indexURL: folder, env });
pyodide.FS.writeFile("/sources.zip", readFileSync(join(folder, "sources.zip")));
pyodide.runPython(`
import marshal
from importlib.util import MAGIC_NUMBER
from zipfile import ZipFile

# The header of bytecode that is never compared with a source file (PEP 552).
header = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
with ZipFile("/sources.zip") as sources, ZipFile("/compiled.zip", "w") as compiled:
    for name in sources.namelist():
        code = compile(sources.read(name), name, "exec", dont_inherit=True, optimize=2)
        compiled.writestr(name + "c", header + marshal.dumps(code))
`);
writeFileSync(join(folder, "compiled.zip"), pyodide.FS.readFile("/compiled.zip"));
