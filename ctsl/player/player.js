// A person plays a task. This file decides who is playing, and which screen they see.
// The player-*.js files beside it have the rules, the kept games, the screens and the table.
//
// `page` is what differs between a written page and the book:
//   shelf, origin    its ctsl.Shelf, and the origin of the games that may be this visitor's
//   participant      the name that the address gives, if any
//   taskOf           the task of a new game, from its number and the game that it follows
//   instructions     the first screen's text, from the task
//   consequence      what having played before means for a new game
//   ending           the top of the last screen, from the game and its rows
//   fits             whether a game is of the task that the address asks for (optional)
//   onChange         told of a change of game or player, and of a game's end (optional)
//   savesEarly       whether "Save so far" is offered even while the browser keeps the game
(window.ctsl ??= {}).player = (root, page) => {
  const { html, button, screens } = ctsl;
  const { shelf, origin, participant = "", fits = () => true, onChange = () => {} } = page;
  const PAUSE = 1100; // milliseconds between rounds, in which presses do not count
  const NOT_KEPT = "This browser cannot keep your game, so save it before you leave or reload.";

  let current = null; // the game on the screen, with its `field` if it is being played
  let offered; // the id of the last game that might be this visitor's, when they last chose
  let pause; // the timer between rounds
  let justShown = false; // whether the screen has changed since the last single click

  const candidates = () => shelf.games.filter((game) => game.origin === origin);
  const randomHex = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(16);

  function show(screen, { focus = true } = {}) {
    clearTimeout(pause);
    current = null;
    justShown = true;
    root.replaceChildren(screen);
    if (!focus) return;
    screen.focus({ preventScroll: true });
    root.scrollIntoView({ block: "start", behavior: "instant" });
  }

  // Nobody lands in a game without saying that it is theirs.
  function arrive() {
    const [last] = candidates();
    offered = last?.id;
    onChange({});
    if (!last) return show(welcome(), { focus: false });
    const goOn = () => {
      const fitting = shelf.of(last.player).find(fits);
      return fitting ? open(fitting) : askAgain(last, { follows: null });
    };
    const actions = { participant, goOn, newPlayer, below: everyGame() };
    show(screens.whoIsThere(last, actions), { focus: false });
  }

  function newPlayer() {
    offered = candidates()[0]?.id;
    onChange({ player: null });
    show(welcome());
  }

  function welcome() {
    const task = page.taskOf(0);
    const name = participant || `P${randomHex()}`;
    const notices = [
      participant && `You are participant ${freeRun(name)}.`,
      !shelf.hasRoomFor(task) && NOT_KEPT,
    ];
    return screens.welcome(task, {
      text: page.instructions(task),
      notices: notices.filter(Boolean),
      start: () => start({ player: randomHex() + randomHex(), name, number: 0, task }),
      below: everyGame(),
    });
  }

  function askAgain(game, { follows = game } = {}) {
    const { player, name } = game;
    const number = Math.max(game.number, ...shelf.of(player).map((own) => own.number)) + 1;
    show(screens.again(game, {
      consequence: page.consequence,
      back: () => open(game),
      start: () => start({ player, name, number, task: page.taskOf(number, follows) }),
      newPlayer,
    }));
  }

  // No two games share a run, or their tables would join into one.
  function freeRun(name) {
    const taken = new Set(candidates().map(({ run }) => run));
    let run = name;
    for (let count = 2; taken.has(run); count += 1) run = `${name} (${count})`;
    return run;
  }

  // A game is put on the shelf by its first press.
  function start({ player, name, number, task }) {
    offered = candidates()[0]?.id;
    open({
      id: randomHex() + randomHex(),
      origin,
      player,
      name,
      run: freeRun(name),
      seen: shelf.of(player).length > 0,
      number,
      task,
      presses: [],
      began: Date.now(),
      latest: 0,
      saved: 0,
    });
  }

  function open(chosen, options) {
    const game = shelf.freshest(chosen);
    const state = new ctsl.Rules(game.task, game.presses);
    if (state.over) finish(game, state, options);
    else play(game, state, options);
    onChange({ player: game.player, game });
  }

  function play(game, state, options) {
    const copy = html("div", {});
    const warning = html("p.warning", { role: "alert" });
    const saveEarly = button("Save so far", () => copy.replaceChildren(save(game).copy));
    const restart = button("Start again", () => askAgain(game));
    const buttons = [saveEarly, restart, button("New player", newPlayer)];
    const below = [warning, html("div.options", {}, buttons), copy, otherGames(game)].flat();
    const field = ctsl.field(state, press, below);

    // The time of day can be set back, so it is used only to bridge the time since the last visit.
    const elapsed = Math.max(Date.now() - game.began, game.presses.at(-1)?.[1] ?? 0);
    const zero = performance.now() - elapsed;
    let drawn;

    function draw() {
      const unkept = shelf.unkept.has(game.id);
      const begun = game.presses.length > 0;
      warning.textContent = unkept ? NOT_KEPT : "";
      saveEarly.hidden = !begun || !(page.savesEarly || unkept);
      restart.hidden = !begun || game.origin !== origin;
      copy.replaceChildren();
      field.draw();
      drawn = performance.now();
    }

    function press(key) {
      if (state.betweenRounds) return;
      if (shelf.freshest(game) !== game) return open(game); // another tab has got further
      const now = performance.now();
      game.presses.push([key, Math.round(now - zero), Math.round(now - drawn)]);
      game.seen ||= shelf.of(game.player).some((own) => own.latest > game.latest);
      game.latest = Math.max(Date.now(), (shelf.games[0]?.latest ?? 0) + 1);
      shelf.keep(game);
      state.act(game.presses.at(-1));
      draw();
      if (state.over) onChange({ player: game.player, game });
      if (state.betweenRounds) pause = setTimeout(goOn, PAUSE);
    }

    function goOn() {
      if (state.over) return finish(game, state);
      state.nextRound();
      draw();
    }

    draw();
    show(field.element, options);
    current = { game, field };
  }

  function finish(game, state, options) {
    const copy = html("div", {});
    show(html("div.score", { tabindex: -1 },
      page.ending(game, state.rows),
      shelf.unkept.has(game.id) ? html("p.warning", {}, NOT_KEPT) : [],
      html("div.options", {},
        button("Save my presses", () => copy.replaceChildren(save(game).copy)),
        game.origin === origin ? button("Play again", () => askAgain(game)) : [],
        button("New player", newPlayer)),
      copy,
      otherGames(game)), options);
    current = { game };
  }

  function save(chosen) {
    const game = shelf.freshest(chosen);
    game.saved = game.presses.length;
    shelf.keep(game);
    return { game, copy: ctsl.saving.download(game) };
  }

  function throwAway(game) {
    shelf.throwAway(game);
    if (!current && game.id === offered) arrive();
    else onChange(current ? { player: current.game.player, game: current.game } : {});
  }

  function everyGame() {
    return screens.list("Games kept in this browser", shelf.games, { open, save, throwAway });
  }

  function otherGames(game) {
    const others = shelf.of(game.player).filter(({ id }) => id !== game.id);
    return screens.list("Your other games", others, { open, save, throwAway });
  }

  // A tab follows its own game. If it has not begun one, it asks about any that has appeared.
  addEventListener("storage", ({ key }) => {
    if (key !== null && !key.startsWith(ctsl.Shelf.PREFIX)) return;
    shelf.refresh();
    const game = current?.game;
    if (!game?.presses.length) {
      if (candidates()[0]?.id !== offered) arrive();
    } else if (shelf.freshest(game) !== game) {
      open(game, { focus: false });
    }
  });

  // The Back button can bring a page back just as someone else left it.
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    shelf.refresh();
    arrive();
  });

  addEventListener("beforeunload", (event) => {
    const atRisk = (game) => shelf.unkept.has(game.id) && game.saved < game.presses.length;
    if (shelf.games.some(atRisk)) event.preventDefault();
  });

  document.addEventListener("keydown", (event) => current?.field?.onKey(event), { capture: true });

  // The second half of a double click would land on whatever has taken the button's place.
  for (const type of ["mousedown", "click"]) {
    document.addEventListener(type, (event) => {
      if (event.detail === 1) justShown = false;
      if (event.detail < 2 || !justShown) return;
      event.preventDefault();
      event.stopPropagation();
    }, { capture: true });
  }

  arrive();
};
