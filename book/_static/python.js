// The page's Python. It runs in a worker, so that it can be stopped, and takes one cell at a time.
// A cell has `begin`, `request` and `end`, and a method for each kind of message from the runner.
{
  const folder = new URL("../_live/", document.currentScript.src);
  const queue = []; // the cell that is running, then those that wait for it
  let worker = null;

  function next() {
    const [cell] = queue;
    if (!cell) return;
    cell.say(worker ? "Running…" : "Loading Python…");
    if (!worker) {
      worker = new Worker(new URL("worker.js", folder), { type: "module" });
      worker.onmessage = ({ data }) => receive(JSON.parse(data));
      worker.onerror = () => receive({ kind: "failed", text: "its script did not load" });
    }
    worker.postMessage(JSON.stringify(cell.request()));
  }

  function receive(message) {
    if (message.kind === "failed") {
      stop(`Python stopped, or could not load (${message.text.slice(0, 200)}). Run tries again.`);
    } else if (message.kind === "done") {
      const cell = queue.shift();
      cell.end();
      next();
      cell.done();
    } else {
      queue[0]?.[message.kind](message);
    }
  }

  function stop(reason) {
    if (worker) {
      worker.onmessage = null; // some may be on their way
      worker.terminate();
    }
    worker = null;
    queue[0]?.stopped();
    for (const cell of queue.splice(0)) cell.end(reason);
  }

  function run(cell) {
    if (queue.includes(cell)) return;
    cell.begin("Waiting for another cell…");
    queue.push(cell);
    if (queue.length === 1) next();
  }

  window.ctsl ??= {};
  window.ctsl.python = { folder, queue, run, stop };
}
