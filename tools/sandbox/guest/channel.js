// Blocking reads and writes on the pipes to the parent, which keep the event loop empty.

const encoder = new TextEncoder();
const { stdin } = Deno;

export function write(pipe, data) {
  const bytes = typeof data === "string" ? encoder.encode(data) : data;
  for (let sent = 0; sent < bytes.length;) sent += pipe.writeSync(bytes.subarray(sent));
  return bytes.length;
}

export function* lines() {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(65536);
  let pending = "";
  for (let size; (size = stdin.readSync(buffer));) {
    const parts = decoder.decode(buffer.subarray(0, size), { stream: true }).split("\n");
    parts[0] = pending + parts[0];
    pending = parts.pop();
    yield* parts;
  }
}
