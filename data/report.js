// The page is complete without this. It adds a button that saves each plot, and shows values at
// once and on touch, where a title would wait or never show.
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
  const text = target.matches(".mark, .tile") ? target.textContent : target.title;
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = "0";
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.max(4, event.clientY - tip.offsetHeight - 12)}px`;
}

addEventListener("pointerover", showTip);
addEventListener("scroll", () => { tip.hidden = true; });

// What is signed on paper must list the serial numbers.
addEventListener("beforeprint", () => document.getElementById("inventory")?.setAttribute("open", ""));
