// The treasure hunt. Its rules and its rounds are tables from ctsl_book.play.widget.
(window.ctsl ??= {}).game = (root, data, memory) => {
  const { html, button, arrows } = ctsl;
  const { islands, moves, successors, games } = data;
  const grid = ctsl.grid(data.size);
  const CHEER = 1100; // milliseconds between rounds, in which presses do not count
  let number, presses; // which game this is, and every key pressed in it: all the rest follows
  let rounds, steps, notes, island, cell, timer; // `steps` is per round

  const heading = html("p.title", {});
  const tally = html("p.tally", {});
  const progress = html("div.progress-marks", { "aria-hidden": true });
  const token = grid.disc(0, "token", 0.27);
  const ground = ctsl.svg("g", {});
  const board = grid.board("", ground, token);
  const status = html("p.status", { role: "status" });
  const keys = islands[0].moves.map((_, key) => button("", (click) => stray(click) || press(key)));
  const logbook = html("div.logbook", {});
  const restart = button("Start again", (click) => stray(click) || play(presses.length ? number + 1 : number));
  restart.classList.add("restart");
  const field = html("div.field", { tabindex: 0, role: "group", "aria-label": `Play with the number keys 1 to ${keys.length}` },
    html("div.heading", {}, heading, tally), progress,
    html("div.columns", {}, html("div", {}, board, html("div.keys", {}, keys), status), html("div", {}, logbook, restart)));

  // The second half of a double click on Start lands on whatever has taken the button's place.
  const stray = (click) => click.detail > 1 && !presses.length;

  // The number keys work wherever the focus is, if the game is in view and nobody is typing.
  document.addEventListener("keydown", (event) => {
    const key = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] - 1; // `code` suits any keyboard layout
    const { top, bottom } = field.getBoundingClientRect();
    if (!keys[key] || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
    if (bottom <= 0 || top >= innerHeight || event.target.closest("input, textarea, dialog")) return;
    event.preventDefault();
    if (!event.repeat) press(key);
  });

  function play(game) {
    resume(game, []);
    field.focus({ preventScroll: true });
    root.scrollIntoView({ block: "nearest" });
  }

  // Set a game up, and go through the presses that it has had already.
  function resume(game, earlier) {
    clearTimeout(timer);
    [number, presses, rounds, steps, notes] = [game, [], games[game % games.length], [], new Map()];
    let news = newRound();
    for (const key of earlier) {
      news = act(key);
      if (arrived() && !over()) news = newRound();
    }
    memory.save([number, presses]);
    if (over()) return finish();
    root.replaceChildren(field);
    draw(news);
  }

  function press(key) {
    if (arrived()) return;
    draw(act(key));
    memory.save([number, presses]);
    if (arrived()) timer = setTimeout(() => (over() ? finish().focus() : draw(newRound())), CHEER);
  }

  // These two change the game, and return the news.

  function newRound() {
    const [index, start] = rounds[steps.length];
    const [before, old] = [island, notes.has(islands[index])];
    [island, cell] = [islands[index], start];
    if (!old) notes.set(island, { searched: new Set(), tried: new Set(), first: steps.length });
    steps.push(0);
    return !old ? `A new island: ${island.name}. Try a key.`
      : island === before ? `Still on ${island.name}, from a new spot.` : `Back on ${island.name}.`;
  }

  function act(key) {
    const [move, from] = [moves[island.moves[key]], cell];
    cell = successors[island.moves[key]][cell];
    presses.push(key);
    steps[steps.length - 1] += 1;
    notes.get(island).tried.add(key);
    notes.get(island).searched.add(cell);
    return arrived() ? `Treasure! That took ${counted(steps.at(-1))}.`
      : move === "none" ? `Key ${key + 1} does nothing here.`
      : `Key ${key + 1} moves ${move}${cell === from ? ", but that is the edge" : ""}.`;
  }

  function finish() {
    const firsts = [...notes.values()].map(({ first }) => steps[first]);
    const score = ctsl.score(data, presses.length, firsts, number > 0);
    score.append(button("Play again", () => play(number + 1)));
    root.replaceChildren(score);
    return score;
  }

  const arrived = () => steps.at(-1) > 0 && cell === island.goal;
  const over = () => arrived() && steps.length === rounds.length;
  const counted = (count) => `${count} step${count === 1 ? "" : "s"}`;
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
    field.classList.toggle("cheering", arrived());
    field.classList.toggle("arriving", steps.at(-1) === 0);
    heading.textContent = `${island.name} Island`;
    tally.textContent = `Round ${steps.length} of ${rounds.length} · ${counted(presses.length)}`;
    progress.replaceChildren(...rounds.map(([index], i) =>
      html("span", i < steps.length ? { style: `background: ${islands[index].colour}` } : {})));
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
    button("Start the hunt", () => play(0))));
  root.style.setProperty("--colour", islands[games[0][0][0]].colour);
  const saved = memory.load();
  if (saved) resume(...saved);
};
