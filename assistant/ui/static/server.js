// Talking to the server, and telling the user how that went.

import { askForLogin } from "./login.js";
import { byId } from "./view.js";

const TOAST_MILLISECONDS = 8000;

/** A sentence in the user's language; the composer's form carries the few that scripts need. */
export const phrase = (name) => byId("message").dataset[name];

export async function request(method, path, body) {
  const json = JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value);
  checkSize(new Blob([json]).size);
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, { method, headers, body: json }).catch(() => null);
  if (response?.ok) return response;
  if (response?.status === 401 && (await askForLogin())) return request(method, path, body);
  const refusal = await response?.json().catch(() => null);
  throw new Error(refusal?.problem ?? phrase("offline"));
}

export function checkSize(bytes) {
  if (bytes > byId("message").dataset.limit) throw new Error(phrase("oversize"));
}

export async function reporting(work) {
  try {
    await work();
  } catch (error) {
    if (error.name !== "AbortError") toast(error.message, { tone: "warning" });
  }
}

let fading;
export function toast(text, { tone = "", long = false } = {}) {
  const box = byId("toast");
  box.className = tone;
  box.querySelector("span").textContent = text.replaceAll("`", "");
  // Showing it again lifts it above an open dialog.
  box.hidePopover();
  box.showPopover();
  clearTimeout(fading);
  fading = setTimeout(() => box.hidePopover(), TOAST_MILLISECONDS / (tone || long ? 1 : 4));
}
