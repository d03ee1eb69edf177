// The cells of a Minkowski distance, for any p.

function norm(dx, dy, p) {
  if (p === 2) return Math.sqrt(dx * dx + dy * dy);
  const big = Math.max(Math.abs(dx), Math.abs(dy));
  const small = Math.min(Math.abs(dx), Math.abs(dy));
  return p === Infinity || big === 0 ? big : big * (1 + (small / big) ** p) ** (1 / p);
}

/** The outline of center j's cell. All of a cell is in sight of its center, so rays find it. */
function cellOutline(centers, j, p, [width, height]) {
  const [x, y] = centers[j];
  // Between two centers on one spot, only rounding would decide. The first takes the whole cell.
  const twin = ([otherX, otherY]) => Math.hypot(otherX - x, otherY - y) < width * 1e-9;
  if (centers.findIndex(twin) < j) return [centers[j]];
  const rivals = [...centers.entries()].filter(([, center]) => !twin(center));
  const slack = p === 1 ? width * 1e-10 : 0; // At p = 1 whole regions tie, but for rounding.

  function edge(angle) {
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    const own = norm(dx, dy, p);
    let reach = Math.min(((dx > 0 ? width : 0) - x) / dx, ((dy > 0 ? height : 0) - y) / dy);
    rivals.forEach(([rival, [rivalX, rivalY]]) => {
      const lead = (t) => t * own - norm(x + t * dx - rivalX, y + t * dy - rivalY, p);
      const loses = (t) => (rival < j ? lead(t) >= -slack : lead(t) > slack);
      if (!loses(reach)) return;
      for (let step = reach / 2, i = 0; i < 16; i++, step /= 2)
        if (loses(reach - step)) reach -= step;
    });
    return [x + reach * dx, y + reach * dy];
  }

  /** The outline after a, up to b: more rays wherever it is not straight. */
  function between(from, a, to, b) {
    const angle = (from + to) / 2;
    const m = edge(angle);
    const area = Math.abs((b[0] - a[0]) * (m[1] - a[1]) - (b[1] - a[1]) * (m[0] - a[0]));
    const length = Math.hypot(b[0] - a[0], b[1] - a[1]);
    // Beside a close border, m can fall so near to a or b that it says nothing of the rest.
    const lopsided = Math.abs(Math.hypot(m[0] - a[0], m[1] - a[1]) - length / 2) > length / 4;
    const straight = length < width / 8000 || (!lopsided && area <= (width / 8000) * length);
    if (straight || to - from < 1e-4) return [m, b];
    return [...between(from, a, angle, m), ...between(angle, m, to, b)];
  }

  // The small turn keeps rays off the axes and diagonals, along which borders may run.
  const angles = Array.from({ length: 49 }, (_, i) => 0.01 + (i * Math.PI) / 24);
  return angles.slice(1).flatMap((to, i) => between(angles[i], edge(angles[i]), to, edge(to)));
}
