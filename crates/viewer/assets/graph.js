// The graph: each side's points, or after a review its winning chances and its errors.

const GRAPH = { left: 32, width: 260, top: 10, height: 74 };

/** A side's line differs in its dashes as well as in its colour. */
function lineStyle(seat) {
  const dashes = ["none", "5 3", "1.5 2.5", "8 2 2 2"][seat % 4];
  return { fill: "none", stroke: data.sides[seat].colour, "stroke-width": 2, "stroke-dasharray": dashes };
}

/**
 * Draws a line of `[position, value]` for each seat, with the position `index` of `last` pointed out.
 * Each of `marks` is a position, a value and a verdict. The first `book` moves are shaded.
 */
function drawGraph({ title, lines, highest, unit = "", marks = [] }, index, last, book) {
  const { left, width, top, height } = GRAPH;
  const x = (position) => left + (width * position) / Math.max(last, 1);
  const y = (value) => top + height * (1 - value / highest);
  const label = (text, x, y) => svgElement("text", { x, y, "text-anchor": "end" }, text);
  const rule = (d, stroke) => svgElement("path", { d, fill: "none", stroke });
  const line = (points, seat) =>
    svgElement("polyline", { points: points.map(([at, value]) => [x(at), y(value)]).join(" "), ...lineStyle(seat) });
  const mark = ([at, value, verdict]) => svgElement("circle", { class: verdict, cx: x(at), cy: y(value), r: 3.5 });
  document.querySelector("#chart h2").textContent = byId("graph").ariaLabel = title;
  byId("graph").replaceChildren(
    svgElement("path", { class: "book", d: `M${left} ${top}H${x(book)}v${height}H${left}z` }),
    rule(`M${left} ${top}v${height}h${width}M${left} ${top + height / 2}h${width}`, "#b9b4a7"),
    rule(`M${x(index)} ${top}v${height}`, "#66625a"),
    label(highest + unit, left - 4, top + 4),
    label(0 + unit, left - 4, top + height + 2),
    label(`move ${last}`, left + width, top + height + 12),
    ...lines.map(line),
    ...marks.map(mark),
  );
}

function pointsGraph(frames) {
  const lines = data.sides.map((_, seat) => frames.map((frame, index) => [index, frame.points[seat]]));
  return { title: "Score", lines, highest: frames.reduce((most, frame) => Math.max(most, ...frame.points), 1) };
}

/** The position that a click on the graph means. One near a mark means the mark's. */
function positionAt(event, last, marks) {
  const position = ((pointIn(byId("graph"), event).x - GRAPH.left) / GRAPH.width) * last;
  const distance = (at) => (Math.abs(at - position) * GRAPH.width) / last;
  const near = marks.filter((at) => distance(at) < 5).sort((a, b) => distance(a) - distance(b));
  return near[0] ?? Math.round(position);
}
