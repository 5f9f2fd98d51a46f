// MathJax cannot break a formula across lines. One that is too wide for the column is set a little
// smaller; if that is not enough it scrolls, and can then be reached and scrolled by keyboard.
const SMALLEST_SCALE = 0.75;

function fitFormulas() {
  const formulas = [...document.querySelectorAll("article .math")].filter((formula) =>
    formula.querySelector("mjx-math"),
  );
  for (const formula of formulas) {
    formula.style.fontSize = "";
    formula.classList.remove("scrolls");
    formula.removeAttribute("tabindex");
  }
  const scales = formulas.map((formula) => {
    const column = formula.closest("div, p, li, dd");
    return (column.clientWidth - 4) / formula.querySelector("mjx-math").offsetWidth;
  });
  formulas.forEach((formula, index) => {
    const scale = scales[index];
    if (!(scale > 0 && scale < 1) || formula.closest("table")) return;
    formula.style.fontSize = `${Math.max(scale, SMALLEST_SCALE)}em`;
    if (scale < SMALLEST_SCALE) {
      formula.classList.add("scrolls");
      formula.tabIndex = 0;
    }
  });
}

// The theme does this for the outputs of some notebook extensions, but not for MyST-NB's.
function focusWideOutputs() {
  for (const output of document.querySelectorAll(".cell_output .text_html")) {
    if (output.scrollWidth > output.clientWidth) output.tabIndex = 0;
  }
}

// A table of prose that is wider than the screen becomes a list of rows, each cell under its heading.
function stackWideTables() {
  for (const table of document.querySelectorAll("article table.table")) {
    for (const cell of table.querySelectorAll("td")) {
      cell.dataset.heading = table.tHead?.rows[0].cells[cell.cellIndex].textContent.trim() ?? "";
    }
    table.classList.remove("stacked");
    table.classList.toggle("stacked", table.offsetWidth > table.parentElement.clientWidth + 1);
  }
}

function fit() {
  stackWideTables();
  fitFormulas();
  focusWideOutputs();
}

window.addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const main = document.querySelector("main");
  let width;
  new ResizeObserver(() => {
    if (main.clientWidth !== width) requestAnimationFrame(fit);
    width = main.clientWidth;
  }).observe(main);
  main.addEventListener("toggle", fit, true);
  // Typesetting has moved everything since the browser scrolled to the anchor.
  if (performance.getEntriesByType("navigation")[0].type === "navigate") {
    document.querySelector(":target")?.scrollIntoView({ behavior: "instant" });
  }
});

// On a phone the theme leaves its menu over the page after a section is chosen.
document.addEventListener("click", (event) => {
  const link = event.target.closest("dialog a[href^='#']");
  link?.closest("dialog").close();
});
