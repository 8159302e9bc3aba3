// Step through the run that ctsl_book.clustering.widget recorded.
(window.ctsl ??= {}).stepper = (root, { size, moves, trials, agents, texts, opening, note }, memory) => {
  const { html, svg, button, table, arrows } = ctsl;
  const grid = ctsl.grid(size);
  const PACE = 450; // milliseconds per step, when playing
  let timer = null;

  const named = ({ context, visit }, i) => `Trial ${i + 1}: context ${context}, ${visit > 1 ? `visit ${visit}` : "new"}`;
  const trial = html("select", { "aria-label": "Trial", autocomplete: "off" }, trials.map((t, i) => html("option", { value: i }, named(t, i))));
  const step = ctsl.range("Steps taken in this trial", 0, 0);
  const count = html("b.value", {});
  const play = button("Play", () => (timer ? pause() : start()));
  const sides = html("div.sides", {});
  const status = html("p.visually-hidden", { role: "status" });
  const by = (change) => () => { pause(); go(step.valueAsNumber + change); };
  const [back, onward] = [button("Back", by(-1)), button("Step", by(1))];
  const explain = html("input", { type: "checkbox", autocomplete: "off" });
  root.append(
    html("p", {}, "Say where you think each agent will go, and then press Step or Play. Tick Explain for the reasons."),
    html("div.controls", {}, trial, html("span.buttons", {}, back, onward, play), html("label", {}, explain, "Explain")),
    html("div.controls", {}, html("b", {}, "Steps taken"), step, count),
    sides, status,
    html("p.note", {},
      "Shading is the chance of reward that the agent gives each cell. The dot is the agent, the star the true goal, ",
      "and a ring a cell that has given a reward in the agent's cluster. The table outlines the key that was just pressed, and has a dot ",
      "for a chance under 1%. The bars give the most probable partitions, with each cluster in braces."),
    html("details.spoiler", {}, html("summary", {}, "How does this run end, and is it typical?"), html("p", {}, note)));

  function start() {
    if (step.value === step.max) go(0);
    timer = setInterval(() => (step.value === step.max ? pause() : go(step.valueAsNumber + 1)), PACE);
    play.textContent = "Pause";
  }

  function pause() {
    timer = clearInterval(timer);
    play.textContent = "Play";
  }

  function go(to) {
    step.max = Math.max(...agents.map((agent) => agent.trials[trial.value].length));
    step.value = to;
    count.textContent = step.value;
    back.setAttribute("aria-disabled", step.value === "0"); // `disabled` would drop the keyboard's focus
    onward.setAttribute("aria-disabled", step.value === step.max);
    root.classList.toggle("quiet", !explain.checked);
    memory.save([trial.selectedIndex, step.valueAsNumber]);
    sides.replaceChildren(...agents.map((agent) => side(agent, step.valueAsNumber)));
    const spoken = [...sides.querySelectorAll(`.title, ${explain.checked ? ".status" : ".board"}`)];
    if (!timer) status.textContent = spoken.map((part) => part.getAttribute("aria-label") ?? part.textContent).join(" ");
  }

  // One agent after `taken` steps. Once at the goal, it keeps the beliefs of its last step.
  function side(agent, taken) {
    const frames = agent.trials[trial.value];
    const { goal } = trials[trial.value];
    const done = taken >= frames.length;
    const [, , , paid, rewards, keys, words, ranked] = frames[Math.min(taken, frames.length - 1)];
    const path = [...frames.map(([cell]) => cell), goal].slice(0, taken + 1);
    const percents = (text) => texts[text].split(" ").map(Number);
    const where = (cell) => `(${grid.xy(cell).join(", ")})`;
    const board = grid.board(
      `The agent is at ${where(path.at(-1))} and the goal at ${where(goal)}. Rewarded: ${paid.map(where).join(", ") || "no cell"}.`,
      percents(rewards).map((percent, cell) => grid.tile(cell, 0.006 * percent)),
      paid.map((cell) => grid.disc(cell, "ring", 0.42)),
      svg("polyline.path", { points: path.map(grid.centre).join(" ") }),
      grid.star(goal), grid.disc(path.at(-1), "token", 0.2));
    const [, pressed] = frames[Math.min(taken, frames.length) - 1] ?? [];
    const sentences = done
      ? `It reached the goal in ${frames.length} step${frames.length > 1 ? "s" : ""}. These were its beliefs just before.`
      : words.map((i) => texts[i]).join(" ");
    return html("div.side", { style: `--colour: ${agent.colour}` },
      html("p.title", {}, agent.name),
      html("div.beliefs", {}, board, keyTable(percents(keys), pressed)),
      html("p.status", {}, sentences),
      html("div.ranked", {}, ranked.map((best, i) => partitions(agent.beliefs[i], best))));
  }

  // Pr(key | move) arrives a move at a time. Here each key has a row, to fit a phone.
  function keyTable(percents, pressed) {
    const real = moves.filter((move) => move !== "none");
    const keys = percents.length / real.length;
    const cell = (percent) => html("td", { style: `--share: ${percent}%` }, percent ? hedged(percent) : "·");
    const heads = real.map((move) => html("span", { role: "img", "aria-label": move }, arrows[move]));
    const rows = Array.from({ length: keys }, (_, key) => [key, ...real.map((_, move) => cell(percents[move * keys + key]))]);
    const made = table("Pr(key | move), %", [["Key", ...heads], ...rows]);
    made.tBodies[0].rows[pressed]?.classList.add("pressed");
    return made;
  }

  // A chance is never rounded to a certainty. Only a partition with no rival left is certain.
  const hedged = (percent) => ({ 0: "<1", 100: ">99" })[percent] ?? percent;

  function partitions(about, best) {
    const shown = best.length > 1 ? hedged : String;
    const row = ([text, percent]) =>
      html("li", { style: `--share: ${percent}%` }, html("span", {}, texts[text]), " ", html("span", {}, `${shown(percent)}%`));
    return html("div.partitions", {}, html("p", {}, `Partitions, by ${about}`), html("ol", {}, best.map(row)));
  }

  trial.onchange = () => { pause(); go(0); };
  step.oninput = by(0);
  explain.onchange = () => go(step.valueAsNumber);
  const [first, taken] = memory.load() ?? opening;
  trial.value = first;
  go(taken);
};
