// Files in and out. Both go through the browser's memory, so the server keeps no copies.

import { checkSize } from "./server.js";

export function pickFiles(options) {
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  input.click();
  return new Promise((resolve, reject) => {
    input.onchange = () => resolve([...input.files]);
    input.oncancel = () => reject(new DOMException("", "AbortError"));
  });
}

/** The bytes as they are: only the server decides whether they are text. */
export function asUpload(file) {
  checkSize(file.size);
  const reader = new FileReader();
  reader.readAsDataURL(file);
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve({ name: file.name, content: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(reader.error);
  });
}

export function saveAs(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
