"""A tab of an ordinary Firefox, driven by WebDriver BiDi. Playwright needs a build of its own."""

import contextlib
import itertools
import json
import subprocess
import threading

import websocket

# With no name to look up and no proxy, it reaches nothing but the site's numeric address.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "ui.prefersReducedMotion": 1}


@contextlib.contextmanager
def launch(program, profile, origin):
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--remote-debugging-port=0", "--profile"]
    log = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*command, profile], **log) as process:
        try:
            address = next(line.split()[-1] for line in process.stdout if "ws://" in line)
            # Firefox stops if the pipe fills up.
            threading.Thread(target=process.stdout.read, daemon=True).start()
            with contextlib.closing(websocket.WebSocket()) as socket:
                socket.connect(f"{address}/session", suppress_origin=True, timeout=180)
                yield Tab(socket, origin)
        finally:
            process.kill()


class Tab:
    """Its ``faults`` are the errors that the page's scripts did not catch."""

    def __init__(self, socket, origin):
        self.socket, self.origin, self.numbers, self.faults = socket, origin, itertools.count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != number:
            if reply["params"]["type"] == "javascript":
                self.faults.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, page):
        url = self.origin + page
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def back(self):
        self.send("browsingContext.traverseHistory", context=self.context, delta=-1)

    def evaluate(self, expression):
        """The value of some JavaScript, awaited."""
        source = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        target = {"context": self.context}
        done = self.send("script.evaluate", expression=source, target=target, awaitPromise=True)
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return json.loads(done["result"]["value"])

    def wait_for(self, expression):
        """Wait until some JavaScript is true."""
        self.evaluate(f"""(async () => {{
            while (!({expression})) await new Promise((later) => setTimeout(later, 50));
        }})()""")

    def text(self, selector):
        return self.evaluate(f"document.querySelector({json.dumps(selector)}).innerText")

    def click(self, selector):
        box = self.evaluate(f"""[document.querySelector({json.dumps(selector)})].map((it) =>
            (it.scrollIntoView({{block: "center"}}), it.getBoundingClientRect()))[0]""")
        x, y = int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *press])

    def type(self, keys):
        strokes = itertools.product(keys, ("keyDown", "keyUp"))
        self._act("key", [{"type": kind, "value": key} for key, kind in strokes])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])
