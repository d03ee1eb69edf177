// The kernel takes this file for Pyodide. It loads the real one and then all that the notebooks
// import, so that none of them needs a cell for setting up.
const { home, packages } = $SETTINGS;
const indexURL = new URL(home, import.meta.url).href;
const news = new BroadcastChannel(import.meta.url); // run.js shows it

async function library() {
  // A new edition of the site must not meet the last one's library.
  const response = await fetch(new URL("library.zip", import.meta.url), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
  return response.arrayBuffer();
}

async function load(options) {
  const steps = ["Python", ...packages, "kmeans_lib"];
  const announce = (step) => news.postMessage({ step, share: steps.indexOf(step) / steps.length });

  announce("Python");
  const real = await import(`${indexURL}pyodide.mjs`);
  // The page shows that Python is busy, so the library need not say so among the results.
  const pyodide = await real.loadPyodide({ ...options, indexURL, env: { KMEANS_PROGRESS: "0" } });
  for (const name of packages) {
    announce(name);
    const errors = []; // loadPackage reports a failed download, and does not throw.
    await pyodide.loadPackage(name, { errorCallback: (message) => errors.push(message) });
    if (errors.length) throw new Error(errors.at(-1));
  }
  announce("kmeans_lib");
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(await library(), "zip", { extractDir });
  return pyodide;
}

export async function loadPyodide(options) {
  try {
    return await load(options);
  } catch (error) {
    news.postMessage({ failure: error.message, host: new URL(indexURL).host });
    throw error;
  }
}
