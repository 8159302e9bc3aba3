// The screen on which a game is played: the board, the keys and the logbook.
// `state` is a ctsl.Rules, `press` is called with a key's number, and `below` ends the screen.
(window.ctsl ??= {}).field = (state, press, below) => {
  const { html, svg, button, arrows, words } = ctsl;
  const { task, grid } = state;
  const NO_NOTES = { searched: new Set(), tried: new Set(), found: false };

  const heading = html("p.title", {});
  const tally = html("p.tally", {});
  const marks = { "aria-hidden": true, style: `--marks: ${task.rounds.length}` };
  const progress = html("div.progress-marks", marks);
  const token = grid.disc(0, "token", 0.27);
  const ground = svg("g", {});
  const board = grid.board("", ground, token);
  const status = html("p.status", { role: "status" });
  const keys = task.islands[0].moves.map((_, key) => button("", () => press(key)));
  const logbook = html("div.logbook", {});
  const label = `Play with the number keys ${words.digits(task)}`;
  const element = html("div.field", { tabindex: 0, role: "group", "aria-label": label },
    html("div.heading", {}, heading, tally),
    progress,
    html("div.columns", {},
      html("div.play", {}, board, html("div.keys", {}, keys), status),
      html("div", {}, logbook, below)));

  const noted = (island) => (task.notes ? state.notes.get(island) : NO_NOTES);
  const tried = (island, key) => noted(island).tried.has(key);
  const known = (island, key) => (tried(island, key) ? task.moves[island.moves[key]] : "");
  const glyph = (island, key) => arrows[known(island, key)] ?? (task.notes ? "?" : "");

  function meaning(island, key) {
    const move = known(island, key);
    if (!move) return task.notes ? "not tried" : "press";
    return move === "none" ? "does nothing" : move;
  }

  function where(cell) {
    const [x, y] = grid.xy(cell);
    return `column ${x + 1}, row ${y + 1} from the bottom`;
  }

  function treasure(island) {
    if (!noted(island).found) return "";
    return `Treasure: ${task.labels[island.goal] ?? where(island.goal)}.`;
  }

  function map(island) {
    if (task.labels.length) return ctsl.floor(task);
    const { searched, found } = noted(island);
    return [...ctsl.floor(task, searched), ...(found ? [grid.star(island.goal)] : [])];
  }

  function inView() {
    return [
      ...state.doors.map((door, i) => `${task.labels[i]} is at ${where(door)}.`),
      treasure(state.island),
      ...task.walls.map((wall) => `A wall is at ${where(wall)}.`),
      ...state.layout.pairs.map((pair) => `A barrier parts ${pair.map(where).join(" and ")}.`),
    ].join(" ");
  }

  function drawHeading() {
    const { stage, betweenRounds } = state;
    const playing = betweenRounds ? Math.max(stage - 1, 0) : stage;
    const parts = task.phases.at(-1).part;
    const part = parts > 1 ? `Part ${task.phases[playing].part} of ${parts} · ` : "";
    const round = `Round ${state.trial + 1}${task.rooms ? "" : ` of ${task.rounds.length}`}`;
    heading.textContent = words.title(task, state.island);
    tally.textContent = `${part}${round} · ${words.steps(state.rows.length)}`;
    progress.replaceChildren(...task.rounds.map(([island], i) => {
      const colour = task.notes ? task.islands[island].colour : "currentColor";
      return html("span", i <= playing ? { style: `background: ${colour}` } : {});
    }));
  }

  function drawBoard() {
    const position = `You are at ${where(state.cell)}.`;
    const won = state.betweenRounds && state.rows.at(-1).reward;
    ground.replaceChildren(
      ...map(state.island),
      ...state.layout.pairs.map(grid.barrier),
      ...state.doors.map((door, i) => grid.door(door, task.labels[i])),
      ...(won ? [grid.star(state.cell)] : []));
    token.style.transform = grid.at(state.cell);
    board.setAttribute("aria-label", `${position} ${inView()}`);
    status.replaceChildren(words.news(state),
      html("span.visually-hidden", {}, ` ${position} ${state.steps ? "" : inView()}`));
  }

  function drawKey(element, key) {
    const digit = words.digit(key);
    element.replaceChildren(html("small", {}, digit), html("b", {}, glyph(state.island, key)));
    element.setAttribute("aria-label", `Key ${digit}: ${meaning(state.island, key)}`);
    element.dataset.move = known(state.island, key);
  }

  // The agents forget nothing, so the player can have a record of each island too.
  function entry(island) {
    const learnt = keys.map((_, key) => `${words.digit(key)} ${meaning(island, key)}`).join(", ");
    const cell = (key) => html("span", {}, html("small", {}, words.digit(key)), glyph(island, key));
    return html("div.entry", { style: `--colour: ${island.colour}` },
      grid.board(treasure(island) || "Treasure not found yet", map(island)),
      html("div", {},
        html("b", {}, island.name),
        task.labels.length ? ` ${treasure(island)}` : "",
        html("div.learnt", { role: "img", "aria-label": `Keys: ${learnt}` },
          keys.map((_, key) => cell(key)))));
  }

  function draw() {
    element.style.setProperty("--colour", state.island.colour);
    element.classList.toggle("cheering", state.betweenRounds);
    element.classList.toggle("arriving", state.steps === 0);
    drawHeading();
    drawBoard();
    keys.forEach(drawKey);
    if (!task.notes) return;
    logbook.replaceChildren(html("p", {}, "Your logbook"), ...[...state.notes.keys()].map(entry));
  }

  // A number key counts wherever the focus is, if the game is in view and nobody is typing.
  // It is known by its place, with Shift or without, which suits any keyboard's layout.
  function onKey(event) {
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
    const key = (Number(digit) + 9) % 10;
    if (!keys[key] || event.ctrlKey || event.metaKey || event.altKey) return;
    const { top, bottom } = element.getBoundingClientRect();
    const typing = event.target.closest("input, textarea:not([readonly]), dialog");
    if (typing || bottom <= 0 || top >= innerHeight) return;
    event.preventDefault();
    event.stopPropagation(); // on some layouts Shift and 7 is "/", which would open a search
    if (!event.repeat) press(key);
  }

  return { element, draw, onKey };
};

// A task's squares and walls. The squares in `faded` are drawn paler.
ctsl.floor = (task, faded = new Set()) => {
  const grid = ctsl.grid(task.size);
  const square = (cell) => grid.tile(cell, faded.has(cell) ? 0.12 : 0.65);
  return grid.cells.map((cell) => (task.walls.includes(cell) ? grid.wall(cell) : square(cell)));
};
