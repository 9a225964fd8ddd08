// The dialogs for a chat, a snippet and the settings. The server draws them.

import { request, toast } from "./server.js";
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
  dialog.showModal();
}

export const close = () => byId("dialog").close();

/** Only what was changed is sent: a textarea would rewrite the line ends of untouched code. */
export async function submitChanges(form) {
  const changed = Object.entries(fieldsOf(form)).filter(([name, value]) => value !== opened[name]);
  const changes = Object.fromEntries(changed);
  if (changed.length) await request("PUT", form.dataset.path, changes);
  close();
  if (form.dataset.path === "settings" && changes.language) location.reload();
  else show();
}

export function editCode(button) {
  const figure = button.closest(".source");
  figure.classList.add("editing");
  figure.querySelector("textarea").focus();
}

export async function deleteChat({ dataset }) {
  if (!confirm(dataset.confirm)) return;
  await request("DELETE", `chats/${dataset.chat}`);
  close();
  openChat(view.chat === dataset.chat ? "" : view.chat);
}

export async function deleteSnippet({ dataset: { id } }) {
  const { notice } = await (await request("DELETE", `snippets/${id}`)).json();
  close();
  toast(notice, { undo: id });
  show();
}

export async function restoreSnippet({ dataset: { id } }) {
  await request("POST", `snippets/${id}/restore`);
  byId("toast").hidePopover();
  show();
}
