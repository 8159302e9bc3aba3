// The page that ctsl.page writes: the player, for one task and the participant in the address.
(window.ctsl ??= {}).study = (root, { tables, colours, columns, instructions, closing }) => {
  const { html, words } = ctsl;
  const given = new URLSearchParams(location.search).get("participant") ?? "";
  const participant = given.normalize().replace(/[\s\p{Cc}]+/gu, " ").trim();

  const { games, islands, ...rest } = tables;
  const task = {
    ...rest,
    islands: islands.map((island, i) => ({ ...island, colour: colours[i] })),
    rounds: games[0],
    columns,
  };
  const taskOf = () => task;

  // A participant is known by name wherever the file lies. Without a name, a copy of the file in
  // another folder is taken to be someone else's.
  const design = [ctsl.memory(JSON.stringify(tables), "localStorage").key, columns.seed];
  const unnamed = JSON.stringify([...design, "at", location.pathname]);
  const named = JSON.stringify([...design, "for", participant]);
  const slot = ctsl.slot(tables, { taskOf, origin: unnamed, player: design[0] });

  function ending(game, rows) {
    if (closing) return html("p.own-words", {}, closing);
    return [
      html("p.title", {}, "That is the end. Thank you!"),
      html("p", {},
        `You took ${words.steps(rows.length)}. Please save your presses, and hand in the file.`),
    ];
  }

  ctsl.player(root, {
    shelf: new ctsl.Shelf(`page ${columns.page}`, [slot]),
    origin: participant ? named : unnamed,
    participant,
    taskOf,
    instructions: () => instructions ?? `${words.aim(task)} ${words.howToPlay(task)}`,
    consequence: "a new game will be marked as a repeat",
    ending,
    savesEarly: true,
  });
};
