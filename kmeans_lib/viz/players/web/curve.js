// The cost, step by step.

/** A round step that cuts a span into at most `count` parts. */
function roundStep(span, count) {
  const power = 10 ** Math.floor(Math.log10(span / count));
  return power * [1, 2, 5, 10].find((factor) => power * factor * count >= span);
}

function multiples(step, low, high) {
  const [first, last] = [Math.ceil(low / step), Math.floor(high / step + 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step);
}

function brief(value) {
  const notation = value && (value < 1e-3 || value >= 1e15) ? "scientific" : "compact";
  return value.toLocaleString("en-US", { notation, maximumSignificantDigits: 5 });
}

/** The ends of an axis around some costs. It spans at least 1%, or rounding would fill it. */
function around(costs) {
  const [low, high] = [Math.min(...costs), Math.max(...costs)];
  const margin = Math.max(0.08 * (high - low), 0.005 * high) || 1;
  return [Math.max(0, low - margin), high + margin];
}

class Curve extends Panel {
  constructor(plot, stepName, levelName, zoomed = false) {
    super(`The cost against the number of ${stepName}`);
    Object.assign(this, { plot, stepName, levelName, zoomed });
  }

  /** The costs of frames up to `now` in full, of later ones faintly, and a level to compare with. */
  draw(frames, now, leastSteps = 1) {
    const [width, height] = [this.width, this.heightBeside(this.plot, 130)];
    const { level } = frames[now];
    const priced = (some) => some.filter(({ cost }) => cost !== null);
    const costs = priced(frames).map(({ cost }) => cost);
    const [least, most] = this.zoomed ? around(costs) : [0, Math.max(1.5 * level, ...costs) || 1];
    const ticks = multiples(roundStep(most - least, height > 150 ? 6 : 4), least, most);
    const left = Math.max(44, 10 + 8 * Math.max(...ticks.map((tick) => brief(tick).length)));
    const [right, top, bottom] = [width - 10, 26, height - 38];
    const steps = Math.max(leastSteps, frames.at(-1).step);
    const x = (step) => left + ((right - left) * step) / steps;
    const y = (cost) => bottom - ((bottom - top) * (cost - least)) / (most - least);
    const at = ({ step, cost }) => [x(step), y(cost)];
    const rule = (cost, kind) => svg("path", { d: `M${left} ${y(cost)}H${right}`, class: kind });
    const dots = (some, r) =>
      priced(some)
        .map((frame) => marker(-1, at(frame), r))
        .join("");
    const past = frames.slice(0, now + 1);
    const key = [
      svg("path", { d: `M${right - 20} 10H${right}`, class: "level" }),
      caption(this.levelName, right - 25, 14, "end"),
    ];
    this.resize(width, height);
    this.svg.replaceChildren(
      caption("cost", left - 6, 14, "end", { class: "name" }),
      caption(this.stepName, (left + right) / 2, bottom + 33, "middle", { class: "name" }),
      ...ticks.flatMap((cost) => [
        rule(cost, "grid"),
        caption(brief(cost), left - 6, y(cost) + 4, "end"),
      ]),
      ...multiples(Math.max(1, roundStep(steps, 6)), 0, steps).map((s) =>
        caption(s, x(s), bottom + 16),
      ),
      ...(level ? [rule(level, "level"), ...key] : []),
      svg("path", { d: polyline(priced(frames).map(at)), class: "future" }),
      svg("path", { d: polyline(priced(past).map(at)), class: "past" }),
      svg("path", { d: frames.length > 40 ? "" : dots(past, 2.2), class: "dots" }),
      svg("path", { d: dots([frames[now]], 5), class: "now" }),
    );
  }
}
