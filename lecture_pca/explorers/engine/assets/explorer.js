// Shows the precomputed frame that the sliders point at. All the mathematics was done in Python.
(async (root) => {
  const bytes = Uint8Array.from(atob(root.dataset.frames), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { texts, frames } = await new Response(unpacked).json();
  const sliders = [...root.querySelectorAll("input")];

  function show() {
    let position = 0; // the last slider varies fastest
    sliders.forEach((slider, i) => {
      const text = texts[i][slider.valueAsNumber];
      slider.setAttribute("aria-valuetext", text);
      slider.nextElementSibling.textContent = text;
      position = position * texts[i].length + slider.valueAsNumber;
    });
    const { layers, readout } = frames[position];
    root.querySelectorAll(".lp-marks").forEach((marks, i) => (marks.innerHTML = layers[i]));
    root.querySelector(".lp-readout").textContent = readout;
  }

  root.addEventListener("input", show);
  show();
  sliders.forEach((slider) => (slider.disabled = false));
})(document.currentScript.parentElement);
