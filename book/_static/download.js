// From file://, a browser shows a notebook's raw text and will not save it. A script can.
const notebookLink = document.querySelector("a[data-script]");

function saveNotebook(text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  const download = notebookLink.pathname.split("/").at(-1);
  Object.assign(document.createElement("a"), { href, download }).click();
}

notebookLink.addEventListener("click", (event) => {
  if (location.protocol !== "file:") return;
  event.preventDefault();
  const src = notebookLink.dataset.script;
  document.head.append(Object.assign(document.createElement("script"), { src }));
});
