// The end of the treasure hunt: the player's steps among the agents'.
(window.ctsl ??= {}).score = ({ agents, chart }, total, firsts, again) => {
  const { html, table } = ctsl;
  const mean = (values) => Math.round(values.reduce((sum, each) => sum + each) / values.length);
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
  const ordinals = ["1st", "2nd", "3rd", "4th"];
  return html("div.score", { tabindex: -1 },
    html("p.title", {}, `You took ${total} steps`),
    html("p", {}, verdict, again ? " You had seen these islands before, which they never have." : ""),
    html("div.columns", {},
      ctsl.chart(chart, mark, `Your ${total} steps among the computer players' games. ${verdict}`),
      html("div", {},
        table("The computer players' games", [
          ["Player", "Average", "You beat"],
          ...agents.map((agent) => [agent.name, mean(agent.totals), `${beaten(agent)} of ${agent.totals.length}`]),
        ]),
        table("Steps on each new island", [
          ["Player", ...ordinals],
          ["You", ...firsts],
          ...agents.map((agent) => [agent.name, ...agent.firsts.map(Math.round)]),
        ]))));
};
