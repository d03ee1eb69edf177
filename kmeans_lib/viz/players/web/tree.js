// The tree of a bisection, as far as it has grown.

class Tree extends Panel {
  constructor(plot, nodes) {
    super("The tree of splits, with the number of points in each cluster");
    Object.assign(this, { plot, nodes });
  }

  /** In the last frame the points have left their leaves for their nearest centers. */
  draw(frames, now) {
    const count = (node) => (now === frames.length - 1 ? node.finalSize : node.size);
    const [width, height] = [this.width, this.heightBeside(this.plot, 170)];
    const slot = width / (1 + Math.max(...this.nodes.map((node) => node.x)));
    const depth = Math.max(1, ...this.nodes.map((node) => node.depth));
    const rise = Math.min(90, (height - 58) / depth);
    const at = (node) => [(node.x + 0.5) * slot, 28 + Math.min(node.depth, now) * rise];
    const grown = this.nodes.filter((node) => node.born <= now);
    const parents = new Set(grown.map((node) => this.nodes[node.parent]));
    const branch = (node) => {
      const [[x0, y0], [x1, y1]] = [at(this.nodes[node.parent]), at(node)];
      return svg("path", {
        d: `M${x0} ${y0}H${x1}V${y1}`,
        class: node.born === now ? "past" : "branch",
      });
    };
    const leaf = (node) => {
      const [x, y] = at(node);
      const d = marker(node.id, [x, y], clamp(slot / 3.5, 2.5, 7));
      const fits = slot > 6.5 * String(count(node)).length;
      return svg(
        "g",
        { class: "leaf" },
        svg("path", { d, style: paint(node.id) }),
        caption(fits ? count(node) : "", x, y + 23),
      );
    };
    this.resize(width, height);
    this.svg.replaceChildren(
      caption("splits, and points in each cluster", width / 2, 14, "middle", { class: "name" }),
      ...grown.slice(1).map(branch),
      ...grown.filter((node) => !parents.has(node)).map(leaf),
    );
  }
}
