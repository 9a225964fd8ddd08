// The buttons on an answer.

import { send } from "./composer.js";
import { saveAs } from "./files.js";
import { keepDistanceFromEnd } from "./scroll.js";
import { phrase, request, toast } from "./server.js";
import { byId, show, view } from "./view.js";

const turnOf = (element) => element.closest("[data-turn]").dataset.turn;

function sourceOf(button) {
  const figure = button.closest(".source");
  const edited = figure.matches(".editing") && figure.querySelector("textarea").value;
  return { ...figure.dataset, code: edited || figure.querySelector("pre code").textContent };
}

export async function copy(button) {
  const { code } = sourceOf(button);
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(code);
  } else {
    // A page on the local network is not a secure context, so it has only the old way.
    const put = (event) => {
      event.clipboardData.setData("text/plain", code);
      event.preventDefault();
    };
    document.addEventListener("copy", put, { once: true });
    document.execCommand("copy");
  }
  toast(phrase("copied"));
}

export function download(button) {
  const { name, code } = sourceOf(button);
  saveAs(name, code);
}

export function run(button) {
  const { code, language } = sourceOf(button);
  let fence = "```";
  while (code.includes(fence)) fence += "`";
  byId("dialog").close();
  return send({ text: `${fence}${language}\n${code.replace(/\r?\n$/, "")}\n${fence}`, tool: "run_code" });
}

export async function save(button) {
  const { code, language } = sourceOf(button);
  toast((await (await request("POST", "snippets", { code, language })).json()).notice);
  show();
}

export function unfold(button) {
  const label = button.querySelector("span");
  [label.textContent, button.dataset.other] = [button.dataset.other, label.textContent];
  button.parentElement.classList.toggle("folded");
}

export const say = ({ dataset: { text, tool } }) => send({ text, tool });

export const retry = (button) => send({ redo: turnOf(button) });

export function chooseTool(button) {
  const menu = byId("tools");
  menu.dataset.turn = turnOf(button);
  menu.showPopover();
  const { left, top } = button.getBoundingClientRect();
  menu.style.left = `${Math.max(8, Math.min(left, innerWidth - menu.offsetWidth - 8))}px`;
  menu.style.top = `${Math.max(8, top - menu.offsetHeight - 4)}px`;
  menu.querySelector("button").focus();
}

export const useTool = (button) => send({ redo: turnOf(button), tool: button.dataset.tool });

export function showEarlier() {
  keepDistanceFromEnd();
  show({ pages: view.pages + 2 });
}
