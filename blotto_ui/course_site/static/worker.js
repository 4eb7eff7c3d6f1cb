// Starts Python, and passes the page's requests to blotto_ui/course_site/requests.py.
const plainFetch = self.fetch;
// Half of NumPy's wheel is tests, stubs and headers, and unpacking them would delay the start.
const UNPACK = `
import io, re, zipfile
def unpack(buffer):
    archive = zipfile.ZipFile(io.BytesIO(buffer.to_bytes()))
    unused = re.compile(r"/tests/|[.](pyi|h|a)$")
    archive.extractall(members=[name for name in archive.namelist() if not unused.search(name)])
unpack`;

// Pyodide fetches its own files, so this is where to count them.
function countDownloads(total) {
  let loaded = 0;
  self.fetch = async (address) => {
    const response = await plainFetch(address);
    if (!response.ok) throw new Error(`${address}: ${response.status}`);
    const transform = (chunk, stream) => {
      postMessage({ progress: (loaded += chunk.length) / total });
      stream.enqueue(chunk);
    };
    // WebAssembly insists on a type that not every file server sends.
    const headers = { "Content-Type": "application/wasm" };
    return new Response(response.body.pipeThrough(new TransformStream({ transform })), { headers });
  };
}

async function start({ pyodide: folder, archives, bytes, version, course, examples }) {
  countDownloads(bytes);
  const address = (name) => (name.endsWith(".whl") ? name : `${name}?${version}`);
  const fetched = Promise.all(archives.map(async (name) => (await fetch(address(name))).arrayBuffer()));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(`./${folder}/pyodide.js`),
    import(`./${folder}/pyodide.asm.js`),
  ]);
  const indexURL = new URL(`${folder}/`, location).href;
  const [pyodide, buffers] = await Promise.all([loadPyodide({ indexURL, createPyodideModule, stderr: console.error }), fetched]);
  const unpack = pyodide.runPython(UNPACK);
  for (const buffer of buffers) unpack(buffer);
  const site = pyodide.pyimport("blotto_ui.course_site.requests").Site(course, pyodide.toPy(examples));
  return (request) => {
    const given = request.map((each) => pyodide.toPy(each));
    try {
      return JSON.parse(site.respond_in_json(...given));
    } finally {
      given.forEach((each) => each.destroy?.());
    }
  };
}

let respond;
onmessage = async ({ data }) => {
  try {
    if (respond) return postMessage({ reply: respond(data) });
    respond = await start(data);
    postMessage({ isReady: true });
  } catch (error) {
    console.error(error);
    postMessage({ hasFailed: true });
  }
};
