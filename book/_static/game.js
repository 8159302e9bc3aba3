// The treasure hunt: the package's player, in the world that the address names, and its last screen.
(window.ctsl ??= {}).game = (root, { worlds }) => {
  const { html, table, button } = ctsl;
  const world = new URLSearchParams(location.search).get("world") ?? "1";
  if (!Object.hasOwn(worlds, world)) return root.append(`There is no world “${world}”. The link should end in ?world=1 or ?world=2.`);
  const { task, agents, chart } = worlds[world];
  const mean = (values) => Math.round(values.reduce((sum, each) => sum + each) / values.length);
  document.documentElement.dataset.world = world;
  ctsl.player(root, task, (rows, seen) => html("div", {}, score(rows, seen), handIn(code(rows, seen), seen)));

  // The game as one word. ctsl_book/play/hunt.py describes it, and reads it.
  function code(rows, seen) {
    const island = ({ context }) => task.islands.findIndex(({ name }) => name === context);
    const presses = rows.map((row, i) => (row.trial === rows[i - 1]?.trial ? "" : `${island(row)}${row.x}${row.y}`) + row.key);
    const digits = `${world}${+seen}${task.phases.length.toString(8).padStart(2, 0)}${presses.join("")}`;
    return `ctsl1${(BigInt(`0o${digits}`) * 1000003n + 1n).toString(36)}end`;
  }

  // "Build the agent" looks for it here. A first game says most, so a later one does not replace it.
  function handIn(text, seen) {
    const kept = ctsl.memory("game", "localStorage");
    if (!seen || !kept.load()) kept.save(text);
    const box = Object.assign(html("textarea.code", { readonly: "", rows: 3, "aria-label": "Your game's code" }, text), { onfocus: () => box.select() });
    const copy = button("Copy the code", () => {
      box.select();
      copy.textContent = document.execCommand("copy") ? "Copied" : "Now copy it"; // this works over plain HTTP too
    });
    return html("div", {}, html("p", {}, html("b", {}, "Your game's code. "),
      "In a class, paste it where your teacher asks. It holds your presses and no name, and this page sends nothing."),
      box, html("div.options", {}, copy));
  }

  function score(rows, seen) {
    const total = rows.length;
    const firsts = [...new Set(rows.map((row) => row.context))].map((name) => rows.find((row) => row.context === name).trial)
      .map((first) => rows.filter(({ trial }) => trial === first).length);
    const beaten = ({ totals }) => totals.filter((steps) => steps > total).length;
    const ahead = agents.filter(({ totals }) => total < mean(totals)).map(({ name }) => name);
    const verdict = ahead.length
      ? `That beats the average game of ${new Intl.ListFormat("en-GB").format(ahead)}.`
      : "On average the computer players do at least as well.";
    const [[left, right], [bottom, top]] = [chart.x.limits, chart.y.limits];
    const x = Math.min(total, right);
    const mark = [
      { kind: "line", x: [x, x], y: [bottom, top - 0.15], colour: "currentColor", dash: "-" },
      { kind: "text", x: [Math.min(x, right - 0.05 * (right - left))], y: [top - 0.03], label: total > right ? "You →" : "You" },
    ];
    return [
      html("p.title", {}, `You took ${total} steps`),
      html("p", {}, verdict, seen ? " You had seen these islands before, which they never have." : ""),
      html("div.columns", {},
        ctsl.chart(chart, mark, `Your ${total} steps among the computer players' games. ${verdict}`),
        html("div", {},
          table("The computer players' games", [
            ["Player", "Average", "You beat"],
            ...agents.map((agent) => [agent.name, mean(agent.totals), `${beaten(agent)} of ${agent.totals.length}`]),
          ]),
          table("Steps on each new island", [
            ["Player", "1st", "2nd", "3rd", "4th"],
            ["You", ...firsts],
            ...agents.map((agent) => [agent.name, ...agent.firsts.map(Math.round)]),
          ]))),
    ];
  }
};
