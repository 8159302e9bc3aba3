// A person plays a task. Its rules and its rounds are tables from ctsl.running.page.describe.
// `ending` makes the last screen, from the rows of presses and whether the task was seen before.
(window.ctsl ??= {}).player = (root, task, ending) => {
  const { html, svg, button, arrows } = ctsl;
  const { islands, moves, successors, games, labels, layouts, phases, rooms } = task;
  const [grid, memory] = [ctsl.grid(task.size), ctsl.memory(JSON.stringify(task), "localStorage")];
  const CHEER = 1100; // milliseconds between rounds, in which presses do not count
  const [noun, hidden] = [rooms ? "room" : "island", labels.length ? "in one of the labelled chests" : "under one square"];
  islands.forEach((place, i) => {
    place.title = rooms ? `Room ${place.name}` : Number.isInteger(place.name) ? `Island ${place.name}` : `${place.name} Island`;
    place.colour ??= `hsl(${i * 137.5} 60% 50%)`; // the golden angle keeps them apart
  });
  let game; // its number, its presses as [key, time, reaction time], and so on: all the rest follows
  let rows, notes, stage, trial, island, cell, doors, layout, steps, ended, shown, timer;

  const heading = html("p.title", {});
  const tally = html("p.tally", {});
  const progress = html("div.progress-marks", { "aria-hidden": true, style: `--marks: ${phases.length}` });
  const token = grid.disc(0, "token", 0.27);
  const ground = svg("g", {});
  const board = grid.board("", ground, token);
  const status = html("p.status", { role: "status" });
  const keys = islands[0].moves.map((_, key) => button("", () => press(key)));
  const digits = keys.length < 10 ? `1 to ${keys.length}` : "1 to 9 and 0";
  const logbook = html("div.logbook", {});
  const undo = button("Back to my last game", () => show(game.before));
  const restart = button("Start again", start);
  const field = html("div.field", { tabindex: 0, role: "group", "aria-label": `Play with the number keys ${digits}` },
    html("div.heading", {}, heading, tally), progress,
    html("div.columns", {}, html("div.play", {}, board, html("div.keys", {}, keys), status),
      html("div", {}, logbook, html("div.options", {}, ending ? [] : button("Save so far", save), undo, restart))));

  // The second half of a double click on Start lands on whatever has taken the button's place.
  for (const type of ["mousedown", "click"]) document.addEventListener(type, (event) => {
    if (event.detail > 1 && Date.now() - shown < CHEER && !game.presses.length) event.preventDefault(), event.stopPropagation();
  }, { capture: true });

  // The number keys work wherever the focus is, if the game is in view and nobody is typing.
  document.addEventListener("keydown", (event) => {
    const key = (+/^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] + 9) % 10; // `code` suits any keyboard layout
    const { top, bottom } = field.getBoundingClientRect();
    if (!keys[key] || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
    if (bottom <= 0 || top >= innerHeight || event.target.closest("input, textarea, dialog")) return;
    event.preventDefault();
    if (!event.repeat) press(key);
  });
  addEventListener("storage", ({ key }) => key === memory.key && memory.load() && resume(memory.load())); // another tab

  // A new game. The last one that had any presses is kept, for going back to.
  function start() {
    const played = game?.presses.length > 0;
    show({
      number: (game?.number ?? 0) + played,
      run: `P${crypto.getRandomValues(new Uint32Array(1))[0].toString(16)}`,
      seen: Boolean(game?.seen || rows?.some(({ reward }) => reward)),
      before: played ? { ...game, before: null } : game?.before,
      began: Date.now(),
      presses: [],
    });
  }

  function show(other) {
    const left = other === game?.before && game.presses.length ? { ...game, before: null } : other.before;
    resume({ ...other, before: left });
    memory.save(game);
    root.firstChild.focus({ preventScroll: true });
    root.scrollIntoView({ block: "start", behavior: "instant" });
  }

  // Set a game up, and go through the presses that it has had already.
  function resume(saved) {
    clearTimeout(timer);
    [game, rows, notes, stage, trial, island] = [saved, [], new Map(), 0, -1, null];
    let news = newRound();
    for (const each of game.presses) {
      news = act(...each);
      if (ended && !over()) news = newRound();
    }
    if (over()) return finish();
    root.replaceChildren(field);
    draw(news);
  }

  function press(key) {
    if (ended) return;
    game.presses.push([key, Date.now() - game.began, Date.now() - shown]);
    draw(act(...game.presses.at(-1)));
    memory.save(game);
    if (ended) timer = setTimeout(() => (over() ? finish().focus() : draw(newRound())), CHEER);
  }

  // These two are the rules. They change the game, and return the news.

  function newRound() {
    const [before, [index, ...rest]] = [island, games[game.number % games.length][stage]];
    [island, cell, doors, layout] = [islands[index], ...rest];
    [trial, steps, ended] = [trial + 1, 0, false];
    if (notes.has(island)) return island === before ? `Another round: ${island.title}.` : `Back to ${island.title}.`;
    notes.set(island, { searched: new Set(), tried: new Set(), found: false });
    return `A new ${noun}: ${island.name}. Try a key.`;
  }

  function act(key, time, reaction) {
    const [move, from, next] = [moves[island.moves[key]], cell, successors[island.moves[key]][cell]];
    if (!layouts[layout].pairs.some((pair) => pair.includes(from) && pair.includes(next))) cell = next;
    const [door, note, phase] = [doors.indexOf(cell), notes.get(island), phases[stage].cell];
    const reward = +((labels.length ? door : cell) === island.goal);
    const [[x, y], [next_x, next_y]] = [from, cell].map(grid.xy);
    const goals = task.goal_columns.flatMap((name, i) => grid.xy(doors[i]).map((v, axis) => [name + "xy"[axis], v]));
    rows.push({
      run: game.run, trial, context: island.cell, x, y, key, move, next_x, next_y, reward, ...Object.fromEntries(goals),
      ...(task.barriers && { barriers: layouts[layout].cell }), phase, time: time / 1000, reaction_time: reaction / 1000,
    });
    [steps, ended, note.found] = [steps + 1, reward > 0 || door >= 0, note.found || reward > 0];
    note.tried.add(key);
    note.searched.add(cell);
    if (ended) stage = rooms && !reward ? 0 : stage + 1;
    return reward ? `Treasure! That took ${counted(steps)}.`
      : ended ? `${labels[door]} is empty.${rooms ? " Back to the first room." : ""}`
      : move === "none" ? `Key ${digit(key)} does nothing here.`
      : `Key ${digit(key)} moves ${move}${cell === from ? ", but the way is blocked" : ""}.`;
  }

  function finish() {
    const last = ending?.(rows, game.seen) ?? html("div", {}, html("p.title", {}, "That is the end. Thank you!"),
      html("p", {}, `You took ${counted(rows.length)}. Please save your presses, and hand in the file.`));
    const screen = html("div.score", { tabindex: -1 }, last,
      html("div.options", {}, button("Save my presses", save), button("Play again", start)));
    root.replaceChildren(screen);
    return screen;
  }

  function save() {
    const table = rows.map((row, press) => ({ ...row, press, ...task.columns, seen_before: +game.seen }));
    const line = (cells) => cells.map((v) => (typeof v === "string" ? `"${v.replaceAll('"', '""')}"` : v)).join();
    const text = [Object.keys(table[0] ?? {}), ...table.map(Object.values)].map(line).join("\n");
    const href = URL.createObjectURL(new Blob([`\ufeff${text}\n`], { type: "text/csv" })); // the mark is for Excel
    if (rows.length) html("a", { href, download: `presses-${game.run}.csv` }).click();
  }

  const over = () => stage === phases.length;
  const digit = (key) => (key + 1) % 10;
  const counted = (count) => `${count} step${count === 1 ? "" : "s"}`;
  const where = (cell) => `column ${grid.xy(cell)[0] + 1}, row ${grid.xy(cell)[1] + 1} from the bottom`;
  const noted = (place) => (task.notes ? notes.get(place) : { searched: new Set(), tried: new Set() });
  const treasure = (place) => (noted(place).found ? `Treasure: ${labels[place.goal] ?? where(place.goal)}.` : "");
  const known = (place, key) => (noted(place).tried.has(key) ? moves[place.moves[key]] : "");
  const meaning = (place, key) => ({ "": task.notes ? "not tried" : "press", none: "does nothing" })[known(place, key)] ?? known(place, key);
  const glyph = (place, key) => arrows[known(place, key)] ?? (task.notes ? "?" : "");
  const floor = (faded) => grid.cells.map((each) => (task.walls.includes(each) ? grid.wall(each) : grid.tile(each, faded(each) ? 0.12 : 0.65)));
  const map = (place) => (labels.length ? floor(() => false)
    : [...floor((each) => noted(place).searched.has(each)), ...(noted(place).found ? [grid.star(place.goal)] : [])]);

  function draw(news) {
    const { pairs } = layouts[layout];
    const inView = [...doors.map((door, i) => `${labels[i]} is at ${where(door)}.`), treasure(island),
      ...task.walls.map((wall) => `A wall is at ${where(wall)}.`), ...pairs.map((pair) => `A barrier parts ${pair.map(where).join(" and ")}.`)];
    const position = `You are at ${where(cell)}.`;
    const part = phases.at(-1).part > 1 ? `Part ${phases[stage - ended].part} of ${phases.at(-1).part} · ` : "";
    shown = Date.now();
    field.style.setProperty("--colour", island.colour);
    field.classList.toggle("cheering", ended);
    field.classList.toggle("arriving", steps === 0);
    heading.textContent = island.title;
    tally.textContent = `${part}Round ${trial + 1}${rooms ? "" : ` of ${phases.length}`} · ${counted(rows.length)}`;
    progress.replaceChildren(...games[game.number % games.length].map(([index], i) =>
      html("span", i < stage + !ended ? { style: `background: ${task.notes ? islands[index].colour : "currentColor"}` } : {})));
    ground.replaceChildren(...map(island), ...pairs.map(grid.barrier), ...doors.map((door, i) => grid.door(door, labels[i])),
      ...(rows.at(-1)?.reward && ended ? [grid.star(cell)] : []));
    token.style.transform = grid.at(cell);
    board.setAttribute("aria-label", [position, ...inView].join(" "));
    status.replaceChildren(news, html("span.visually-hidden", {}, ` ${position} ${steps ? "" : inView.join(" ")}`));
    keys.forEach((key, i) => {
      key.replaceChildren(html("small", {}, digit(i)), html("b", {}, glyph(island, i)));
      key.setAttribute("aria-label", `Key ${digit(i)}: ${meaning(island, i)}`);
      key.dataset.move = known(island, i);
    });
    undo.hidden = !game.before;
    if (task.notes) logbook.replaceChildren(html("p", {}, "Your logbook"), ...[...notes.keys()].map(entry));
  }

  // The agents forget nothing, so the player can have a record of each island too.
  function entry(place) {
    const learnt = keys.map((_, key) => `${digit(key)} ${meaning(place, key)}`).join(", ");
    return html("div.entry", { style: `--colour: ${place.colour}` },
      grid.board(treasure(place) || "Treasure not found yet", map(place)),
      html("div", {}, html("b", {}, place.name), labels.length ? ` ${treasure(place)}` : "",
        html("div.learnt", { role: "img", "aria-label": `Keys: ${learnt}` },
          keys.map((_, key) => html("span", {}, html("small", {}, digit(key)), glyph(place, key))))));
  }

  const saved = memory.load();
  const goal = `Each ${noun} has a treasure ${hidden}, and keys of its own.`;
  const length = rooms ? `An empty chest sends you back to the first of the ${phases.length} rooms.` : `${phases.length} rounds.`;
  root.style.setProperty("--colour", islands[games[0][0][0]].colour);
  root.append(html("div.welcome", {},
    grid.board(`An unexplored ${noun}`, floor(() => false)),
    html("p", {}, ending ? "" : `${goal} `, `${length} Use the number keys ${digits}, or tap the buttons.`),
    memory.save(saved) ? [] : html("p", {}, "This browser keeps nothing, so do not reload the page."),
    button("Start the hunt", start)));
  if (saved) resume(saved);
};
