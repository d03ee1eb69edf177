// The bar above JupyterLite: what Python is doing, and three buttons for the open notebook.
const find = (selector) => document.querySelector(selector);
const requested = new URLSearchParams(location.search).get("path") ?? "01-theory.ipynb";
const frame = find("iframe");
const published = new Set(); // The paths of the site's own files and folders.
const pause = () => new Promise((resolve) => setTimeout(resolve, 100));

function explainServing() {
  const site = decodeURIComponent(new URL("..", location).pathname).replace(/\/$/, "");
  const onWindows = /^\/\w:/.test(site);
  const serve = "-m http.server 8000 --bind 127.0.0.1 --directory";
  find("#command").textContent = onWindows
    ? `py ${serve} "${site.slice(1)}"`
    : `python3 ${serve} '${site.replaceAll("'", "'\\''")}'`;
  find("#served").href = `http://127.0.0.1:8000/lite/run.html${location.search}`;
  find("main").hidden = false;
}

function tell(text) {
  Object.assign(find("#notice"), { textContent: text, hidden: !text });
}

function showState(text, loading = false) {
  find("#state").textContent = text;
  find("progress").hidden = !loading;
}

// Other tabs of the book use the same channel, so a page heeds it only while it is waiting.
function followLoading() {
  const news = new BroadcastChannel(new URL("python/pyodide.mjs", location).href);
  news.onmessage = ({ data: { step, share, failure, host } }) => {
    if (find("progress").hidden) return;
    if (failure) {
      showState("Python did not load.");
      tell(`Check that you can reach ${host}, and reload this page. (${failure})`);
    } else {
      find("progress").value = share;
      showState(`Loading ${step}…`, true);
    }
  };
}

function followKernel(app) {
  const session = app.shell.currentWidget?.sessionContext;
  const status = session?.kernelDisplayStatus;
  if (status === "idle") showState("Python is ready.");
  else if (status === "busy") showState("Running…");
  else if (!session || (session.hasNoKernel && session.isReady)) showState("");
  else if (find("progress").hidden) showState("Starting Python…", true);
}

const fromSite = async (path) => (await fetch(encodeURI(path), { cache: "no-cache" })).json();

async function listSite(folder = "") {
  for (const { path, type } of (await fromSite(`api/contents/${folder}all.json`)).content) {
    published.add(path);
    if (type === "directory") await listSite(`${path}/`);
  }
}

// JupyterLite asks the site about every folder, and about every path in an error message. That
// would tell it the names of a reader's own files, so such questions are answered here.
function keepNamesPrivate() {
  const ask = frame.contentWindow.fetch;
  frame.contentWindow.fetch = async (request, options) => {
    const address = String(request.url ?? request);
    if (address.includes("/api/resolvePath")) return new Response("{}", { status: 404 });
    const folder = address.match(/\/api\/contents\/(.+)\/all\.json$/)?.[1];
    const isOwn = folder && !published.has(decodeURIComponent(folder));
    return isOwn ? new Response('{"content": []}') : ask(request, options);
  };
}

async function followNotebook(app) {
  const panel = app.shell.currentWidget;
  for (const button of document.querySelectorAll("button")) button.disabled = true;
  followKernel(app);
  if (!panel?.sessionContext || !panel.context) return;
  const { context, sessionContext } = panel;
  sessionContext.statusChanged.connect(() => followKernel(app));
  history.replaceState(null, "", `?path=${encodeURIComponent(context.path)}`);
  document.title = `${panel.title.label}: K-Means, Step by Step`;
  await context.ready;
  const latest = published.has(context.path) && (await fromSite(`files/${context.path}`)).metadata.edition;
  if (panel !== app.shell.currentWidget) return;
  find("#run").disabled = find("#download").disabled = false;
  find("#reset").disabled = !latest;
  if (latest && latest !== context.model.getMetadata("edition")) {
    tell("This is your saved copy. The book has a newer edition of it, which Start over brings.");
  }
}

// The command leaps to the last cell, and the reader would lose their place.
async function runAll(app) {
  const { content: notebook, sessionContext } = app.shell.currentWidget;
  await sessionContext.ready;
  const place = notebook.activeCellIndex;
  app.commands.execute("notebook:run-all-cells");
  notebook.activeCellIndex = place;
  notebook.scrollToItem(place);
}

function download(app) {
  const { context, title } = app.shell.currentWidget;
  const href = URL.createObjectURL(new Blob([context.model.toString()], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: title.label }).click();
}

async function startOver(app) {
  const { context, title } = app.shell.currentWidget;
  const question = `Throw away your work in ${title.label}? To keep it, cancel and download it first.`;
  if (!confirm(question)) return;
  await app.serviceManager.contents.delete(context.path); // The site's own copy then shows again.
  await context.revert();
  location.reload(); // Python must forget the old answers, too.
}

// Left alone, a table that is dropped on a cell would be pasted into it.
function acceptDrops(app) {
  const files = [...app.shell.widgets("left")].find(({ id }) => id === "filebrowser").model;
  const isOurs = ({ dataTransfer }) =>
    [...dataTransfer.items].some(({ kind, type }) => kind === "file" && !type.startsWith("image/"));
  for (const target of [window, frame.contentWindow]) {
    target.addEventListener("dragover", (event) => isOurs(event) && event.preventDefault(), true);
    target.addEventListener("drop", async (event) => {
      if (!isOurs(event)) return;
      event.preventDefault();
      event.stopPropagation();
      for (const file of [...event.dataTransfer.files]) {
        await files.upload(file).then(
          () => tell(`Added "${file.name}". It stays in this browser, on this machine.`),
          (error) => tell(`"${file.name}" was not added. ${error.message ?? error}`),
        );
      }
    }, true);
  }
}

async function start() {
  find("header").hidden = frame.hidden = false;
  followLoading();
  await listSite();
  // Given a path, JupyterLite also shows the list of files, which would fill a phone.
  const onPhone = innerWidth < 700;
  frame.src = `lab/index.html?mode=single-document&path=${onPhone ? "" : encodeURIComponent(requested)}`;
  await new Promise((resolve) => (frame.onload = resolve));
  keepNamesPrivate();
  while (!frame.contentWindow.jupyterapp) await pause();
  const app = frame.contentWindow.jupyterapp;
  await app.restored;
  if (onPhone) {
    await app.commands.execute("docmanager:open", { path: requested });
    app.shell.collapseLeft();
  }
  if (!navigator.serviceWorker) {
    tell("Here Python cannot open files of your own: that takes an https address, in a window that is not private.");
  }
  find("#run").onclick = () => runAll(app);
  find("#download").onclick = () => download(app);
  find("#reset").onclick = () => startOver(app);
  acceptDrops(app);
  app.shell.currentChanged.connect(() => followNotebook(app));
  followNotebook(app);
}

if (location.protocol === "file:") explainServing();
else addEventListener("load", start);
