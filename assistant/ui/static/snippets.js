// The snippet editor. An edit stays in this tab until it is saved or discarded, however the
// dialog closes.

import { changesIn, close, openDialog } from "./dialogs.js";
import { request, toast } from "./server.js";
import { byId, show } from "./view.js";

const editor = () => document.querySelector("#dialog .editor");
const keyOf = (form) => `unsaved ${form.dataset.path}`;

export async function openSnippet(source) {
  await openDialog(source);
  const form = editor();
  const unsaved = JSON.parse(sessionStorage.getItem(keyOf(form)));
  if (!unsaved) return;
  for (const [name, value] of Object.entries(unsaved.changes)) form.elements[name].value = value;
  if ("code" in unsaved.changes) editCode();
  form.classList.add(unsaved.version === form.dataset.version ? "resumed" : "overtaken");
}

export function editCode() {
  editor().querySelector(".source").classList.add("editing");
  editor().elements.code.focus();
}

export async function saveSnippet(form) {
  const { path, version } = form.dataset;
  const changes = changesIn(form);
  if (!version) {
    toast((await (await request("POST", "snippets", changes)).json()).notice);
  } else if (Object.keys(changes).length) {
    const { saved } = await (await request("PUT", `${path}?version=${version}`, changes)).json();
    if (!saved) {
      keep(form);
      return openSnippet(form);
    }
  }
  discardEdits();
  show();
}

export function discardEdits() {
  sessionStorage.removeItem(keyOf(editor()));
  close();
}

export async function deleteSnippet({ dataset: { id } }) {
  await request("DELETE", `snippets/${id}`);
  show();
  await openDialog({ dataset: { path: "snippets/deleted" } });
}

export async function restoreSnippet({ dataset: { id } }) {
  await request("POST", `snippets/${id}/restore`);
  close();
  show();
}

function keep(form) {
  const unsaved = { version: form.dataset.version, changes: changesIn(form) };
  if (Object.keys(unsaved.changes).length) sessionStorage.setItem(keyOf(form), JSON.stringify(unsaved));
  else sessionStorage.removeItem(keyOf(form));
}

document.addEventListener("input", ({ target }) => target.closest(".editor") && keep(target.form));

document.addEventListener(
  "close",
  ({ target }) => {
    const form = target === byId("dialog") && editor();
    if (form && sessionStorage.getItem(keyOf(form))) toast(form.dataset.kept, { long: true });
  },
  true,
);
