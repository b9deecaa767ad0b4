// Paints a timeline: a lane per thread, in which nested spans hang below the
// span around them. Spans too short to load show as a strip, whose shade is how
// busy they kept the thread. The canvas is only as tall as what can be seen of
// it, and stays put while its lanes scroll.

const SpanHeight = 16;
const StripHeight = 10;
const LaneGap = 7;
const AxisHeight = 24;

class LaneCanvas {
  /** The timeline gives the lanes, the view and the selection. */
  constructor(timeline, events) {
    this.timeline = timeline;
    this.labelWidth = report.processes > 1 ? 170 : 100;
    this.canvas = element("canvas", {
      tabindex : 0,
      role : "application",
      "aria-label" : "Timeline",
      ...events
    });
    this.sheet = element("div", null, this.canvas);
    this.node = element("div.lanes", {scroll : () => this.draw(), tabindex : -1}, this.sheet);
    const redraw = () => this.draw();
    new ResizeObserver(redraw).observe(this.canvas);
    document.addEventListener("themechange", redraw);
    addEventListener("hashchange",
                     () => document.removeEventListener("themechange", redraw),
                     {once : true});
  }

  placeLanes() {
    let height = AxisHeight;
    for (const lane of this.timeline.lanes) {
      lane.top = height;
      lane.height = Math.max(SpanHeight, lane.rows * SpanHeight + (lane.busy ? StripHeight : 0));
      height += lane.height + LaneGap;
    }
    this.sheet.style.height = `${height}px`;
    this.canvas.style.height = `min(${height}px, var(--lanes-height))`;
    this.draw();
  }

  get plotWidth() { return Math.max(1, this.canvas.clientWidth - this.labelWidth); }

  xOf(time) { return this.labelWidth + (time - this.timeline.from) * this.scale; }

  spanAt(x, canvasY) {
    const y = canvasY + this.node.scrollTop;
    const lane = this.timeline.lanes.findLast(({top}) => top <= y);
    return lane?.spans.findLast(({row, start, length}) =>
                                    row === Math.floor((y - lane.top) / SpanHeight) &&
                                    this.xOf(start) - 1 <= x &&
                                    x <= this.xOf(start + length) + 1);
  }

  scrollToLane({top, height}) {
    const {scrollTop, clientHeight} = this.node;
    if (top < scrollTop + AxisHeight || top + height > scrollTop + clientHeight)
      this.node.scrollTop = top - clientHeight / 2;
  }

  draw() {
    const {canvas, timeline} = this;
    const {clientWidth : width, clientHeight : height} = canvas;
    if (!width)
      return;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    this.scale = this.plotWidth / timeline.length;
    const style = getComputedStyle(canvas);
    const colors = {};
    this.color = name => colors[name] ??= style.getPropertyValue(`--${name}`);
    this.fills = new Map();
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    this.drawAxis(pen, height);
    pen.rect(0, AxisHeight - LaneGap, width, height);
    pen.clip();
    const {scrollTop} = this.node;
    pen.translate(0, -scrollTop);
    for (const lane of timeline.lanes)
      if (lane.top + lane.height > scrollTop && lane.top < scrollTop + height)
        this.drawLane(pen, lane, width);
  }

  drawAxis(pen, height) {
    const from = this.timeline.from - this.timeline.first;
    const least = Math.max(1, 110 / this.scale);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [ 1, 2, 5, 10 ].find(n => n * power >= least);
    const [size, unit] =
        step >= 1e8 ? [ 1e9, "s" ] : step >= 1e4 ? [ 1e6, "ms" ] : [ 1e3, "µs" ];
    for (let tick = Math.ceil(from / step); tick * step <= from + this.timeline.length; ++tick) {
      const x = this.labelWidth + (tick * step - from) * this.scale;
      pen.fillStyle = this.color("line");
      pen.fillRect(x, 4, 1, height);
      pen.fillStyle = this.color("muted");
      pen.fillText(`${formatCount(tick * step / size || 0)} ${unit}`, x + 4, 10);
    }
  }

  /** The left edge and the width on screen, or null if out of view. */
  extentOf(start, length) {
    const left = Math.max(this.labelWidth, this.xOf(start));
    const right = Math.min(this.labelWidth + this.timeline.length * this.scale,
                           this.xOf(start + length));
    return right < left ? null : [ left, Math.max(1, right - left) ];
  }

  drawLane(pen, lane, width) {
    const {selected, shading} = this.timeline;
    pen.fillStyle = this.color("muted");
    pen.fillText(lane.name, 0, lane.top + SpanHeight / 2, this.labelWidth - 8);
    pen.fillStyle = this.color("line");
    pen.fillRect(0, lane.top - LaneGap / 2, width, 1);
    pen.fillStyle = this.color("run");
    for (const [start, percent] of lane.busy ?? []) {
      const extent = this.extentOf(start, shading.bin);
      pen.globalAlpha = 0.2 + 0.8 * percent / 100;
      if (extent)
        pen.fillRect(extent[0], lane.top + lane.height - StripHeight, extent[1], StripHeight - 1);
    }
    // Matches go last, so that a narrow one is not painted over.
    for (const isFaint of [true, false]) {
      pen.globalAlpha = isFaint ? 0.2 : 1;
      const paintedTo = [];
      for (const span of lane.spans) {
        const extent = span.isFaint === isFaint && this.extentOf(span.start, span.length);
        if (!extent || extent[0] + extent[1] < paintedTo[span.row] + 1)
          continue;
        paintedTo[span.row] = extent[0] + extent[1];
        this.drawSpan(pen, span, extent);
      }
    }
    const extent = selected?.lane === lane && this.extentOf(selected.start, selected.length);
    if (extent) {
      pen.strokeStyle = this.color("text");
      pen.lineWidth = 2;
      pen.strokeRect(extent[0], lane.top + selected.row * SpanHeight, extent[1], SpanHeight - 1);
    }
  }

  fillOf(span) {
    if ([ "compile", "wait", "blocked" ].includes(span.kind))
      return this.color(span.kind);
    const name = this.timeline.colorKeyOf(span);
    // Greens and blues, which cannot be taken for a compile or a wait.
    if (!this.fills.has(name))
      this.fills.set(name, name === null
                               ? this.color("idle")
                               : `hsl(${95 + hueOf(name) / 3} ${this.color("fill")})`);
    return this.fills.get(name);
  }

  drawSpan(pen, span, [ left, width ]) {
    const top = span.lane.top + span.row * SpanHeight;
    pen.fillStyle = this.fillOf(span);
    pen.fillRect(left, top, width > 3 ? width - 1 : width, SpanHeight - 1);
    if (width <= 30)
      return;
    const isSolid = [ "compile", "wait", "blocked" ].includes(span.kind);
    const namesJob = span.kind === "task" && span.job && !this.timeline.job;
    pen.save();
    pen.beginPath();
    pen.rect(left, top, width - 3, SpanHeight);
    pen.clip();
    pen.fillStyle = this.color(isSolid ? "on-solid" : "text");
    pen.fillText(namesJob ? `${span.name} · ${span.job_name}` : span.name ?? span.job_name,
                 left + 3, top + SpanHeight / 2);
    pen.restore();
  }
}
