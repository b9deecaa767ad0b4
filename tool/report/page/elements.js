// Makes elements and formats figures. Text from the log enters the page only
// through element(), as text nodes and attribute values, never as markup.

/** What the report holds, apart from its shards. */
const report = JSON.parse(document.getElementById("data").textContent);

/**
 * The functions that draw a block, by the block's type. Each takes the block
 * and the view, and gives a node, null if it has nothing to show, or a promise
 * of either. A view has the `scope` of its rows: [] or [process, job].
 */
const blockTypes = {};

function element(tagAndClasses, attributes, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function")
      node.addEventListener(name, value);
    else if (name === "style")
      Object.assign(node.style, value);
    else if (value !== null && value !== undefined)
      node.setAttribute(name, value);
  }
  for (const child of children.flat())
    if (child !== null && child !== undefined && child !== false)
      node.append(child);
  return node;
}

const drawWarning = text =>
    element("p.caution", null, element("span.badge", null, "warning"), text);

async function drawBlock(block, view) {
  const content = await blockTypes[block.type](block, view);
  return content &&
         element("div.block", null,
                 block.title && element("h3", null, drawText(block.title)),
                 block.about && element("p.about", null, block.about),
                 (block.warnings ?? []).map(drawWarning), content,
                 block.left_out && element("p.left-out", null, block.left_out));
}

const drawBlocks = (blocks, view) =>
    Promise.all(blocks.map(block => drawBlock(block, view)));

const formatCount = count =>
    (Math.abs(count) > Number.MAX_SAFE_INTEGER ? "≈ " : "") + count.toLocaleString("en-US");

function formatDuration(nanoseconds) {
  if (nanoseconds === 0)
    return "0";
  const units = [ [ 1e9, "s" ], [ 1e6, "ms" ], [ 1e3, "µs" ] ];
  const unit = units.find(([ size ]) => nanoseconds >= size * 0.9995);
  if (!unit)
    return `${Math.round(nanoseconds)} ns`;
  const amount = nanoseconds / unit[0];
  const decimals = amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
  return `${amount.toFixed(decimals)} ${unit[1]}`;
}

/** Never rounds a part up to the whole, or down to nothing. */
function formatShare(part, whole) {
  const percent = whole ? 100 * part / whole : 0;
  if (percent > 0 && percent < 0.1)
    return "<0.1%";
  if (percent > 99.9 && percent < 100)
    return ">99.9%";
  return `${Number(percent.toFixed(1))}%`;
}

const figureFormats = {
  number : String,
  count : formatCount,
  duration : formatDuration,
  heat : formatDuration,
  percent : value => formatShare(value, 1),
  ratio : value => `${value.toFixed(2)}×`,
};

/** With its mark, if the column or this one value is only a lower bound. */
const formatFigure = (column, value, isCut) =>
    (column.at_least || isCut ? "≥ " : "") + figureFormats[column.kind](value);

/** Marks the name of a figure that a warning of its block is about. */
const drawDoubt = ({doubt}) =>
    doubt && element("span.doubt", {title : doubt, role : "img", "aria-label" : "warning"}, "!");

/** A button that gives way to the nodes that it stands for. */
function drawUnfold(text, drawNodes) {
  const button = element("button.unfold", {
    click : () => {
      const nodes = element("div", {tabindex : -1}, drawNodes());
      button.replaceWith(nodes);
      nodes.focus();
    }
  },
                         text);
  return button;
}

const percentOf = (part, whole) => `${whole ? 100 * part / whole : 0}%`;

/** A cell is a plain value, or {text, href} for a link. */
const plainValue = cell => cell?.text ?? cell;

/** Longer text is folded. */
const LongestPlainText = 110;

/** Keeps the last folder of each long path, and the start of the whole. */
function foldText(text, longest) {
  const short = text.slice(0, 4000)
                    .replace(/(?<![\w:/.-])[\w.+-]*(?:\/[\w.+-]+){2,}(?=\/[\w.+-]+\/[\w.+-]+:\d)/g, "…")
                    .replace(/\s*\n\s*/g, " ");
  const characters = [...short ];
  return characters.length > longest + 10 || text.length > 4000
             ? `${characters.slice(0, longest).join("")}…`
             : short;
}

/** A line may break before a file's name, but not between that and its line. */
const keepPlacesWhole = text => text.split(/([\w.+-]{1,40}:\d+)/).map(
    (piece, index) => index % 2 ? element("span.place", null, piece) : piece);

/** Long text gets a button that shows all of it. */
function drawText(cell, longest = LongestPlainText) {
  const text = String(plainValue(cell));
  const folded = foldText(text, longest);
  const content = element(cell?.href ? "a" : "span",
                          cell?.href && {href : cell.href, rel : "noreferrer"},
                          keepPlacesWhole(folded));
  if (folded === text)
    return content;
  const toggle = () => {
    const open = content.classList.toggle("unfolded");
    button.setAttribute("aria-expanded", open);
    content.replaceChildren(...keepPlacesWhole(open ? text : folded));
  };
  const button = element(
      "button.fold",
      {click : toggle, "aria-expanded" : false, "aria-label" : "Show all the text"});
  return element("span", null, content, button);
}

function drawLegend(entries) {
  return element(
      "span.legend", null,
      entries.map(([ name, color ]) => element(
                      "span", null,
                      element("i", {style : {background : `var(--${color})`}}),
                      name)));
}

/** Calls the handler that `keys` has for the pressed key, if any. */
function onKeys(keys) {
  return event => {
    if (event.ctrlKey || event.metaKey || event.altKey || !keys[event.key])
      return;
    event.preventDefault();
    keys[event.key](event);
  };
}

/** The same name always has the same hue. */
function hueOf(name) {
  let hash = 0;
  for (const character of name)
    hash = (Math.imul(hash, 31) + character.codePointAt(0)) >>> 0;
  return hash * 137.508 % 360;
}

blockTypes.text = block => element("p.text", null, block.text);

blockTypes.links = block => element(
    "ul.links", null,
    block.links.map(
        link => element("li", null, drawText(link),
                        link.note && element("small", null, link.note))));

blockTypes.figures = block => element(
    "dl.figures", null,
    block.figures.map(
        figure => element(
            "div", null, element("dt", null, figure.name, drawDoubt(figure)),
            element("dd", null, formatFigure(figure, figure.value)))));

/** A finding's lines are short already, and name places that must be seen. */
const drawLine = line => line.href ? element("a", {href : line.href}, keepPlacesWhole(line.text))
                                   : keepPlacesWhole(line);

blockTypes.findings = block => element(
    "ul.findings", null,
    block.findings.map(
        finding => element(
            `li.${finding.level}`, null,
            element("span.badge", null, finding.level),
            element("div", null, element("strong", null, drawText(finding)),
                    finding.lines.map(line => element("p", null, drawLine(line)))))));

blockTypes.shares = block => element(
    "div.shares", null, block.shares.map(({name, kind, parts}) => {
      const whole = parts.reduce((sum, part) => sum + part.value, 0);
      const describe = part =>
          `${part.name} ${figureFormats[kind](part.value)} ` +
          `(${formatShare(part.value, whole)})`;
      const segment = part => element("i", {
        style : {
          width : percentOf(part.value, whole),
          background : `var(--${part.color})`
        }
      });
      return element(
          "div", null, element("strong", null, name),
          element("div.bar", null, parts.map(segment)),
          drawLegend(parts.map(part => [describe(part), part.color])));
    }));
