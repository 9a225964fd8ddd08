// What this tab shows. The chat's id is in the address, so it survives a reload or a restart.

import { keepLatestInView } from "./scroll.js";

export const view = { serial: 0, chat: location.hash.slice(1), pages: 1 };

let follow = () => {};

export const byId = (id) => document.getElementById(id);

export function connect(trigger) {
  follow = trigger;
  show();
}

/** Ask the server to draw the view, with these changes, for as long as anything in it moves. */
export function show(changes = {}) {
  Object.assign(view, changes).serial += 1;
  follow({ view: { ...view } });
}

export function openChat(chat) {
  if (location.hash.slice(1) !== chat) history.pushState(null, "", `/#${chat}`);
  if (view.chat !== chat) document.dispatchEvent(new Event("chatchange"));
  show({ chat, pages: view.chat === chat ? view.pages : 1 });
  document.body.classList.remove("side-open");
  keepLatestInView();
}
