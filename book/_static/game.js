// The treasure hunt: the package's player, in the world that the address names.
// Both worlds have the same islands, so their games share a shelf, and only a first game counts.
(window.ctsl ??= {}).game = (root, { worlds }) => {
  const { html, words, gameCode } = ctsl;
  const asked = new URLSearchParams(location.search).get("world");
  const home = asked ?? "1";
  if (!Object.hasOwn(worlds, home)) {
    root.append(`There is no world “${home}”. The link should end in ?world=1 or ?world=2.`);
    return;
  }
  const origin = "the book";
  const unnamed = "unnamed"; // the player of a game that was stored without one
  const worldOf = (game) => String(game.task.columns.world);

  function taskIn(world, number = 0) {
    const { games, ...rest } = worlds[world].task;
    return { ...rest, rounds: games[number % games.length] };
  }

  const slots = Object.keys(worlds).map((world) => {
    const taskOf = (number) => taskIn(world, number);
    return ctsl.slot(worlds[world].task, { taskOf, origin, player: unnamed });
  });
  const shelf = new ctsl.Shelf("the hunt", slots);

  // "Which agent are you?" scores the code that is kept here.
  const forScoring = ctsl.memory("game", "localStorage");
  const onShelf = (code) => shelf.games.some((game) => gameCode.of(game) === code);

  // That code may be all that is left of a game, and the next player's will take its place.
  function rescue(code) {
    const game = code && !onShelf(code) && gameCode.read(code, taskIn);
    if (!game) return;
    const run = `P${code.slice(5, 13)}`;
    const unknown = { number: 0, began: null, latest: 1, saved: 0 };
    shelf.keep({ ...game, ...unknown, id: run, origin, player: unnamed, name: run, run });
  }

  // The code that says most about a player is that of their first whole game.
  function bestCode(player) {
    const games = shelf.of(player).sort((a, b) => a.seen - b.seen || a.latest - b.latest);
    return games.map(gameCode.of).find(Boolean) ?? null;
  }

  // `player` is null for a new player, and absent until the visitor has said who they are.
  function onChange({ player, game }) {
    document.documentElement.dataset.world = game ? worldOf(game) : home;
    const code = forScoring.load();
    if (player !== undefined) forScoring.save(bestCode(player));
    else if (code && !onShelf(code)) forScoring.save(null); // it has been thrown away
  }

  function handIn(game) {
    const hasFirst = shelf.of(game.player).some((own) => !own.seen && gameCode.of(own));
    const instead = hasFirst ? " Hand in your first game's, from “Your other games” below." : "";
    const advice = game.seen
      ? [html("b", {}, "This code will not count in a class,"), " as it is a repeat.", instead]
      : [html("b", {}, "Your game's code."), " In a class, paste it where your teacher asks."];
    return [
      html("p", {}, advice, " A code holds your presses and no name, and this page sends nothing."),
      ...ctsl.saving.box(gameCode.of(game), "Your game's code", "Copy the code"),
    ];
  }

  function ending(game, rows) {
    const world = worlds[worldOf(game)];
    const sameLength = game.task.rounds.length === world.task.phases.length;
    const link = { href: "beyond/classroom.html#which-agent-are-you" };
    return [
      html("p.title", {}, `You took ${words.steps(rows.length)}`),
      ...(sameLength ? ctsl.gameScore(world, rows, game.seen) : []),
      ...handIn(game),
      html("p.onward", {}, html("a", link, "Which agent are you?"),
        " finds the agent that plays most like you."),
    ];
  }

  rescue(forScoring.load());
  ctsl.player(root, {
    shelf,
    origin,
    taskOf: (number, follows) => taskIn(follows ? worldOf(follows) : home, number),
    fits: (game) => asked === null || worldOf(game) === asked,
    instructions: words.howToPlay,
    consequence: "a new game, in either world, is a repeat, and will not count in a class",
    ending,
    onChange,
  });
};
