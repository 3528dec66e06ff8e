// Draws one tree of a search. While they fit, its nodes are cards that show their states, and
// after that they are dots. Text reaches the page only through `make`, and so stays text.
const SVG = "http://www.w3.org/2000/svg";
const LINE = 16, LETTER = 9; // pixels of a card's text
const LEAST_ZOOM = 0.62, MOST_ZOOM = 1.5; // of cards
const LEAST_ROW = 9; // pixels between levels of dots; a deeper tree scrolls
const LEAF_SHARE = 0.3; // of the width of an expanded leaf, for a dot that was never expanded

function make(tag, attributes = {}, ...children) {
  const made = tag.startsWith("svg:")
    ? document.createElementNS(SVG, tag.slice(4)) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null) made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

const figure = (value) => String(Number(Number(value).toPrecision(7))).replace("Infinity", "∞");
const named = (node) => node.lines.join(" / ");
const sum = ({ g, h }) =>
  h === null ? `g = ${figure(g)}` : `${figure(g)} + ${figure(h)} = ${figure(g + Number(h))}`;

// The size of the board, when it is as large as fits in `width` by `height`.
function boardSize(boards, width, height) {
  const zoom = Math.min(width / boards.size[0], height / boards.size[1], 1);
  return boards.size.map((side) => side * zoom);
}

// The node's board, or null if it has none. The tiles' markup was escaped when it was written.
function board(boards, node, room, place = {}) {
  const cells = boards?.cells[node.state];
  if (!cells) return null;
  const [width, height] = boardSize(boards, ...room), viewBox = `0 0 ${boards.size.join(" ")}`;
  const about = { class: "board", role: "img", "aria-label": named(node) };
  const picture = make("svg:svg", { ...about, viewBox, width, height, ...place });
  const tiles = cells.map((tile, cell) =>
    tile === null ? "" : `<g transform="translate(${boards.centres[cell]})">${boards.tiles[tile]}</g>`);
  picture.innerHTML = boards.under + tiles.join("") + boards.over;
  return picture;
}

// Gives each node an `x`: leaves lie in a row, each as wide as `widthOf` says, and a parent lies
// midway over its children. Returns the whole width.
function spread(nodes, widthOf) {
  for (const node of nodes) Object.assign(node, { children: [], span: 0 });
  for (const node of nodes) node.parent?.children.push(node);
  const upward = nodes.toReversed(); // a parent is always opened before its children
  for (const node of upward) {
    if (node.priority === null) node.children.sort((a, b) => a.place - b.place); // in move order
    node.span ||= widthOf(node);
    if (node.parent) node.parent.span += node.span;
  }
  let whole = 0;
  for (const node of nodes) {
    if (!node.parent) [node.left, whole] = [whole, whole + node.span];
    let left = node.left;
    for (const child of node.children) [child.left, left] = [left, left + child.span];
  }
  for (const node of upward) {
    const { children, left, span } = node;
    node.x = children.length ? (children[0].x + children.at(-1).x) / 2 : left + span / 2;
  }
  return whole;
}

// Fills `box` with the tree of `nodes`, each with the `look` that it has at this step.
// A backward tree grows upward, towards the forward one.
function drawTree(box, nodes, boards, backward) {
  const { clientWidth: width, clientHeight: room } = box;
  const most = (measure) => nodes.reduce((best, node) => Math.max(best, measure(node)), 0);
  const levels = most((node) => node.depth) + 1, CARD_BOARD = [170, 66];
  const face = boards ? boardSize(boards, ...CARD_BOARD) : [
    most((node) => Math.max(...node.lines.map((line) => line.length))) * LETTER,
    most((node) => node.lines.length) * LINE,
  ];
  const card = [Math.max(face[0], most((node) => sum(node).length) * 6.6) + 12, face[1] + LINE + 10];
  let whole = spread(nodes, () => 1);
  const zoom = Math.min(MOST_ZOOM, width / whole / (card[0] + 8), room / levels / (card[1] + 26));
  const cards = zoom >= LEAST_ZOOM;
  if (!cards) whole = spread(nodes, (node) => (node.expandedBy ? 1 : LEAF_SHARE));
  const pitch = Math.min((width - (cards ? 0 : 20)) / whole, cards ? 1.7 * card[0] * zoom : 150);
  const row = cards ? Math.min(room / levels, (card[1] + 56) * zoom)
    : Math.max(LEAST_ROW, Math.min((room - 14) / levels, 70));
  const height = Math.max(room, row * levels + (cards ? 0 : 14));
  const radius = Math.max(2, Math.min(6, pitch * 0.4, row * 0.3));
  for (const node of nodes) {
    const y = (node.depth + 0.5) * row + (cards ? 0 : 7);
    node.at = [(width - whole * pitch) / 2 + node.x * pitch, backward ? height - y : y];
  }

  const rim = cards ? ((backward ? -1 : 1) * card[1] * zoom) / 2 : 0;
  const lines = { plain: "", now: "", solution: "" }, labels = [];
  for (const node of nodes.filter((each) => each.parent)) {
    const [[x1, y1], [x2, y2]] = [node.parent.at, node.at];
    lines[node.edge] += `M${x1} ${y1 + rim}L${x2} ${y2 - rim}`;
    if (!cards) continue;
    const place = { x: (x1 + x2) / 2, y: (y1 + y2) / 2, dy: ".35em" };
    // A move that is named after the state that it leads to needs no label.
    if (![named(node), named(node.parent)].includes(node.move)) {
      labels.push(make("svg:text", { ...place, class: "move", "font-size": 12 * zoom }, node.move));
    }
  }

  function asCard(node) {
    const top = -card[1] / 2 + 5;
    const words = (text, y, style) => make("svg:text", { class: "words", y, ...style }, text);
    const picture = board(boards, node, CARD_BOARD, { x: -face[0] / 2, y: top });
    const font = node.lines.length > 1 ? { "font-family": "monospace", x: -face[0] / 2, style: "text-anchor:start" } : {};
    return [
      make("svg:rect", { x: -card[0] / 2, y: -card[1] / 2, width: card[0], height: card[1], rx: 7 }),
      ...(picture ? [picture] : node.lines.map((line, number) =>
        words(line, top + 12 + number * LINE, { "font-size": 13.5, "font-weight": 650, ...font }))),
      words(sum(node), card[1] / 2 - 7, { "font-size": 12 }),
    ];
  }

  const stands = (node) => ["now", "solution"].includes(node.look);
  const asDot = (node) => [make("svg:circle", {
    r: node.look === "now" ? 7 : stands(node) ? Math.max(radius, 4) : node.expandedBy ? Math.max(radius, 2.6) : 0.8 * radius,
  })];
  const layer = (node) => 2 * stands(node) + Boolean(node.expandedBy);
  const picture = make("svg:svg", { width, height, role: "img", "aria-label": "The search tree" });
  for (const [look, d] of Object.entries(lines)) picture.append(make("svg:path", { class: look, d }));
  picture.append(...labels);
  for (const node of nodes.toSorted((a, b) => layer(a) - layer(b))) {
    const transform = `translate(${node.at}) scale(${cards ? zoom : 1})`;
    picture.append(make(
      "svg:g", { class: `node ${node.look}`, transform, "data-step": node.expandedBy },
      make("svg:title", {}, `${named(node)}: ${sum(node)}`), ...(cards ? asCard : asDot)(node),
    ));
  }
  box.replaceChildren(picture);
  box.scrollTop = (nodes.findLast(stands) ?? nodes.at(-1)).at[1] - room / 2;
}
