// The games that a browser keeps for one page. None leaves unless someone throws it away.
//
// Each game has a key of its own in localStorage, so no tab writes over another tab's game. It
// holds its own task, so it still opens after the page has been written again. Its fields are:
//   id, shelf      which game it is, and whose page
//   origin         which visitors are asked whether it is theirs; the page chooses this text
//   player, name   who played it, as a random id and as the name of their runs
//   run, seen      the table's run and seen_before
//   number         which of the page's sets of trials it has
//   task, presses  as in player-rules.js
//   began, latest  the time of its start, and a number that orders games by their last presses
//   saved          how many presses it had when Save was last pressed
(window.ctsl ??= {}).Shelf = class {
  static PREFIX = "ctsl:game:";
  known = new Map(); // by id, with other pages' games
  unkept = new Set(); // the ids of games that the browser refused, and that last only as this page

  // Each of `slots` is a further place that may hold games: see player-slot.js.
  constructor(name, slots) {
    this.name = name;
    this.slots = slots;
    this.refresh();
  }

  // This page's games, with the one that was played last at the front.
  get games() {
    const own = [...this.known.values()].filter((game) => game.shelf === this.name);
    return own.sort((a, b) => b.latest - a.latest);
  }

  of(player) {
    return this.games.filter((game) => game.player === player);
  }

  // Whether the browser would keep a game of about this size.
  hasRoomFor(task) {
    try {
      localStorage.setItem("ctsl:trial", JSON.stringify(task));
      localStorage.removeItem("ctsl:trial");
      return true;
    } catch {
      return false;
    }
  }

  // Catch up with what other tabs have done.
  refresh() {
    const held = [...this.unkept].map((id) => this.known.get(id));
    const slotted = this.slots.flatMap((slot) => slot.games());
    const stored = this.storedIds().map((id) => this.stored(id));
    this.known.clear();
    for (const game of slotted) this.learn({ ...game, shelf: this.name });
    for (const game of [...stored, ...held]) this.learn(game);
  }

  // The copy of a game that has got furthest, here or in another tab.
  freshest(game) {
    const stored = this.stored(game.id);
    return stored?.presses.length > game.presses.length ? stored : game;
  }

  keep(game) {
    game.shelf = this.name;
    this.known.set(game.id, game);
    try {
      localStorage.setItem(ctsl.Shelf.PREFIX + game.id, JSON.stringify(game));
      this.unkept.delete(game.id);
    } catch {
      this.unkept.add(game.id);
    }
  }

  throwAway({ id }) {
    this.known.delete(id);
    this.unkept.delete(id);
    if (this.stored(id)) localStorage.removeItem(ctsl.Shelf.PREFIX + id);
    for (const slot of this.slots) slot.remove(id);
  }

  learn(game) {
    const rival = this.known.get(game?.id);
    if (game && game.presses.length >= (rival?.presses.length ?? 1)) this.known.set(game.id, game);
  }

  storedIds() {
    const { PREFIX } = ctsl.Shelf;
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
      return keys.map((key) => key.slice(PREFIX.length));
    } catch {
      return []; // storage is forbidden
    }
  }

  stored(id) {
    try {
      const game = JSON.parse(localStorage.getItem(ctsl.Shelf.PREFIX + id));
      return game.task.rounds && Array.isArray(game.presses) ? game : null;
    } catch {
      return null; // it is absent or damaged, or storage is forbidden
    }
  }
};
