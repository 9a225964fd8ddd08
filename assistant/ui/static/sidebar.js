// The sidebar's lists.

import { asUpload, pickFiles, saveAs } from "./files.js";
import { request, toast } from "./server.js";
import { byId, openChat, show, view } from "./view.js";

export function newChat() {
  openChat("");
  byId("text").focus();
}

export function showShelf({ dataset: { shelf } }) {
  byId("query").value = "";
  show({ shelf, query: "", tag: "", shelf_pages: 1 });
}

export const showMore = () => show({ shelf_pages: (view.shelf_pages ?? 1) + 1 });

export const filterTag = ({ dataset: { tag } }) => show({ tag, shelf_pages: 1 });

export async function importSnippets() {
  const [file] = await pickFiles({ accept: ".json" });
  const response = await request("POST", "snippets/import", await asUpload(file));
  toast((await response.json()).notice);
  show();
}

export async function fetchFile({ dataset: { path, name } }) {
  saveAs(name, await (await request("GET", path)).blob());
}
