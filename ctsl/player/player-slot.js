// The other form in which a browser may hold games: one slot for each task, under a hash of its
// tables, with { number, run, seen, began, presses } and at most one more such game as `before`.
// A slot names no player or page, so all its games are taken for one player's. It is only read,
// until one of them is thrown away. A game that is played on or saved moves to the shelf.
//
// `tables` must be just as ctsl.running.page.describe gives them, with `notes`, or the hash
// differs. `taskOf` makes the task of a game from its number.
(window.ctsl ??= {}).slot = (tables, { taskOf, origin, player }) => {
  const memory = ctsl.memory(JSON.stringify(tables), "localStorage");
  const idOf = ({ run, began }) => `${run}-${began}`;

  function contents() {
    const current = memory.load();
    return [current, current?.before].filter((game) => Array.isArray(game?.presses));
  }

  function games() {
    const found = contents();
    const lastStart = Math.max(...found.map(({ began }) => began));
    return found.map(({ number, run, seen, began, presses }, place) => ({
      id: idOf({ run, began }),
      origin,
      player,
      name: run,
      run,
      seen,
      number,
      task: taskOf(number),
      presses,
      began,
      latest: lastStart - place,
      saved: 0,
    }));
  }

  function remove(id) {
    const found = contents();
    const rest = found.filter((game) => idOf(game) !== id);
    if (rest.length < found.length) memory.save(rest.length ? { ...rest[0], before: null } : null);
  }

  return { games, remove };
};
