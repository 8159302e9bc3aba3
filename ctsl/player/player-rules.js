// The rules of a game. Everything about it follows from its task and its presses.
// A task is the tables of ctsl.running.page.describe, with one run's trials as its `rounds`.
// A press is [key, time, reaction time], in milliseconds.
(window.ctsl ??= {}).Rules = class {
  rows = []; // one for each press, as in the saved table
  notes = new Map(); // what the player has found out about each island
  stage = 0; // the place in the task's rounds, which in the rooms can go back
  trial = -1;

  constructor(task, presses) {
    this.task = task;
    this.grid = ctsl.grid(task.size);
    this.nextRound();
    for (const press of presses) {
      this.act(press);
      if (this.betweenRounds && !this.over) this.nextRound();
    }
  }

  get over() {
    return this.stage === this.task.rounds.length;
  }

  nextRound() {
    const [island, start, doors, layout] = this.task.rounds[this.stage];
    this.previous = this.island;
    this.island = this.task.islands[island];
    this.cell = start;
    this.doors = doors;
    this.layout = this.task.layouts[layout];
    this.trial += 1;
    this.steps = 0;
    this.betweenRounds = false;
    this.firstVisit = !this.notes.has(this.island);
    if (this.firstVisit) {
      this.notes.set(this.island, { searched: new Set(), tried: new Set(), found: false });
    }
  }

  act([key, time, reaction]) {
    const { task, island, layout } = this;
    const from = this.cell;
    const next = task.successors[island.moves[key]][from];
    const barred = layout.pairs.some((pair) => pair.includes(from) && pair.includes(next));
    if (!barred) this.cell = next;
    const door = this.doors.indexOf(this.cell);
    const found = (task.labels.length ? door : this.cell) === island.goal;
    const goals = task.goal_columns.map((goal, i) => this.columns(goal, this.doors[i]));
    const seconds = (milliseconds) => (milliseconds === null ? null : milliseconds / 1000);
    this.rows.push({
      trial: this.trial,
      context: island.cell,
      ...this.columns("", from),
      key,
      move: task.moves[island.moves[key]],
      ...this.columns("next_", this.cell),
      reward: Number(found),
      ...Object.assign({}, ...goals),
      ...(task.barriers && { barriers: layout.cell }),
      phase: task.phases[this.stage].cell,
      time: seconds(time),
      reaction_time: seconds(reaction),
    });
    const note = this.notes.get(island);
    note.tried.add(key);
    note.searched.add(this.cell);
    note.found ||= found;
    this.steps += 1;
    this.betweenRounds = found || door >= 0;
    if (this.betweenRounds) this.stage = task.rooms && !found ? 0 : this.stage + 1;
  }

  // A cell as two columns of the table.
  columns(prefix, cell) {
    const [x, y] = this.grid.xy(cell);
    return { [`${prefix}x`]: x, [`${prefix}y`]: y };
  }
};
