// The treasure hunt. Its rules and its rounds are tables from ctsl_book.play.widget.
(window.ctsl ??= {}).game = (root, data) => {
  const { html, button, arrows } = ctsl;
  const { islands, moves, successors, games } = data;
  const grid = ctsl.grid(data.size);
  const CHEER = 1100; // milliseconds between rounds, in which presses do not count
  let played = 0; // games finished
  let rounds, steps, notes, island, cell, waiting; // the game in progress; `steps` is per round

  const heading = html("p.title", {});
  const tally = html("p.tally", {});
  const progress = html("div.progress-marks", { "aria-hidden": true });
  const token = grid.disc(0, "token", 0.27);
  const ground = ctsl.svg("g", {});
  const board = grid.board("", ground, token);
  const status = html("p.status", { role: "status" });
  const keys = islands[0].moves.map((_, key) => button("", () => press(key)));
  const logbook = html("div.logbook", {});
  const field = html("div.field", { tabindex: 0, role: "group", "aria-label": `Play with the number keys 1 to ${keys.length}` },
    html("div.heading", {}, heading, tally), progress,
    html("div.columns", {}, html("div", {}, board, html("div.keys", {}, keys), status), logbook));

  // Only the number keys, and only while the game has the focus. `code` suits any keyboard layout.
  field.onkeydown = (event) => {
    const key = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] - 1;
    if (!keys[key] || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat) press(key);
  };

  function newGame() {
    [rounds, steps, notes] = [games[played % games.length], [], new Map()];
    root.replaceChildren(field);
    newRound();
    field.focus({ preventScroll: true });
    root.scrollIntoView({ block: "nearest" });
  }

  function newRound() {
    const [number, start] = rounds[steps.length];
    const before = steps.length && island;
    [island, cell, waiting] = [islands[number], start, false];
    const news = !notes.has(island) ? `A new island: ${island.name}. Try a key.`
      : island === before ? `Still on ${island.name}, from a new spot.` : `Back on ${island.name}.`;
    if (!notes.has(island)) notes.set(island, { searched: new Set(), tried: new Set(), first: steps.length });
    steps.push(0);
    draw(news);
  }

  function press(key) {
    if (waiting) return;
    const move = moves[island.moves[key]];
    const from = cell;
    cell = successors[island.moves[key]][cell];
    steps[steps.length - 1] += 1;
    notes.get(island).tried.add(key);
    notes.get(island).searched.add(cell);
    waiting = cell === island.goal;
    if (waiting) setTimeout(steps.length < rounds.length ? newRound : finish, CHEER);
    draw(waiting ? `Treasure! That took ${steps.at(-1)} steps.`
      : move === "none" ? `Key ${key + 1} does nothing here.`
      : `Key ${key + 1} moves ${move}${cell === from ? ", but that is the edge" : ""}.`);
  }

  function finish() {
    played += 1;
    const firsts = [...notes.values()].map(({ first }) => steps[first]);
    const score = ctsl.score(data, total(), firsts, played > 1);
    score.append(button("Play again", newGame));
    root.replaceChildren(score);
    score.focus();
    document.querySelector("details.spoiler")?.setAttribute("open", "");
  }

  const total = () => steps.reduce((sum, each) => sum + each);
  const where = (cell) => `column ${grid.xy(cell)[0] + 1}, row ${grid.xy(cell)[1] + 1} from the bottom`;
  const found = (place) => notes.get(place).searched.has(place.goal);
  const known = (place, key) => (notes.get(place).tried.has(key) ? moves[place.moves[key]] : "");
  const meaning = (place, key) => ({ "": "not tried", none: "does nothing" })[known(place, key)] ?? known(place, key);
  const glyph = (place, key) => arrows[known(place, key)] ?? "?";
  const map = (place) => [
    ...grid.cells.map((each) => grid.tile(each, notes.get(place).searched.has(each) ? 0.12 : 0.65)),
    ...(found(place) ? [grid.star(place.goal)] : []),
  ];

  function draw(news) {
    const position = `You are at ${where(cell)}.`;
    const treasure = found(island) ? ` The treasure is at ${where(island.goal)}.` : "";
    field.style.setProperty("--colour", island.colour);
    field.classList.toggle("cheering", waiting);
    field.classList.toggle("arriving", steps.at(-1) === 0);
    heading.textContent = `${island.name} Island`;
    tally.textContent = `Round ${steps.length} of ${rounds.length} · ${total()} step${total() === 1 ? "" : "s"}`;
    progress.replaceChildren(...rounds.map(([number], i) =>
      html("span", i < steps.length ? { style: `background: ${islands[number].colour}` } : {})));
    ground.replaceChildren(...map(island));
    token.style.transform = grid.at(cell);
    board.setAttribute("aria-label", position + treasure);
    status.replaceChildren(news, html("span.visually-hidden", {}, ` ${position}${steps.at(-1) ? "" : treasure}`));
    keys.forEach((key, i) => {
      key.replaceChildren(html("small", {}, i + 1), html("b", {}, glyph(island, i)));
      key.setAttribute("aria-label", `Key ${i + 1}: ${meaning(island, i)}`);
      key.dataset.move = known(island, i);
    });
    logbook.replaceChildren(html("p", {}, "Your logbook"), ...[...notes.keys()].map(entry));
  }

  // The agents forget nothing, so the player gets a record of each island too.
  function entry(place) {
    const learnt = keys.map((_, key) => `${key + 1} ${meaning(place, key)}`).join(", ");
    return html("div.entry", { style: `--colour: ${place.colour}` },
      grid.board(found(place) ? `Treasure at ${where(place.goal)}` : "Treasure not found yet", map(place)),
      html("div", {}, html("b", {}, place.name),
        html("div.learnt", { role: "img", "aria-label": `Keys: ${learnt}` },
          keys.map((_, key) => html("span", {}, html("small", {}, key + 1), glyph(place, key))))));
  }

  root.append(html("div.welcome", {},
    grid.board("An island of unexplored squares", grid.cells.map((each) => grid.tile(each, 0.65))),
    html("p", {}, `${games[0].length} rounds. Use the number keys 1 to ${keys.length}, or tap the buttons.`),
    button("Start the hunt", newGame)));
  root.style.setProperty("--colour", islands[games[0][0][0]].colour);
};
