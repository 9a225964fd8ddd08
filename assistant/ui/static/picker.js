// Changing the model in one click. The status line shows how that goes.

import { request } from "./server.js";
import { byId, show } from "./view.js";

export async function useModel({ dataset: { model } }) {
  await request("PUT", "settings", { model });
  byId("dialog").close();
  show();
}

export async function cancelSwitch() {
  await request("DELETE", "settings/model");
  show();
}
