"""A local server that speaks Ollama's, OpenAI's and the hub's protocols, and does as it is told."""

import json
import threading
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    """Streams `thoughts`, `pieces` and `calls` (name, arguments), then ends as `end` says.

    `stop` and `length` are proper ends. `early` closes the stream neatly without one, `drop` cuts
    the connection, `error` reports a failure, `garbage` is not JSON and `hang` never goes on.
    """

    pieces: tuple = ()
    calls: tuple = ()
    end: str = "stop"
    thoughts: tuple = ()


@dataclass
class Refusal:
    status: int
    message: str = "no"


class ScriptedServer(ThreadingHTTPServer):
    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers = deque()
        self.requests = []
        self.models = {"tiny": {"capabilities": ["completion", "tools"]}}
        self.pullable = {}
        self.renders = True
        self.answer_start = ""
        self.ready = threading.Event()
        self.ready.set()
        self.files = {}
        self.versions = {}
        self.redirects = {}
        self.failures = deque()
        self.cuts = deque()
        self.honours_ranges = True
        self.hanging = threading.Event()
        self.dropped = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def will(self, *answers):
        self.answers.extend(Answer((one,)) if isinstance(one, str) else one for one in answers)

    @property
    def asked(self):
        """The bodies of the requests for a reply."""
        return [
            body for path, body, _ in self.requests if body.get("stream") and "pull" not in path
        ]

    def stop(self):
        self.ready.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def do_GET(self):
        server = self.server
        length = int(self.headers.get("Content-Length", 0))
        body = json.loads(self.rfile.read(length) or "{}")
        server.requests.append((self.path, body, self.headers))
        match self.path:
            case "/api/version":
                self.reply({"version": "0"})
            case "/api/tags":
                tags = [{"name": name, "size": 1} | facts for name, facts in server.models.items()]
                self.reply({"models": tags})
            case "/v1/models":
                self.reply({"data": [{"id": name} | it for name, it in server.models.items()]})
            case "/api/show" if body["model"] in server.models:
                self.reply(server.models[body["model"]])
            case "/api/pull":
                self.pull(body["model"])
            case "/api/chat" if body.get("_debug_render_only"):
                rendered = "".join(f"[{m['role']}]{m['content']}" for m in body["messages"])
                debug = {"rendered_template": f"{rendered}[assistant]{server.answer_start}"}
                self.reply({"_debug_info": debug} if server.renders else {"done": True})
            case "/api/ps":
                self.reply({"models": []})
            case "/api/chat" | "/api/generate" if not body["stream"]:
                server.ready.wait()
                self.reply({"done": True})
            case "/api/chat" | "/api/generate" | "/v1/chat/completions":
                self.answer(server.answers.popleft())
            case path if path.startswith("/api/models/"):
                prefix = f"{path.removeprefix('/api/models')}/resolve/main/"
                names = [name.removeprefix(prefix) for name in server.files if prefix in name]
                self.reply({"siblings": [{"rfilename": name} for name in names]})
            case path if path in server.redirects:
                self.begin(302, Content_Length=0, **server.redirects[path])
            case path if path in server.files and server.failures and self.command == "GET":
                self.fail(server.failures.popleft())
            case path if path in server.files:
                self.file(server.files[path])
            case _:
                self.reply({"error": "not found"}, 404)

    do_POST = do_HEAD = do_GET

    def begin(self, status, **headers):
        self.send_response(status)
        for name, value in (headers | {"Connection": "close"}).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()

    def reply(self, value, status=200):
        data = json.dumps(value).encode()
        self.begin(status, Content_Length=len(data))
        if self.command != "HEAD":
            self.wfile.write(data)

    def chunk(self, text):
        data = text.encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def event(self, value):
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        self.chunk(f"data: {text}\n\n" if self.path.startswith("/v1") else f"{text}\n")

    def file(self, data):
        server = self.server
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) * server.honours_ranges
        version = server.versions.get(self.path, "v1")
        headers = {"Content_Length": len(data) - start, "ETag": f'"{version}"'}
        if data.startswith(b"<html"):
            headers["Content_Type"] = "text/html"
        self.begin(206 if start else 200, **headers)
        if self.command == "GET":
            server.ready.wait()
            self.wfile.write(data[start:][: server.cuts.popleft() if server.cuts else None])

    def fail(self, failure):
        if failure == "stall":
            self.rfile.read(1)
        else:
            self.begin(failure, Content_Length=0, Retry_After=7)

    def pull(self, name):
        self.begin(200, Transfer_Encoding="chunked")
        if name in self.server.pullable:
            for digest, done, total in [("a", 0, 900), ("a", 900, 900), ("b", 100, 100)]:
                self.event(
                    {"status": "pulling", "digest": digest, "completed": done, "total": total}
                )
            self.server.models[name] = self.server.pullable[name]
            self.event({"status": "success"})
        else:
            self.event({"error": "pull model manifest: file does not exist"})
        self.chunk("")

    def answer(self, answer):
        openai = self.path.startswith("/v1")
        if isinstance(answer, Refusal):
            error = {"message": answer.message} if openai else answer.message
            return self.reply({"error": error}, answer.status)
        if answer.pieces or answer.end != "hang":
            self.begin(200, Transfer_Encoding="chunked")
        try:
            for event in (openai_events if openai else ollama_events)(answer):
                self.event(event)
            if answer.end == "hang":
                self.server.hanging.set()
                self.rfile.read(1)
                self.server.dropped.set()
            elif answer.end != "drop":
                if fault := {"error": {"error": "out of memory"}, "garbage": "<p>"}.get(answer.end):
                    self.event(fault)
                self.chunk("")
        except ConnectionError:
            self.server.dropped.set()
        return None


def ollama_events(answer):
    for thought in answer.thoughts:
        yield {"message": {"role": "assistant", "thinking": thought}}
    for piece in answer.pieces:
        yield {"message": {"role": "assistant", "content": piece}, "response": piece}
    for name, arguments in answer.calls:
        call = {"function": {"name": name, "arguments": arguments}}
        yield {"message": {"role": "assistant", "tool_calls": [call]}}
    if answer.end in ("stop", "length"):
        end = {"done": True, "done_reason": answer.end, "prompt_eval_count": 11, "eval_count": 7}
        yield {"message": {"role": "assistant"}} | end


def openai_events(answer):
    deltas = [{"reasoning_content": thought} for thought in answer.thoughts]
    deltas += [{"content": piece} for piece in answer.pieces]
    for index, (name, arguments) in enumerate(answer.calls):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        functions = [
            {"name": name},
            *({"arguments": text[at : at + 3]} for at in range(0, len(text), 3)),
        ]
        deltas += [{"tool_calls": [{"index": index, "function": one}]} for one in functions]
    for delta in deltas:
        yield {"choices": [{"delta": delta}]}
    if answer.end in ("stop", "length"):
        yield {"choices": [{"delta": {}, "finish_reason": answer.end}]}
        yield {"choices": [], "usage": {"prompt_tokens": 11, "completion_tokens": 7}}
        yield "[DONE]"
