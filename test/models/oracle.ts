// The voting rules, written row by row with no thought for speed.
const same = (a, b) => Math.abs(a - b) <= 1e-9 * Math.max(a, b);
const sum = (values) => values.reduce((a, b) => a + b, 0);

export function ballots(rows, targets, query, { k, weights = "uniform", ties = "share" }) {
  const all = rows
    .map((row, i) => ({ row: i, target: targets[i], distance: Math.sqrt(sum(row.map((x, j) => (x - query[j]) ** 2))) }))
    .sort((a, b) => a.distance - b.distance || a.row - b.row);
  const edge = all[k - 1].distance;
  const tied = all.filter(({ distance }) => same(distance, edge));
  const inside = all.filter(({ distance }) => distance < edge && !same(distance, edge));
  const seated =
    ties === "first"
      ? all.slice(0, k).map((one) => ({ ...one, seat: 1 }))
      : [
          ...inside.map((one) => ({ ...one, seat: 1 })),
          ...tied.map((one) => ({ ...one, seat: (k - inside.length) / tied.length })),
        ];
  if (weights === "uniform") return seated.map((one) => ({ ...one, vote: one.seat }));
  const exact = seated.filter(({ distance }) => distance === 0);
  return exact.length > 0
    ? exact.map((one) => ({ ...one, vote: one.seat }))
    : seated.map((one) => ({ ...one, vote: one.seat / one.distance }));
}

export function classify(rows, targets, query, options) {
  const cast = ballots(rows, targets, query, options);
  const total = sum(cast.map(({ vote }) => vote));
  const best = (classes, score) => {
    const top = Math.max(...classes.map(score));
    return classes.filter((one) => same(Math.abs(score(one)), Math.abs(top)));
  };
  const classes = [...new Set(cast.map(({ target }) => target))].sort().map((label) => {
    const own = cast.filter(({ target }) => target === label);
    return {
      label,
      share: sum(own.map(({ vote }) => vote)) / total,
      distance: sum(own.map(({ seat, distance }) => seat * distance)),
      size: targets.filter((target) => target === label).length,
    };
  });
  const leaders = best(classes, (one) => one.share);
  const nearest = best(leaders, (one) => -one.distance);
  const [winner] = options.ties === "first" ? leaders : best(nearest, (one) => one.size);
  return { prediction: winner.label, confidence: winner.share, tied: leaders.length > 1 };
}

export function regress(rows, targets, query, options) {
  const cast = ballots(rows, targets, query, options).sort((a, b) => a.target - b.target);
  const total = sum(cast.map(({ vote }) => vote));
  if (options.aggregate !== "median") return sum(cast.map(({ vote, target }) => vote * target)) / total;
  let below = 0;
  for (const [i, { vote, target }] of cast.entries()) {
    below += vote;
    if (same(below, total / 2)) return (target + cast[i + 1].target) / 2;
    if (below > total / 2) return target;
  }
}

/** The mean loss of predicting each row from the others. */
export function leaveOneOutLoss(rows, targets, options) {
  const losses = rows.map((row, i) => {
    const others = [rows.toSpliced(i, 1), targets.toSpliced(i, 1), row, options] as const;
    if (typeof targets[i] === "string") return Number(classify(...others).prediction !== targets[i]);
    return (regress(...others) - targets[i]) ** 2;
  });
  return sum(losses) / rows.length;
}
