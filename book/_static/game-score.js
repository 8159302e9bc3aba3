// A finished game's steps, beside those of the computer players in its world.
(window.ctsl ??= {}).gameScore = ({ agents, chart }, rows, seen) => {
  const { html, table } = ctsl;
  const total = rows.length;
  const mean = (values) => Math.round(values.reduce((sum, each) => sum + each) / values.length);
  const firstRound = (island) => rows.find(({ context }) => context === island).trial;
  const stepsIn = (round) => rows.filter(({ trial }) => trial === round).length;
  const firsts = [...new Set(rows.map((row) => row.context))].map(firstRound).map(stepsIn);
  const longer = (steps) => steps > total;
  const beaten = (totals) => `${totals.filter(longer).length} of ${totals.length}`;
  const ahead = agents.filter(({ totals }) => total < mean(totals)).map(({ name }) => name);
  const verdict = ahead.length
    ? `That beats the average game of ${new Intl.ListFormat("en-GB").format(ahead)}.`
    : "On average the computer players do at least as well.";
  const advantage = " You had seen these islands before, which they never have.";

  const [left, right] = chart.x.limits;
  const [bottom, top] = chart.y.limits;
  const x = Math.min(total, right);
  const label = total > right ? "You →" : "You";
  const mark = [
    { kind: "line", x: [x, x], y: [bottom, top - 0.15], colour: "currentColor", dash: "-" },
    { kind: "text", x: [Math.min(x, right - 0.05 * (right - left))], y: [top - 0.03], label },
  ];
  return [
    html("p", {}, verdict, seen ? advantage : ""),
    html("div.columns", {},
      ctsl.chart(chart, mark, `Your ${total} steps among the computer players' games. ${verdict}`),
      html("div", {},
        table("The computer players' games", [
          ["Player", "Average", "You beat"],
          ...agents.map(({ name, totals }) => [name, mean(totals), beaten(totals)]),
        ]),
        table("Steps on each new island", [
          ["Player", "1st", "2nd", "3rd", "4th"],
          ["You", ...firsts],
          ...agents.map((agent) => [agent.name, ...agent.firsts.map(Math.round)]),
        ]))),
  ];
};
