// Asks for the password again without leaving the page, so that nothing typed on it is lost.

import { byId } from "./view.js";

let asking = null;

/** Resolves to whether the user logged in. Requests that are refused together share one question. */
export function askForLogin() {
  const dialog = byId("login");
  asking ??= new Promise((resolve) => {
    dialog.returnValue = "";
    dialog.showModal();
    dialog.onclose = () => {
      asking = null;
      dialog.querySelector("form").reset();
      dialog.querySelector("[role=alert]").textContent = "";
      resolve(dialog.returnValue === "admitted");
    };
  });
  return asking;
}

export async function logIn(form) {
  const body = new URLSearchParams(new FormData(form));
  const response = await fetch("/", { method: "POST", body, redirect: "manual" }).catch(() => null);
  if (response?.type === "opaqueredirect") return byId("login").close("admitted");
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  const problem = page.querySelector("[role=alert]")?.textContent ?? byId("message").dataset.offline;
  form.querySelector("[role=alert]").textContent = problem;
}

export const cancelLogin = () => byId("login").close();
