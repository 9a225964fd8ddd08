// The message box: its keys, pastes, dropped files and draft.

import { asUpload, pickFiles } from "./files.js";
import { phrase, reporting, request } from "./server.js";
import { byId, openChat, view } from "./view.js";

// A textarea that holds more than this makes every keystroke slow.
const LONG_PASTE = 30_000;

// Files as `{name, content}`, and long pastes as `{name, text}`.
let attached = [];
let editedTurn = null;
let recalled = { back: 0, text: "" };
let sending = Promise.resolve();

/** Send in order, so that a quick second message finds the chat that the first one began. */
export function send(message) {
  const sent = sending.then(async () => {
    const response = await request("POST", "messages", { chat: view.chat, ...message });
    openChat((await response.json()).chat);
  });
  sending = sent.catch(() => {});
  return sent;
}

export function prepare() {
  document.documentElement.lang = byId("message").lang;
  fill(sessionStorage.getItem("draft") ?? "");
}

function fill(text) {
  const box = byId("text");
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  // On a phone, focus would raise the keyboard over the answer.
  if (matchMedia("(hover)").matches) box.focus();
}

function setAttached(items) {
  attached = items;
  const chips = items.map(({ name }, index) => {
    const chip = byId("chip").content.querySelector("button").cloneNode(true);
    chip.querySelector("span").textContent = name;
    chip.dataset.index = index;
    return chip;
  });
  byId("attached").replaceChildren(...chips);
}

function setEdited(turn) {
  editedTurn = turn;
  byId("editing").hidden = !turn;
}

const asPaste = (text) => ({ name: `${phrase("pasted")} · ${Math.ceil(text.length / 1000)} KB`, text });

async function addFiles(files) {
  const uploads = await Promise.all([...files].map(asUpload));
  setAttached([...attached, ...uploads]);
}

async function load(turn) {
  const text = await (await request("GET", `chats/${view.chat}/turns/${turn}`)).text();
  const long = text.length > LONG_PASTE;
  setAttached([...attached.filter((item) => !item.text), ...(long ? [asPaste(text)] : [])]);
  fill(long ? "" : text);
}

async function recall() {
  const back = byId("text").value ? recalled.back + 1 : 1;
  const turn = [...document.querySelectorAll(".sent")].at(-back)?.dataset.turn;
  if (!turn) return;
  await load(turn);
  recalled = { back, text: byId("text").value };
}

export const actions = {
  async submitMessage() {
    const [typed, items, redo] = [byId("text").value, attached, editedTurn];
    if (!typed.trim() && !items.length) return;
    const text = [typed, ...items.map((item) => item.text)].filter(Boolean).join("\n");
    fill("");
    setAttached([]);
    setEdited(null);
    try {
      await send({ text, files: items.filter((item) => !item.text), redo });
    } catch (error) {
      fill([typed, byId("text").value].filter(Boolean).join("\n"));
      setAttached([...items, ...attached]);
      setEdited(redo);
      throw error;
    }
  },
  async edit(button) {
    const { turn } = button.closest("[data-turn]").dataset;
    await load(turn);
    setEdited(turn);
  },
  cancelEdit() {
    setEdited(null);
    setAttached([]);
    fill("");
  },
  attach: async () => addFiles(await pickFiles({ multiple: true })),
  detach: (chip) => setAttached(attached.toSpliced(chip.dataset.index, 1)),
  stop: () => sending.then(() => view.chat && request("POST", `chats/${view.chat}/stop`)),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  // Safari ends a composition just before its Enter, and marks that key with code 229.
  if (event.isComposing || event.keyCode === 229) return;
  if (key === "Escape" && !document.querySelector("dialog[open], .menu:popover-open")) {
    reporting(actions.stop);
  } else if (target.id === "text" && key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    target.form.requestSubmit();
  } else if (target.id === "text" && key === "ArrowUp" && !attached.length) {
    if (!target.value || target.value === recalled.text) reporting(recall);
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.id !== "text") return;
  target.classList.toggle("multiline", target.value.includes("\n"));
  target.style.height = "auto";
  target.style.height = `${target.scrollHeight}px`;
  sessionStorage.setItem("draft", target.value);
});

document.addEventListener("paste", (event) => {
  if (event.target.id !== "text") return;
  const text = event.clipboardData.getData("text");
  if (text.length > LONG_PASTE) {
    event.preventDefault();
    setAttached([...attached, asPaste(text)]);
  } else if (!text) {
    reporting(() => addFiles(event.clipboardData.files));
  }
});

document.addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});

document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  reporting(() => addFiles(event.dataTransfer.files));
});

document.addEventListener("chatchange", () => setEdited(null));
