// The timeline: a lane per thread, in which nested spans hang below the span
// around them. Spans that were too many to keep show as a strip whose shade is
// how busy they kept the thread.

const SpanHeight = 16;
const StripHeight = 10;
const LaneGap = 7;
const AxisHeight = 24;
const LabelWidth = 170;
/** Deeper spans share the last row. */
const MostSpanRows = 16;

class Timeline {
  constructor(block) {
    this.block = block;
    this.lanes = block.lanes.map(lane => this.layOut(lane));
    this.height = AxisHeight;
    for (const lane of this.lanes) {
      lane.top = this.height;
      this.height += lane.height + LaneGap;
    }
    this.colorBy = element("select", {change : () => this.draw()},
                           element("option", {value : "job"}, "job"),
                           element("option", {value : "name"}, "stage"));
    this.readout = element("p.readout.pinned", {role : "status"},
                           "Point at a span, or select one with the keyboard.");
    this.canvas = element("canvas", {
      tabindex : 0,
      role : "application",
      "aria-label" : "Timeline",
      style : {height : `${this.height}px`},
      pointerdown : event => this.canvas.setPointerCapture(event.pointerId),
      pointermove : event => this.onPointer(event),
      dblclick : () => this.zoomToSelected(),
      wheel : event => this.onWheel(event),
      keydown : onKeys({
        "+" : () => this.zoom(0.5),
        "=" : () => this.zoom(0.5),
        "-" : () => this.zoom(2),
        a : () => this.pan(-0.2),
        d : () => this.pan(0.2),
        Escape : () => this.show(0, block.duration),
        Enter : () => this.zoomToSelected(),
        ArrowLeft : () => this.step(0, -1),
        ArrowRight : () => this.step(0, 1),
        ArrowUp : () => this.step(-1, 0),
        ArrowDown : () => this.step(1, 0)
      })
    });
    const button = (text, click) => element("button", {click}, text);
    this.node = element(
        "div.timeline", null,
        element("div.toolbar", null, button("Zoom in", () => this.zoom(0.5)),
                button("Zoom out", () => this.zoom(2)),
                button("Show all", () => this.show(0, block.duration)),
                element("label", null, "Colour by ", this.colorBy),
                drawLegend([...barParts.slice(1), [ "in no job", "idle" ] ])),
        element("p.about", null,
                "Drag to pan; Ctrl and the wheel zoom. Keys: arrows select, " +
                    "Enter zooms to the selection, + and − zoom, A and D " +
                    "pan, Escape shows all."),
        this.canvas, this.readout);
    [this.from, this.length] = [ 0, block.duration ];
    new ResizeObserver(() => this.draw()).observe(this.canvas);
    document.addEventListener("themechange", () => this.draw());
  }

  layOut({name, spans, busy}) {
    const {names} = this.block;
    const lane = {name, busy, spans : []};
    const openUntil = [];
    let rows = 0;
    for (const [start, length, kind, label, job] of spans) {
      while (openUntil.at(-1) <= start)
        openUntil.pop();
      const row = Math.min(openUntil.length, MostSpanRows - 1);
      openUntil.push(start + length);
      rows = Math.max(rows, row + 1);
      lane.spans.push({
        lane, start, length, row, kind : names[kind], name : names[label],
        job : names[job]
      });
    }
    lane.height = Math.max(
        SpanHeight, rows * SpanHeight + (busy.length ? StripHeight : 0));
    return lane;
  }

  get plotWidth() { return Math.max(1, this.canvas.clientWidth - LabelWidth); }

  xOf(time) { return LabelWidth + (time - this.from) * this.scale; }

  show(from, length) {
    const {duration} = this.block;
    this.length = Math.min(duration, Math.max(100, length));
    this.from = Math.max(0, Math.min(duration - this.length, from));
    this.draw();
  }

  zoom(factor, anchor = 0.5) {
    this.show(this.from + this.length * anchor * (1 - factor),
              this.length * factor);
  }

  pan(share) { this.show(this.from + this.length * share, this.length); }

  zoomToSelected() {
    const span = this.selected;
    if (span)
      this.show(span.start - span.length * 0.1, span.length * 1.2);
  }

  onWheel(event) {
    if (!event.ctrlKey && !event.metaKey)
      return;
    event.preventDefault();
    this.zoom(event.deltaY > 0 ? 1.25 : 0.8,
              Math.max(0, event.offsetX - LabelWidth) / this.plotWidth);
  }

  onPointer({buttons, movementX, offsetX, offsetY}) {
    if (buttons)
      return this.pan(-movementX / this.plotWidth);
    const lane = this.lanes.findLast(({top}) => top <= offsetY);
    const span = lane?.spans.findLast(
        ({row, start, length}) =>
            row === Math.floor((offsetY - lane.top) / SpanHeight) &&
            this.xOf(start) - 1 <= offsetX &&
            offsetX <= this.xOf(start + length) + 1);
    if (span && span !== this.selected)
      this.select(span);
  }

  /** Selects a neighbouring span, or the nearest one in a neighbouring lane. */
  step(laneStep, spanStep) {
    const lanes = this.lanes.filter(lane => lane.spans.length);
    const current = this.selected;
    let next = lanes[0]?.spans[0];
    if (current && spanStep) {
      const {spans} = current.lane;
      next = spans[spans.indexOf(current) + spanStep];
    } else if (current) {
      const distance = span => Math.abs(span.start - current.start);
      next = lanes[lanes.indexOf(current.lane) + laneStep]?.spans.reduce(
          (best, span) => distance(span) < distance(best) ? span : best);
    }
    if (!next)
      return;
    if (next.start > this.from + this.length ||
        next.start + next.length < this.from)
      this.show(next.start - this.length / 2, this.length);
    this.select(next);
    const y = this.canvas.getBoundingClientRect().top + next.lane.top;
    if (y < 0 || y > innerHeight - 100)
      scrollBy(0, y - innerHeight / 2);
  }

  select(span) {
    this.selected = span;
    this.readout.textContent =
        `${span.kind} ${span.name}` + (span.job ? ` in job ${span.job}` : "") +
        `: ${formatDuration(span.length)}, ` +
        `at ${formatDuration(span.start)} on ${span.lane.name}`;
    this.draw();
  }

  draw() {
    const {canvas} = this;
    if (!canvas.clientWidth)
      return;
    // Browsers refuse a canvas much taller than this.
    const density = Math.min(devicePixelRatio, 16000 / this.height);
    canvas.width = canvas.clientWidth * density;
    canvas.height = this.height * density;
    this.scale = this.plotWidth / this.length;
    const style = getComputedStyle(canvas);
    const colors = {};
    this.color = name => colors[name] ??= style.getPropertyValue(`--${name}`);
    const pen = canvas.getContext("2d");
    pen.scale(density, density);
    pen.font = `11px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    this.drawAxis(pen);
    for (const lane of this.lanes) {
      pen.fillStyle = this.color("muted");
      pen.fillText(lane.name, 0, lane.top + SpanHeight / 2, LabelWidth - 8);
      pen.fillStyle = this.color("line");
      pen.fillRect(0, lane.top - LaneGap / 2, canvas.clientWidth, 1);
      this.drawStrip(pen, lane);
      lane.spans.forEach(span => this.drawSpan(pen, span));
    }
  }

  drawAxis(pen) {
    const least = 110 / this.scale;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [ 1, 2, 5, 10 ].find(n => n * power >= least);
    const [size, unit] =
        step >= 1e8 ? [ 1e9, "s" ] : step >= 1e4 ? [ 1e6, "ms" ] : [ 1e3, "µs" ];
    for (let tick = Math.ceil(this.from / step);
         tick * step <= this.from + this.length; ++tick) {
      const x = this.xOf(tick * step);
      pen.fillStyle = this.color("line");
      pen.fillRect(x, 4, 1, this.height);
      pen.fillStyle = this.color("muted");
      pen.fillText(`${formatCount(tick * step / size)} ${unit}`, x + 4, 10);
    }
  }

  /** The left edge and the width on screen, or null if out of view. */
  extentOf(start, length) {
    const left = Math.max(LabelWidth, this.xOf(start));
    const right =
        Math.min(LabelWidth + this.length * this.scale, this.xOf(start + length));
    return right < left ? null : [ left, Math.max(1, right - left) ];
  }

  drawStrip(pen, lane) {
    const {bin} = this.block;
    pen.fillStyle = this.color("run");
    for (const [start, percent] of lane.busy) {
      const extent = this.extentOf(start, bin);
      pen.globalAlpha = 0.2 + 0.8 * percent / 100;
      if (extent)
        pen.fillRect(extent[0], lane.top + lane.height - StripHeight, extent[1],
                     StripHeight - 1);
    }
    pen.globalAlpha = 1;
  }

  fillOf(span) {
    if (span.kind === "compile" || span.kind === "wait")
      return this.color(span.kind);
    const name = span[this.colorBy.value];
    // Greens and blues, which cannot be taken for a compile or a wait.
    return name ? `hsl(${95 + hueOf(name) * 0.4} ${this.color("fill")})`
                : this.color("idle");
  }

  drawSpan(pen, span) {
    const extent = this.extentOf(span.start, span.length);
    if (!extent)
      return;
    const [left, width] = extent;
    const top = span.lane.top + span.row * SpanHeight;
    pen.fillStyle = this.fillOf(span);
    pen.fillRect(left, top, width > 3 ? width - 1 : width, SpanHeight - 1);
    if (width > 30) {
      const isSolid = span.kind === "compile" || span.kind === "wait";
      const text = span.job && span.job !== span.name && !isSolid
                       ? `${span.name} · ${span.job}`
                       : span.name;
      pen.save();
      pen.beginPath();
      pen.rect(left, top, width - 3, SpanHeight);
      pen.clip();
      pen.fillStyle = this.color(isSolid ? "on-solid" : "text");
      pen.fillText(text, left + 3, top + SpanHeight / 2);
      pen.restore();
    }
    if (span === this.selected) {
      pen.strokeStyle = this.color("text");
      pen.lineWidth = 2;
      pen.strokeRect(left, top, width, SpanHeight - 1);
    }
  }
}

blockTypes.timeline = block => new Timeline(block).node;
