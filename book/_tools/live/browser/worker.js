// Python, away from the page's own thread, so that the page can end it. python.js starts it.
const folder = new URL(".", import.meta.url);
const tell = (message) => postMessage(JSON.stringify(message));
const python = load();

async function load() {
  const plainFetch = self.fetch;
  const contents = await (await plainFetch(new URL("contents.json", folder), { cache: "no-cache" })).json();
  let received = 0;
  async function count(stream) {
    for (let part; !(part = await stream.read()).done; ) {
      tell({ kind: "loading", share: (received += part.value.length) / contents.bytes });
    }
  }
  // Pyodide fetches its own files. It reports no progress, and waits for ever if one is missing.
  self.fetch = async (...request) => {
    try {
      const response = await plainFetch(...request);
      if (!response.ok) throw new Error(`${response.url} gave ${response.status}`);
      count(response.clone().body.getReader()).catch(fail);
      if (!response.url.endsWith(".wasm")) return response;
      return new Response(response.body, { headers: { "Content-Type": "application/wasm" } }); // whatever the server said
    } catch (error) {
      fail(error);
      throw error;
    }
  };
  const bytes = async (name, options) => (await fetch(new URL(name, folder), options)).arrayBuffer();
  const indexURL = new URL(`${contents.pyodide}/`, folder).href;
  const [pyodide, ...archives] = await Promise.all([
    Promise.all(["pyodide.js", "pyodide.asm.js"].map((name) => import(indexURL + name)))
      .then(([{ loadPyodide }, asm]) => loadPyodide({ indexURL, createPyodideModule: asm.default })),
    bytes(contents.numpy),
    bytes("book.zip", { cache: "no-cache" }),
  ]);
  self.fetch = plainFetch;
  for (const archive of archives) pyodide.unpackArchive(archive, "zip");
  return pyodide.pyimport("runner.run");
}

function fail(error) {
  tell({ kind: "failed", text: String(error) });
}

python.catch(fail);
onmessage = ({ data }) =>
  python.then((runner) => runner.run(data, (message) => postMessage(message))).then(() => tell({ kind: "done" }), fail);
