// The dialogs for a chat, a snippet and the settings. The server draws them.

import { request } from "./server.js";
import { byId, openChat, show, view } from "./view.js";

let opened = {};

function fieldsOf(form) {
  const named = [...form.elements].filter(({ name }) => name);
  const entries = named.map((it) => [it.name, it.type === "checkbox" ? it.checked : it.value]);
  return Object.fromEntries(entries);
}

export async function openDialog({ dataset: { path } }) {
  const dialog = byId("dialog");
  dialog.innerHTML = await (await request("GET", path)).text();
  opened = fieldsOf(dialog.querySelector("form"));
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("[autofocus]")?.focus();
}

export const close = () => byId("dialog").close();

export function changesIn(form) {
  return Object.fromEntries(Object.entries(fieldsOf(form)).filter(([name, value]) => value !== opened[name]));
}

export async function submitChanges(form) {
  const changes = changesIn(form);
  if (Object.keys(changes).length) await request("PUT", form.dataset.path, changes);
  close();
  if (form.dataset.path === "settings" && changes.language) location.reload();
  else show();
}

export async function deleteChat({ dataset }) {
  if (!confirm(dataset.confirm)) return;
  await request("DELETE", `chats/${dataset.chat}`);
  close();
  openChat(view.chat === dataset.chat ? "" : view.chat);
}

// A selection that is dragged past the edge also ends in a click on the backdrop.
let pressed;
document.addEventListener("pointerdown", ({ target }) => (pressed = target));
document.addEventListener("click", ({ target }) => {
  if (target.id === "dialog" && target === pressed) close();
});
