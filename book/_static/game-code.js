// A finished game as one word. ctsl_book/play/hunt.py describes the code, and reads it too.
(window.ctsl ??= {}).gameCode = {
  CHECK: 1000003n,

  // The code of a game, or null if it is not finished.
  of({ task, presses, seen }) {
    const { rows, over } = new ctsl.Rules(task, presses);
    if (!over) return null;
    const opening = (row) => `${task.rounds[row.trial][0]}${row.x}${row.y}`;
    const opens = (row, i) => row.trial !== rows[i - 1]?.trial;
    const keys = rows.map((row, i) => (opens(row, i) ? opening(row) : "") + row.key);
    const rounds = task.rounds.length.toString(8).padStart(2, "0");
    const digits = `${task.columns.world}${Number(seen)}${rounds}${keys.join("")}`;
    return `ctsl1${(BigInt(`0o${digits}`) * ctsl.gameCode.CHECK + 1n).toString(36)}end`;
  },

  // The task, presses and `seen` of a code, or null if it is none. A code has no times.
  read(code, taskIn) {
    const letters = /^ctsl1([0-9a-z]+)end$/.exec(code)?.[1] ?? "";
    const number = [...letters].reduce((sum, each) => 36n * sum + BigInt(parseInt(each, 36)), 0n);
    const { CHECK } = ctsl.gameCode;
    if (number % CHECK !== 1n) return null;
    const [world, seen, , , ...digits] = [...(number / CHECK).toString(8)].map(Number);
    const model = taskIn(world);
    const rounds = [];
    const presses = [];
    while (digits.length) {
      const [index, x, y] = digits.splice(0, 3);
      const island = model.islands[index];
      let cell = x * model.size[1] + y;
      rounds.push([index, cell, [], 0]);
      do {
        presses.push([digits[0], null, null]);
        cell = model.successors[island.moves[digits.shift()]][cell];
      } while (cell !== island.goal);
    }
    const phases = rounds.map(() => model.phases[0]);
    const task = { ...model, rounds, phases, columns: { world, rounds: rounds.length } };
    return { task, presses, seen: Boolean(seen) };
  },
};
