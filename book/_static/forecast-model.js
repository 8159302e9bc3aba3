// The arithmetic of forecast.js, for any table that a reader may make. `counts[goal][mapping]` is a
// number of contexts. The browser tests hold all of it to the package's analyses.
(window.ctsl ??= {}).forecastModel = (counts, alpha) => {
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const upTo = (length) => Array.from({ length }, (_, i) => i);
  const goals = counts.map(sum);
  const columns = counts[0].map((_, mapping) => counts.map((row) => row[mapping]));
  const size = sum(goals);
  const share = alpha / goals.length; // each goal's part of a new cluster's weight

  // A predictor keeps tallies of the goals: one for all contexts, or one for each mapping.
  const forBoth = (measure) => ({ independent: measure([goals]), joint: measure(columns) });

  const guess = (tally) => tally.map((count) => (count + share) / (sum(tally) + alpha));

  // The entropy of the goal, given which tally a context belongs to.
  function floor(tallies) {
    const bits = tallies.flatMap((tally) => tally.map((n) => (n ? n * Math.log2(sum(tally) / n) : 0)));
    return size ? sum(bits) / size : 0;
  }

  // A guess is a fraction, so its surprise (Eq 12) is the log of its bottom less the log of its top.
  // In any order of arrival the bottoms and the tops take the same values, and so the total is fixed.
  function total(tallies) {
    const logs = (sizes, weight) => sum(sizes.flatMap(upTo).map((earlier) => Math.log2(earlier + weight)));
    return logs(tallies.map(sum), alpha) - logs(tallies.flat(), share);
  }

  // At each arrival, the mean of log2(weight + the earlier contexts of the newcomer's group), over
  // all orders. `chances[k]` is the probability that k of the group's others have come so far.
  function meanLogs(sizes, weight) {
    const means = Array(size).fill(0);
    for (const members of sizes.filter(Boolean)) {
      const logs = upTo(members).map((k) => Math.log2(k + weight));
      const chances = upTo(members).map((k) => Number(k === 0));
      for (let earlier = 0; earlier < size; earlier++) {
        const waiting = size - 1 - earlier;
        for (let k = members - 1; k >= 0; k--) {
          means[earlier] += (members / size) * chances[k] * logs[k];
          const comes = waiting && (chances[k] * (members - 1 - k)) / waiting;
          chances[k] -= comes;
          if (comes) chances[k + 1] += comes;
        }
      }
    }
    return means;
  }

  function curve(tallies) {
    const tops = meanLogs(tallies.flat(), share);
    return meanLogs(tallies.map(sum), alpha).map((bottom, i) => bottom - tops[i]);
  }

  const floors = forBoth(floor);
  const totals = forBoth(total);
  const lead = totals.independent - totals.joint; // the joint predictor's, in bits
  return {
    size,
    goals,
    floors,
    totals,
    lead,
    information: Math.max(floors.independent - floors.joint, 0),
    guesses: (mapping) => ({ independent: guess(goals), joint: guess(columns[mapping]) }),
    curves: () => forBoth(curve),
    // The hedge mixes the two by Bayes' rule, from even odds.
    trust: 1 / (1 + 2 ** -lead),
    regrets: {
      independent: Math.max(lead, 0),
      joint: Math.max(-lead, 0),
      meta: 1 - Math.log2(1 + 2 ** -Math.abs(lead)),
    },
  };
};
