// The message box: its keys, pastes, dropped files and draft.

import { storeDrafts, storedDrafts } from "./drafts.js";
import { asUpload, pickFiles } from "./files.js";
import { phrase, reporting, request } from "./server.js";
import { byId, drawn, openChat, view } from "./view.js";

// A textarea that holds more than this makes every keystroke slow.
const LONG_PASTE = 30_000;

// `attached` holds files as `{name, content}`, those of a sent message as `{name, chat, turn, index}`,
// and long pastes as `{name, text}`. `edits` is `{chat, turn}`, and `touched` says that it was changed.
const BLANK = { text: "", attached: [], edits: null, touched: false };

let draft = BLANK;
// What was in the box when Edit was pressed.
let aside = BLANK;
// Drafts that were sent, until the server has them.
const underway = new Set();
let recalled = { back: 0, text: "" };
let sending = Promise.resolve();
let restoring;

/** Send in order, so that a quick second message finds the chat that the first one began. */
function post(message) {
  const sent = sending.then(async () => {
    const response = await request("POST", "messages", { chat: view.chat, ...message });
    openChat((await response.json()).chat);
  });
  sending = sent.catch(() => {});
  return sent;
}

/** For a button, whose work is not done until the page shows the message. */
export const send = (message) => post(message).then(drawn);

export async function prepare() {
  document.documentElement.lang = byId("message").lang;
  await (restoring ??= restore());
  draw();
}

async function restore() {
  const [inBox = BLANK, setAside = BLANK, ...unsent] = await storedDrafts();
  aside = setAside;
  fill(merged(...unsent, inBox, draft));
  if (draft.edits?.chat !== view.chat) leaveEdit();
}

const merged = (...drafts) => ({
  text: drafts.map(({ text }) => text).filter(Boolean).join("\n"),
  attached: drafts.flatMap(({ attached }) => attached),
  edits: drafts.find(({ edits }) => edits)?.edits ?? null,
  touched: drafts.some(({ touched }) => touched),
});

/** The draft as a new message. An edit that changed nothing is not worth keeping. */
const ownWords = () => (draft.edits && !draft.touched ? BLANK : { ...draft, edits: null });

const store = () => reporting(() => storeDrafts([draft, aside, ...underway]));

function draw() {
  const box = byId("text");
  if (box.value !== draft.text) box.value = draft.text;
  box.classList.toggle("multiline", draft.text.includes("\n"));
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
  const chips = draft.attached.map(({ name }, index) => {
    const chip = byId("chip").content.querySelector("button").cloneNode(true);
    chip.querySelector("span").textContent = name;
    chip.dataset.index = index;
    return chip;
  });
  byId("attached").replaceChildren(...chips);
  byId("editing").hidden = !draft.edits;
  byId("aside").hidden = !aside.text && !aside.attached.length;
  store();
}

function change(changes) {
  draft = { ...draft, ...changes, touched: true };
  draw();
}

function fill(next) {
  draft = next;
  draw();
  // On a phone, focus would raise the keyboard over the answer.
  if (matchMedia("(hover)").matches) byId("text").focus();
}

/** Bring back what was set aside, after any `kept` draft. */
function resume(kept = BLANK) {
  const next = merged(kept, aside);
  aside = BLANK;
  fill(next);
}

const leaveEdit = () => draft.edits && resume(ownWords());

const asPaste = (text) => ({ name: `${phrase("pasted")} · ${Math.ceil(text.length / 1000)} KB`, text });

const asDraft = (text) => (text.length > LONG_PASTE ? { ...BLANK, attached: [asPaste(text)] } : { ...BLANK, text });

async function addFiles(files) {
  const uploads = await Promise.all([...files].map(asUpload));
  change({ attached: [...draft.attached, ...uploads] });
}

const sentIn = async ({ chat, turn }) => (await request("GET", `chats/${chat}/turns/${turn}`)).json();

async function recall() {
  const before = draft;
  const back = draft.text ? recalled.back + 1 : 1;
  const turn = [...document.querySelectorAll(".sent")].at(-back)?.dataset.turn;
  if (!turn) return;
  const { text } = await sentIn({ chat: view.chat, turn });
  if (draft !== before) return;
  fill({ ...asDraft(text), edits: draft.edits });
  recalled = { back, text: draft.text };
}

async function deliver(sent) {
  const text = [sent.text, ...sent.attached.map((item) => item.text)].filter(Boolean).join("\n");
  underway.add(sent);
  resume();
  try {
    await post({ text, files: sent.attached.filter((item) => !item.text), redo: sent.edits?.turn });
  } catch (error) {
    if (sent.edits) [aside, draft] = [merged(aside, ownWords()), BLANK];
    fill(merged(sent, draft));
    throw error;
  } finally {
    underway.delete(sent);
    store();
  }
}

export const actions = {
  // It does not wait, so that the next message can follow at once.
  submitMessage() {
    if (draft.text.trim() || draft.attached.length) reporting(() => deliver(draft));
  },
  async edit(button) {
    const edits = { chat: view.chat, turn: button.closest("[data-turn]").dataset.turn };
    const { text, files } = await sentIn(edits);
    const attached = files.map((name, index) => ({ name, ...edits, index }));
    if (view.chat !== edits.chat) return;
    aside = merged(aside, ownWords());
    fill(merged({ ...BLANK, attached, edits }, asDraft(text)));
  },
  cancelEdit: () => resume(),
  attach: async () => addFiles(await pickFiles({ multiple: true })),
  detach: (chip) => change({ attached: draft.attached.toSpliced(chip.dataset.index, 1) }),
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
  } else if (target.id === "text" && key === "ArrowUp" && !draft.attached.length) {
    if (!target.value || target.value === recalled.text) reporting(recall);
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "text") change({ text: target.value });
});

document.addEventListener("paste", (event) => {
  if (event.target.id !== "text") return;
  const text = event.clipboardData.getData("text");
  if (text.length > LONG_PASTE) {
    event.preventDefault();
    change({ attached: [...draft.attached, asPaste(text)] });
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

document.addEventListener("chatchange", leaveEdit);
