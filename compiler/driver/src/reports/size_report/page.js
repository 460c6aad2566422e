// Shows the report. The address's fragment holds the view, the filter and the chosen path, so each state has a link.
// Names come from the program's jars, so they reach the page only as text.
"use strict";

const MOST_ROWS = 300;
/** In pixels: the least area of a tile, and the height of a label. */
const LEAST_AREA = 30, LABEL = 18;
const UNNAMED = "(unnamed package)";

const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const sum = items => items.reduce((total, item) => total + item.bytes, 0);
const fullName = item => [item.package, item.class, item.name].filter(Boolean).join(".");
const count = number => number.toLocaleString("en");

const VIEWS = {
  code: { title: "Code", items: data.methods.filter(it => it.bytes), path: it => [it.package || UNNAMED, it.class, it.name] },
  heap: { title: "Heap by type", items: data.types, path: it => [fullName(it)] },
  roots: { title: "Heap by static field", items: data.roots, path: it => [it.name] },
  resources: { title: "Resources", items: data.resources, path: it => [it.name] },
  inferred: { title: "Inferred reflection", items: data.inferred, path: it => [it.package || UNNAMED, it.name] },
  initialization: { title: "Class initialization" },
};

function size(bytes) {
  return bytes < 1e3 ? `${bytes} B` : bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(2)} MB`;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  const view = Object.hasOwn(VIEWS, given.get("view")) ? given.get("view") : "code";
  return { view, filter: given.get("filter") ?? "", path: given.getAll("in") };
}

function address({ view, filter, path }) {
  return "#" + new URLSearchParams([["view", view], ...filter ? [["filter", filter]] : [], ...path.map(step => ["in", step])]);
}

/** Groups the items that pass the filter by their paths. */
function tree(view, filter) {
  const root = { name: view.title, path: [], bytes: 0, children: new Map() };
  for (const item of view.items) {
    if (filter && !fullName(item).toLowerCase().includes(filter)) continue;
    let node = root;
    for (const name of view.path(item)) {
      node.bytes += item.bytes;
      if (!node.children.has(name)) node.children.set(name, { name, path: [...node.path, name], bytes: 0, children: new Map() });
      node = node.children.get(name);
    }
    node.bytes += item.bytes;
    node.item = item;
  }
  return root;
}

const largestFirst = node => [...node.children.values()].sort((a, b) => b.bytes - a.bytes);

/** Lays out sorted nodes in strips, each as long as that makes its tiles squarer. Tiles too small to see are left out. */
function squarify(nodes, { x, y, width, height }) {
  const scale = width * height / sum(nodes), tiles = [];
  for (let start = 0, end; start < nodes.length && nodes[start].bytes * scale >= LEAST_AREA; start = end) {
    const side = Math.min(width, height);
    let area = 0, worst = Infinity;
    for (end = start; end < nodes.length; end++) {
      const grown = area + nodes[end].bytes * scale, square = (grown / side) ** 2;
      const ratio = Math.max(nodes[start].bytes * scale / square, square / (nodes[end].bytes * scale));
      if (ratio > worst) break;
      [area, worst] = [grown, ratio];
    }
    const depth = area / side, isColumn = width >= height;
    let along = 0;
    for (const node of nodes.slice(start, end)) {
      const length = node.bytes * scale / depth;
      tiles.push(isColumn ? { node, x, y: y + along, width: depth, height: length } : { node, x: x + along, y, width: length, height: depth });
      along += length;
    }
    if (isColumn) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
  }
  return tiles;
}

function drawMap(state, node) {
  const map = byId("map"), drawn = [];
  const draw = (tile, color, kind) => {
    const { node, x, y, width, height } = tile, isLabelled = width > 36 && height > LABEL - 2;
    const properties = { href: address({ ...state, path: node.path }), title: `${node.name}: ${size(node.bytes)}`, tabIndex: -1 };
    const link = element("a", { ...properties, className: isLabelled ? kind : `${kind} bare` }, isLabelled ? node.name : "");
    Object.assign(link.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px`, background: color });
    drawn.push(link);
  };
  squarify(largestFirst(node), { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight }).forEach((tile, index) => {
    const hue = (210 + index * 47) % 360;
    draw(tile, `hsl(${hue} 50% 72%)`, "outer");
    if (tile.width > 50 && tile.height > 2.5 * LABEL) {
      const inside = { x: tile.x + 3, y: tile.y + LABEL + 2, width: tile.width - 6, height: tile.height - LABEL - 5 };
      squarify(largestFirst(tile.node), inside).forEach(inner => draw(inner, `hsl(${hue} 55% 85%)`, "inner"));
    }
  });
  map.replaceChildren(...drawn);
}

/** A column is its heading, its class, and what it shows of a row. */
function drawRows(rows, columns) {
  const line = (tag, content) => element("tr", {}, ...columns.map(it => element(tag, { className: it[1] }, content(it))));
  const lines = rows.slice(0, MOST_ROWS).map(row => line("td", column => column[2](row)));
  byId("rows").replaceChildren(line("th", column => column[0]), ...lines);
  const hidden = rows.length - MOST_ROWS;
  byId("more").textContent = hidden > 0 ? `${count(hidden)} more: filter to see them.` : rows.length ? "" : "Nothing here.";
}

function explain(item) {
  const steps = [];
  for (let step = item; step; step = data.methods[step.from]) {
    steps.unshift(element("li", {}, fullName(step), element("small", {}, step.how ?? "")));
  }
  const facts = size(item.bytes) + (item.objects ? ` in ${count(item.objects)} objects` : "");
  const reason = item.how || item.from !== undefined ? [element("h2", {}, "Why it is here"), element("ol", {}, ...steps)] : [];
  return [element("h2", {}, fullName(item)), element("p", {}, facts), ...reason];
}

function showInitialization(filter) {
  const rows = data.initialization.filter(it => `${it.class} ${it.kind}`.toLowerCase().includes(filter));
  const deferredFirst = rows.sort((a, b) => (a.kind === "BUILD_TIME") - (b.kind === "BUILD_TIME"));
  drawRows(deferredFirst, [["Class", "", it => it.class], ["Initialized", "word", it => it.kind], ["Reason", "", it => it.reason]]);
}

function showSizes(state, filter) {
  const trail = [tree(VIEWS[state.view], filter)];
  for (const name of state.path) {
    if (trail.at(-1).children.has(name)) trail.push(trail.at(-1).children.get(name));
  }
  if (trail.at(-1).item) byId("details").replaceChildren(...explain(trail.pop().item));
  const node = trail.at(-1), link = it => element("a", { href: address({ ...state, path: it.path }) }, it.name);
  byId("path").replaceChildren(...trail.map(link), ` (${size(node.bytes)})`);
  drawMap(state, node);
  const share = it => `${(100 * it.bytes / (node.bytes || 1)).toFixed(1)}%`;
  drawRows(largestFirst(node), [["Name", "", link], ["Size", "number", it => size(it.bytes)], ["Share", "number", share]]);
}

function show() {
  const state = readState(), filter = state.filter.toLowerCase();
  byId("search").value = state.filter;
  byId("views").replaceChildren(...Object.entries(VIEWS).map(([view, { title }]) =>
    element("a", { href: address({ ...state, view, path: [] }), ariaCurrent: view === state.view ? "page" : null }, title)));
  byId("details").replaceChildren();
  byId("side").scrollTop = 0;
  byId("chart").hidden = state.view === "initialization";
  if (byId("chart").hidden) showInitialization(filter);
  else showSizes(state, filter);
}

document.title = `${data.name}: image report`;
byId("title").textContent = data.name;
byId("summary").textContent = `${size(data.size)} for ${data.target}, with ${size(sum(data.methods))} of code in `
  + `${count(VIEWS.code.items.length)} methods and ${size(sum(data.types))} of heap`;
byId("search").addEventListener("input", event => location.replace(address({ ...readState(), filter: event.target.value })));
addEventListener("hashchange", show);
addEventListener("resize", show);
show();
