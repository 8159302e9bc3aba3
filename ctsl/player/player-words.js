// What the player says about a task and about the state of a game.
(window.ctsl ??= {}).words = {
  noun: (task) => (task.rooms ? "room" : "island"),
  digit: (key) => (key + 1) % 10,
  steps: (count) => `${count} step${count === 1 ? "" : "s"}`,

  digits(task) {
    const keys = task.islands[0].moves.length;
    return keys < 10 ? `1 to ${keys}` : "1 to 9 and 0";
  },

  title(task, { name }) {
    if (task.rooms) return `Room ${name}`;
    return Number.isInteger(name) ? `Island ${name}` : `${name} Island`;
  },

  aim(task) {
    const hidden = task.labels.length ? "in one of the labelled chests" : "under one square";
    return `Each ${ctsl.words.noun(task)} has a treasure ${hidden}, and keys of its own.`;
  },

  howToPlay(task) {
    const length = task.rooms
      ? `An empty chest sends you back to the first of the ${task.rounds.length} rooms.`
      : `${task.rounds.length} rounds.`;
    return `${length} Use the number keys ${ctsl.words.digits(task)}, or tap the buttons.`;
  },

  // What has just happened.
  news(state) {
    const { noun, title, steps, digit } = ctsl.words;
    const { task, island } = state;
    if (state.steps === 0) {
      if (state.firstVisit) return `A new ${noun(task)}: ${island.name}. Try a key.`;
      return `${island === state.previous ? "Another round:" : "Back to"} ${title(task, island)}.`;
    }
    const last = state.rows.at(-1);
    if (last.reward) return `Treasure! That took ${steps(state.steps)}.`;
    if (state.betweenRounds) {
      const chest = task.labels[state.doors.indexOf(state.cell)];
      return `${chest} is empty.${task.rooms ? " Back to the first room." : ""}`;
    }
    if (last.move === "none") return `Key ${digit(last.key)} does nothing here.`;
    const blocked = last.x === last.next_x && last.y === last.next_y;
    return `Key ${digit(last.key)} moves ${last.move}${blocked ? ", but the way is blocked" : ""}.`;
  },

  // Enough for people to tell whether a game is theirs.
  summary(game) {
    const state = new ctsl.Rules(game.task, game.presses);
    const style = { dateStyle: "medium", timeStyle: "short" };
    const parts = [
      game.task.columns.world && `world ${game.task.columns.world}`,
      game.began && `begun ${new Date(game.began).toLocaleString("en-GB", style)}`,
      ctsl.words.steps(game.presses.length),
      state.over ? "finished" : "not finished",
    ];
    return parts.filter(Boolean).join(" · ");
  },
};
