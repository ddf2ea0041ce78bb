// The page is complete without this. It adds a search, and a button that saves each plot, and shows
// values at once and on touch, where a title would wait or never show.
"use strict";

function saveAsSvg(svg, name) {
  const style = document.createElementNS(svg.namespaceURI, "style");
  style.textContent = document.getElementById("plot-style").textContent;
  const copy = svg.cloneNode(true);
  copy.prepend(style);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(copy)], {type: "image/svg+xml"}));
  link.download = `warpgauge-${name}.svg`;
  link.click();
  URL.revokeObjectURL(link.href);
}

for (const svg of document.querySelectorAll("figure svg")) {
  const figure = svg.parentElement;
  const button = figure.appendChild(document.createElement("button"));
  button.textContent = "Save SVG";
  button.addEventListener("click", () => saveAsSvg(svg, figure.id));
}

const tip = document.getElementById("tip");

function showTip(event) {
  const target = event.target;
  const text = target.matches(".mark, .tile, .bar") ? target.textContent : target.title;
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = "0";
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.max(4, event.clientY - tip.offsetHeight - 12)}px`;
}

addEventListener("pointerover", showTip);
addEventListener("scroll", () => { tip.hidden = true; });

// Leaves the rows that have every word, in themselves or in their table's name.
function search(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  let found = 0;
  for (const table of document.querySelectorAll("#tables details")) {
    const before = found;
    const name = table.id ? "" : table.querySelector("summary").textContent;
    for (const row of table.querySelectorAll("tr:not(:has(th[scope=col]))")) {
      const text = [name, ...[...row.cells].map(cell => cell.textContent)].join(" ").toLowerCase();
      row.hidden = !words.every(word => text.includes(word));
      if (!row.hidden) ++found;
    }
    table.hidden = found === before;
    table.open = words.length > 0;
  }
  document.querySelector("main").classList.toggle("searching", words.length > 0);
  document.getElementById("found").textContent = words.length > 0 ? `${found || "none"} found` : "";
}

const field = document.getElementById("search");
if (field) {
  field.hidden = false;
  field.addEventListener("input", () => {
    search(field.value);
    scrollTo(0, 0);
  });
  document.querySelector("nav div").addEventListener("click", () => field.value && search(field.value = ""));
}

// What is signed on paper must list the serial numbers.
addEventListener("beforeprint", () => document.getElementById("inventory")?.setAttribute("open", ""));
