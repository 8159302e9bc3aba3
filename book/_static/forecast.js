// The picture of "The paper in fifteen minutes": a table of contexts, and what the theory makes of it.
// Each step of the argument shows other panels beside the same table. See ctsl_book.fifteen.widget.
(window.ctsl ??= {}).forecast = (root, { step, alpha, level, longest, looks, presets, drawn, races }, memory) => {
  const { html, forecastBar: bar } = ctsl;
  const MOST = 9; // the dots that fit in a cell
  const [[, opening]] = presets;
  const state = memory.load() ?? { counts: structuredClone(opening), repeats: 1, draws: 0 };
  let mapping = 0; // that of the next context, whose goal is to be guessed

  const repeated = (times) => state.counts.map((row) => row.map((count) => count * times));
  const modelAt = (times) => ctsl.forecastModel(repeated(times), alpha);
  const isShown = (counts) => `${counts}` === `${repeated(state.repeats)}`;
  const winner = ({ lead }) => (Math.abs(lead) < level ? "" : lead > 0 ? "joint" : "independent");
  const percent = (share) => `${Math.round(100 * share)}%`;
  const title = (text, unit) => html("p.title", {}, text, html("small", {}, ` ${unit}`));
  const status = () => html("p.status", { role: "status" });

  function bars(values, digits, full = Math.max(...values.map(([, value]) => value))) {
    return values.map(([name, value]) => bar(looks[name], full && value / full, value.toFixed(digits)));
  }

  // A panel is its element, and a function that brings it up to date with the model of the table.

  function menu() {
    function load(counts) {
      state.counts = structuredClone(counts);
      state.repeats = 1;
      update();
    }
    const fixed = presets.map(([name, counts]) => [ctsl.button(name, () => load(counts)), counts]);
    const random = drawn.map(([name, worlds]) => ctsl.button(name, () => {
      state.draws += 1;
      load(worlds[state.draws % worlds.length]);
    }));
    const clear = ctsl.button("Clear", () => load(repeated(0)));
    const buttons = [...fixed.map(([button]) => button), ...random, clear];
    return [html("div.menu", { role: "group", "aria-label": "Worlds" }, buttons), () => {
      for (const [button, counts] of fixed) button.setAttribute("aria-pressed", `${counts}` === `${state.counts}`);
    }];
  }

  const table = ctsl.forecastTable(opening.length, (goal, column, by) => {
    state.counts[goal][column] = Math.min(Math.max(state.counts[goal][column] + by, 0), MOST);
    update();
  });

  function world() {
    const meter = html("div.meter", {}, html("b", {}, "Mutual information"), html("i", {}));
    const said = status();
    return [html("div.information", {}, table.element, meter, said), ({ information, floors }) => {
      table.show(state.counts, state.repeats, step === "guess" ? mapping : null);
      meter.style.setProperty("--share", percent(information && information / floors.independent));
      said.replaceChildren("The keys give away ", html("b", {}, information.toFixed(2)),
        ` of the ${floors.independent.toFixed(2)} bits that it takes to name the goal.`);
    }];
  }

  function guesses() {
    const choice = ctsl.forecastChoice("Next mapping", opening.map((_, i) => `${i + 1}`), (chosen) => {
      mapping = chosen;
      update();
    });
    const goalLook = (name, goal) => ({ ...looks[name], label: `Goal ${table.letter(goal)}` });
    const both = html("div", { "aria-live": "polite" });
    return [html("div.guesses", {}, choice, both), (model) => {
      const sources = { independent: "counts all the contexts", joint: `counts only column ${mapping + 1}` };
      both.replaceChildren(...Object.entries(model.guesses(mapping)).flatMap(([name, chances]) => [
        title(looks[name].label, sources[name]),
        ...chances.map((chance, goal) => bar(goalLook(name, goal), chance, percent(chance))),
      ]));
    }];
  }

  // A band for each run of lengths that have the same winner, with as much of its name as fits.
  function stretches(winners) {
    const starts = [...winners.keys()].filter((i) => winners[i] !== winners[i - 1]);
    return starts.map((start, i) => {
      const span = (starts[i + 1] ?? winners.length) - start;
      const { label, colour } = looks[winners[start]] ?? { label: "Level", colour: looks.flat.colour };
      const name = label.length <= 2.5 * span ? label : span > 1 ? `${label.slice(0, 3)}.` : "";
      return html("span", { style: `--colour:${colour};flex:${span}` }, name);
    });
  }

  function length() {
    const input = ctsl.range("Length of the world", longest, state.repeats);
    input.min = 1;
    input.oninput = () => {
      state.repeats = input.valueAsNumber;
      update();
    };
    const heading = html("div", {});
    const strip = html("div.winners", { role: "img" });
    return [html("div.length", {}, heading, input, strip), ({ size }) => {
      const models = Array.from({ length: longest }, (_, i) => modelAt(i + 1));
      const outcomes = models.map((model) => `${winner(model) || "level"} at ${model.size}`);
      input.value = state.repeats;
      input.setAttribute("aria-valuetext", `${size} contexts`);
      heading.replaceChildren(title(`Length: ${size} contexts`, `(${state.repeats} per dot; the strip names the overall winner)`));
      strip.setAttribute("aria-label", `The winner at each length: ${outcomes.join(", ")}`);
      strip.replaceChildren(...stretches(models.map(winner)));
    }];
  }

  function chart() {
    const element = html("div", {});
    return [element, (model) => {
      element.replaceChildren(ctsl.forecastChart(model.curves(), step === "race" ? null : model.floors, looks));
    }];
  }

  function outcome(model) {
    if (!model.size) return "Put some contexts in the table.";
    if (!winner(model)) return "The two are level.";
    if (step === "hedge") {
      const trust = Math.max(model.trust, 1 - model.trust);
      return `The hedge ends ${trust > 0.99 ? "over 99%" : percent(trust)} sure of ${winner(model)}.`;
    }
    return `${looks[winner(model)].label} wins by ${Math.abs(model.lead).toFixed(1)} bits.`;
  }

  function theory() {
    const rows = html("div", {});
    const said = status();
    const unit = step === "hedge" ? "extra surprise, in bits" : "total surprise, in bits";
    return [html("div.theory", {}, title("In theory:", unit), rows, said), (model) => {
      const { meta, ...fixed } = model.regrets;
      const full = Math.max(1, Math.abs(model.lead));
      const hedge = bar({ ...looks.meta, label: "Hedge" }, meta / full, meta.toFixed(1));
      const regrets = [...bars(Object.entries(fixed), 1, full), hedge];
      rows.replaceChildren(...(step === "hedge" ? regrets : bars(Object.entries(model.totals), 1)));
      said.textContent = outcome(model);
    }];
  }

  function agents() {
    const rows = html("div", {});
    const unit = step === "hedge" ? "extra key presses" : "key presses";
    return [html("div.agents", {}, title("On the grid:", unit), rows), () => {
      const race = races.find(({ counts }) => isShown(counts));
      const note = race?.note ?? "For this world at this length we have only the forecast, and no race.";
      rows.replaceChildren(...(race ? bars(race.means, 0) : []), html("p.note", {}, note));
    }];
  }

  const beside = { guess: [guesses], race: [chart], length: [length, chart], hedge: [length, chart] }[step];
  const panels = [];
  const place = (make) => {
    const [element, show] = make();
    panels.push(show);
    return element;
  };
  root.dataset.step = step;
  root.style.setProperty("--independent", looks.independent.colour);
  root.style.setProperty("--joint", looks.joint.colour);
  root.append(place(menu), html("div.columns", {},
    place(world),
    html("div.beside", {}, beside.map(place)),
    races.length ? [theory, agents].map(place) : []));

  function update() {
    const model = modelAt(state.repeats);
    memory.save(state);
    for (const show of panels) show(model);
  }
  update();
};
