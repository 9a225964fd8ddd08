// The sidebar: a column on a wide screen, and on a narrow one a drawer that covers the chat.

const narrow = matchMedia("(width < 800px)");

const isOpen = () => document.body.classList.contains("side-open");

function setOpen(open) {
  if (open === isOpen()) return;
  document.body.classList.toggle("side-open", open);
  // Not all of #main, which also holds the toast.
  for (const covered of document.querySelectorAll("#status, #chat, #message")) covered.inert = open;
  document.querySelector(`${open ? "#side" : "#status"} [data-action=toggleSide]`).focus();
}

export const closeDrawer = () => setOpen(false);

export function toggleSide() {
  if (narrow.matches) setOpen(!isOpen());
  else document.body.classList.toggle("side-closed");
}

narrow.addEventListener("change", closeDrawer);

// These capture, so that the click or key that closes the drawer does nothing else.
function dismiss(event) {
  event.stopImmediatePropagation();
  closeDrawer();
}

document.addEventListener(
  "click",
  (event) => isOpen() && event.target.closest("#main") && !event.target.closest("dialog, [popover]") && dismiss(event),
  true,
);

document.addEventListener(
  "keydown",
  (event) => {
    const isTopmost = isOpen() && !document.querySelector("dialog[open], .menu:popover-open");
    if (isTopmost && event.key === "Escape" && !event.isComposing) dismiss(event);
  },
  true,
);
