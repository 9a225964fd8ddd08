// One press, one action, however often the control is clicked meanwhile.

const busy = new WeakSet();

/** Do `work` for `control`, unless its last work is still going on. */
export async function once(control, work) {
  if (busy.has(control)) return;
  busy.add(control);
  try {
    await work();
  } finally {
    busy.delete(control);
  }
}

// The second click of a double click lands on whatever the first has put under the pointer.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2) return;
    event.stopPropagation();
    if (event.target.closest("button, a, summary")) event.preventDefault();
  },
  true,
);
