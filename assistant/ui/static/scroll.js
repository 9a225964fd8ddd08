// Where the chat is scrolled to as it changes. Any move by the user takes over.

// How much of the question stays visible above a long answer.
const MARGIN = 44;

const log = () => document.querySelector("#chat [role=log]");

/** An answer's start says where and why, so a long one is not followed past it. */
function latest() {
  const answer = [...document.querySelectorAll(".answer")].at(-1);
  if (!answer) return 0;
  return log().scrollTop + answer.getBoundingClientRect().top - log().getBoundingClientRect().top - MARGIN;
}

let target = latest;
let height = 0;

export function keepLatestInView() {
  target = latest;
  height = 0;
}

/** For when earlier messages are about to be added above. */
export function keepDistanceFromEnd() {
  const distance = log().scrollHeight - log().scrollTop;
  target = () => log().scrollHeight - distance;
}

export function adjustScroll() {
  if (!target || !log() || log().scrollHeight === height) return;
  height = log().scrollHeight;
  log().scrollTo(0, target());
}

for (const type of ["wheel", "pointerdown", "keydown"]) {
  const takeOver = (event) => {
    if (event.target.closest("#chat") || event.key?.startsWith("Page")) target = null;
  };
  document.addEventListener(type, takeOver, { passive: true });
}
