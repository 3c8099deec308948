view.innerHTML = `
  <div class="scrubber">
    <button type="button">▶ Replay</button>
    <input type="range" min="0" max="0" aria-label="Iteration">
    <output></output>
  </div>
  <div class="moment"></div>`;
const [play, range, counter] = view.querySelector(".scrubber").children;
let frames = [];
let timer = null;

function show(step, moment) {
  range.value = step;
  counter.textContent = `iteration ${range.value} of ${range.max}`;
  view.querySelector(".moment").innerHTML = moment ?? frames[range.value];
  document.dispatchEvent(new Event("mucoco-step"));
}

function seek(step, moment) {
  clearInterval(timer);
  show(step, moment);
}

onFrame((value) => {
  frames = value.frames;
  range.max = frames.length - 1;
  seek(value.step, value.resting);
});
range.addEventListener("input", () => seek(range.value));
document.addEventListener("mucoco-seek", (event) => seek(event.detail));
play.addEventListener("click", () => {
  seek(0);
  timer = setInterval(() => {
    const next = Number(range.value) + 1;
    next < frames.length ? show(next) : clearInterval(timer);
  }, Math.max(90, Math.min(900, 8000 / frames.length)));
});
