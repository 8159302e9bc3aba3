// The screens before and after play. They keep no state, and player.js says what each button does.
(window.ctsl ??= {}).screens = {
  // The instructions.
  welcome(task, { text, notices, start, below }) {
    const { html, button, words } = ctsl;
    const colour = task.islands[task.rounds[0][0]].colour;
    return html("div.welcome", { tabindex: -1, style: `--colour: ${colour}` },
      ctsl.grid(task.size).board(`An unexplored ${words.noun(task)}`, ctsl.floor(task)),
      html("p.own-words", {}, text),
      notices.map((notice) => html("p", {}, notice)),
      button("Start the hunt", start),
      below);
  },

  // It shows nothing of the game that would help, or give away, another player.
  whoIsThere(game, { participant, goOn, newPlayer, below }) {
    const { html, button, words } = ctsl;
    const who = participant ? `Participant ${participant}` : "Someone";
    return html("div.question", { tabindex: -1 },
      html("p.title", {}, "Who is playing?"),
      html("p", {}, `${who} has already played in this browser: ${words.summary(game)}.`),
      html("p", {}, "Go on only if that was you. A new player does not replace that game."),
      html("div.options", {},
        button("I am a new player", newPlayer),
        button("Go on with my game", goOn)),
      below);
  },

  // What a further game by the same player means.
  again(game, { consequence, back, start, newPlayer }) {
    const { html, button, words } = ctsl;
    const { over } = new ctsl.Rules(game.task, game.presses);
    const spoilable = !over && !game.seen;
    return html("div.question", { tabindex: -1 },
      html("p.title", {}, "Start another game?"),
      html("p", {}, `This game will be kept: ${words.summary(game)}.`),
      html("p", {},
        `You have now seen the ${words.noun(game.task)}s, so ${consequence}.`,
        spoilable ? " The same goes for this one, if you finish it after playing another." : ""),
      html("div.options", {},
        button("Back to my game", back),
        button("Start another game", start),
        button("I am a new player", newPlayer)));
  },

  // A folded list of games, each with ways to open it, to save it and to throw it away.
  list(title, games, { open, save, throwAway }) {
    const { html, button, words } = ctsl;
    if (!games.length) return [];
    const items = html("ul", {});
    const list = html("details.kept", {}, html("summary", {}, title), items);
    list.addEventListener("toggle", () => items.append(...games.map(item)), { once: true });
    return list;

    function item(game) {
      const element = html("li", { tabindex: -1 });
      const isSaved = () => game.saved === game.presses.length;

      function show(...parts) {
        const facts = [words.summary(game), game.seen && "a repeat", !isSaved() && "not saved"];
        const about = ` · ${facts.filter(Boolean).join(" · ")}`;
        element.replaceChildren(html("p", {}, html("b", {}, game.run), about), ...parts);
        if (element.isConnected) element.focus({ preventScroll: true });
      }

      function offer(...more) {
        const saveIt = () => {
          const saved = save(game);
          game = saved.game;
          offer(saved.copy);
        };
        show(html("div.options", {},
          button("Open", () => open(game)),
          button("Save", saveIt),
          button("Throw away", ask)), ...more);
      }

      function ask() {
        const risk = isSaved() ? "Check that you have its file." : "It has not been saved.";
        const confirm = (event) => {
          if (event.detail > 1) return; // the second half of a double click on "Throw away"
          throwAway(game);
          element.replaceChildren(`${game.run} has been thrown away.`);
          element.focus({ preventScroll: true });
        };
        show(html("p", { role: "alert" }, `${risk} Throw it away for good?`),
          html("div.options", {},
            button("Keep it", () => offer()),
            button("Yes, throw it away", confirm)));
      }

      offer();
      return element;
    }
  },
};
