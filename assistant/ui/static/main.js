// Connects the page's controls to their actions. An element names its action in `data-action`.

import * as answers from "./answers.js";
import * as composer from "./composer.js";
import * as dialogs from "./dialogs.js";
import { reporting } from "./server.js";
import * as sidebar from "./sidebar.js";
import { connect, openChat, show } from "./view.js";

const actions = { ...answers, ...composer.actions, ...dialogs, ...sidebar };

function act(element) {
  element.closest(".menu")?.hidePopover();
  reporting(() => actions[element.dataset.action](element));
}

/** Gradio calls this once it can take `follow` events. */
export function start(follow, watch) {
  watch("value", composer.prepare);
  connect(follow);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-action]");
  if (button) act(button);
  else if (target.id === "dialog") target.close();
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  act(event.target);
});

let typing;
document.addEventListener("input", ({ target }) => {
  if (target.id !== "query") return;
  clearTimeout(typing);
  typing = setTimeout(() => show({ query: target.value, shelf_pages: 1 }), 150);
});

addEventListener("hashchange", () => openChat(location.hash.slice(1)));
// Another tab or process may have written meanwhile.
addEventListener("focus", () => show());
